import type { Context } from "./context.ts";
import { invalid, requireWhole } from "./errors.ts";
import { checkHeap, readStats } from "./inspect.ts";
import { DETACHED, MINE } from "./layout.ts";
import type { Owner } from "./owner.ts";
import { recover, sweep } from "./recovery.ts";
import { awaitPoolDemand, emptyPool } from "./superslabs.ts";
import type { ThreadCache } from "./thread-cache.ts";
import { attachedIds, swapId, vacateSlot } from "./threads.ts";
import type { Heap, HeapStats } from "./types.ts";

export type Upkeep = Pick<Heap, "stats" | "check" | "trim" | "topUpPool" | "reclaim" | "detach">;

/** The methods that concern a thread or the whole heap, and no one block. */
export function createUpkeep(context: Context, owner: Owner, cache: ThreadCache, id: number): Upkeep {
  const { books } = context;

  function leaveAll(): void {
    cache.requireAttached();
    for (let sizeClass = 1; sizeClass <= context.classes.last; sizeClass++) cache.spill(sizeClass);
    sweep(context, owner);
  }

  return {
    stats(): HeapStats {
      cache.requireAttached();
      return readStats(context);
    },
    check(options?: { othersIdle?: boolean }): void {
      cache.requireAttached();
      checkHeap(context, owner, cache, options?.othersIdle ?? attachedIds(books).length === 1);
    },
    trim(): void {
      leaveAll();
      emptyPool(context);
    },
    topUpPool(waitMs = 0): number {
      cache.requireAttached();
      if (!(waitMs >= 0)) throw invalid("waitMs", waitMs, "0 or more");
      return awaitPoolDemand(context, waitMs);
    },
    reclaim(dead: number): boolean {
      cache.requireAttached();
      requireWhole("id", dead, 1, 2 ** 31 - 1);
      if (dead === id) throw invalid("id", id, "another thread's");
      let found = false;
      // The slot takes this thread's id meanwhile: nobody else recovers it, unless this thread dies too.
      for (let slot = swapId(books, dead, id); slot !== 0; slot = swapId(books, dead, id)) {
        recover(context, owner, slot);
        vacateSlot(books, slot);
        found = true;
      }
      return found;
    },
    detach(): void {
      if (cache.words[MINE] === DETACHED) return;
      leaveAll();
      cache.words[MINE] = DETACHED;
      vacateSlot(books, context.slot);
    },
  };
}
