import { createHeap } from "@spillway/slab-alloc";
import { expect, test } from "vitest";
import { allocMany, assertDisjoint, assertWhole, freeAll, MIB } from "./support/heaps.ts";
import { attachWatched } from "./support/watch.ts";

const DEATH = new Error("terminated");

/** Runs `work` on an attachment that stops for good just before its nth shared write. False if it got through. */
function diesAt(nth, handle, id, work) {
  let writes = 0;
  const onAccess = (_, isWrite) => {
    if (isWrite) writes++;
    if (writes >= nth) throw DEATH;
  };
  try {
    work(attachWatched(handle, onAccess, { id }));
    return false;
  } catch (error) {
    if (error !== DEATH) throw error;
    return true;
  }
}

// Each takes its blocks through `take`, and `theirs` are blocks of a thread that lives on.
const LIVES = {
  "small blocks": (heap, take, theirs) => {
    const mine = Array.from({ length: 6 }, () => take(8000));
    freeAll(heap, [...theirs.slice(0, 5), mine[0], mine[5]]);
    heap.trim();
    take(8000);
    heap.detach();
  },
  "large blocks": (heap, take, theirs) => {
    const mine = [take(20_000), take(50_000), take(9000, 65_536)];
    freeAll(heap, [mine[1], theirs.at(-1), mine[0]]);
    heap.realloc(mine[2], 10_000);
  },
  "opening and closing superslabs": (heap, take) => {
    heap.free(take(4000));
    heap.trim();
  },
};

/** Plays a life to its nth write, and returns what the survivor needs to clean up. */
function playTo(nth, life, offsets) {
  const heap = createHeap({ maxBytes: 4 * MIB, maxThreads: 3, poolSuperslabs: 1 });
  const theirs = life.length > 2 ? [...allocMany(heap, 6, 8000), heap.alloc(30_000)] : [];
  for (const offset of theirs) offsets.add(offset);
  const died = diesAt(nth, heap.handle, 7, (victim) => {
    const take = (bytes, alignment) => {
      const offset = victim.alloc(bytes, alignment);
      offsets.add(offset);
      return offset;
    };
    life(victim, take, theirs);
  });
  return { heap, died };
}

function cleanUp(heap, offsets, survivors) {
  heap.check();
  const isLive = (offset) => {
    try {
      return !survivors.includes(offset) && heap.sizeOf(offset) > 0;
    } catch (error) {
      if (error.code !== "NOT_ALLOCATED") throw error;
      return false;
    }
  };
  const live = [...survivors, ...[...offsets].filter(isLive)];
  assertDisjoint(heap, live);
  freeAll(heap, live);
  expect(heap.stats().threads).toEqual([heap.id]);
  assertWhole(heap);
}

/** A run to the end shows every block that a shorter one can leave live. */
function offsetsOf(life) {
  const offsets = new Set();
  playTo(Number.POSITIVE_INFINITY, life, offsets);
  return offsets;
}

test.each(Object.entries(LIVES))("a thread may stop before any write: %s", (_, life) => {
  const offsets = offsetsOf(life);
  let nth = 1;
  for (; ; nth++) {
    const [late, early] = [playTo(nth, life, offsets), playTo(nth, life, offsets)];
    if (!late.died) break;
    // In one run the others carry on before anyone reclaims, and in the other they do not.
    const survivors = [8000, 100, 20_000, 40_000].map((bytes) => late.heap.alloc(bytes));
    late.heap.free(survivors.pop());
    late.heap.reclaim(7);
    cleanUp(late.heap, offsets, survivors);
    early.heap.reclaim(7);
    cleanUp(early.heap, offsets, []);
  }
  expect(nth).toBeGreaterThan(200);
});

test("a thread may stop before any write while it reclaims another", () => {
  const life = (_, take) => [take(8000), take(20_000)];
  const offsets = offsetsOf(life);
  let nth = 1;
  for (let died = true; died; nth++) {
    const { heap } = playTo(Number.POSITIVE_INFINITY, life, offsets);
    died = diesAt(nth, heap.handle, 8, (reclaimer) => reclaimer.reclaim(7));
    heap.reclaim(8);
    heap.reclaim(7);
    cleanUp(heap, offsets, []);
  }
  expect(nth).toBeGreaterThan(100);
});
