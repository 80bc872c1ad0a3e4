import { type ArrayCache, ArrayError, type WaitOptions } from "@spillway/core";
import type { Frames } from "./frames.ts";
import { NO_HOLDERS, PAUSED } from "./holders.ts";
import type { VectorState } from "./state.ts";

/** Brings a vector to a moment at which the array has all of its writes. Stores and `close` go through this. */
export class Cut implements ArrayCache {
  readonly #state: VectorState<Frames>;
  /** The count of writes when the vector was last found drained. */
  #drainedAt = 0;

  constructor(state: VectorState<Frames>) {
    this.#state = state;
  }

  get drained(): boolean {
    const { pager, failure, cutAwaitsJobs, writes } = this.#state;
    const { holders } = pager;
    if (failure?.afterWriting || cutAwaitsJobs || holders.writing || holders.behind) return false;
    // After `writing`, since a hold marks its elements dirty before it ends.
    if (writes !== this.#drainedAt && !pager.transfers.clean) return false;
    this.#drainedAt = writes;
    return true;
  }

  pause(): () => void {
    const { pauses, writingJobs } = this.#state;
    const { promise: ended, resolve } = Promise.withResolvers<void>();
    const pause = { jobs: [...writingJobs], ended };
    pauses.push(pause);
    this.#announce();
    return () => {
      if (pauses.includes(pause)) pauses.splice(pauses.indexOf(pause), 1);
      this.#announce();
      resolve();
    };
  }

  async drain(options: WaitOptions = {}): Promise<void> {
    const state = this.#state;
    const { pager } = state;
    const { signal, timeoutMs = pager.timeoutMs } = options;
    const attempt = (): true | undefined => {
      pager.requireUsable();
      this.#announce();
      return state.cutAwaitsJobs || pager.holders.writing ? undefined : true;
    };
    const timedOut = (): Error => {
      const who = pager.holders.writing
        ? `${pager.holders.describe()}. Release write holds first`
        : "A job is still writing it: await that first";
      return new ArrayError("TIMEOUT", `Waited ${timeoutMs} ms for a vector's writers to end. ${who}.`, {
        timeoutMs,
      });
    };
    await pager.waiters.until({ signal, timeoutMs, attempt, timedOut });
    await pager.holders.catchUp();
    await pager.transfers.flush(undefined, signal);
  }

  invalidate(why: Parameters<ArrayCache["invalidate"]>[0]): void {
    const state = this.#state;
    if (why === "lost") state.fail(new Error("another handle on its array discarded the writes"));
    if (why === "closed" && !this.drained) state.lostWrites = true;
    if (why === "closed" || why === "discarded")
      state.markClosed("its array was deleted or replaced, or its store closed");
    state.pager.invalidate();
  }

  outdate(): void {
    const { pager } = this.#state;
    // A GPU job has the page table to itself.
    if (pager.holders === NO_HOLDERS) this.#state.outdated = true;
    else pager.outdate();
  }

  /** Writers are not held back while the cut waits for a job, since they may be that job's workers. */
  #announce(): void {
    const { pager, pauses, cutAwaitsJobs } = this.#state;
    pager.holders.announce(PAUSED, pauses.length > 0 && !cutAwaitsJobs);
  }
}
