import { attachHeap, createHeap } from "@spillway/slab-alloc";
import { expect, test } from "vitest";
import { allocMany, freeAll, KIB, MIB } from "./support/heaps.ts";

const SLAB = 32 * KIB;
const profiled = (heap, prewarm = 0) => attachHeap(heap.handle, { profile: true, prewarm });

/** Allocates one block, and says which path refilled for it and with how many atomics. */
function allocBy(heap, bytes) {
  const before = heap.profile();
  const offset = heap.alloc(bytes);
  const [path, after] =
    Object.entries(heap.profile()).find(
      ([name, { count }]) => name !== "refill" && count > before[name].count,
    ) ?? [];
  return { offset, path, atomics: after && after.atomics - before[path].atomics };
}

test("a lone thread takes a superslab, starts its slabs and reuses them", () => {
  const heap = profiled(createHeap({ maxBytes: 8 * MIB }));
  expect(allocBy(heap, 16).path).toBe("newSuperslab");
  expect(allocBy(heap, 32)).toEqual({ offset: SLAB, path: "startSlab", atomics: 3 });
  allocMany(heap, 127, 16);
  expect(allocBy(heap, 16)).toEqual({ offset: 128 * 16, path: "reuseSlab", atomics: 0 });
  expect(heap.profile().refill).toMatchObject({ tries: 3, count: 3 });
  expect(heap.profile().refill.ms).toBeGreaterThan(0);
});

test("after a remote free, a thread adopts the roomiest published slab with three atomics", () => {
  const producer = createHeap({ maxBytes: 8 * MIB });
  const offsets = allocMany(producer, 4 * 32, KIB);
  const consumer = profiled(producer);
  freeAll(consumer, [...offsets.slice(0, 3), ...offsets.slice(32, 52), ...offsets.slice(64, 70)]);
  expect(allocBy(consumer, KIB)).toEqual({ offset: SLAB, path: "adoptPublished", atomics: 3 });
  consumer.check({ othersIdle: true });
});

test("adoption rests for a few refills after finding nothing", () => {
  const producer = createHeap({ maxBytes: 8 * MIB });
  const offsets = allocMany(producer, 8, 8 * KIB);
  const heap = profiled(producer);
  heap.free(producer.alloc(16));
  allocMany(heap, 4, 8 * KIB);
  freeAll(heap, offsets.slice(0, 4));
  const paths = Array.from({ length: 20 }, () => allocBy(heap, 8 * KIB).path).filter(Boolean);
  expect(paths).toEqual([...Array(4).fill("startSlab"), "adoptPublished"]);
});

test("a new thread adopts from the registry of its class", () => {
  const first = createHeap({ maxBytes: 8 * MIB });
  const [, kept] = [first.alloc(16), first.alloc(KIB)];
  first.detach();
  expect(allocBy(profiled(first), KIB)).toMatchObject({ offset: kept + KIB, path: "adoptRegistered" });
});

test("the gate finds remote frees before the heap grows", () => {
  const other = createHeap({ maxBytes: 8 * MIB, poolSuperslabs: 0 });
  const heap = profiled(other);
  const offsets = allocMany(heap, 1024, KIB);
  other.free(offsets[100]);
  expect(allocBy(heap, KIB)).toMatchObject({ offset: offsets[100], path: "mustAdopt" });
  expect(allocBy(heap, KIB)).toMatchObject({ offset: MIB, path: "newSuperslab" });
});

test("a new thread's first 128 blocks of the four smallest classes need no refill", () => {
  const heap = attachHeap(createHeap({ maxBytes: MIB }).handle, { profile: true });
  for (const bytes of [16, 32, 48, 64]) allocMany(heap, 128, bytes);
  expect(heap.profile().refill.tries).toBe(0);
  heap.alloc(16);
  expect(heap.profile().refill.tries).toBe(1);
});

test("refills top the pool up once it is below half", () => {
  const heap = createHeap({ maxBytes: 16 * MIB, poolSuperslabs: 4 });
  const pooled = Array.from({ length: 5 }, () => {
    allocMany(heap, 128, 8 * KIB);
    return heap.stats().pooledSuperslabs;
  });
  expect(pooled).toEqual([3, 2, 1, 3, 2]);
  expect(heap.profile()).toBeUndefined();
});
