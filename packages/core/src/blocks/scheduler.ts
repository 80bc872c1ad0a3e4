// Runs a kernel over a whole array. The calling thread hands ranges to workers, computes some itself, and retires the
// results in order. Block boundaries depend only on the array, so the result does not depend on the thread count.
import { getCoreCount } from "#spawn";
import { type ArrayDescriptor, type BlockIo, FILE_PROVIDER } from "../array/descriptor.ts";
import { openDescriptor } from "../array/open-descriptor.ts";
import type { PagedArray } from "../array/paged-array.ts";
import { yieldToEventLoop } from "../async/event-loop.ts";
import { JobWorkers } from "./job-workers.ts";
import { type BlockKernel, getBlockLength, getOutputBytes, MAX_BLOCK_BYTES } from "./kernel.ts";
import { type Task, type TaskResult, TaskRunner } from "./task.ts";

/** Long enough that messages cost little, and short enough for a prompt abort. */
const WORKER_TASK_MS = 4;
/** The calling thread must be back before a worker has finished its queued task. */
const LOCAL_TASK_MS = 1;
/** For tasks whose input or output passes through the calling thread. */
const MAX_CARRIED_BYTES = 1 << 20;
/** Reading or writing a byte in the page cache. */
const TRANSFER_NS = 0.1;
/** Below this much arithmetic for each byte, copying a block to a worker costs more than computing it. */
const MIN_OFFLOADED_NS = 0.5;
/** A provider parses metadata each time that it opens an array, which a shorter job does not repay. */
const MIN_REOPENED_BYTES = 32 << 20;
/** What a thread takes besides its copy of the source. */
const THREAD_BYTES = MAX_BLOCK_BYTES;

export interface BlockSource {
  /** The array, if the job may read it through its descriptor. */
  readonly array: PagedArray | undefined;
  /** Otherwise, returns the next bytes in order. They are valid until the next call. */
  readNext(byteLength: number): Promise<Uint8Array>;
}

export interface BlockSink {
  /** The array, if the job may write it through its descriptor. */
  readonly array?: PagedArray | undefined;
  /** Otherwise, takes each range's output, in order. `offset` is the index of the range's first element. */
  accept(output: Uint8Array, offset: number): Promise<void> | void;
}

export interface BlockJob {
  readonly kernel: BlockKernel;
  /** In elements. */
  readonly length: number;
  readonly source: BlockSource;
  readonly sink: BlockSink;
  /** Threads to use, the calling one included. Default: as many as shorten the job, up to one for each core. */
  readonly threadCount?: number | undefined;
  /** Limits the default thread count. */
  readonly memoryBytes: number;
  readonly signal?: AbortSignal | undefined;
  /** Called in order for each finished range, with whether it was read and written through descriptors. */
  onRange(range: { offset: number; count: number; directRead: boolean; directWrite: boolean }): void;
  /** Returns the error for an element whose result is out of range. */
  createFaultError(index: number): Error;
}

/** Undefined if the array cannot be opened again, as when its file has been renamed. Its owner can still read it. */
function tryOpen(
  descriptor: ArrayDescriptor | undefined,
  isLongJob: boolean,
): Promise<BlockIo | undefined> | undefined {
  if (!descriptor || (!isLongJob && descriptor.provider !== FILE_PROVIDER)) return undefined;
  return openDescriptor(descriptor).catch(() => undefined);
}

