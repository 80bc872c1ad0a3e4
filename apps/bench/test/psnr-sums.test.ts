import { truncateSync } from "node:fs";
import { join } from "node:path";
import { openGpu } from "@spillway/gpu-buffer";
import { expect, test } from "vitest";
import { describeGpus, temporaryFolder } from "#testing";
import { Owned } from "../src/owned.ts";
import { squaredErrors } from "../src/video/compare.ts";
import { gpuPipeline } from "../src/video/gpu-pipeline.ts";
import { BLOCK_BYTES } from "../src/video/kernel.ts";
import { openVideo } from "../src/video/y4m.ts";
import { framesOf, noisyPair, plainSums, savePair } from "./video.ts";

const LEAST_BUDGET = 256 << 10;

async function sumsIn(folder, gpu, { signal = new AbortController().signal, onProgress } = {}) {
  await using a = await openVideo(join(folder, "a.y4m"), signal);
  await using b = await openVideo(join(folder, "b.y4m"), signal);
  using owned = new Owned();
  const pipeline = await gpuPipeline(gpu, [a, b], owned);
  return (await squaredErrors([a, b], pipeline, { signal, onProgress })).map((plane) => [...plane]);
}

function folderWith(...pair) {
  const folder = temporaryFolder();
  savePair(folder, ...pair);
  return folder;
}

await describeGpus((suite) => {
  const openSmall = () => openGpu({ ...suite.options, budgetBytes: LEAST_BUDGET });

  // A format changes the kernel and the sizes, and a route only how the bytes get there.
  const { uploadRoute, externalBuffers = true } = suite.options;
  const others = ["422", "444", "411", "mono", "420p10", "422p10", "444p10", "mono10", "420p12"];

  test.each(["420", "444p16", ...(uploadRoute === "direct" && externalBuffers ? others : [])])(
    "C%s gives the exact sums, whole or in pieces",
    async (tag) => {
      await using small = await openSmall();
      for (const [width, height] of [
        [1, 1],
        [3, 5],
        [64, 64],
        [331, 217],
      ]) {
        const format = { width, height, tag };
        const pair = noisyPair(format, 5);
        const folder = folderWith(format, pair);
        for (const gpu of [suite.gpu, small]) expect(await sumsIn(folder, gpu)).toEqual(plainSums(pair));
      }
      expect(small.stats().peakBytes).toBeLessThanOrEqual(LEAST_BUDGET);
    },
  );

  test.each([-1, 0, 1])("the last sample counts in a plane of one block and %i bytes", async (excess) => {
    const format = { width: BLOCK_BYTES + excess, height: 1, tag: "mono" };
    const pair = [0, 1].map((side) =>
      framesOf(format, 3, (frame, _, i) => (side && i === format.width - 1 ? frame + 1 : 0)),
    );
    expect(await sumsIn(folderWith(format, pair), suite.gpu)).toEqual([[1, 4, 9]]);
  });

  test.each([
    ["mono", 255],
    ["mono10", 1023],
    ["mono16", 65535],
  ])("the largest difference of C%s does not overflow, whichever video is brighter", async (tag, peak) => {
    const format = { width: 1024, height: 512, tag };
    const pair = [0, 1].map((side) => framesOf(format, 2, (frame) => (frame === side ? peak : 0)));
    const sum = 1024 * 512 * peak ** 2;
    expect(await sumsIn(folderWith(format, pair), suite.gpu)).toEqual([[sum, sum]]);
  });

  test("thousands of small frames, whose FRAME lines differ between the videos", async () => {
    const format = { width: 5, height: 3, tag: "420", frameLine: (i) => `FRAME X${"n".repeat(i % 40)}` };
    const pair = noisyPair(format, 2500);
    const folder = folderWith(format, pair, {
      ...format,
      frameLine: (i) => (i % 3 ? "FRAME" : "FRAME Itp?"),
    });
    expect(await sumsIn(folder, suite.gpu)).toEqual(plainSums(pair));
  });

  test("progress runs up to the total, and an abort or a shrinking file ends the job", async () => {
    const format = { width: 320, height: 200, tag: "444" };
    const folder = folderWith(format, noisyPair(format, 8));
    await using gpu = await openSmall();
    const shares = [];
    await sumsIn(folder, gpu, { onProgress: (at) => shares.push(at.doneBytes / at.totalBytes) });
    expect(shares).toEqual(shares.toSorted((a, b) => a - b));
    expect([shares.length > 8, shares.at(-1)]).toEqual([true, 1]);

    const controller = new AbortController();
    let batches = 0;
    const abort = () => controller.abort(new Error(`stopped after ${++batches}`));
    await expect(sumsIn(folder, gpu, { signal: controller.signal, onProgress: abort })).rejects.toThrow(
      "stopped after 1",
    );
    expect(batches).toBeLessThan(8);

    const shrink = () => truncateSync(join(folder, "b.y4m"), 500_000);
    await expect(sumsIn(folder, gpu, { onProgress: shrink })).rejects.toThrow(
      /b\.y4m was truncated while open/,
    );
  });
});
