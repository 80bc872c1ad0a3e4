import { expect, test } from "vitest";
import { seededRandom } from "#testing";
import { ElementSets } from "../../src/core/element-sets.ts";
import { FrameTable, VALID } from "../../src/core/frame-table.ts";
import { Geometry } from "../../src/core/geometry.ts";
import { PageCache } from "../../src/core/page-cache.ts";
import { NONE } from "../../src/core/page-table.ts";

const allocate = (byteLength) => new ArrayBuffer(byteLength);
const geometry = new Geometry({ dtype: "u32", shape: [2 ** 50], length: 2 ** 50, pageBytes: 256 });
const create = (bankFrames, banks) => {
  const table = new FrameTable(bankFrames * banks, geometry, allocate);
  return new PageCache(table, bankFrames, { hits: 0, faults: 0, evictions: 0 }, () => false);
};
const from = (first, count) => Array.from({ length: count }, (_, i) => first + i);

test.each([1, 2, 3, 4, 5])("a hit holds the right pages, and pinned frames stay put (seed %i)", (seed) => {
  const random = seededRandom(seed);
  const pick = (count) => Math.floor(random() * count);
  const cache = create(16, 2);
  const contents = [];
  const held = [];
  const claimRun = (pages) => {
    const resident = cache.pinRun(pages[0], pages.length);
    const first = resident === NONE ? cache.claimRun(pages[0], pages.length) : resident;
    if (first === NONE) return undefined;
    expect(first >> 4).toBe((first + pages.length - 1) >> 4);
    return from(first, pages.length);
  };
  let hits = 0;
  for (let step = 0; step < 3000; step++) {
    if (held.length > pick(8)) {
      const [{ frames, pages }] = held.splice(pick(held.length), 1);
      expect(frames.map((frame) => contents[frame])).toEqual(pages);
      for (const frame of frames) {
        if (pick(3) === 0) cache.spend(frame);
        cache.unpin(frame);
      }
    } else {
      const pages = from(pick(24) + (pick(2) ? 2 ** 40 : 0), 1 + pick(5));
      const frames = pick(2)
        ? claimRun(pages)
        : cache.claim(pages, ["access", "scan", "one-pass"][pick(3)])?.frames;
      if (!frames) continue;
      for (const [i, frame] of frames.entries()) {
        cache.table.use(frame, pages[i], false);
        if (cache.isValid(frame)) hits++;
        else contents[frame] = pages[i];
        if (pick(8) > 0) cache.table.set(frame, VALID);
      }
      held.push({ frames, pages });
    }
    cache.check();
  }
  expect(hits).toBeGreaterThan(300);
  for (const frame of held.flatMap(({ frames }) => frames)) cache.unpin(frame);
  expect(cache.claim(from(100, 32), "access").frames.toSorted((a, b) => a - b)).toEqual(from(0, 32));
});

test("a frame that was never filled is no hit, and a dirty one is handed back to be written", () => {
  const cache = create(2, 1);
  const { frames } = cache.claim([8, 9], "access");
  expect([cache.pinRun(8, 1), cache.claim([0], "access")]).toEqual([NONE, undefined]);
  cache.table.dirty.add(frames[0], 3, 4);
  for (const frame of frames) cache.unpin(frame);
  expect([cache.evict(frames[0]), cache.claimRun(0, 2)]).toEqual([false, NONE]);
  expect(cache.claim([0, 1], "access")).toEqual({ dirty: [frames[0]] });
  cache.unpin(frames[0]);
  expect(() => cache.unpin(frames[0])).toThrow(/not pinned/);
});

test.each([1, 2, 3])("an element set is exact (seed %i)", (seed) => {
  const random = seededRandom(seed);
  const pick = (count) => Math.floor(random() * count);
  const sets = new ElementSets(3, 128, allocate);
  const models = from(0, 3).map(() => new Array(128).fill(false));
  for (let step = 0; step < 3000; step++) {
    const frame = pick(3);
    const start = pick(6) === 0 ? 0 : pick(128);
    const end = pick(6) === 0 ? 128 : start + 1 + pick(128 - start);
    const members = from(start, end - start).filter((at) => models[frame][at]);
    const flat = (extents) => extents.flatMap(([low, high]) => from(low, high - low));
    expect(flat(sets.list(frame, start, end))).toEqual(members);
    const adding = pick(3) === 0;
    if (adding) sets.add(frame, start, end);
    else expect(flat(sets.take(frame, start, end))).toEqual(members);
    models[frame].fill(adding, start, end);
    expect(sets.any(frame)).toBe(models[frame].includes(true));
  }
});
