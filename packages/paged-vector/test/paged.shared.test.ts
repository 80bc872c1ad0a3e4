// What depends on the kind of memory. The rest of the paged kernels' tests are in paged/, and run once.
import { pagedKernel } from "@spillway/paged-vector/gpu";
import { expect, test } from "vitest";
import { describeGpus } from "#testing";
import { firstDifference, inMemory } from "./arrays.ts";
import { DOUBLE, vectorOver } from "./paged/fixtures.ts";

await describeGpus((suite) => {
  test("blocks that share pages double every element once, through a small cache and uneven transfers", async () => {
    const { gpu } = suite;
    const double = await pagedKernel(gpu, DOUBLE, { workgroupSize: 256 });
    const span = 1501;
    let calls = 0;
    const before = () => ++calls % 7 === 0 && new Promise((resolve) => setTimeout(resolve, 3));
    const values = new Float32Array(64 * span).map((_, i) => i + 1);
    const array = inMemory("f32", values.slice(), { writable: true, before });
    const v = await vectorOver(gpu, array, { pageBytes: 4096, frames: 24 });
    const stats = await double.run({ write: { v }, params: { span }, blocks: 64 });
    expect(
      firstDifference(
        array.data,
        values.map((x) => 2 * x),
      ),
    ).toBe(-1);
    expect(stats.bytesWritten).toBe(values.byteLength);
  });
});
