// On Vulkan, workers move a file's bytes to and from host memory that the device has imported.
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { createArray, openArray } from "@spillway/array-files/node";
import { openGpu } from "@spillway/gpu-buffer";
import { cpuVector } from "@spillway/paged-vector/cpu";
import { gpuVector, stencil, stream } from "@spillway/paged-vector/gpu";
import { describe, expect, test } from "vitest";
import { hasBackend, sameBytes, temporaryFolder } from "#testing";
import { countDirectBytes } from "./threads/support.ts";

const SHAPE = [6001, 1021];
const VALUES = Uint32Array.from(
  { length: SHAPE[0] * SHAPE[1] },
  (_, index) => Math.imul(index, 2654435761) >>> 4,
);
const SUM = { init: "0", combine: "a + b", type: "u64" };

/** Also leaves workers running, as a job this short would not start them. */
async function createInput(name) {
  const path = join(temporaryFolder(), name);
  const array = await createArray(path, { dtype: "u32", shape: SHAPE, durable: false });
  await array.write(0, new Uint8Array(VALUES.buffer));
  await array.close();
  await using vector = await cpuVector(await openArray(path));
  return { path, sum: await vector.reduce(SUM, { workers: 3 }) };
}

/** The owner does the transfers until the workers have opened the array, so the job is repeated until they take some. */
async function repeatUntilThreaded(arrays, runJob) {
  for (let attempt = 0; attempt < 50 && arrays.some(({ directBytes }) => directBytes === 0); attempt++)
    await runJob();
  expect(arrays.map(({ directBytes }) => directBytes)).not.toContain(0);
}

async function readAll(path) {
  await using vector = await cpuVector(await openArray(path));
  return await vector.slice();
}

describe.runIf(await hasBackend("vulkan")).each([undefined, "staged"])(
  "with the upload route %s",
  (uploadRoute) => {
    const open = () => openGpu({ backend: "vulkan", uploadRoute, budgetBytes: 64 << 20 });
    const openVector = (gpu, array) => gpuVector(gpu, array, { onePass: true });

    test.each(["in.npy", "in.zarr"])(
      "reduce and map of %s give the CPU's answers within the budget",
      async (name) => {
        const { path, sum } = await createInput(name);
        await using gpu = await open();
        const source = countDirectBytes(await openArray(path));
        const target = countDirectBytes(
          await createArray(`${path}.npy`, { dtype: "u32", shape: SHAPE, durable: false }),
        );
        await using input = await openVector(gpu, source);
        await using output = await openVector(gpu, target);
        // A window of this budget is shorter than a chunk of the Zarr, which its owner then decodes.
        await repeatUntilThreaded(name === "in.npy" ? [source, target] : [target], async () => {
          expect(await input.reduce(SUM)).toBe(sum);
          await input.map(output, "x * 3 + 1");
        });
        await output.close();
        expect(
          sameBytes(
            await readAll(`${path}.npy`),
            VALUES.map((x) => 3 * x + 1),
          ),
        ).toBe(true);
        expect(gpu.stats().peakBytes).toBeLessThanOrEqual(64 << 20);
      },
    );

    test("stream with a halo and stencil use the same path", async () => {
      const { path } = await createInput("in.npy");
      await using gpu = await open();
      const source = countDirectBytes(await openArray(path));
      await using input = await openVector(gpu, source);
      const run = async (job) => {
        await using output = await openVector(
          gpu,
          await createArray(`${path}.npy`, { dtype: "u32", shape: SHAPE, durable: false }),
        );
        source.directBytes = 0;
        await repeatUntilThreaded([source], () => job(output));
        await output.close();
        return await readAll(`${path}.npy`);
      };
      const rowAbove = VALUES.map((_, index) => VALUES.at(index - SHAPE[1]));
      const kernel = `
      @group(0) @binding(0) var<storage, read> input: array<u32>;
      @group(0) @binding(1) var<storage, read_write> output: array<u32>;
      @compute @workgroup_size(128) fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x < arrayLength(&output)) { output[id.x] = input[id.x]; }
      }`;
      const workgroups = ({ rows }) => Math.ceil((rows * SHAPE[1]) / 128);
      const streamed = await run((output) =>
        stream(kernel, { read: { input }, overwrite: { output }, halo: 1, periodic: true, workgroups }),
      );
      expect(sameBytes(streamed, rowAbove)).toBe(true);
      const stepped = await run((output) =>
        stencil(output, "fn next(row: u32, column: u32) -> u32 { return at(-1, 0); }", { from: input }),
      );
      expect(sameBytes(stepped, rowAbove)).toBe(true);
    });

    test("a worker's failed read reaches the caller", async () => {
      const { path } = await createInput("in.npy");
      await using gpu = await open();
      const source = countDirectBytes(await openArray(path));
      await using input = await openVector(gpu, source);
      await repeatUntilThreaded([source], () => input.reduce(SUM));
      truncateSync(path, 10 << 20);
      await expect(input.reduce(SUM)).rejects.toMatchObject({ code: "TRUNCATED" });
    });
  },
);
