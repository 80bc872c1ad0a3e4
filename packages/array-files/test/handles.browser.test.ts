import { createArray, listArrays, openArray } from "@spillway/array-files";
import { expect, onTestFinished, test } from "vitest";
import { sameBytes } from "#testing";

async function privateFolder() {
  const root = await navigator.storage.getDirectory();
  const name = crypto.randomUUID();
  onTestFinished(() => root.removeEntry(name, { recursive: true }));
  return root.getDirectoryHandle(name, { create: true });
}

async function put(folder, name, data) {
  const stream = await (await folder.getFileHandle(name, { create: true })).createWritable();
  await stream.write(data);
  await stream.close();
}

async function contents(input, options, itemBytes = 1) {
  await using array = await openArray(input, options);
  const bytes = new Uint8Array(array.length * itemBytes);
  await array.read(0, bytes);
  return bytes;
}

test("a file changes only when its array is closed", async () => {
  const handle = await (await privateFolder()).getFileHandle("a.npy", { create: true });
  const written = async (value) => {
    const array = await createArray(handle, { dtype: "u8", shape: [3] });
    const from = new Uint8Array(new (crossOriginIsolated ? SharedArrayBuffer : ArrayBuffer)(1));
    await array.write(1, from.fill(value));
    return array;
  };
  await (await written(1)).close();
  await (await written(2)).abort();
  await expect((await written(3))[Symbol.asyncDispose]()).rejects.toMatchObject({ code: "UNCOMMITTED" });
  const last = await written(4);
  expect([...(await contents(handle))]).toEqual([0, 1, 0]);
  await last.close();
  expect([...(await contents(await handle.getFile()))]).toEqual([0, 4, 0]);
});

test("a Fortran-order file is reordered through Blobs", async () => {
  const handle = await (await privateFolder()).getFileHandle("a.npy", { create: true });
  const output = await createArray(handle, { dtype: "i32", shape: [300, 200], transposed: true });
  const stored = Int32Array.from({ length: 60_000 }, (_, i) => (i % 200) * 300 + Math.floor(i / 200));
  await output.write(0, new Uint8Array(stored.buffer));
  await output.close();
  const bytes = await contents(handle, { reorderBytes: 256 << 10 }, 4);
  expect(sameBytes(bytes, stored.toSorted())).toBe(true);
});

test("a directory handle gives a Zarr group's arrays", async () => {
  const group = await privateFolder();
  const array = await group.getDirectoryHandle("a", { create: true });
  const metadata = { zarr_format: 2, shape: [4], chunks: [2], dtype: "|u1", order: "C", fill_value: 9 };
  await put(group, ".zgroup", '{"zarr_format": 2}');
  await put(array, ".zarray", JSON.stringify({ ...metadata, compressor: { id: "gzip" } }));
  const gzipped = new Blob([Uint8Array.of(1, 2)]).stream().pipeThrough(new CompressionStream("gzip"));
  await put(array, "1", await new Response(gzipped).blob());
  expect(await listArrays(group)).toEqual([{ name: "a", dtype: "u8", shape: [4] }]);
  expect([...(await contents(group))]).toEqual([9, 9, 1, 2]);
});
