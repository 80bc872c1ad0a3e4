import { once } from "node:events";
import { openAsBlob, readFileSync } from "node:fs";
import { open, readdir, readFile, writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { createArray, openArray } from "@spillway/array-files/node";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { python, temporaryFolder } from "#testing";
import { bytesOf, hasZarr, npy, refusal, safetensors, sharedFolder } from "./support.ts";

const MARK = Uint8Array.of(1, 2, 3, 4);
const EDGES = [2 ** 31, 2 ** 32];
const SIDE = 2 ** 16 + 1;
const LENGTH = SIDE * SIDE;

async function sparse(header, marks) {
  const path = join(temporaryFolder(), "sparse");
  await using file = await open(path, "w");
  await file.write(header);
  await file.truncate(header.length + LENGTH);
  for (const [at, bytes] of marks) await file.write(bytes, 0, bytes.length, header.length + at);
  return path;
}

describe("past bytes 2^31 and 2^32, and element 2^32", () => {
  const marks = EDGES.map((edge) => [edge - 2, MARK]);
  const header = (order) => npy(`{'descr': '|u1', 'fortran_order': ${order}, 'shape': (${SIDE}, ${SIDE})}`);
  const expectMarks = async (path, options) => {
    await using array = await openArray(path, options);
    for (const edge of EDGES) expect([...(await bytesOf(array, edge - 3, 6))]).toEqual([0, ...MARK, 0]);
  };

  test("npy, safetensors and raw files", async () => {
    await expectMarks(await sparse(header("False"), marks));
    const tensors = { a: { dtype: "U8", shape: [LENGTH], data_offsets: [0, LENGTH] } };
    await expectMarks(await sparse(safetensors(tensors), marks));
    const path = await sparse(Buffer.alloc(5), marks);
    await expectMarks(path, { raw: { dtype: "u8", offsetBytes: 5 } });
    await using strided = await openArray(path, { raw: { dtype: "u8", offsetBytes: 5, strideBytes: 2 } });
    expect([...(await bytesOf(strided, 2 ** 31 - 2, 4))]).toEqual([0, 1, 3, 0]);
  });

  test("a Fortran-order file", async () => {
    const stored = (index) => (index % SIDE) * SIDE + Math.floor(index / SIDE);
    const moved = marks.flatMap(([at]) =>
      [...MARK].map((value, i) => [stored(at + i), Uint8Array.of(value)]),
    );
    await expectMarks(await sparse(header("True"), moved));
  });

  test("a Zarr, written and read", async () => {
    const path = join(temporaryFolder(), "a.zarr");
    const output = await createArray(path, { dtype: "u8", shape: [LENGTH] });
    for (const [at, bytes] of marks) await output.write(at, bytes);
    await output.close();
    await expectMarks(path);
  });
});

// The kernel's count of the bytes that this process has read, which no timing can disturb.
const bytesRead = () => Number(/rchar: (\d+)/.exec(readFileSync("/proc/self/io", "utf8"))[1]);

describe.runIf(process.platform === "linux" && hasZarr())("an array 32 times its reordering memory", () => {
  const folder = sharedFolder();
  const ARRAY_BYTES = 8 << 20;
  const options = { reorderBytes: ARRAY_BYTES / 32 };
  beforeAll(() => {
    python(
      folder,
      `import zarr
a = np.arange(2**21, dtype="i4")
for name, shape in dict(square=(2048, 1024), wide=(16, -1), cube=(128, 128, 128)).items():
    np.save(name, np.asfortranarray(a.reshape(shape)))
np.savez("stored", a); np.savez_compressed("deflated", a); np.savez_compressed("deflated-fortran", np.load("square.npy"))
for name, chunks in dict(columns=(8192, 1), tiles=(2048, 4)).items():
    zarr.create_array(name + ".zarr", data=a.reshape(8192, -1), chunks=chunks, compressors=None)
zarr.create_array("blosc.zarr", data=a, chunks=(2**17,), zarr_format=2, compressors=dict(id="blosc"))`,
    );
  });
  const expected = Buffer.from(Int32Array.from({ length: ARRAY_BYTES / 4 }, (_, i) => i).buffer);

  test.each([
    ["square.npy", "forwards"],
    ["wide.npy", "forwards"],
    ["cube.npy", "backwards"],
    ["deflated.npz", "backwards"],
    ["deflated-fortran.npz", "forwards"],
    ["columns.zarr", "forwards"],
    ["tiles.zarr", "backwards"],
  ])("%s is scanned %s in a few passes", async (name, direction) => {
    await using array = await openArray(join(folder, name), options);
    const bytes = Buffer.alloc(ARRAY_BYTES);
    const starts = Array.from({ length: ARRAY_BYTES / 8192 }, (_, i) => i * 8192);
    const before = bytesRead();
    for (const at of direction === "forwards" ? starts : starts.reverse()) {
      await array.read(at, bytes.subarray(at, at + 8192));
    }
    expect(bytesRead() - before).toBeLessThan(4 * ARRAY_BYTES);
    expect(bytes.equals(expected)).toBe(true);
  });

  test("reads that start inside a row still reorder each element once", async () => {
    // A Blob is never read in several passes.
    const blob = await openAsBlob(join(folder, "cube.npy"));
    await using array = await openArray(blob, { reorderBytes: ARRAY_BYTES / 2 });
    const bytes = Buffer.alloc(ARRAY_BYTES);
    const before = bytesRead();
    for (let at = 0; at < ARRAY_BYTES; at += 400_000) await array.read(at, bytes.subarray(at, at + 400_000));
    // Once from the file, and once from scratch space.
    expect(bytesRead() - before).toBeLessThan(2.2 * ARRAY_BYTES);
    expect(bytes.equals(expected)).toBe(true);
  });

  test("a local file a few times the memory is scanned without scratch space, and other reads turn to that", async () => {
    onTestFinished(() => vi.unstubAllEnvs());
    await using array = await openArray(join(folder, "wide.npy"), { reorderBytes: ARRAY_BYTES / 4 });
    vi.stubEnv("TMPDIR", join(folder, "missing"));
    const bytes = Buffer.alloc(ARRAY_BYTES);
    const starts = Array.from({ length: 21 }, (_, i) => i * 400_000);
    let before = bytesRead();
    await Promise.all(starts.map((at) => array.read(at, bytes.subarray(at, at + 400_000))));
    expect(bytesRead() - before).toBeLessThan(4.2 * ARRAY_BYTES);
    expect(bytes.equals(expected)).toBe(true);

    vi.unstubAllEnvs();
    before = bytesRead();
    for (let i = 0; i < 100; i++) {
      const at = starts[(i * 8) % 21];
      expect(await bytesOf(array, at, 64)).toEqual(expected.subarray(at, at + 64));
    }
    expect(bytesRead() - before).toBeLessThan(10 * ARRAY_BYTES);
  });

  test.runIf(availableParallelism() > 1)(
    "much blosc goes to other threads, which give the same bytes and faults",
    async () => {
      const path = join(folder, "blosc.zarr");
      const scan = async () => {
        await using array = await openArray(path);
        expect((await bytesOf(array)).equals(expected)).toBe(true);
      };
      const ready = once(process, "worker").then(([worker]) => once(worker, "message"));
      for (let round = 0; round < 13; round++) await scan();
      await ready;
      await scan();
      const chunk = await readFile(join(path, "3"));
      await writeFile(join(path, "3"), chunk.fill(0xff, 16));
      await expect(scan()).rejects.toMatchObject(refusal("BAD_FORMAT", /damaged chunk \[3\]/));
    },
  );

  test("a stored member is checked without being read twice", async () => {
    await using array = await openArray(join(folder, "stored.npz"));
    const before = bytesRead();
    for (const part of [1, 0, 3, 2]) await bytesOf(array, (part * ARRAY_BYTES) / 4, ARRAY_BYTES / 4);
    expect(bytesRead() - before).toBeLessThan(1.2 * ARRAY_BYTES);
  });

  test("scratch space has no name, is not needed for any order, and says so if it cannot be made", async () => {
    const scratch = temporaryFolder();
    onTestFinished(() => vi.unstubAllEnvs());
    const path = join(folder, "columns.zarr");
    vi.stubEnv("TMPDIR", scratch);
    await using array = await openArray(path, options);
    await bytesOf(array, 0, 4096);
    expect(await readdir(scratch)).toEqual([]);

    vi.stubEnv("TMPDIR", join(scratch, "missing"));
    await using unordered = await openArray(path, { ...options, anyOrder: true });
    await bytesOf(unordered);
    await using stuck = await openArray(path, options);
    await expect(bytesOf(stuck)).rejects.toMatchObject(refusal("NOT_FOUND", /scratch space .* TMPDIR/));
  });
});
