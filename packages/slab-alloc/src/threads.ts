import type { Books } from "./books.ts";
import { AllocError } from "./errors.ts";
import { LINE, NEXT_ID, THREAD_ID } from "./layout.ts";

/** Callers choose ids up to this, and the heap makes up those above. */
export const MAX_CHOSEN_ID = 0x3fff_ffff;

export function newId({ control }: Books): number {
  return MAX_CHOSEN_ID + 1 + (Atomics.add(control, NEXT_ID, 1) & MAX_CHOSEN_ID);
}

/** Swaps the id in the first slot that has `from`, where 0 is a vacancy. Returns the slot, or 0. */
export function swapId({ threads }: Books, from: number, to: number): number {
  for (let slot = 1; slot < threads.length / LINE; slot++) {
    if (Atomics.compareExchange(threads, slot * LINE + THREAD_ID, from, to) === from) return slot;
  }
  return 0;
}

export function claimSlot(books: Books, id: number): number {
  const slot = swapId(books, 0, id);
  if (slot !== 0) return slot;
  const maxThreads = books.threads.length / LINE - 1;
  throw new AllocError(
    "TOO_MANY_THREADS",
    `${maxThreads} threads are attached. Detach or reclaim one, or raise maxThreads.`,
    { maxThreads },
  );
}

export function vacateSlot({ threads }: Books, slot: number): void {
  Atomics.store(threads, slot * LINE + THREAD_ID, 0);
}

export function attachedIds({ threads }: Books): number[] {
  const ids = Array.from({ length: threads.length / LINE }, (_, slot) => threads[slot * LINE + THREAD_ID]!);
  return ids.filter((id) => id !== 0);
}
