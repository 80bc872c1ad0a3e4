import { findProvider, type WorkerProgram } from "../array/descriptor.ts";
import type { PoolWorker } from "../pool/connection.ts";
import { countReadyWorkers, leaseSharedWorkers, type WorkerLease } from "../pool/pool.ts";
import type { JobSetup, Task, TaskResult } from "./task.ts";

/** About what it takes to start a worker and load a program. */
const STARTUP_MS = 40;
/** A shorter job ends before a running worker has opened it. */
const MIN_SHARED_MS = 1;

let lastJobId = 0;
/** The work that jobs have done without workers since some were last started. */
let unassistedMs = 0;

/** The workers of one block job. They are leased once they would save more time than they cost. */
export class JobWorkers {
  readonly #jobId = ++lastJobId;
  readonly #setup: JobSetup;
  readonly #program: WorkerProgram | undefined;
  readonly #maxCount: number;
  /** By lease. Each settles once its worker has opened the job, or has failed to. */
  readonly #openings = new Map<WorkerLease, Promise<void>>();
  readonly #open: PoolWorker[] = [];
  readonly #loaded = new Set<WorkerLease>();
  readonly #freeBuffers: ArrayBuffer[] = [];
  #requestedCount = 0;
  #closed = false;

  constructor(setup: JobSetup, maxCount: number) {
    this.#setup = setup;
    this.#program = [setup.source, setup.sink]
      .map((each) => each && findProvider(each)?.program)
      .find(Boolean);
    this.#maxCount = maxCount;
  }

  get leasedCount(): number {
    return this.#openings.size;
  }

  /** Leases the workers that `remainingMs` of single-threaded work justifies. `spentMs` was done since the last call. */
  scale(remainingMs: number, spentMs: number): void {
    if (this.#requestedCount === this.#maxCount || remainingMs < MIN_SHARED_MS) return;
    unassistedMs += spentMs;
    // Many short jobs justify workers as one long job does.
    const justifiedCount = Math.floor((remainingMs + unassistedMs) / STARTUP_MS) ** 2;
    const count = Math.max(justifiedCount, countReadyWorkers(this.#program));
    this.#lease(Math.min(this.#maxCount, count, Math.floor(remainingMs / MIN_SHARED_MS)));
  }

  /** Leases all the workers that the job may have, and waits for them. */
  async startAll(): Promise<void> {
    this.#lease(this.#maxCount);
    await Promise.all(this.#openings.values());
  }

  /** The least busy worker, if it has fewer than `maxPending` calls. */
  findWorker(maxPending: number): PoolWorker | undefined {
    let best: PoolWorker | undefined;
    for (const worker of this.#open)
      if (worker.pendingCount < (best?.pendingCount ?? maxPending)) best = worker;
    return best;
  }

  async runTask(worker: PoolWorker, task: Task): Promise<TaskResult> {
    const input = task.input && this.#copyInput(task.input);
    const argument = { jobId: this.#jobId, task: { ...task, input } };
    const result = await worker.call<TaskResult>("runBlockTask", argument, {
      transfer: input && [input.buffer],
    });
    if (result.inputBuffer) this.#freeBuffers.push(result.inputBuffer);
    return result;
  }

  /** No task may be pending. It does not wait for workers that are still starting. */
  async close(): Promise<void> {
    this.#closed = true;
    const closings = [...this.#openings].map(async ([lease, opening]) => {
      if (this.#loaded.has(lease)) {
        await opening;
        await lease.worker.call("closeBlockJob", this.#jobId).catch(() => {});
      }
      lease.release();
    });
    await Promise.all(closings);
  }

  /** A task's input is only lent, and may be shared memory, which cannot be transferred. */
  #copyInput(input: Uint8Array): Uint8Array<ArrayBuffer> {
    const free = this.#freeBuffers.pop();
    const buffer = free && free.byteLength >= input.length ? free : new ArrayBuffer(input.length);
    const copy = new Uint8Array(buffer, 0, input.length);
    copy.set(input);
    return copy;
  }

  #lease(count: number): void {
    if (count <= this.#requestedCount) return;
    this.#requestedCount = count;
    unassistedMs = 0;
    const leased = new Set([...this.#openings.keys()].map(({ worker }) => worker));
    for (const lease of leaseSharedWorkers(this.#program, count)) {
      if (leased.has(lease.worker) || this.#openings.size === this.#maxCount) lease.release();
      // The other threads do the share of a worker that cannot start or open the job.
      else
        this.#openings.set(
          lease,
          this.#openJob(lease).catch(() => {}),
        );
    }
  }

  async #openJob(lease: WorkerLease): Promise<void> {
    await lease.ready;
    if (this.#closed) return;
    this.#loaded.add(lease);
    await lease.worker.call("openBlockJob", { jobId: this.#jobId, setup: this.#setup });
    this.#open.push(lease.worker);
  }
}
