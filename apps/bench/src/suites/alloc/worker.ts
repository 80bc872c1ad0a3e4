import { parentPort, workerData } from "node:worker_threads";
import { attachHeap, type HeapHandle } from "@spillway/slab-alloc";
import { MemPool } from "@thi.ng/malloc";
import { createBarrier } from "./barrier.ts";
import { prepareWorkload, type Seat, type Workload } from "./workloads.ts";

export interface SeatData extends Pick<Seat, "slots" | "thread" | "threads"> {
  readonly load: Workload;
  /** Without one, the worker uses @thi.ng/malloc. */
  readonly handle: HeapHandle | undefined;
  readonly profile: boolean;
  readonly barrierWords: Int32Array;
  readonly spins: number;
}

export interface SeatResult {
  readonly seconds: number;
  readonly checksum: number;
  readonly refillSeconds: number;
}

function thing(): Pick<Seat, "alloc" | "free"> & { buffer: ArrayBufferLike } {
  const pool = new MemPool({ size: 1 << 28 });
  return {
    alloc: (bytes: number): number => pool.malloc(bytes),
    free: (offset: number): unknown => pool.free(offset),
    buffer: pool.buf,
  };
}

const { load, handle, profile, barrierWords, spins, slots, thread, threads }: SeatData = workerData;
const heap = handle && attachHeap(handle, { profile });
const { alloc, free, buffer } = heap ?? thing();
const barrier = createBarrier(barrierWords, threads, spins);
const run = prepareWorkload(
  { alloc, free, words: new Int32Array(buffer, 0, buffer.byteLength / 4), slots, thread, threads, barrier },
  load,
);
const refillMs = (): number => heap?.profile()?.refill.ms ?? 0;

parentPort!.on("message", () => {
  const refilled = refillMs();
  barrier();
  const start = performance.now();
  const checksum = run();
  barrier();
  const seconds = (performance.now() - start) / 1000;
  parentPort!.postMessage({
    seconds,
    checksum,
    refillSeconds: (refillMs() - refilled) / 1000,
  } satisfies SeatResult);
});
