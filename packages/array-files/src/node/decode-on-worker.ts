// Hands the codecs that run in JavaScript to the pool's workers, for reads that stay on the array's own thread.
import { getCoreCount, leaseSharedWorkers, type PoolWorker } from "@spillway/core/threads";
import type { DecodeJob } from "../platform.ts";
import { findWorkerProgram } from "./worker-program.ts";

/** A read has about this many chunks in flight. */
const MAX_WORKERS = 6;
/** Workers are leased once this thread has decoded for about as long as their start takes. */
const START_AFTER_BYTES = 96 << 20;
const IDLE_TIMEOUT_MS = 2000;

let readyWorkers = new Set<PoolWorker>();
let idleTimer: NodeJS.Timeout | undefined;
let decodedBytes = 0;
let pendingCount = 0;

function leaseWorkers(): void {
  const program = findWorkerProgram();
  const count = program && getCoreCount() > 1 ? Math.min(getCoreCount(), MAX_WORKERS) : 0;
  const leases = leaseSharedWorkers(program, count);
  const workers = readyWorkers;
  for (const { worker, ready } of leases)
    ready.then(
      () => workers.add(worker),
      () => {},
    );
  idleTimer = setTimeout(() => {
    if (pendingCount > 0) return void idleTimer!.refresh();
    for (const lease of leases) lease.release();
    [readyWorkers, idleTimer, decodedBytes] = [new Set(), undefined, 0];
  }, IDLE_TIMEOUT_MS).unref();
}

export async function decodeOnWorker(
  job: DecodeJob,
  decodeHere: () => Promise<Uint8Array>,
): Promise<Uint8Array> {
  idleTimer?.refresh();
  const [worker] = [...readyWorkers].sort((a, b) => a.pendingCount - b.pendingCount);
  if (!worker) {
    const decoded = await decodeHere();
    decodedBytes += decoded.byteLength;
    if (decodedBytes > START_AFTER_BYTES && !idleTimer) leaseWorkers();
    return decoded;
  }
  // A Buffer's `slice` would not copy, and its memory may not be ours to transfer.
  const chunk = new Uint8Array(job.chunk);
  pendingCount++;
  try {
    return await worker.call<Uint8Array>("decodeChunk", { ...job, chunk }, { transfer: [chunk.buffer] });
  } catch {
    // Decoding here gives a damaged chunk its error, and does not blame the file for a worker's failure.
    readyWorkers.delete(worker);
    return decodeHere();
  } finally {
    pendingCount--;
  }
}
