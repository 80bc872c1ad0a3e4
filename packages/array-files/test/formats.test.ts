import { openAsBlob, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import * as web from "@spillway/array-files";
import { listArrays, openArray } from "@spillway/array-files/node";
import { itemBytes } from "@spillway/core";
import { describe, expect, test } from "vitest";
import { python, seededRandom } from "#testing";
import { serve } from "./server.ts";
import { bytesOf, hasZarr, refusal, sharedFolder, unevenScan } from "./support.ts";

const folder = sharedFolder();
const canRun = hasZarr();
const script = readFileSync(join(import.meta.dirname, "samples.py"), "utf8");
const cases = (canRun ? JSON.parse(python(folder, script)) : []).map((sample) => ({
  ...sample,
  path: join(folder, sample.file),
  title: `${sample.file} ${JSON.stringify(sample.options)}`,
}));

async function cleanOf({ clean }) {
  await using array = await openArray(join(folder, clean));
  return {
    layout: { dtype: array.dtype, shape: array.shape, transposed: false },
    bytes: await bytesOf(array),
  };
}

function sortedElements(bytes, dtype) {
  const Words = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array, 8: BigUint64Array }[itemBytes(dtype)];
  return Buffer.from(new Words(Uint8Array.from(bytes).buffer).sort().buffer);
}

describe.runIf(canRun)("what numpy and zarr-python wrote", () => {
  test.for(cases.map((sample) => [sample.title, sample]))("%s reads as a clean npy", async ([, sample]) => {
    const { path, options } = sample;
    const { layout, bytes } = await cleanOf(sample);
    const random = seededRandom(1);
    // The small budget sends all that is not row-major through scratch space, and rewinds what is deflated.
    for (const reorderBytes of [undefined, 16 << 10]) {
      await using array = await openArray(path, { ...options, reorderBytes });
      expect(array).toMatchObject(layout);
      for (const maxBytes of [bytes.length / 8 + 1, bytes.length + 1]) {
        expect((await unevenScan(array, random, maxBytes)).equals(bytes), `within ${reorderBytes}`).toBe(
          true,
        );
      }
      for (let round = 0; round < 5; round++) {
        const at = Math.floor(random() * bytes.length);
        const expected = bytes.subarray(at, at + 11);
        expect(await bytesOf(array, at, expected.length)).toEqual(expected);
      }
    }
    await using unordered = await openArray(path, { ...options, anyOrder: true });
    expect(unordered).toMatchObject(layout);
    const served = await unevenScan(unordered, random, bytes.length / 4 + 1);
    expect(sortedElements(served, layout.dtype).equals(sortedElements(bytes, layout.dtype))).toBe(true);
  });

  test("every file reads the same from a Blob, with only what a browser has", async () => {
    for (const sample of cases.filter(({ path }) => statSync(path).isFile() && !path.endsWith(".json"))) {
      const options = { ...sample.options, reorderBytes: 128 << 10 };
      await using array = await web.openArray(await openAsBlob(sample.path), options);
      expect((await bytesOf(array)).equals((await cleanOf(sample)).bytes), sample.title).toBe(true);
    }
  });

  test("each format reads the same from a server", async () => {
    using site = await serve(folder);
    const chosen = /fortran-f4|deflated|cloud|sharded|index-first|plain|group|v2-blosc|\.zip|"bf16"/;
    for (const sample of cases.filter(({ title }) => chosen.test(title))) {
      await using array = await web.openArray(`${site.url}/${sample.file}`, sample.options);
      expect((await bytesOf(array)).equals((await cleanOf(sample)).bytes), sample.title).toBe(true);
    }
  });

  test("a file of several arrays lists them", async () => {
    using site = await serve(folder);
    const group = [
      { name: "grid", dtype: "f32", shape: [120, 90] },
      { name: "in side/50% #1?", dtype: "i16", shape: [20, 30, 25] },
      { name: "words", refusal: expect.stringContaining("holds text") },
    ];
    for (const file of ["group2.zarr", "group3.zarr", "folder.zip"]) {
      for (const input of [join(folder, file), `${site.url}/${file}`]) {
        expect(await listArrays(input)).toEqual(group);
        await expect(openArray(input)).rejects.toMatchObject({
          code: "AMBIGUOUS",
          details: { names: group.map(({ name }) => name) },
        });
        for (const array of ["in side", "../group3.zarr/grid", "none"]) {
          await expect(openArray(input, { array })).rejects.toMatchObject(
            refusal("NOT_FOUND", /holds "grid", /),
          );
        }
      }
    }
    const members = await listArrays(join(folder, "deflated.npz"));
    expect(members).toContainEqual({ name: "dir/f", dtype: "f32", shape: [150, 170] });
    expect(members).toContainEqual({ name: "records.in.v", dtype: "f32", shape: [23, 19, 2, 2] });
    expect(members).toContainEqual({ name: "records.when", refusal: expect.stringContaining("dates") });
    for (const [file, array, message] of [
      ["model.safetensors", undefined, /15 arrays: "layer.b1", /],
      ["packed.npy", undefined, /"flag", "it's", "name"/],
      ["several.zip", undefined, /4 arrays: "run\/group3.zarr\/grid", .* "run\/rows.zarr"/],
      ["stored.npz", "records", /"records.flag", /],
    ]) {
      await expect(openArray(join(folder, file), { array })).rejects.toMatchObject(
        refusal("AMBIGUOUS", message),
      );
    }
    await expect(openArray(join(folder, "clean0.npy"), { array: "a" })).rejects.toThrow(
      /one array, which has no name/,
    );
  });
});
