import { strictEqual } from "node:assert";
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { createHeap } from "@spillway/slab-alloc";
import { BARRIER_WORDS, spinsFor } from "./barrier.ts";
import type { SeatData, SeatResult } from "./worker.ts";
import type { Workload } from "./workloads.ts";

/** Workers that run one workload again and again, on one allocator. */
export interface Team extends AsyncDisposable {
  /** The times are those of the mean thread. */
  run(): Promise<SeatResult>;
}

export type Player = "spillway" | "profiled" | "thi.ng";

/** Growable, and so page-aligned like the twin's slots: otherwise two threads' sets would share a cache line. */
const sharedWords = (count: number): Int32Array =>
  new Int32Array(new SharedArrayBuffer(4 * count, { maxByteLength: 4 * count }), 0, count);

export function startTeam(player: Player, load: Workload, threads: number): Team {
  const heap = player === "thi.ng" ? undefined : createHeap({ maxBytes: 1 << 30 });
  const common = {
    load,
    threads,
    handle: heap?.handle,
    profile: player === "profiled",
    slots: sharedWords((threads + 1) * load.slots),
    barrierWords: sharedWords(BARRIER_WORDS),
    spins: spinsFor(threads),
  };
  const script = new URL(import.meta.resolve("#alloc-worker"));
  const workers = Array.from(
    { length: threads },
    (_, thread) => new Worker(script, { workerData: { ...common, thread } satisfies SeatData }),
  );
  return {
    async run(): Promise<SeatResult> {
      for (const worker of workers) worker.postMessage("run");
      const results: SeatResult[] = (
        await Promise.all(workers.map((worker) => once(worker, "message")))
      ).flat();
      const sum = (field: keyof SeatResult): number =>
        results.reduce((total, result) => total + result[field], 0);
      return {
        seconds: sum("seconds") / threads,
        checksum: sum("checksum") | 0,
        refillSeconds: sum("refillSeconds") / threads,
      };
    },
    async [Symbol.asyncDispose](): Promise<void> {
      await Promise.all(workers.map((worker) => worker.terminate()));
      heap?.check({ othersIdle: true });
      strictEqual(heap?.stats().liveBytes ?? 0, 0, "The workload left blocks live");
    },
  };
}
