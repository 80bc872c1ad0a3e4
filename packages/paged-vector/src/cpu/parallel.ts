import { ArrayError, unlessAborted } from "@spillway/core";
import { leaseExclusiveWorker } from "@spillway/core/threads";
import { getWorkerProgram } from "#platform";
import type { Elements, NumberElements } from "../core/elements.ts";
import type { JobOptions } from "../core/job.ts";
import type { Pager } from "../core/pager.ts";
import type { AttachedVector } from "./attached.ts";
import type { CpuFrames } from "./frames.ts";
import type { Owner } from "./owner.ts";
import { MAX_THREADS, type VectorHandle } from "./slots.ts";

/** The second argument of a parallel module's default export. The first is the vector, attached. */
export interface Share<Data = unknown, T extends Elements = NumberElements> {
  /** This worker's number, from 0, and how many there are. */
  readonly index: number;
  readonly workers: number;
  /** This worker's even share of the elements, in whole pages. It may use any others too. */
  readonly offset: number;
  readonly count: number;
  readonly data: Data;
  /** The run's other vectors, attached. */
  readonly vectors: Readonly<Record<string, AttachedVector<T>>>;
  /** Says how many elements of the share are done, for the run's `onProgress`. */
  progress(done: number): void;
}

export interface ParallelPlan extends JobOptions {
  readonly module: string;
  readonly workers: number;
  readonly data?: unknown;
  readonly others?: Readonly<Record<string, Pager<CpuFrames>>>;
}

/** What a worker is sent. */
export interface ShareTask extends Omit<Share, "vectors" | "progress"> {
  /** A URL. */
  readonly module: string;
  readonly handle: VectorHandle;
  readonly handles: Readonly<Record<string, VectorHandle>>;
}

/** The worker's token, before it attaches to anything; then its progress. */
export type ShareEvent = { readonly token: number } | { readonly done: number };

export function checkWorkerCount(workers: number): void {
  if (Number.isInteger(workers) && workers >= 1 && workers <= MAX_THREADS) return;
  throw new ArrayError("INVALID_ARGUMENT", `workers must be from 1 to ${MAX_THREADS}, not ${workers}.`, {
    workers,
  });
}

/** A worker that fails, or is aborted, is terminated and not used again. */
async function runTask(
  task: ShareTask,
  onEvent: (event: ShareEvent) => void,
  signal: AbortSignal,
): Promise<unknown> {
  signal.throwIfAborted();
  const { worker, ready, release } = leaseExclusiveWorker(getWorkerProgram());
  try {
    await unlessAborted(ready, signal);
    return await unlessAborted(worker.call("runShare", task, { onEvent }), signal);
  } catch (error) {
    await worker.terminate();
    throw error;
  } finally {
    release();
  }
}

const ownerOf = ({ holders }: Pager<CpuFrames>): Owner<Elements> => holders as Owner<Elements>;

/** Runs a module on several workers, and settles once none of them is attached. The first failure ends them all. */
export async function runParallel(pager: Pager<CpuFrames>, plan: ParallelPlan): Promise<unknown[]> {
  const { module, workers, data, others = {}, signal, onProgress } = plan;
  const { geometry } = pager;
  checkWorkerCount(workers);
  const { handle } = ownerOf(pager);
  const handles = Object.fromEntries(
    Object.entries(others).map(([name, other]) => [name, ownerOf(other).handle]),
  );
  const stop = new AbortController();
  const stopped = signal ? AbortSignal.any([signal, stop.signal]) : stop.signal;
  const tokens: number[] = [];
  let doneBytes = 0;

  const runShare = async (index: number): Promise<unknown> => {
    const pageAt = (share: number): number => Math.ceil((geometry.pageCount * share) / workers);
    const [offset, count] = geometry.rangeOf([pageAt(index), pageAt(index + 1)]);
    let doneHere = 0;
    const advance = (done: number): void => {
      if (!(done > doneHere) || stopped.aborted) return;
      doneBytes += (Math.min(done, count) - doneHere) * geometry.itemBytes;
      doneHere = Math.min(done, count);
      try {
        onProgress?.({ doneBytes, totalBytes: pager.byteLength });
      } catch (error) {
        stop.abort(error);
      }
    };
    const task = { module, handle, handles, index, workers, offset, count, data };
    const result = await runTask(
      task,
      (event) => ("token" in event ? tokens.push(event.token) : advance(event.done)),
      stopped,
    );
    advance(count);
    return result;
  };
  const results = await Promise.all(
    Array.from({ length: workers }, (_, index) => runShare(index).catch((error) => stop.abort(error))),
  );
  for (const each of [pager, ...Object.values(others)]) {
    await each.waiters.until({
      attempt: () => (tokens.some((token) => ownerOf(each).hosts(token)) ? undefined : true),
      timedOut: () => new ArrayError("TIMEOUT", `A worker would not end. ${each.holders.describe()}.`),
    });
    await each.transfers.settled();
  }
  stopped.throwIfAborted();
  return results;
}
