import { attachHeap, createHeap } from "@spillway/slab-alloc";
import { expect, test } from "vitest";
import { code } from "./support/errors.ts";
import { assertDisjoint, assertWhole, freeAll, MIB, randomFrom } from "./support/heaps.ts";

test.each([1, 2, 3, 4, 5, 6, 7, 8])("three attachments agree with a model, seed %d", (seed) => {
  const random = randomFrom(seed);
  const main = createHeap({ maxBytes: (3 + seed) * MIB + 1024 * random(1000), poolSuperslabs: seed % 3 });
  const heaps = [main, attachHeap(main.handle), attachHeap(main.handle)];
  const bytes = new Uint8Array(main.buffer);
  const live = [];
  let refusals = 0;

  function record(heap, offset, size, alignment) {
    const usable = heap.sizeOf(offset);
    expect(usable >= size && offset % Math.max(16, alignment) === 0).toBe(true);
    const stamp = 1 + random(255);
    bytes.fill(stamp, offset, offset + usable);
    live.push({ offset, usable, stamp });
  }

  function take() {
    const index = random(live.length);
    const block = live[index];
    live[index] = live.at(-1);
    live.pop();
    expect([bytes[block.offset], bytes[block.offset + block.usable - 1]]).toEqual([block.stamp, block.stamp]);
    return block;
  }

  for (let step = 0; step < 300; step++) {
    const who = random(3);
    const heap = heaps[who];
    const size = random([64, 600, 8200, 200_000][random(4)]);
    const alignment = random(5) === 0 ? 2 ** random(17) : 1;
    const action = random(20);
    if (action < 9) {
      for (let left = random(size > 8200 ? 10 : 400); left > 0; left--) {
        const offset = heap.tryAlloc(size, alignment);
        if (offset === undefined) refusals++;
        else record(heap, offset, size, alignment);
      }
    } else if (action < 16) {
      for (let left = Math.min(live.length, random(500)); left > 0; left--) {
        const { offset } = take();
        heap.free(offset);
        if (left === 1) expect(() => heaps[random(3)].free(offset)).toThrow(code("NOT_ALLOCATED"));
      }
    } else if (action === 16 && live.length > 0) {
      const block = take();
      try {
        const offset = heap.realloc(block.offset, size, alignment);
        expect(
          bytes.subarray(offset, offset + Math.min(size, block.usable)).every((byte) => byte === block.stamp),
        ).toBe(true);
        record(heap, offset, size, alignment);
      } catch (error) {
        expect(error).toEqual(code("OUT_OF_MEMORY"));
        live.push(block);
      }
    } else if (action === 17 || who === 0) heap.trim();
    else {
      if (action === 18) heap.detach();
      else main.reclaim(heap.id);
      heaps[who] = attachHeap(main.handle);
    }
    if (step % 5 === 0) heaps[who].check({ othersIdle: true });
    expect(main.stats().liveBytes).toBe(live.reduce((sum, { usable }) => sum + usable, 0));
  }
  expect(refusals).toBeGreaterThan(0);
  const offsets = live.map(({ offset }) => offset);
  assertDisjoint(main, offsets);
  freeAll(heaps[1], offsets);
  for (const heap of heaps.slice(1)) heap.detach();
  assertWhole(main);
});
