import { ok } from "./heaps.ts";

// Each race has a `setup`, whose steps run one after another, and then one script for each thread, run against
// each other. A script gets that thread's heap and `box`, a shared list of the live blocks, where -1 is none.
// Blocks of BIG bytes come four to a slab, so a few calls reach every path.

const BIG = 8000;

const put =
  (bytes, ...indexes) =>
  (heap, box) => {
    for (const index of indexes) box[index] = heap.tryAlloc(bytes) ?? -1;
  };
const drop =
  (...indexes) =>
  (heap, box) => {
    for (const index of indexes) {
      heap.free(box[index]);
      box[index] = -1;
    }
  };
const both =
  (...steps) =>
  (heap, box) => {
    for (const step of steps) step(heap, box);
  };
const trim = (heap) => heap.trim();
const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);

/** One of two racing frees of a block may fail. */
const dropMaybe = (index) => (heap, box) => {
  try {
    heap.free(box[index]);
  } catch (error) {
    if (error.code !== "NOT_ALLOCATED") throw error;
  }
};

export const RACES = {
  "remote frees against the owner's drain": {
    setup: [
      [0, put(BIG, 0, 1, 2, 3)],
      [1, drop(0)],
    ],
    scripts: [put(20_000, 4), drop(1, 2)],
  },
  "remote frees in one group against the owner's drain": {
    setup: [
      [0, put(256, 0, 1, 2, 3)],
      [1, drop(0)],
    ],
    scripts: [put(20_000, 4), drop(1), drop(2)],
  },
  "a remote free against parking": {
    setup: [[0, put(BIG, 0, 1, 2, 3)]],
    scripts: [put(BIG, 4), drop(0)],
  },
  "a remote free against unparking": {
    setup: [[0, put(BIG, 0, 1, 2, 3, 4)]],
    scripts: [drop(0), drop(1, 2)],
  },
  "two adopters and a remote free": {
    setup: [
      [2, both(put(BIG, 0, 1, 2, 3), trim)],
      [0, drop(0)],
      [1, drop(1)],
    ],
    scripts: [put(BIG, 4), put(BIG, 5), drop(2)],
  },
  "adoption against unparking": {
    setup: [
      [0, put(BIG, 0, 1, 2, 3, 4)],
      [1, drop(0)],
    ],
    scripts: [both(drop(1), put(BIG, 5)), put(BIG, 6, 7)],
  },
  "two threads start the last unused slabs": {
    setup: [[0, put(BIG, ...range(0, 120))]],
    scripts: [put(BIG, 120), put(100, 121)],
  },
  "tidying a bitmap against publishing to it": {
    setup: [
      [0, both(put(BIG, ...range(0, 8)), trim)],
      [1, drop(0)],
      [0, both(put(BIG, 0), trim)],
    ],
    scripts: [put(BIG, 8), drop(5)],
  },
  "releasing a slab against starting it": {
    setup: [
      [0, put(BIG, 0, 1, 2, 3)],
      [1, drop(0, 1, 2, 3)],
    ],
    scripts: [put(20_000, 4), put(100, 5)],
  },
  "reading the totals against carving a superslab": {
    setup: [],
    scripts: [(heap) => ok([0, 8192].includes(heap.stats().liveBytes), "a torn count"), put(BIG, 0)],
  },
  "closing a superslab against starting a slab in it": {
    setup: [[0, both(put(BIG, 0), drop(0))]],
    scripts: [trim, put(100, 1)],
  },
  "the last remote free against a trim": {
    setup: [[0, put(BIG, 0)]],
    scripts: [trim, drop(0), put(100, 1)],
  },
  "a double free by the owner and two others": {
    setup: [[0, put(64, 0, 1)]],
    scripts: [dropMaybe(0), dropMaybe(0), dropMaybe(0)],
    freed: [0],
  },
  "large blocks on three threads": {
    setup: [[0, put(20_000, 0, 1, 2, 3)]],
    scripts: [both(drop(0), put(30_000, 4)), both(drop(1), put(9000, 5)), both(put(20_000, 6), drop(2))],
  },
  "a double free of a large block": {
    setup: [[0, put(20_000, 0, 1)]],
    scripts: [dropMaybe(0), dropMaybe(0)],
    freed: [0],
  },
};
