import { ArrayError, type PagedArray, type WaitOptions } from "@spillway/core";
import { Cut } from "./cut.ts";
import type { Frames } from "./frames.ts";
import { NO_HOLDERS } from "./holders.ts";
import { Registration } from "./registration.ts";
import { failedError, type VectorState } from "./state.ts";

/** An array without `abort` has no way to drop writes, so it is only closed. */
function abort(array: PagedArray): Promise<void> {
  return array.abort ? array.abort() : array.close();
}

/** Lets an array that can be disposed say for itself whether that loses writes, which may not be the vector's. */
async function dispose(array: PagedArray & Partial<AsyncDisposable>): Promise<void> {
  await (array[Symbol.asyncDispose]?.() ?? abort(array));
}

/** Makes a vector. The caller has handed the array over, so it is disposed if that fails. */
export async function adopt<V>(array: PagedArray, make: () => V): Promise<V> {
  try {
    return make();
  } catch (error) {
    // If this throws, it tells of lost writes, which matters more.
    if (typeof array?.close === "function") await dispose(array);
    throw error;
  }
}

function uncommitted(advice: string): ArrayError {
  return new ArrayError("UNCOMMITTED", `The vector's writes were dropped. ${advice}.`);
}

/** The three ways in which a vector ends. Each waits for the jobs started before it. */
export class Lifetime {
  readonly cut: Cut;
  readonly #state: VectorState<Frames>;
  readonly #registration: Registration | undefined;
  #discarded = false;
  /** Everything is in a stored array, and only its commit is left to do. */
  #handedOver = false;

  constructor(state: VectorState<Frames>) {
    const { keeper } = state.pager.array;
    this.#state = state;
    this.cut = new Cut(state);
    this.#registration = keeper && new Registration(keeper, this.cut);
    state.retain = () => this.#registration?.retain(this.cut);
  }

  async close(options?: WaitOptions): Promise<void> {
    const state = this.#state;
    const { array } = state.pager;
    state.ending ??= state.turn.then(async () => {
      try {
        this.#reportLoss();
        const { failure, writes } = state;
        // A new file whose only job failed would be published as zeros.
        if (failure && (failure.afterWriting || (writes === 0 && !array.keeper)))
          throw failedError(failure.error, "it cannot be published. Call discard()");
        await this.#drainAndClose(options);
        await this.#release();
        this.#handedOver = true;
        await array.close(options);
      } catch (error) {
        // A store's commit can be tried again, and a file's close cannot.
        if (array.keeper || !this.#handedOver) state.ending = undefined;
        throw error;
      }
    });
    await state.ending;
    if (this.#discarded)
      throw new ArrayError("CLOSED", "The vector was discarded, so nothing was published.");
  }

  async discard(): Promise<void> {
    const state = this.#state;
    const { pager } = state;
    const { keeper } = pager.array;
    if (state.ending) await state.ending.catch(() => {});
    if (!keeper || state.closed) return this.#drop(() => this.#release().then(() => abort(pager.array)));
    if (state.ending) return;
    const reverted = Promise.all([state.turn, pager.holders.earlierWrites()]).then(async () => {
      const unflushed = !this.cut.drained;
      // Until the array is back as it was, nothing may read it or commit it.
      state.fail(new Error("a discard() has not finished"));
      await this.#dropFrames();
      await keeper.revert(unflushed);
      if (pager.holders === NO_HOLDERS) pager.release();
      state.failure = undefined;
    });
    state.turn = reverted.catch(() => {});
    return reverted;
  }

  dispose(): Promise<void> {
    const state = this.#state;
    const { array, holders } = state.pager;
    return this.#drop(async () => {
      holders.releaseOwn();
      // A store has the last word on its arrays' writes, and an array without `abort` cannot take any back.
      const keeps = array.keeper !== undefined || !array.abort;
      try {
        if (keeps && !state.failure?.afterWriting) await this.#drainAndClose();
      } catch (error) {
        await this.#release().then(() => abort(array));
        throw error;
      }
      const { writes, failure } = state;
      const intact = !failure?.afterWriting;
      await this.#release();
      await (intact && (keeps || writes === 0) ? dispose(array) : abort(array));
      this.#reportLoss();
      if (intact && !keeps && writes > 0) throw uncommitted("Call close() to publish them, or discard()");
    });
  }

  #reportLoss(): void {
    if (this.#state.lostWrites)
      throw uncommitted("Its store closed under a write hold: release holds before closing");
  }

  async #drainAndClose(options?: WaitOptions): Promise<void> {
    const state = this.#state;
    const resume = this.cut.pause();
    try {
      while (!state.closed && !this.cut.drained) await this.cut.drain(options);
      state.markClosed();
    } finally {
      resume();
    }
  }

  async #drop(finish: () => Promise<void>): Promise<void> {
    const state = this.#state;
    // A close() under way may yet be refused, and leave the vector open.
    if (state.ending) await state.ending.catch(() => {});
    if (state.ending) return;
    this.#discarded = state.pager.array.abort !== undefined;
    state.ending = state.turn.then(finish);
    return state.ending;
  }

  /** Resolves once none of what they held can still reach the array. */
  async #dropFrames(): Promise<void> {
    const { pager } = this.#state;
    pager.invalidate();
    await pager.holders.catchUp().catch(() => {});
    await pager.transfers.settled();
  }

  async #release(): Promise<void> {
    this.#state.markClosed();
    await this.#dropFrames();
    await this.#state.pager.threadedIo?.close();
    this.#registration?.unregister();
    this.#state.pager.release();
  }
}
