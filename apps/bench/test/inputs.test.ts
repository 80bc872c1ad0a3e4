import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { createArray, openArray } from "@spillway/array-files/node";
import { cpuVector } from "@spillway/paged-vector/cpu";
import { gpuVector } from "@spillway/paged-vector/gpu";
import { beforeAll, describe, expect, test } from "vitest";
import { describeGpus, hasBackend, python } from "#testing";
import { serve } from "../../../packages/array-files/test/server.ts";
import { hasZarr, sharedFolder } from "../../../packages/array-files/test/support.ts";
import { checkValues } from "../src/suites/files/values.ts";
import { expectRefusal, json, SPILLWAY, spillway } from "./spillway.ts";

const SAVE = `
import struct, zarr
a = np.random.default_rng(1).integers(-99, 99, (301, 403)).astype("f4")
records = np.zeros(a.shape, [("flag", "u1"), ("f32", ">f4"), ("i8", "i1"), ("f16", "f2")])
for name, code in dict(f32="f4", i8="i1", f16="f2").items():
    np.save(name, a.astype(code)); records[name] = a
np.save("records", records); records.tofile("records.bin")
np.save("fortran", np.asfortranarray(a.astype(">f2")))
np.savez_compressed("both", f32=a, i8=a.astype("i1"))
header = json.dumps({"w": dict(dtype="BF16", shape=a.shape, data_offsets=[0, 2 * a.size])}).encode()
header += b" " * (1 - len(header) % 2)
open("w.safetensors", "wb").write(struct.pack("<Q", len(header)) + header + a.view("u2")[:, 1::2].tobytes())
zarr.create_array("sharded.zarr", data=a, chunks=(50, 30), shards=(100, 300))
zarr.create_array("v2.zarr", data=a.astype("i1"), chunks=(301, 2), order="F", zarr_format=2)`;

const RAW = { dtype: "f32", shape: [-1], offsetBytes: 1, strideBytes: 8, bigEndian: true };
const INPUTS = [
  ["fortran.npy", {}, "f16"],
  ["records.npy", { array: "f16" }, "f16"],
  ["records.bin", { raw: RAW }, "f32"],
  ["both.npz", { array: "i8" }, "i8"],
  ["w.safetensors", {}, "f32"],
  ["sharded.zarr", {}, "f32"],
  ["v2.zarr", {}, "i8"],
];

describe.runIf(hasZarr())("people's own files", async () => {
  const folder = sharedFolder();
  const at = (name) => join(folder, name);
  beforeAll(() => python(folder, SAVE));
  const elementsOf = (name) => readFileSync(at(name)).subarray(128);

  async function expectCleanStatistics(vectorOf, file, options, clean) {
    await using expected = await vectorOf(await openArray(at(`${clean}.npy`)));
    await using actual = await vectorOf(await openArray(at(file), options));
    expect(await actual.statistics()).toEqual(await expected.statistics());
  }

  test.each(INPUTS)("%s gives a clean npy's statistics on the CPU", (...input) =>
    expectCleanStatistics((array) => cpuVector(array), ...input),
  );

  await describeGpus((suite) => {
    const vectorOf = (array) => gpuVector(suite.gpu, array, { cacheBytes: 128 << 10 });
    test.each(INPUTS)("%s gives a clean npy's statistics and elements", async (file, options, clean) => {
      await expectCleanStatistics(vectorOf, file, options, clean);
      await using input = await vectorOf(await openArray(at(file), options));
      const layout = { dtype: clean, shape: input.shape, durable: false };
      await using output = await vectorOf(await createArray(at("copy.npy"), layout));
      await input.map(output, "x");
      await output.close();
      expect(elementsOf("copy.npy").equals(elementsOf(`${clean}.npy`))).toBe(true);
    });
  }, "one");

  test("stats takes --array, a raw layout and a Zarr, and list shows the choices", () => {
    const statsOf = (...args) => json(folder, ["stats", ...args, "--backend", "cpu"]);
    const { shape, count, min, max, mean } = statsOf("f32.npy");
    const same = { count, min, max, mean: expect.closeTo(mean, 9) };
    expect(statsOf("both.npz", "--array", "f32")).toMatchObject({ shape, ...same });
    expect(statsOf("v2.zarr/")).toMatchObject({ shape, ...same });
    const raw = "--dtype float32 --shape -1,1 --offset 1 --stride 8 --big-endian".split(" ");
    expect(statsOf("records.bin", ...raw)).toMatchObject({ shape: [count, 1], ...same });
    expect(spillway(folder, ["list", "both.npz"]).stdout).toBe("f32  (301, 403) f32\ni8   (301, 403) i8\n");
    expectRefusal(spillway(folder, ["stats", "both.npz"]), /2 arrays: "f32", "i8"\. Pick one with --array/);
    expectRefusal(spillway(folder, ["stats", "records.bin", "--stride", "8"]), /need --dtype/);
  });

  test.runIf(await hasBackend("vulkan"))(
    "map reads a URL and writes a Zarr that zarr-python opens",
    async () => {
      using site = await serve(folder);
      const args = ["map", `${site.url}/fortran.npy`, "--expr", "x + 1.0", "--out", "out.zarr"];
      const child = spawn(process.execPath, [SPILLWAY, ...args], { cwd: folder });
      const [errors, [status]] = await Promise.all([text(child.stderr), once(child, "exit")]);
      expect(status, errors).toBe(0);
      const check =
        'import zarr; print(np.array_equal(zarr.open_array("out.zarr")[...], np.load("f16.npy") + 1))';
      expect(python(folder, check)).toBe("True\n");
    },
  );
});

test("the files suite's check catches wrong elements", () => {
  expect(() => checkValues(new Uint8Array(1 << 16), 0)).toThrow(/Wrong answer/);
});