/** Settles only when no thread is reading or writing for the job. */
export async function runBlocks(job: BlockJob): Promise<void> {
  const { kernel, length, source, sink, signal } = job;
  const { inputItemBytes } = kernel;
  const sourceDescriptor = source.array?.descriptor;
  const sinkDescriptor = sink.array?.descriptor?.writable ? sink.array.descriptor : undefined;
  const isLong = length * inputItemBytes >= MIN_REOPENED_BYTES || (job.threadCount ?? 1) > 1;
  const sourceIo = await tryOpen(sourceDescriptor, isLong);
  const sinkIo = await tryOpen(sinkDescriptor, isLong);
  const unitLength =
    Math.ceil((sourceDescriptor?.blockBytes ?? 0) / inputItemBytes) || getBlockLength(kernel);
  const setup = { kernel, unitLength, source: sourceIo && sourceDescriptor, sink: sinkIo && sinkDescriptor };
  const runner = new TaskRunner(setup, sourceIo, sinkIo);

  const outputItemBytes = kernel.groupOutputBytes / kernel.groupLength;
  const carriedItemBytes = Math.max(sourceIo ? 0 : inputItemBytes, sinkIo ? 0 : outputItemBytes);
  const threadBytes =
    THREAD_BYTES +
    3 * (carriedItemBytes < 1 ? 0 : Math.max(MAX_CARRIED_BYTES, unitLength * carriedItemBytes));
  const gainsFromWorkers =
    length > unitLength && (sourceIo || kernel.elementNs >= MIN_OFFLOADED_NS * inputItemBytes);
  const affordableCount = Math.max(
    1,
    Math.min(Math.floor(job.memoryBytes / threadBytes), setup.source?.maxThreadCount ?? Infinity),
  );
  const threadCount = job.threadCount ?? (gainsFromWorkers ? Math.min(getCoreCount(), affordableCount) : 1);
  const workers = new JobWorkers(
    setup,
    Math.max(0, Math.min(threadCount, Math.ceil(length / unitLength)) - 1),
  );

  /** A moving average, which starts from an estimate. */
  let elementMs = (kernel.elementNs + TRANSFER_NS * (inputItemBytes + 3 * outputItemBytes)) / 1e6;
  const getTaskLength = (remainingCount: number, targetMs: number): number => {
    // Tasks shrink toward the end, so that all threads finish together.
    const share = remainingCount / (2 * workers.leasedCount + 1);
    const limit = Math.min(targetMs / elementMs, share, MAX_CARRIED_BYTES / carriedItemBytes);
    return Math.min(remainingCount, Math.max(1, Math.floor(limit / unitLength)) * unitLength);
  };

  const failure = new AbortController();
  const retire = async (
    { offset, count }: Task,
    { output, faultIndex, elapsedMs }: TaskResult,
  ): Promise<void> => {
    if (faultIndex !== undefined) throw job.createFaultError(faultIndex);
    elementMs += (elapsedMs / count - elementMs) / 4;
    if (sourceIo) await source.array!.recordTransfer?.("read", count * inputItemBytes);
    if (output) await sink.accept(output, offset);
    else await sink.array!.recordTransfer?.("write", getOutputBytes(kernel, count));
    job.onRange({ offset, count, directRead: sourceIo !== undefined, directWrite: !output });
  };
  /** Of the latest tasks. Each settles after its task and all earlier ones, and never rejects. */
  const retirements: Promise<void>[] = [];
  const enqueue = (task: Task, running: Promise<TaskResult>): void => {
    const retiring = Promise.allSettled([running, retirements.at(-1)]).then(async () => {
      const result = await running;
      if (!failure.signal.aborted && !signal?.aborted) await retire(task, result);
    });
    retirements.push(retiring.catch((error) => failure.abort(error)));
  };
  const maxQueued = (carriedItemBytes < 1 ? 32 : 3) * threadCount;

  try {
    if (job.threadCount !== undefined) await workers.startAll();
    for (let offset = 0, localMs = 0; offset < length && !failure.signal.aborted; ) {
      signal?.throwIfAborted();
      workers.scale((length - offset) * elementMs, localMs);
      const worker = workers.findWorker(2);
      const count = getTaskLength(length - offset, worker ? WORKER_TASK_MS : LOCAL_TASK_MS);
      const task = {
        offset,
        count,
        input: sourceIo ? undefined : await source.readNext(count * inputItemBytes),
      };
      const running = worker ? workers.runTask(worker, task) : runner.run(task);
      enqueue(task, running);
      offset += count;
      localMs = worker
        ? 0
        : await running.then(
            ({ elapsedMs }) => elapsedMs,
            () => 0,
          );
      if (!worker && workers.leasedCount > 0) await yieldToEventLoop();
      if (retirements.length > maxQueued) await retirements.shift();
    }
  } catch (error) {
    failure.abort(error);
  }
  await retirements.at(-1);
  await Promise.all([runner.close(), workers.close()]);
  failure.signal.throwIfAborted();
  signal?.throwIfAborted();
}
