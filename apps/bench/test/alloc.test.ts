import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { available, temporaryFolder } from "#testing";
import { pairsIn, prepareWorkload } from "../src/suites/alloc/workloads.ts";
import { json } from "./spillway.ts";

const hasPeers = available(
  "a C compiler and mimalloc",
  spawnSync("cc", ["-E", "-include", "mimalloc.h", "-"], { input: "" }).status === 0,
);

test.runIf(hasPeers)("bench alloc runs every workload on every allocator, and measures each target", () => {
  const { measurements, targets } = json(temporaryFolder(), ["bench", "alloc", "--quick"]).suites.alloc;
  const rates = measurements.filter(({ unit }) => unit === "M pairs/s");
  const players = ["Spillway", "glibc", "mimalloc"];
  expect(
    Object.values(Object.groupBy(rates, ({ work }) => work)).map((rows) => rows.map(({ by }) => by)),
  ).toEqual(
    Array(5)
      .fill([[...players, "@thi.ng/malloc"], players, players])
      .flat(),
  );
  for (const { work, by, samples } of rates) expect(samples[0], `${work}: ${by}`).toBeGreaterThan(0);
  expect(targets.map(({ measured }) => Number.isFinite(measured))).toEqual(Array(15).fill(true));
});

/** Runs a small workload on one thread, on an allocator that places its nth block at `place(n)`. */
function play(kind, place) {
  const load = { kind, slots: 50, minBytes: 8, maxBytes: 64, steps: 50, rounds: 3 };
  const calls = { allocs: 0, frees: 0 };
  const checksum = prepareWorkload(
    {
      alloc: () => place(calls.allocs++),
      free: () => calls.frees++,
      words: new Int32Array(1000),
      slots: new Int32Array(2 * load.slots),
      thread: 0,
      threads: 1,
      barrier: () => undefined,
    },
    load,
  )();
  return { calls, checksum, pairs: pairsIn(load, 1) };
}

test.each(["larson", "mixed", "handoff", "grow"])(
  "%s is credited with the pairs that it makes, and its checksum shows a block handed out twice",
  (kind) => {
    const { calls, checksum, pairs } = play(kind, (nth) => 4 * nth);
    expect(calls).toEqual({ allocs: pairs, frees: pairs });
    expect(play(kind, (nth) => 4 * (nth >> 1)).checksum).not.toBe(checksum);
  },
);
