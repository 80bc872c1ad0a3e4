import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { createArray, openArray } from "@spillway/array-files/node";
import { openGpu } from "@spillway/gpu-buffer";
import { gpuVector } from "@spillway/paged-vector/gpu";
import { expect, test } from "vitest";
import { describeGpus, temporaryFolder } from "#testing";
import { ramp, rampSum, SUM } from "./arrays.ts";

await describeGpus((suite) => {
  test("a file goes through a budget 30 times smaller, and appears only when closed", async () => {
    const folder = temporaryFolder();
    await using gpu = await openGpu({ ...suite.options, budgetBytes: 256 << 10 });
    const layout = { dtype: "u32", shape: [2_000_001] };
    const file = await createArray(join(folder, "in.npy"), layout);
    await file.write(0, new Uint8Array(ramp(layout.shape[0]).data.buffer));
    await file.close();

    await using input = await gpuVector(gpu, await openArray(join(folder, "in.npy")));
    await using result = await gpuVector(gpu, await createArray(join(folder, "out.npy"), layout));
    const progress = [];
    await input.map(result, "x * 3", {
      onProgress: ({ doneBytes, totalBytes }) => progress.push(doneBytes / totalBytes),
    });
    expect(await readdir(folder)).not.toContain("out.npy");
    expect(await result.reduce(SUM)).toBe(3 * rampSum(input.length));
    await result.close();
    await input.close();

    await using written = await gpuVector(gpu, await openArray(join(folder, "out.npy")));
    expect(await written.statistics()).toMatchObject({ min: 0, max: 6_000_000 });
    expect(progress).toEqual([...new Set(progress)].sort((a, b) => a - b));
    expect([progress.length > 30, progress.at(-1)]).toEqual([true, 1]);
    expect(gpu.stats().peakBytes).toBeLessThanOrEqual(256 << 10);
  });

  test("disposal tells of writes made before the array had a vector", async () => {
    const array = await createArray(join(temporaryFolder(), "a.npy"), { dtype: "u8", shape: [1] });
    await array.write(0, Uint8Array.of(1));
    await expect((await gpuVector(suite.gpu, array))[Symbol.asyncDispose]()).rejects.toMatchObject({
      code: "UNCOMMITTED",
    });
  });
});
