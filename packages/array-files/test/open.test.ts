import { readFile, truncate, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as web from "@spillway/array-files";
import * as api from "@spillway/array-files/node";
import { openArray } from "@spillway/array-files/node";
import { describe, expect, test } from "vitest";
import { hasNumpy, python, run, seededRandom, temporaryFolder } from "#testing";
import { bytesOf, npy } from "./support.ts";

async function openBytes(bytes) {
  const path = join(temporaryFolder(), "a.npy");
  await writeFile(path, bytes);
  return openArray(path);
}

test("exports", () => {
  for (const entry of [api, web])
    expect(Object.keys(entry).sort()).toEqual(["createArray", "listArrays", "openArray"]);
});

describe.runIf(hasNumpy())("files that numpy wrote", () => {
  test("give little-endian bytes for every dtype, byte order and version", async () => {
    const folder = temporaryFolder();
    const codes = {
      b1: "bool",
      u1: "u8",
      i1: "i8",
      u2: "u16",
      i2: "i16",
      f2: "f16",
      u4: "u32",
      i4: "i32",
      f4: "f32",
      u8: "u64",
      i8: "i64",
      f8: "f64",
    };
    python(
      folder,
      `
for i, code in enumerate(${JSON.stringify(Object.keys(codes))}):
    a = (np.arange(210000) * 7919 % 30011).astype("<" + code).reshape(3, -1)
    a.tofile(code + ".raw")
    for name, order in (("le", "<"), ("be", ">")):
        with open(f"{code}-{name}.npy", "wb") as f: np.lib.format.write_array(f, a.astype(order + code), (1 + i % 3, 0))`,
    );
    for (const [code, dtype] of Object.entries(codes)) {
      const raw = await readFile(join(folder, `${code}.raw`));
      for (const order of ["le", "be"]) {
        await using array = await openArray(join(folder, `${code}-${order}.npy`));
        expect(array).toMatchObject({ dtype, shape: [3, 70000], length: 210000 });
        expect((await bytesOf(array)).equals(raw), `${code} ${order}`).toBe(true);
        expect(await bytesOf(array, 1001, 14)).toEqual(raw.subarray(1001, 1015));
      }
    }
  });

  test("can be scalars, empty, or in Fortran order", async () => {
    const folder = temporaryFolder();
    python(
      folder,
      `
np.save("scalar", np.uint8(7)); np.save("empty", np.zeros((0, 3), "f4"))
np.save("fortran", np.asfortranarray(np.arange(6, dtype="u1").reshape(2, 3)))`,
    );
    await using scalar = await openArray(join(folder, "scalar.npy"));
    expect([scalar.shape, [...(await bytesOf(scalar))]]).toEqual([[], [7]]);
    await using empty = await openArray(join(folder, "empty.npy"));
    expect(empty).toMatchObject({ shape: [0, 3], length: 0 });
    await using logical = await openArray(join(folder, "fortran.npy"));
    expect([logical.shape, [...(await bytesOf(logical))]]).toEqual([
      [2, 3],
      [0, 1, 2, 3, 4, 5],
    ]);
    await using fortran = await openArray(join(folder, "fortran.npy"), { allowTransposed: true });
    expect([fortran.transposed, fortran.shape, [...(await bytesOf(fortran))]]).toEqual([
      true,
      [3, 2],
      [0, 3, 1, 4, 2, 5],
    ]);
  });

  test("are refused by name if they hold no plain numbers", async () => {
    const folder = temporaryFolder();
    python(
      folder,
      `
import pickle, gzip
np.save("pickled", np.array([{}], object)); np.save("complex", np.ones(2, "c8")); np.save("text", np.array(["a"]))
np.save("dates", np.zeros(2, "M8[ns]"))
pickle.dump(np.ones(2), open("pickle.npy", "wb"))
open("gzip.npy", "wb").write(gzip.compress(b"x")); open("empty.npy", "w"); np.ones(9).tofile("signature.npy")`,
    );
    for (const word of ["pickled", "complex", "text", "dates", "pickle", "gzip", "empty", "signature"]) {
      const error = await openArray(join(folder, `${word}.npy`)).catch((thrown) => thrown);
      expect(error.message.split(".npy")[1]).toContain(word);
      expect(["UNSUPPORTED", "BAD_FORMAT"]).toContain(error.code);
    }
  });
});

test.each([
  ["from Python 2", "{'descr': u'<i2', 'fortran_order': False, 'shape': (2L, 1L), }\n"],
  ["in double quotes and another order", '{"shape":(2,1),"fortran_order":True,"descr":"=i2"}'],
  ["padded to 100 kB", "{'descr': '<i2', 'fortran_order': False, 'shape': (2, 1)}".padEnd(100_001)],
])("a header %s is read", async (_, header) => {
  await using array = await openBytes(npy(header, Buffer.from([1, 2, 3, 4])));
  expect([array.dtype, array.shape, [...(await bytesOf(array))]]).toEqual(["i16", [2, 1], [1, 2, 3, 4]]);
});

test.each([
  ["{'descr': '<f4', 'fortran_order': False, 'shape': (-1,)}", /whole numbers/],
  ["{'descr': '<f4', 'fortran_order': False, 'shape': (99999999999, 99999999999)}", /2\^53/],
  ["{'descr': '<f4', 'shape': (1,)}", /fortran_order/],
  ["(".repeat(100_000), /unexpected text/],
  [" ".repeat(2 ** 20 + 1), /limit is 1048576/],
])("an absurd header is refused (%#)", async (header, message) => {
  await expect(openBytes(npy(header))).rejects.toMatchObject({
    code: "BAD_FORMAT",
    message: expect.stringMatching(message),
  });
});

const SMALL = npy("{'descr': '<i2', 'fortran_order': False, 'shape': (3,), }\n", Buffer.alloc(6));

test("a file cut at any byte is called truncated", async () => {
  for (let length = 1; length < SMALL.length; length++) {
    await expect(openBytes(SMALL.subarray(0, length)), `${length} bytes`).rejects.toMatchObject({
      code: "TRUNCATED",
    });
  }
});

test("a damaged header opens as an array that can be read, or gives an ArrayError (seed 3)", async () => {
  const random = seededRandom(3);
  const outcomes = new Set();
  for (let round = 0; round < 300; round++) {
    const bytes = Buffer.from(SMALL);
    bytes[Math.floor(random() * bytes.length)] = random() * 128;
    outcomes.add(
      await openBytes(bytes).then(
        (array) => bytesOf(array).then(array.close),
        (error) => error.name,
      ),
    );
  }
  expect(outcomes).toEqual(new Set([undefined, "ArrayError"]));
});

test("a read never gives zeros for bytes that are not there", async () => {
  const path = join(temporaryFolder(), "a.npy");
  await writeFile(path, SMALL);
  const array = await openArray(path);
  await expect(bytesOf(array, 2, 6)).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
  await expect(array.read(0, new Uint8Array(2), { signal: AbortSignal.abort("stop") })).rejects.toBe("stop");
  await truncate(path, SMALL.length - 1);
  await expect(bytesOf(array)).rejects.toMatchObject({ code: "TRUNCATED" });
  await array.close();
  await expect(bytesOf(array)).rejects.toMatchObject({ code: "CLOSED" });
});

test("a missing file, a folder and a pipe are named as such", async () => {
  const folder = temporaryFolder();
  run("mkfifo", [join(folder, "fifo")]);
  await expect(openArray(join(folder, "none.npy"))).rejects.toMatchObject({ code: "NOT_FOUND" });
  await expect(openArray(folder)).rejects.toThrow(/is a folder/);
  await expect(openArray(join(folder, "fifo"))).rejects.toThrow(/is a pipe/);
});
