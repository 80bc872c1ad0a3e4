import { ok, strictEqual } from "node:assert";
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { attachHeap, createHeap, type Heap } from "@spillway/slab-alloc";
import { median } from "../suite.ts";
import { timeFinder } from "./finders.ts";
import { mixedSize, uniformSize, xorshift } from "./random.ts";

const MIB = 1 << 20;

/** Frees random blocks to make room for new ones, and writes all of each. Returns the most bytes asked for at once. */
function churn(heap: Heap, blocks: Int32Array, liveBytes: number, maxBytes: number): number {
  const bytes = new Uint8Array(heap.buffer, 0, heap.buffer.byteLength);
  let [count, live, peak, random] = [0, 0, 0, 1];
  for (let turnover = 0; turnover < 4 * liveBytes * (maxBytes === MIB ? 16 : 1); count++) {
    random = xorshift(random);
    const size = maxBytes === MIB ? mixedSize(random) : uniformSize(random, 8, maxBytes);
    while (live + size > liveBytes) {
      random = xorshift(random);
      const victim = 2 * ((random >>> 1) % count--);
      heap.free(blocks[victim]!);
      live -= blocks[victim + 1]!;
      blocks.copyWithin(victim, 2 * count, 2 * count + 2);
    }
    const at = heap.alloc(size);
    bytes.fill(1, at, at + size);
    blocks[2 * count] = at;
    blocks[2 * count + 1] = size;
    live += size;
    turnover += size;
    peak = Math.max(peak, live);
  }
  heap.check();
  return peak;
}

/** Resident memory gained in steady churn, over the bytes that were asked for. */
function footprint(liveMiB: number, maxBytes: number): number {
  const blocks = new Int32Array((liveMiB * MIB) / 16).fill(1);
  // These stay alive, and take the engine's memory out of the figure. V8 compiles afresh when it meets a second heap.
  const warm = [1, 2].map(() => createHeap({ maxBytes: 1024 * MIB }));
  for (const heap of warm) churn(heap, blocks, liveMiB * MIB, maxBytes);
  const before = process.memoryUsage.rss();
  const heap = createHeap({ maxBytes: 1024 * MIB });
  const live = churn(heap, blocks, liveMiB * MIB, maxBytes);
  const gained = process.memoryUsage.rss() - before;
  ok(gained >= live && [...warm, heap].every((each) => each.stats().liveBytes > live - MIB));
  return gained / live;
}

/** Nanoseconds a refill in a full heap, when a random slab in each tenth of it has had 7 of its 8 blocks freed. */
function refillCost(superslabs: number, passes: number): number {
  const heap = createHeap({ maxBytes: superslabs * MIB, poolSuperslabs: 0, profile: true });
  for (let left = superslabs * 256; left > 0; left--) heap.alloc(4096);
  const figures: number[] = [];
  const stride = (superslabs * 32) / 10;
  for (let pass = 0, random = 1; pass < passes; pass++) {
    for (let part = 0; part < 10; part++) {
      random = xorshift(random);
      const slab = part * stride + ((random >>> 1) % stride);
      for (let block = 0; block < 7; block++) heap.free((slab * 8 + block) * 4096);
    }
    const before = heap.profile()!.refill;
    for (let left = 10 * 7; left > 0; left--) heap.alloc(4096);
    const after = heap.profile()!.refill;
    figures.push((1e6 * (after.ms - before.ms)) / (after.count - before.count));
  }
  strictEqual(heap.stats().liveBytes, superslabs * MIB);
  return median(figures.slice(passes >> 1));
}

export type PoolMode = "no pool" | "filled by refills" | "filled by a background thread";

/** Milliseconds to allocate and write blocks of 256 B in memory that has never been used. */
async function firstTouch(mode: PoolMode, totalMiB: number): Promise<number> {
  const backgroundPool = mode === "filled by a background thread";
  const heap = createHeap({
    maxBytes: 1024 * MIB,
    poolSuperslabs: mode === "no pool" ? 0 : 8,
    backgroundPool,
  });
  const helper = backgroundPool ? new Worker(process.argv[1]!, { workerData: heap.handle }) : undefined;
  if (helper) await once(helper, "message");
  const words = new Int32Array(heap.buffer, 0, heap.buffer.byteLength / 4);
  function milliseconds(): number {
    const start = performance.now();
    for (let left = (totalMiB * MIB) / 256; left > 0; left--) {
      const first = heap.alloc(256) >> 2;
      for (let word = first; word < first + 64; word++) words[word] = left;
    }
    return performance.now() - start;
  }
  milliseconds();
  const figure = milliseconds();
  await helper?.terminate();
  strictEqual(heap.stats().liveBytes, 2 * totalMiB * MIB);
  return figure;
}

/** Microseconds for a new attachment's first 100 allocations in each of the four smallest classes. */
function firstAllocations(prewarm: number, passes: number): number {
  const { handle } = createHeap({ maxBytes: 64 * MIB });
  const blocks = new Int32Array(400);
  const figures = Array.from({ length: passes }, (): number => {
    using heap = attachHeap(handle, { prewarm });
    const start = performance.now();
    for (let index = 0; index < blocks.length; index++) blocks[index] = heap.alloc(16 + 16 * (index & 3));
    const elapsedMs = performance.now() - start;
    for (const block of blocks) heap.free(block);
    return 1000 * elapsedMs;
  });
  return median(figures.slice(passes >> 1));
}

/** Each gives one figure, and runs in a process of its own, so that it sees no other's memory or compiled code. */
export const PROBES = { footprint, refillCost, firstTouch, firstAllocations, timeFinder };
