import { mkdir, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createArray, openArray } from "@spillway/array-files/node";
import { DTYPES, itemBytes } from "@spillway/core";
import { expect, test } from "vitest";
import { python, runModule, temporaryFolder } from "#testing";
import { bytesOf, hasZarr, refusal } from "./support.ts";

const LAYOUT = { dtype: "u8", shape: [2] };

async function written(path, value) {
  const array = await createArray(path, LAYOUT);
  await array.write(1, Uint8Array.of(value));
  return array;
}

async function contents(path) {
  await using array = await openArray(path);
  return [...(await bytesOf(array))];
}

test.runIf(hasZarr())("zarr-python reads every dtype and shape that is written", async () => {
  const folder = temporaryFolder();
  const shapes = [[], [0, 2], [6], [2, 3], [4, 2, 3]];
  const layouts = [
    ...DTYPES.map((dtype, i) => ({ dtype, shape: shapes[i % shapes.length], transposed: i % 2 === 1 })),
    { dtype: "i32", shape: [2, 1001, 2100] },
    { dtype: "i32", shape: [1001, 2100], transposed: true },
  ];
  for (const [i, layout] of layouts.entries()) {
    const array = await createArray(join(folder, `${i}.zarr`), layout);
    const byteLength = array.length * itemBytes(layout.dtype);
    const bytes = Buffer.alloc(byteLength, layout.dtype === "bool" ? 1 : "a period that is prime.");
    const cut = Math.floor(byteLength / 3);
    await Promise.all([array.write(cut, bytes.subarray(cut)), array.write(0, bytes.subarray(0, cut))]);
    expect((await bytesOf(array)).equals(bytes)).toBe(true);
    await array.close();
    await writeFile(join(folder, `${i}.raw`), bytes);
  }
  const seen = python(
    folder,
    `import zarr
arrays = [np.asarray(zarr.open_array(f"{i}.zarr")[...]) for i in range(${layouts.length})]
arrays = [a.T if i % 2 else a for i, a in enumerate(arrays)]
print(json.dumps([[a.dtype.kind, a.itemsize, a.shape, a.tobytes() == open(f"{i}.raw", "rb").read()] for i, a in enumerate(arrays)]))`,
  );
  expect(JSON.parse(seen)).toEqual(
    layouts.map(({ dtype, shape }) => [dtype[0], itemBytes(dtype), shape, true]),
  );
});

test("a Zarr replaces the old one only when closed, and leaves nothing else behind", async () => {
  const folder = temporaryFolder();
  const path = join(folder, "a.zarr");
  const first = await written(`${path}/`, 1);
  await expect(openArray(path)).rejects.toMatchObject({ code: "NOT_FOUND" });
  await first.close();
  await (await written(path, 2)).abort();
  await expect((await written(path, 3))[Symbol.asyncDispose]()).rejects.toMatchObject({
    code: "UNCOMMITTED",
  });
  const code = `import { createArray } from "@spillway/array-files/node";
    await (await createArray(${JSON.stringify(path)}, ${JSON.stringify(LAYOUT)})).write(0, Uint8Array.of(4)); process.exit(3);`;
  expect(runModule(import.meta.url, code).status).toBe(3);
  const last = await written(path, 5);
  expect(await contents(path)).toEqual([0, 1]);
  await last.close();
  expect([await contents(path), await readdir(folder)]).toEqual([[0, 5], ["a.zarr"]]);
});

test("what is not one Zarr array is never replaced", async () => {
  const folder = temporaryFolder();
  const [group, file, annotated] = ["group", "file", "annotated"].map((name) => join(folder, `${name}.zarr`));
  await mkdir(group);
  await writeFile(join(group, "zarr.json"), '{"zarr_format": 3, "node_type": "group"}');
  await writeFile(file, "mine");
  await (await written(annotated, 1)).close();
  const late = await written(annotated, 2);
  await writeFile(join(annotated, "notes.txt"), "mine");
  const kept = refusal("INVALID_ARGUMENT", /other than one Zarr array/);
  await expect(late.close()).rejects.toMatchObject(kept);
  for (const path of [group, file, annotated])
    await expect(createArray(path, LAYOUT)).rejects.toMatchObject(kept);
  await expect(createArray(join(folder, "a.npz"), LAYOUT)).rejects.toMatchObject({ code: "UNSUPPORTED" });
  expect([await contents(annotated), (await readdir(folder)).length]).toEqual([[0, 1], 3]);
});
