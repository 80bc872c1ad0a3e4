import { createModel } from "@spillway/coherency/model";
import { expect, test } from "vitest";
import { seededRandom } from "#testing";
import { barrier, codeOf, trackOn, wait } from "./support.ts";

function setUp(options = {}) {
  const model = createModel({ gpuCaches: "tagged", atomBytes: 64, random: seededRandom(1), ...options });
  const finish = () => {
    model.submit(0);
    model.drain();
  };
  const dispatch = (...accesses) => {
    model.gpuCommand(0, "compute", accesses, "blur");
    finish();
  };
  return { model, finish, dispatch };
}

test.each([
  ["invalidateL1", "tagged", "RO PV", "RO PV GC SC"],
  ["invalidateL1", "all", "", "RO PV GC SC"],
  ["invalidateL2", "tagged", "RO PV GC SC", "RO PV GC"],
  ["invalidateL2", "all", "RO PV GC SC", ""],
  ["writeBackL2", "all", "RO PV GC SC", "RO PV GC SC"],
])("%s of %s lines leaves [%s] in L1 and [%s] in L2", (kind, lines, inL1, inL2) => {
  const { model, finish, dispatch } = setUp();
  dispatch(...["RO", "PV", "GC", "SC", "UC"].map((type) => trackOn(model, { type }).read(0, 100)));
  model.apply({ kind, lines }, 0);
  finish();
  const { l1, l2 } = model.stats();
  const present = (cache) => Object.keys(cache.lines).filter((type) => cache.lines[type] > 0);
  expect([l1, l2].map((cache) => present(cache).join(" "))).toEqual([inL1, inL2]);
});

test("traffic is counted by route, and UC memory pays for every read", () => {
  const { model, dispatch } = setUp({ computeUnits: 1 });
  const reads = ["GC", "SC", "UC"].map((type, index) => trackOn(model, { type }).read(0, 60 * (index + 1)));
  dispatch(...reads);
  dispatch(...reads);
  const { l1, l2, routeBytes } = model.stats();
  expect(routeBytes).toEqual({ garlic: 64, onion: 128, "onion+": 360 });
  expect([l1.hits.SC, l1.misses.SC, l2.hits.SC, l2.misses.SC]).toEqual([2, 2, 0, 2]);
});

test("a full cache evicts the line that was least recently used", () => {
  const { model, finish } = setUp({ l2Bytes: 128 });
  const { read } = trackOn(model);
  model.gpuCommand(
    0,
    "transfer",
    [0, 64, 0, 128, 0].map((byteOffset) => read(byteOffset, 1)),
  );
  finish();
  expect(model.stats().l2).toMatchObject({ hits: { SC: 2 }, misses: { SC: 3 }, lines: { SC: 2 } });
});

test("the onion route sees the CPU's cache, unless the memory is not coherent", () => {
  const { model, dispatch } = setUp();
  const [snooped, unsnooped] = [true, false].map((coherent) => trackOn(model, { coherent }));
  for (const { write } of [snooped, unsnooped]) model.cpuAccess(write(0, 8));
  dispatch(snooped.read(0, 8));
  expect(() => dispatch(unsnooped.read(4, 4))).toThrow(
    "Stale read: blur found write 0 in byte 4 of sums (SC), in place of write 2.",
  );
});

test("a late flush writes its whole atom over the GPU's bytes", () => {
  const { model, dispatch, finish } = setUp({ gpuCaches: "driver" });
  const { read, write, flush, invalidate } = trackOn(model, { coherent: false });
  model.cpuAccess(write(0, 4));
  dispatch(write(4, 4));
  model.apply(barrier("compute", "host"), 0);
  finish();
  model.apply(flush(0, 4));
  model.apply(invalidate(0, 64));
  model.cpuAccess(read(0, 4));
  expect(codeOf(() => model.cpuAccess(read(4, 4)))).toBe("STALE_READ");
});

test("work runs only once it is submitted", () => {
  const { model } = setUp();
  model.gpuCommand(0, "compute", [trackOn(model).read(0, 1)]);
  model.advance();
  model.drain();
  expect(() => model.apply(wait(0, 1))).toThrow(/not been submitted/);
  expect(model.stats().routeBytes.onion).toBe(0);
  model.submit(0);
  model.advance();
  expect(model.stats().routeBytes.onion).toBe(64);
});

test("a cache must hold a line", () => {
  expect(() => createModel({ l1Bytes: 32 })).toThrow(/l1Bytes must be a whole number from 64 up/);
});
