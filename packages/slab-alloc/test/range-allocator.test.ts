import { createRangeAllocator } from "@spillway/slab-alloc";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { BAD_SIZES, code } from "./support/errors.ts";

test.each([1, 2, 63, 64, 65, 1001, 2 ** 31 + 1, 2 ** 32, 2 ** 40 + 12345, Number.MAX_SAFE_INTEGER])(
  "an empty allocator of %d gives its whole capacity, and no more",
  (capacity) => {
    const ranges = createRangeAllocator({ capacity });
    expect(ranges.stats().largestFree).toBe(capacity);
    expect(ranges.alloc(capacity)).toBe(0);
    expect(ranges.sizeOf(0)).toBe(capacity);
    expect(ranges.tryAlloc(1)).toBeUndefined();
    expect(() => ranges.alloc(1)).toThrow(code("OUT_OF_MEMORY"));
    ranges.free(0);
    ranges.check();
    expect(ranges.stats()).toEqual({ capacity, used: 0, free: capacity, largestFree: capacity, ranges: 0 });
  },
);

test("equal requests fill an exact multiple, and each hole can be taken again", () => {
  const property = fc.property(
    fc.integer({ min: 1, max: 2 ** 36 }),
    fc.integer({ min: 1, max: 90 }),
    (size, n) => {
      const ranges = createRangeAllocator({ capacity: size * n });
      for (let i = 0; i < n; i++) expect(ranges.alloc(size)).toBe(i * size);
      for (let i = 0; i < n; i++) {
        ranges.free(i * size);
        expect(ranges.alloc(size)).toBe(i * size);
      }
    },
  );
  fc.assert(property, { seed: 1 });
});

test("random use matches a model, and everything merges back", () => {
  const step = fc.record({ free: fc.boolean(), pick: fc.nat(), size: fc.nat(3000), shift: fc.nat(9) });
  const steps = fc.array(step, { minLength: 150, maxLength: 300 });
  const property = fc.property(fc.constantFrom(1, 2 ** 24), steps, (scale, steps) => {
    const capacity = 30_000 * scale;
    const ranges = createRangeAllocator({ capacity });
    const live = [];
    for (const { free, pick, size, shift } of steps) {
      if (free && live.length > 0) {
        const [gone] = live.splice(pick % live.length, 1);
        expect(ranges.sizeOf(gone.at)).toBe(gone.size);
        ranges.free(gone.at);
      } else {
        const [units, alignment] = [size * scale + 1, 2 ** shift * scale];
        const { largestFree } = ranges.stats();
        const at = ranges.tryAlloc(units, alignment);
        if (at === undefined) expect(units + alignment - 1).toBeGreaterThan(largestFree);
        else {
          expect(at % alignment === 0 && at + units <= capacity).toBe(true);
          expect(live.some((other) => at < other.at + other.size && other.at < at + units)).toBe(false);
          live.push({ at, size: units });
        }
      }
      if (pick % 8 === 0) ranges.check();
    }
    expect(ranges.stats().used).toBe(live.reduce((sum, { size }) => sum + size, 0));
    for (const { at } of live) ranges.free(at);
    expect(ranges.alloc(capacity)).toBe(0);
  });
  fc.assert(property, { seed: 2, numRuns: 60 });
});

test("sizes and the capacity round to the granularity", () => {
  const ranges = createRangeAllocator({ capacity: 1100, granularity: 256 });
  const offsets = [0, 257, 256].map((size) => ranges.alloc(size));
  expect(offsets).toEqual([0, 256, 768]);
  expect(offsets.map((at) => ranges.sizeOf(at))).toEqual([256, 512, 256]);
  expect(ranges.stats()).toMatchObject({ capacity: 1024, free: 0, largestFree: 0 });
});

test("misuse throws and changes nothing", () => {
  const ranges = createRangeAllocator({ capacity: 100 });
  const [gone, kept] = [ranges.alloc(10), ranges.alloc(10)];
  ranges.free(gone);
  const before = ranges.stats();
  for (const at of [gone, kept + 1, -1, 100, Number.NaN, undefined]) {
    expect(() => ranges.free(at)).toThrow(code("NOT_ALLOCATED"));
    expect(() => ranges.sizeOf(at)).toThrow(code("NOT_ALLOCATED"));
  }
  for (const bad of BAD_SIZES) {
    expect(() => ranges.tryAlloc(bad)).toThrow(code("INVALID_ARGUMENT"));
    expect(() => ranges.alloc(1, bad)).toThrow(code("INVALID_ARGUMENT"));
    expect(() => createRangeAllocator({ capacity: bad })).toThrow(code("INVALID_ARGUMENT"));
  }
  for (const alignment of [0, 3, 2 ** 32 + 1, 3 * 2 ** 40]) {
    expect(() => ranges.alloc(1, alignment)).toThrow(code("INVALID_ARGUMENT"));
  }
  expect(ranges.stats()).toEqual(before);
  ranges.check();
});
