// The suite's half in the page. Everything runs on the main thread, which is the hard case for long tasks.
import { openArray } from "@spillway/array-files";
import { type GpuInfo, openGpu } from "@spillway/gpu-buffer";
import type { Statistics } from "@spillway/paged-vector/cpu";
import { gpuVector } from "@spillway/paged-vector/gpu";
import { openPeer, type PeerSettings } from "./peer.ts";

export interface Run {
  readonly statistics: Statistics;
  readonly elapsedMs: number;
  /** The longest gap between the ticks of a timer. No task was longer. */
  readonly longestPauseMs: number;
}

export interface Runner {
  readonly info: GpuInfo;
  peakGpuBytes(): number;
  /** These take the file that is chosen in the page. */
  ours(): Promise<Run>;
  peer(dataBytes: number, settings: PeerSettings): Promise<Run>;
}

declare global {
  var openRunner: (budgetBytes: number) => Promise<Runner>;
}

const TICK_MS = 10;
const picker = Object.assign(document.createElement("input"), { type: "file" });
document.body.append(picker);

async function timed(work: (file: File) => Promise<Statistics>): Promise<Run> {
  const start = performance.now();
  let lastTick = start;
  let longestPauseMs = 0;
  const tick = (): void => {
    const now = performance.now();
    longestPauseMs = Math.max(longestPauseMs, now - lastTick);
    lastTick = now;
  };
  const timer = setInterval(tick, TICK_MS);
  const statistics = await work(picker.files![0]!).finally(() => clearInterval(timer));
  tick();
  return { statistics, elapsedMs: lastTick - start, longestPauseMs };
}

globalThis.openRunner = async (budgetBytes) => {
  const gpu = await openGpu({ budgetBytes });
  const peer = await openPeer();
  return {
    info: gpu.info,
    peakGpuBytes: () => gpu.stats().peakBytes,
    ours: () =>
      timed(async (file) => {
        await using vector = await gpuVector(gpu, await openArray(file));
        return await vector.statistics();
      }),
    peer: (dataBytes, settings) => timed((file) => peer(file.slice(-dataBytes), settings)),
  };
};
