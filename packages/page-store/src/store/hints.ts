import type { Hints, PageHint } from "@spillway/core";
import { ArrayError, hasCode, inLanes } from "@spillway/core";
import { normalize, piecesOf, type Ranges } from "../pages/ranges.ts";
import { checkScore } from "../tiers/tier.ts";
import type { Handle } from "./handle.ts";

const BATCH_BYTES = 2 << 20;

/** A handle's queue of moves between tiers. */
export class HintQueue implements Hints {
  readonly #handle: Handle;
  /** Scores by the array's own page number. */
  #queued = new Map<number, number>();
  #working: Promise<void> | undefined;
  #failures: unknown[] = [];

  constructor(handle: Handle) {
    this.#handle = handle;
  }

  prefetchNow(hints: readonly PageHint[]): void {
    const handle = this.#handle;
    handle.check();
    const pageCount = Math.ceil(handle.contents.byteLength / handle.pageBytes);
    for (const { page, score } of hints) {
      checkScore(score);
      if (Number.isInteger(page) && page >= 0 && page < pageCount) continue;
      const message = `Array ${JSON.stringify(handle.name)} has ${pageCount} pages, so there is no page ${page}.`;
      throw new ArrayError("INVALID_ARGUMENT", message, { page, pageCount });
    }
    for (const { page, score } of hints) this.#queued.set(page, score);
    this.#working ??= this.#work();
  }

  async drainPrefetch(): Promise<void> {
    await this.#working;
    const failures = this.#failures.splice(0);
    if (failures.length > 0) throw failures[0];
  }

  async scoreAllPages(score: number): Promise<void> {
    checkScore(score);
    const handle = this.#handle;
    handle.check();
    await this.#working;
    await this.#rescore(await handle.engine.gate.together(() => handle.contents.storedPages()), score);
  }

  async #work(): Promise<void> {
    // Hints given in one tick make one batch.
    await Promise.resolve();
    while (this.#queued.size > 0) {
      const byScore = Map.groupBy(this.#queued, ([, score]) => score);
      this.#queued = new Map();
      try {
        const { blockBytes, pageCount } = this.#handle.contents;
        const blocks = Math.ceil(this.#handle.pageBytes / blockBytes);
        // Demotions go first, and make room for the promotions.
        for (const [score, hints] of [...byScore].sort((a, b) => a[0] - b[0])) {
          const pages = hints.flatMap(([page]) => [page * blocks, Math.min(pageCount, (page + 1) * blocks)]);
          await this.#rescore(normalize(pages), score);
        }
      } catch (error) {
        if (!hasCode(error, "CLOSED") && this.#failures.length === 0) this.#failures.push(error);
      }
    }
    this.#working = undefined;
  }

  #rescore(pages: Ranges, score: number): Promise<void> {
    const handle = this.#handle;
    const { engine } = handle;
    const { blockBytes } = handle.contents;
    const batches = piecesOf(pages, Math.floor(BATCH_BYTES / blockBytes));
    return inLanes(batches, engine.backend.shared ? 8 : 1, ([first, end]) => {
      handle.check();
      if (!engine.readOnly) engine.tidy(0);
      return handle.withPages(first, end, (contents) =>
        engine.storage.mover.rescore(contents, first, end, score),
      );
    });
  }
}
