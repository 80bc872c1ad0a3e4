import { attachHeap, createHeap, createRangeAllocator } from "@spillway/slab-alloc";
import { describe, expect, test } from "vitest";
import { BAD_SIZES, code } from "./support/errors.ts";
import { allocMany, assertWhole, freeAll, MIB } from "./support/heaps.ts";

describe.each([16, 8000, 50_000])("blocks of %d", (bytes) => {
  test.each(["00", "01", "10", "11", "12"])("a double free throws, by threads %s", (threads) => {
    const owner = createHeap({ maxBytes: 32 * MIB });
    const heaps = [owner, attachHeap(owner.handle), attachHeap(owner.handle)];
    const offsets = allocMany(owner, 400, bytes);
    for (const offset of offsets) {
      heaps[threads[0]].free(offset);
      expect(() => heaps[threads[1]].free(offset)).toThrow(code("NOT_ALLOCATED"));
    }
    for (const heap of heaps.slice(1)) heap.detach();
    owner.trim();
    expect(() => owner.free(offsets[0])).toThrow(code("NOT_ALLOCATED"));
    assertWhole(owner);
  });

  test("exhaustion is a typed error, and the heap works afterwards", () => {
    const heap = createHeap({ maxBytes: 2 * MIB });
    const offsets = [];
    expect(() => {
      for (;;) offsets.push(heap.alloc(bytes));
    }).toThrow(code("OUT_OF_MEMORY"));
    expect(offsets.length).toBe(Math.floor((2 * MIB) / heap.sizeOf(0)));
    heap.free(offsets[5]);
    expect(heap.alloc(bytes)).toBe(offsets[5]);
    freeAll(heap, offsets);
    assertWhole(heap);
  });
});

test("offsets that were never allocated throw, and change nothing", () => {
  const heap = createHeap({ maxBytes: 4 * MIB });
  const [small, large] = [heap.alloc(64), heap.alloc(50_000)];
  const before = heap.stats();
  const inside = [small + 1, small + 0.5, small + 16, small + 64, large + 16, large + 1024, 3 * MIB];
  const outside = [4 * MIB, 4 * MIB + 1024, -16, -1024, 2 ** 32, 2 ** 35, 2 ** 36, 2 ** 36 + large, 2 ** 53];
  for (const offset of [...inside, ...outside, ...BAD_SIZES, "0", 0n, undefined, false]) {
    for (const use of [
      heap.free,
      heap.sizeOf,
      (at) => heap.realloc(at, 8),
      (at) => heap.view(Uint8Array, at),
    ]) {
      expect(() => use(offset), String(offset)).toThrow(code("NOT_ALLOCATED"));
    }
  }
  expect(heap.stats()).toEqual(before);
  heap.free(small);
  expect(() => heap.free(small)).toThrow(code("NOT_ALLOCATED"));
  heap.check();
});

test("bad sizes and alignments are refused, and huge ones find no room", () => {
  const heap = createHeap({ maxBytes: 4 * MIB });
  const offset = heap.alloc(8);
  for (const bad of [...BAD_SIZES, undefined]) {
    for (const use of [heap.alloc, heap.tryAlloc, (bytes) => heap.realloc(offset, bytes)]) {
      expect(() => use(bad)).toThrow(code("INVALID_ARGUMENT"));
    }
  }
  for (const bad of [...BAD_SIZES, 0, 24]) expect(() => heap.alloc(8, bad)).toThrow(code("INVALID_ARGUMENT"));
  for (const bytes of [4 * MIB + 1, 2 ** 32 + 8, 2 ** 53 - 1])
    expect(() => heap.alloc(bytes)).toThrow(code("OUT_OF_MEMORY"));
  expect(heap.tryAlloc(8, 2 ** 52)).toBeUndefined();
  const large = heap.alloc(MIB);
  expect(() => heap.realloc(large, 2 ** 42 + MIB)).toThrow(code("OUT_OF_MEMORY"));
  freeAll(heap, [offset, large]);
  assertWhole(heap);
});

test.each([
  { maxBytes: MIB - 1 },
  { maxBytes: 2 ** 35 + 1 },
  { maxBytes: undefined },
  { maxThreads: 0 },
  { maxThreads: 256 },
  { poolSuperslabs: 2 },
  { prewarm: 257 },
  { id: 0 },
  { id: 2 ** 30 },
])("createHeap refuses %o", (options) => {
  expect(() => createHeap({ maxBytes: MIB, ...options })).toThrow(code("INVALID_ARGUMENT"));
});

test("missing options are refused by name, or else default", () => {
  for (const options of [undefined, null]) {
    for (const create of [createHeap, createRangeAllocator])
      expect(() => create(options)).toThrow(code("INVALID_ARGUMENT"));
    expect(attachHeap(createHeap({ maxBytes: MIB }).handle, options).stats().threads).toHaveLength(2);
  }
});

test("attachHeap takes a cloned handle, and nothing else", () => {
  const { handle, buffer } = createHeap({ maxBytes: MIB });
  expect(attachHeap(structuredClone(handle)).buffer.byteLength).toBe(MIB);
  for (const bad of [undefined, buffer, JSON.parse(JSON.stringify(handle)), { ...handle, books: buffer }]) {
    expect(() => attachHeap(bad)).toThrow(code("INVALID_ARGUMENT"));
  }
});

test("there are maxThreads slots, and detaching frees one", () => {
  const heap = createHeap({ maxBytes: 2 * MIB, maxThreads: 255 });
  const others = Array.from({ length: 254 }, () => attachHeap(heap.handle, { prewarm: 0 }));
  expect(() => attachHeap(heap.handle)).toThrow(code("TOO_MANY_THREADS"));
  heap.free(others.at(-1).alloc(50_000));
  heap.free(others.at(-1).alloc(50));
  for (const other of others) other.detach();
  attachHeap(heap.handle).detach();
  assertWhole(heap);
});

test("a detached thread can do nothing, even when its slot has a new tenant", () => {
  const heap = createHeap({ maxBytes: 2 * MIB });
  const gone = attachHeap(heap.handle);
  const kept = gone.alloc(16);
  gone.detach();
  using tenant = attachHeap(heap.handle);
  gone.detach();
  for (const name of [
    "alloc",
    "tryAlloc",
    "free",
    "sizeOf",
    "realloc",
    "stats",
    "check",
    "trim",
    "topUpPool",
    "reclaim",
  ]) {
    expect(() => gone[name](kept), name).toThrow(code("DETACHED"));
  }
  expect(heap.reclaim(gone.id)).toBe(false);
  expect(() => heap.reclaim(heap.id)).toThrow(code("INVALID_ARGUMENT"));
  expect(heap.stats().threads).toEqual([heap.id, tenant.id]);
  tenant.free(kept);
});

test("check notices when any word of a busy heap's slab records is lost", () => {
  const heap = createHeap({ maxBytes: MIB, maxThreads: 1 });
  heap.trim();
  const words = new Int32Array(heap.handle.books);
  heap.alloc(4000);
  const before = words.slice();
  heap.alloc(16);
  const changed = [...words.keys()].filter((index) => words[index] !== before[index]);
  expect(changed.length).toBeGreaterThan(60);
  for (const index of changed) {
    const value = words[index];
    words[index] = 0;
    expect(() => heap.check(), `word ${index}`).toThrow(code("CORRUPT"));
    words[index] = value;
  }
  heap.check();
});
