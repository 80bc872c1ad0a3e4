// Jobs that check their own results, and a way to run one with a fault at each of its steps.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createArray, openArray } from "@spillway/array-files/node";
import { openGpu } from "@spillway/gpu-buffer";
import { gpuVector } from "@spillway/paged-vector/gpu";
import { expect } from "vitest";
import { temporaryFolder } from "#testing";
import { COPY } from "../../../packages/gpu-buffer/test/fixtures.ts";
import { watchDevice } from "../../src/layer/faults.ts";

const LENGTH = 80_000;
const LAYOUT = { dtype: "u32", shape: [LENGTH] };
const CACHE = { cacheBytes: 256 << 10 };
/** The later frames outgrow the staging of the earlier, so that allocations fail in the middle too. */
const FRAME_LENGTHS = [100, 1000, 20_000, 70_000];
/** Less than the last frame, which therefore moves in pieces. */
const STAGING_BYTES = 256 << 10;
const ramp = Uint32Array.from({ length: LENGTH }, (_, i) => i);
const rootOf = (error) => (error.name === "SuppressedError" ? rootOf(error.suppressed) : error);

/** Maps an array larger than the cache to a file. */
async function mapToFile(gpu, folder) {
  const source = {
    ...LAYOUT,
    length: LENGTH,
    read: async (at, into) => into.set(new Uint8Array(ramp.buffer, at, into.length)),
    close: async () => {},
  };
  await using input = await gpuVector(gpu, source, CACHE);
  await using output = await gpuVector(gpu, await createArray(join(folder, "out.npy"), LAYOUT), CACHE);
  await input.map(output, "x * 3");
  await output.close();
}

/** Checks that the file is right if the job ended well, and absent if not. Returns the job's error. */
async function checkedMap(gpu, folder) {
  const error = await mapToFile(gpu, folder).catch(rootOf);
  expect(readdirSync(folder)).toEqual(error ? [] : ["out.npy"]);
  if (error) return [error];
  const [file, result] = [await openArray(join(folder, "out.npy")), new Uint32Array(LENGTH)];
  await file.read(0, new Uint8Array(result.buffer));
  await file.close();
  rmSync(join(folder, "out.npy"));
  expect(result.findIndex((word, i) => word !== 3 * i)).toBe(-1);
  return [];
}

/** Keeps frames in flight through every class of buffer. Checks those that arrive, and returns the errors. */
async function checkedFrames(gpu) {
  const bytes = 4 * FRAME_LENGTHS.at(-1);
  const errors = [];
  const calls = [];
  const track = (promise) => calls.push(promise.catch((error) => errors.push(error)));
  const issue = async () => {
    const kernel = await gpu.kernel(COPY);
    using a = gpu.upload(bytes);
    using middle = gpu.deviceOnly(bytes);
    using resident = gpu.bidirectional(bytes, { prefer: "gpu" });
    using b = gpu.readback(bytes);
    using flag = gpu.control(4);
    for (const [frame, length] of FRAME_LENGTHS.entries()) {
      const data = new Uint32Array(length).fill(frame + 1);
      const groups = Math.ceil(length / 64);
      const check = (words) => expect(words.findIndex((word) => word !== frame + 111)).toBe(-1);
      const copyIn = (view) => view.set(new Uint8Array(data.buffer));
      track(frame % 2 ? a.write(data) : a.range(0, data.byteLength).fill(copyIn));
      gpu.dispatch(kernel, { a, b: middle, add: 10 }, groups);
      for (const target of [resident, b, flag]) {
        const range = target.range(0, Math.min(data.byteLength, target.byteLength));
        gpu.dispatch(kernel, { a: middle, b: range, add: 100 }, groups);
        track(frame % 2 ? range.read(Uint32Array).then(check) : range.view(Uint32Array, check));
      }
      if (frame === 1) await Promise.all(calls);
    }
    track(gpu.idle());
  };
  await issue().catch((error) => errors.push(rootOf(error)));
  await Promise.all(calls);
  return errors;
}

const JOBS = [
  ["a paged map", checkedMap],
  ["frames in flight", checkedFrames],
];

/** Dawn is slow to open, and a sweep opens it once for each step, so its two routes take one job each. */
export const jobsFor = ({ backend, uploadRoute }) =>
  backend === "vulkan" ? JOBS : [JOBS[uploadRoute === "direct" ? 0 : 1]];

/**
 * Runs the job with the fault at the device's first call, then its second, and so on, each time on a new Gpu
 * and to the same file. The run that never reaches the fault must succeed. Returns the others' error codes.
 */
export async function sweep(options, job, faultsAt) {
  const folder = temporaryFolder();
  const runs = [];
  for (let nth = 1; ; nth++) {
    const watch = watchDevice(faultsAt(nth));
    const struck = () => watch.events("fail").length + watch.events("lose").length > 0;
    const gpu = await watch
      .apply(() => openGpu({ ...options, stagingBytes: STAGING_BYTES }))
      .catch((error) => {
        // Dawn allocates while it opens a device.
        if (error.code !== "NO_GPU" || !struck()) throw error;
      });
    if (!gpu) continue;
    const errors = await job(gpu, folder);
    const reached = struck();
    await gpu.close();
    if (options.backend === "vulkan")
      expect(watch.events("free").length).toBe(watch.events("allocate").length);
    if (!reached) {
      expect(errors).toEqual([]);
      return runs;
    }
    runs.push([...new Set(errors.map((error) => error.code ?? error))]);
  }
}
