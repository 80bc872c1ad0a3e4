import { pagedKernel } from "@spillway/paged-vector/gpu";
import { expect, test } from "vitest";
import { describeGpus } from "#testing";
import { firstDifference } from "../arrays.ts";
import { vectorOf, words } from "./fixtures.ts";
import { generateProgram, LANES, PAGE_LENGTH, PAGES } from "./programs.ts";

const BLOCKS = 9;
/** SPILLWAY_SEEDS=1-500 tries more. */
const [FIRST, LAST] = (process.env.SPILLWAY_SEEDS ?? "1-6").split("-").map(Number);
const data = words(PAGES * PAGE_LENGTH);

await describeGpus((suite) => {
  const seeds = Array.from({ length: LAST - FIRST + 1 }, (_, i) => FIRST + i);
  test.each(seeds)(
    "program %i gives one answer, however often it parks",
    async (seed) => {
      const { gpu } = suite;
      const { wgsl, reference } = generateProgram(seed);
      const expected = reference(data, BLOCKS);
      const kernel = await pagedKernel(gpu, wgsl);
      const run = async (v, turnsPerRound) => {
        using out = gpu.readback(4 * BLOCKS * LANES);
        using done = gpu.readback(4 * BLOCKS * LANES);
        const stats = await kernel.run({
          read: { v },
          buffers: { out, done },
          blocks: BLOCKS,
          turnsPerRound,
        });
        expect(firstDifference(await out.read(Uint32Array), expected.out), wgsl).toBe(-1);
        expect(firstDifference(await done.read(Uint32Array), expected.done), wgsl).toBe(-1);
        return stats;
      };
      const resident = await vectorOf(gpu, data, { frames: PAGES });
      expect((await run(resident, 0)).parks).toBeGreaterThanOrEqual(BLOCKS);
      expect(await run(resident, Number.POSITIVE_INFINITY)).toMatchObject({ rounds: 1, parks: 0 });
      await run(await vectorOf(gpu, data, { frames: 7 }));
    },
    60_000,
  );
}, "one");
