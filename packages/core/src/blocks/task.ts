// One thread's part of a block job. The calling thread and the workers run the same code.
import type { ArrayDescriptor, BlockIo } from "../array/descriptor.ts";
import { openDescriptor } from "../array/open-descriptor.ts";
import { yieldIfDue } from "../async/event-loop.ts";
import { limitConcurrency } from "../async/lanes.ts";
import type { CallContext, WorkerMethod } from "../pool/server.ts";
import { type BlockKernel, getBlockLength, getKernelMemory, getOutputBytes, runKernel } from "./kernel.ts";

export interface JobSetup {
  readonly kernel: BlockKernel;
  /** Without a descriptor, each task carries its input, or its result carries its output. */
  readonly source: ArrayDescriptor | undefined;
  readonly sink: ArrayDescriptor | undefined;
  /** Blocks restart at multiples of this many elements, so their boundaries do not depend on the tasks'. */
  readonly unitLength: number;
}

export interface Task {
  /** In elements. A multiple of `unitLength`. */
  readonly offset: number;
  readonly count: number;
  readonly input?: Uint8Array | undefined;
}

export interface TaskResult {
  readonly output: Uint8Array<ArrayBuffer> | undefined;
  /** The array index of the first result that is out of range. */
  readonly faultIndex?: number;
  readonly elapsedMs: number;
  /** A worker returns the buffer of the task's input, for the next task. */
  readonly inputBuffer?: ArrayBuffer | undefined;
}

export class TaskRunner {
  readonly #setup: JobSetup;
  readonly #source: BlockIo | undefined;
  readonly #sink: BlockIo | undefined;
  /** For a source that cannot read into the kernel's memory. */
  #readBuffer: Uint8Array | undefined;

  /** The caller has opened the setup's descriptors, and `close` closes them. */
  constructor(setup: JobSetup, source: BlockIo | undefined, sink: BlockIo | undefined) {
    this.#setup = setup;
    this.#source = source;
    this.#sink = sink;
  }

  /** Calls must not overlap. */
  async run({ offset, count, input }: Task): Promise<TaskResult> {
    const startMs = performance.now();
    const { kernel, unitLength } = this.#setup;
    const { inputItemBytes } = kernel;
    const [source, sink] = [this.#source, this.#sink];
    const unitCount = Math.floor(count / unitLength);
    const outputBytes =
      unitCount * getOutputBytes(kernel, unitLength) + getOutputBytes(kernel, count % unitLength);
    const collected = sink ? undefined : new Uint8Array(outputBytes);
    for (let done = 0, collectedBytes = 0; done < count; ) {
      const length = Math.min(getBlockLength(kernel), count - done, unitLength - (done % unitLength));
      const byteOffset = (offset + done) * inputItemBytes;
      const block = input
        ? input.subarray(done * inputItemBytes, (done + length) * inputItemBytes)
        : source!.synchronous
          ? (into: Uint8Array) => source!.read(byteOffset, into)
          : await this.#readBuffered(byteOffset, length * inputItemBytes);
      const { output, faultIndex } = runKernel(kernel, length, block);
      if (faultIndex >= 0) return { output: undefined, faultIndex: offset + done + faultIndex, elapsedMs: 0 };
      collected?.set(output, collectedBytes);
      collectedBytes += output.length;
      const writing = sink?.write?.(
        getOutputBytes(kernel, offset + done),
        sink.synchronous ? output : output.slice(),
      );
      done += length;
      const pause = writing ?? yieldIfDue();
      if (pause) await pause;
    }
    return { output: collected, elapsedMs: performance.now() - startMs };
  }

  async close(): Promise<void> {
    await Promise.all([this.#source?.close(), this.#sink?.close()]);
  }

  async #readBuffered(byteOffset: number, byteLength: number): Promise<Uint8Array> {
    const { kernel } = this.#setup;
    this.#readBuffer ??= new Uint8Array(getBlockLength(kernel) * kernel.inputItemBytes);
    const bytes = this.#readBuffer.subarray(0, byteLength);
    await this.#source!.read(byteOffset, bytes);
    return bytes;
  }
}

const jobs = new Map<number, Pick<TaskRunner, "run" | "close">>();

export const BLOCK_METHODS: Readonly<Record<string, WorkerMethod>> = {
  async openBlockJob({ jobId, setup }: { jobId: number; setup: JobSetup }): Promise<void> {
    // A worker that cannot have its memory fails here, where the job goes on without it.
    getKernelMemory();
    const source = setup.source && (await openDescriptor(setup.source));
    try {
      const runner = new TaskRunner(setup, source, setup.sink && (await openDescriptor(setup.sink)));
      jobs.set(jobId, {
        run: limitConcurrency(1, (task: Task) => runner.run(task)),
        close: () => runner.close(),
      });
    } catch (error) {
      await source?.close();
      throw error;
    }
  },

  async runBlockTask(
    { jobId, task }: { jobId: number; task: Task },
    context: CallContext,
  ): Promise<TaskResult> {
    const result = await jobs.get(jobId)!.run(task);
    if (result.output) context.transfer.push(result.output.buffer);
    const inputBuffer = task.input?.buffer as ArrayBuffer | undefined;
    if (inputBuffer) context.transfer.push(inputBuffer);
    return { ...result, inputBuffer };
  },

  async closeBlockJob(jobId: number): Promise<void> {
    const job = jobs.get(jobId);
    jobs.delete(jobId);
    await job?.close();
  },
};
