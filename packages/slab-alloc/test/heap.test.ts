import { attachHeap, createHeap } from "@spillway/slab-alloc";
import { expect, test } from "vitest";
import { inBrowser } from "#testing";
import { code } from "./support/errors.ts";
import { allocMany, assertDisjoint, assertWhole, freeAll, KIB, MIB } from "./support/heaps.ts";
import { attachWatched } from "./support/watch.ts";

test("every small size gets a block that is big enough, and not much bigger", () => {
  const heap = createHeap({ maxBytes: 8 * MIB });
  for (let bytes = 0; bytes <= 8193; bytes++) {
    const offset = heap.alloc(bytes);
    const size = heap.sizeOf(offset);
    expect(
      size >= bytes && size <= Math.max(bytes + 16, bytes * (bytes <= 2048 ? 1.14 : 1.26)),
      `${bytes}`,
    ).toBe(true);
    heap.free(offset);
  }
  assertWhole(heap);
});

test("blocks are aligned as asked", () => {
  const heap = createHeap({ maxBytes: 64 * MIB });
  const offsets = [];
  for (let alignment = 1; alignment <= 4 * MIB; alignment *= 2) {
    for (const bytes of [0, 100, 5000, 9000]) {
      offsets.push(heap.alloc(bytes, alignment));
      expect(offsets.at(-1) % Math.max(16, alignment)).toBe(0);
    }
  }
  assertDisjoint(heap, offsets);
  freeAll(heap, offsets);
  assertWhole(heap);
});

test("realloc keeps the contents, and stays in place when it can", () => {
  const heap = createHeap({ maxBytes: 8 * MIB });
  const small = heap.alloc(100);
  heap.view(Uint8Array, small).fill(7);
  expect(heap.realloc(small, 110)).toBe(small);
  const large = heap.realloc(small, 20_000);
  expect(() => heap.sizeOf(small)).toThrow(code("NOT_ALLOCATED"));
  expect([heap.realloc(large, 2 * MIB), heap.sizeOf(large)]).toEqual([large, 2 * MIB]);
  expect([heap.realloc(large, 10 * KIB), heap.sizeOf(large)]).toEqual([large, 10 * KIB]);
  expect(() => heap.realloc(large, 8 * MIB)).toThrow(code("OUT_OF_MEMORY"));
  const last = heap.realloc(large, 50);
  expect([...heap.view(Uint8Array, last, 50)]).toEqual(Array(50).fill(7));
  heap.free(last);
  assertWhole(heap);
});

test("shrinking succeeds in a full heap", () => {
  const heap = createHeap({ maxBytes: MIB });
  expect(heap.realloc(heap.alloc(MIB), 10)).toBe(0);
});

test("a view covers its block and no more", () => {
  const heap = createHeap({ maxBytes: MIB });
  const offset = allocMany(heap, 2, 96)[1];
  expect(heap.view(Float64Array, offset)).toMatchObject({ byteOffset: offset, length: 12 });
  expect(heap.view(Float32Array, offset, 24).buffer).toBe(heap.buffer);
  expect(() => heap.view(Float32Array, offset, 25)).toThrow(code("INVALID_ARGUMENT"));
  expect(() => heap.view(Array, offset)).toThrow(code("INVALID_ARGUMENT"));
});

// Chromium has no buffers that large.
test.skipIf(inBrowser)("blocks work on both sides of 2 and 4 GiB", () => {
  const heap = createHeap({ maxBytes: 5 * 2 ** 30, poolSuperslabs: 0 });
  using other = attachHeap(heap.handle, { prewarm: 0 });
  const offsets = [];
  for (const edge of [2 ** 31, 2 ** 32]) {
    offsets.push(heap.alloc(edge - MIB - heap.stats().usedBytes));
    const small = allocMany(heap, 256, 8 * KIB);
    expect([small[127], small[128]]).toEqual([edge - 8 * KIB, edge]);
    offsets.push(...small);
  }
  heap.view(Uint8Array, offsets.at(-1)).fill(9);
  offsets.push(heap.realloc(offsets.pop(), MIB));
  expect(heap.view(Uint8Array, offsets.at(-1))[8191]).toBe(9);
  assertDisjoint(heap, offsets);
  for (const [index, offset] of offsets.entries()) (index % 2 ? heap : other).free(offset);
  assertWhole(heap);
});

test("overwriting the whole buffer does not harm the allocator", () => {
  const heap = createHeap({ maxBytes: 4 * MIB });
  const offsets = [...allocMany(heap, 1000, 50), heap.alloc(MIB)];
  freeAll(heap, offsets.splice(0, 500));
  new Uint8Array(heap.buffer).fill(0xff);
  freeAll(heap, [...offsets, ...allocMany(heap, 1000, 50)]);
  assertWhole(heap);
});

test("the fast paths use no atomics", () => {
  const seen = { plain: 0, atomic: 0 };
  const count = (_word, _writes, atomic) => seen[atomic ? "atomic" : "plain"]++;
  const heap = attachWatched(createHeap({ maxBytes: MIB }).handle, count, { prewarm: 128 });
  Object.assign(seen, { plain: 0, atomic: 0 });
  freeAll(heap, allocMany(heap, 128, 64));
  expect(seen).toEqual({ plain: 128 * 4, atomic: 0 });
});

test("a program that shrinks gives its superslabs back without being asked", () => {
  const heap = createHeap({ maxBytes: 64 * MIB, poolSuperslabs: 2 });
  const offsets = allocMany(heap, 100_000, 200);
  expect(heap.stats().superslabs).toBeGreaterThanOrEqual(20);
  freeAll(
    heap,
    offsets.map((_, index) => offsets[(index * 7919) % offsets.length]),
  );
  expect(heap.stats()).toMatchObject({ liveBytes: 0, superslabs: 3, pooledSuperslabs: 2 });
});

test.each([100, 5000, 100_000])(
  "what an idle thread allocated and another freed serves blocks of %d",
  (bytes) => {
    const idle = createHeap({ maxBytes: 64 * MIB, poolSuperslabs: 0 });
    const offsets = allocMany(idle, 80_000, 200);
    const { peakBytes } = idle.stats();
    using busy = attachHeap(idle.handle);
    freeAll(busy, offsets);
    allocMany(busy, Math.floor((12 * MIB) / bytes), bytes);
    expect(busy.stats().peakBytes).toBeLessThanOrEqual(peakBytes + 2 * MIB);
    busy.check({ othersIdle: true });
  },
);

test("small requests use the pages where no superslab fits", () => {
  const heap = createHeap({ maxBytes: 2 * MIB });
  const large = heap.alloc(MIB + KIB);
  const small = allocMany(heap, 1023, 16);
  expect(heap.tryAlloc(16)).toBeUndefined();
  freeAll(heap, [large, ...small]);
  assertWhole(heap);
});
