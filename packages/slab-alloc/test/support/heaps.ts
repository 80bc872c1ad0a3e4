// Workers load this file, and cannot resolve "#testing".
import { seededRandom } from "../../../../apps/bench/src/random.ts";

export const KIB = 1024;
export const MIB = 1024 * KIB;

/** A seeded source of whole numbers below `count`. */
export function randomFrom(seed) {
  const random = seededRandom(seed);
  return (count) => Math.floor(random() * count);
}

/** Workers use these helpers too, and have no `expect`. */
export function ok(holds, message) {
  if (!holds) throw new Error(message);
}

export const allocMany = (heap, count, bytes) => Array.from({ length: count }, () => heap.alloc(bytes));

export function freeAll(heap, offsets) {
  for (const offset of offsets) heap.free(offset);
}

/** Each offset is a live block, and no two overlap. */
export function assertDisjoint(heap, offsets) {
  let end = 0;
  for (const offset of [...offsets].sort((a, b) => a - b)) {
    ok(offset >= end, `the block at ${offset} overlaps the one below`);
    end = offset + heap.sizeOf(offset);
  }
}

/** Nothing is live or lost: the whole buffer can be had as one block. */
export function assertWhole(heap) {
  heap.check();
  ok(heap.stats().liveBytes === 0, `${heap.stats().liveBytes} bytes are live`);
  ok(heap.alloc(heap.buffer.byteLength) === 0, "the whole buffer does not start at 0");
  heap.free(0);
}
