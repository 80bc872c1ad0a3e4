import { createHeap } from "@spillway/slab-alloc";
import { expect, onTestFinished, test, vi } from "vitest";
import { inBrowser, startThread } from "#testing";
import { allocMany, assertDisjoint, assertWhole, freeAll, KIB, MIB } from "./support/heaps.ts";

function start(job, heap, id, more = {}) {
  const data = { job, handle: heap.handle, id, ...more };
  const worker = startThread(new URL("./support/worker.ts", import.meta.url), data);
  onTestFinished(() => worker.terminate());
  return worker;
}

const emptySlots = (count) => new Int32Array(new SharedArrayBuffer(4 * count)).fill(-1);

test("8 workers stamp and free each other's blocks, and all space comes back", async () => {
  const heap = createHeap({ maxBytes: 128 * MIB });
  const slots = emptySlots(2000);
  const exits = Array.from({ length: 8 }, (_, index) =>
    start("swap", heap, index + 1, { slots, steps: 12_000 }).message(),
  );
  const checking = setInterval(() => heap.check({ othersIdle: false }), 20);
  onTestFinished(() => clearInterval(checking));
  expect(await Promise.all(exits)).toEqual(Array(8).fill("done"));
  assertDisjoint(heap, slots);
  freeAll(heap, slots);
  assertWhole(heap);
});

test("terminated workers hang nobody, and lose at most the block in hand", async () => {
  const heap = createHeap({ maxBytes: 128 * MIB, maxThreads: 4 });
  const slots = emptySlots(500);
  const wait = vi.spyOn(Atomics, "wait");
  // Chromium takes 2 s to stop a busy worker.
  for (let round = 0; round < (inBrowser ? 1 : 5); round++) {
    const workers = [1, 2, 3].map((id) => start("churn", heap, id, { slots }));
    await Promise.all(workers.map((worker) => worker.message()));
    for (const worker of workers) {
      await worker.terminate();
      freeAll(heap, [...allocMany(heap, 50, 20 * KIB), ...allocMany(heap, 2000, 100)]);
    }
    expect([1, 2, 3, 3].map((id) => heap.reclaim(id))).toEqual([true, true, true, false]);
    heap.check();
  }
  const live = slots.filter((offset) => offset >= 0);
  assertDisjoint(heap, live);
  freeAll(heap, live);
  heap.trim();
  const { liveBytes, superslabs } = heap.stats();
  expect(liveBytes).toBeLessThanOrEqual(15 * 59 * KIB);
  expect(superslabs).toBeLessThanOrEqual(15);
  expect(wait).not.toHaveBeenCalled();
});

test("a background thread keeps the pool filled", async () => {
  const heap = createHeap({ maxBytes: 32 * MIB, poolSuperslabs: 4, backgroundPool: true });
  const worker = start("pool", heap, 1);
  await worker.message();
  expect(heap.stats().pooledSuperslabs).toBeGreaterThanOrEqual(3);
  const refilled = worker.message();
  while (heap.stats().superslabs < 7 && heap.stats().pooledSuperslabs > 1) allocMany(heap, 128, 8 * KIB);
  await refilled;
  expect(heap.stats().pooledSuperslabs).toBeGreaterThanOrEqual(2);
});
