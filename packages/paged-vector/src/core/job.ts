import type { Elements } from "./elements.ts";
import type { Frames } from "./frames.ts";
import { closedError, readOnlyError, stateOf, type VectorState } from "./state.ts";
import type { Vector } from "./vector.ts";

export interface Progress {
  /** Over all of the job's vectors. */
  readonly doneBytes: number;
  readonly totalBytes: number;
}

export interface JobOptions {
  /** Stops the job. It rejects with the signal's reason once the reads and writes in flight have settled. */
  readonly signal?: AbortSignal | undefined;
  /** Called after each window, in order. */
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

/** Resolves with `turn`, or sooner if the signal aborts. */
function turnOrAbort(turn: Promise<unknown>, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      signal?.removeEventListener("abort", done);
      resolve();
    };
    if (signal?.aborted) return resolve();
    signal?.addEventListener("abort", done);
    turn.then(done);
  });
}

/**
 * Runs a job once the earlier jobs and writes on its vectors have ended, and records a failure on those it writes.
 * A job that writes also waits for any commit that is taking its cut. One that runs `onWorkers` may only read,
 * so it counts as writing from when a worker does.
 */
export async function runJob<F extends Frames, T>(
  read: readonly Vector<F, Elements>[],
  written: readonly Vector<F, Elements>[],
  { signal }: JobOptions,
  job: () => Promise<T>,
  onWorkers = false,
): Promise<T> {
  const outputs = written.map(stateOf).filter(({ pager, ending }) => pager.array.write && !ending);
  const all = [...read, ...written].map(stateOf);
  const closed = all.some((state) => state.ending);
  const cuts = outputs.flatMap(({ pauses }) => pauses.map(({ ended }) => ended));
  const earlier = Promise.all([
    ...all.flatMap(({ turn, pager }) => [turn, pager.holders.earlierWrites()]),
    ...cuts,
  ]);
  const writesOf = (state: VectorState<F>): number => (onWorkers ? state.pager.holders.writes : state.writes);
  let writesBefore: number[] | undefined;
  const hasWritten = (state: VectorState<F>, i: number): boolean =>
    writesOf(state) > (writesBefore?.[i] ?? Infinity);
  const writing = { isWriting: () => !onWorkers || outputs.some(hasWritten) };

  const result = turnOrAbort(earlier, signal).then(async () => {
    if (closed) throw closedError();
    if (outputs.length < written.length) throw readOnlyError();
    signal?.throwIfAborted();
    for (const state of all) {
      state.pager.requireUsable();
      await state.pager.holders.catchUp();
      if (!state.outdated) continue;
      await state.pager.transfers.flush();
      state.outdated = false;
      state.pager.outdate();
    }
    writesBefore = outputs.map(writesOf);
    return job();
  });
  const record = (failed?: { error: unknown }): void => {
    for (const [i, state] of outputs.entries()) {
      state.writingJobs.delete(writing);
      if (!state.failure?.afterWriting)
        state.failure = failed && { ...failed, afterWriting: hasWritten(state, i) };
    }
  };
  const recorded = result.then(
    () => record(),
    (error) => record({ error }),
  );
  for (const state of outputs) {
    state.retain();
    state.writingJobs.add(writing);
  }
  for (const state of all) state.turn = Promise.all([recorded, earlier]).then(() => {});
  return result;
}
