import { cpSync, mkdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { listArrays, openArray } from "@spillway/array-files/node";
import { itemBytes } from "@spillway/core";
import { beforeAll, describe, expect, test } from "vitest";
import { python, seededRandom, temporaryFolder } from "#testing";
import { bytesOf, hasZarr, npy, refusal, safetensors, sharedFolder } from "./support.ts";

async function readAll(input, options) {
  await using array = await openArray(input, options);
  return await bytesOf(array, 0, Math.min(1 << 16, array.length * itemBytes(array.dtype)));
}

const readBytes = (bytes, options) => readAll(new File([bytes], "file"), options);
const tensor = (dtype, shape, ...offsets) => ({ dtype, shape, data_offsets: offsets });
const TENSORS = safetensors(
  { a: tensor("U8", [1], 0, 1), b: tensor("BF16", [2, 1], 1, 5) },
  Buffer.alloc(5, 1),
);

/** Reads each of the file's arrays after each of many small changes, and collects the names of the errors. */
async function outcomesOfDamage(bytes, seed, rounds, place = (changed) => new Blob([changed])) {
  const random = seededRandom(seed);
  const pick = (count) => Math.floor(random() * count);
  const outcomes = new Set();
  for (let round = 0; round < rounds; round++) {
    const changed = Buffer.from(bytes);
    const at = pick(bytes.length);
    changed[at] = [pick(256), 48 + pick(10), bytes[pick(bytes.length)]][pick(3)];
    const input = place(changed);
    try {
      for (const { name } of await listArrays(input)) await readAll(input, { array: name });
      outcomes.add("read");
    } catch (error) {
      outcomes.add(error.name === "ArrayError" ? error.name : `seed ${seed}, round ${round}: ${error.stack}`);
    }
  }
  return outcomes;
}
const READ_OR_REFUSED = new Set(["read", "ArrayError"]);

test.each([
  ["complex", safetensors({ a: tensor("C64", [0], 0, 0) }), "UNSUPPORTED", /complex/],
  ["8-bit floats", safetensors({ a: tensor("F8_E4M3", [0], 0, 0) }), "UNSUPPORTED", /F8_E4M3/],
  [
    "the wrong size",
    safetensors({ a: tensor("F32", [2], 0, 4) }, Buffer.alloc(8)),
    "BAD_FORMAT",
    /has 4 bytes/,
  ],
  ["a negative size", safetensors({ a: tensor("F32", [-1], 0, 0) }), "BAD_FORMAT", /"a" needs/],
  [
    "an overlap",
    safetensors({ a: tensor("U8", [2], 0, 2), b: tensor("U8", [2], 1, 3) }),
    "BAD_FORMAT",
    /overlaps/,
  ],
  ["no tensors", safetensors({ __metadata__: {} }), "NOT_FOUND", /no arrays/],
  ["a huge header", Buffer.from('\x01\xe1\xf5\x05\0\0\0\0{"', "latin1"), "BAD_FORMAT", /limit is 100000000/],
  [
    "a header at the limit",
    Buffer.from('\0\xe1\xf5\x05\0\0\0\0{"', "latin1"),
    "TRUNCATED",
    /needs 100000008/,
  ],
])("safetensors with %s is refused", async (_, bytes, code, message) => {
  await expect(readBytes(bytes)).rejects.toMatchObject(refusal(code, message));
});

test("safetensors cut at any byte past its signature is called truncated", async () => {
  for (let length = 9; length < TENSORS.length; length++) {
    await expect(readBytes(TENSORS.subarray(0, length), { array: "a" })).rejects.toMatchObject({
      code: "TRUNCATED",
    });
  }
});

test("a name from a file cannot steer the terminal", async () => {
  const names = { "\x1b[2J\x9b": tensor("U8", [0], 0, 0), b: tensor("U8", [0], 0, 0) };
  await expect(readBytes(safetensors(names))).rejects.toThrow(String.raw`"\u001b[2J\u009b"`);
});

test("damaged safetensors and structured headers are read or refused, and nothing else", async () => {
  const descr = "[('a', '>i2', (2,)), ('', '|V1'), (('t', 'b'), [('c', '<f4'), ('d', '|u1')], (2,))]";
  const records = npy(`{'descr': ${descr}, 'fortran_order': True, 'shape': (2, 2)}`, Buffer.alloc(60));
  expect(await outcomesOfDamage(TENSORS, 1, 500)).toEqual(READ_OR_REFUSED);
  expect(await outcomesOfDamage(records, 2, 500)).toEqual(READ_OR_REFUSED);
});

test.each([
  [{ dtype: "f32" }, "TRUNCATED", /2 bytes into a record of 4/],
  [{ dtype: "u8", shape: [11] }, "TRUNCATED", /needs 11/],
  [{ dtype: "u8", offsetBytes: 11 }, "TRUNCATED", /offset/],
  [{ dtype: "u8", offsetBytes: -1 }, "INVALID_ARGUMENT", /offset/],
  [{ dtype: "f32", strideBytes: 3 }, "INVALID_ARGUMENT", /at least a record's 4/],
  [{ dtype: "u8", shape: [-1, -1] }, "INVALID_ARGUMENT", /shape/],
  [{ dtype: "c64" }, "INVALID_ARGUMENT", /"c64" is none of/],
])("the raw layout %j does not fit 10 bytes", async (raw, code, message) => {
  await expect(readBytes(Buffer.alloc(10), { raw })).rejects.toMatchObject(refusal(code, message));
});

test("a known header is not taken for raw data", async () => {
  await expect(readBytes(npy("{}  "), { raw: { dtype: "f32" } })).rejects.toThrow(/is an npy file/);
  const tensors = safetensors({ a: { dtype: "U8", shape: [4], data_offsets: [0, 4] } }, Buffer.alloc(4));
  await expect(readBytes(tensors, { raw: { dtype: "u8" } })).rejects.toThrow(/is a safetensors file/);
});

test("a raw shape that leaves bytes over needs an offset, since the dtype may be wrong", async () => {
  const raw = { dtype: "f32", shape: [2, 2] };
  await expect(readBytes(Buffer.alloc(32), { raw })).rejects.toThrow(/it has 32 bytes, .* has 16/);
  await expect(readBytes(Buffer.alloc(32), { raw: { ...raw, offsetBytes: 0 } })).resolves.toHaveLength(16);
});

describe.runIf(hasZarr())("files that numpy and zarr-python wrote", () => {
  const folder = sharedFolder();
  const at = (name) => join(folder, name);
  beforeAll(() => {
    python(
      folder,
      `
import numcodecs, zarr, zipfile
a = np.arange(24, dtype="i4").reshape(4, 6)
np.savez_compressed("small", a=a); np.savez("objects", a=np.zeros(2, [("x", "f4"), ("o", "O")]))
np.savez_compressed("large", a=np.random.default_rng(1).integers(0, 256, 60000, "u1"))
with zipfile.ZipFile("bzip2.npz", "w", zipfile.ZIP_BZIP2) as z: z.writestr("a.npy", "x")
with zipfile.ZipFile("model.pt", "w") as z: z.writestr("model/data.pkl", "x")
for version in [2, 3]:
    for name, dtype in dict(complex="c8", text="U3", dates="M8[s]").items():
        zarr.create_array(f"{name}{version}", shape=(2,), dtype=dtype, zarr_format=version)
zarr.create_array("bz2", data=a, zarr_format=2, compressors=numcodecs.BZ2())
zarr.create_array("astype", data=a, zarr_format=2, filters=numcodecs.Delta("<i4", "<i2"))
zarr.create_array("v2", data=a, chunks=(2, 4), zarr_format=2, order="F", compressors=numcodecs.Zlib())
zarr.create_array("huge", shape=(2**40,), chunks=(2**29,), dtype="f4")
zarr.create_array("sharded", data=a, chunks=(2, 2), shards=(4, 6), filters=zarr.codecs.TransposeCodec(order=(1, 0)))
for name, codec in dict(zstd=zarr.codecs.ZstdCodec(), blosc=zarr.codecs.BloscCodec(), plain=None).items():
    zarr.create_array(name, data=np.arange(1e5), chunks=(50000,), compressors=codec)`,
    );
  });

  test.each([
    ["objects.npz", /pickled/],
    ["bzip2.npz", /zip method 12/],
    ["model.pt", /PyTorch checkpoint/],
    ...["complex", "text", "dates"].flatMap((kind) =>
      [2, 3].map((v) => [kind + v, new RegExp(`holds ${kind}`)]),
    ),
    ["bz2", /the codec "bz2"/],
    ["astype", /delta/],
    ["huge", /chunks of 2147483648 bytes; the limit is 2147483647/],
  ])("%s is refused when opened", async (name, message) => {
    await expect(openArray(at(name))).rejects.toThrow(message);
  });

  test("a cut npz is called truncated, and a changed one fails its CRC", async () => {
    const bytes = readFileSync(at("large.npz"));
    for (const length of [4, 100, bytes.length - 1]) {
      await expect(readBytes(bytes.subarray(0, length))).rejects.toMatchObject({ code: "TRUNCATED" });
    }
    bytes[30_000] ^= 1;
    await expect(readBytes(bytes, { raw: { dtype: "u8" } })).rejects.toThrow(/is an npz/);
    await expect(readBytes(bytes)).rejects.toMatchObject(
      refusal("BAD_FORMAT", /deflate stream: incorrect data check/),
    );
  });

  test.each([
    ["zstd", "c/0"],
    ["blosc", "c/0"],
    ["plain", "c/0"],
    ["sharded", "c/0/0"],
  ])("a cut %s chunk, or a folder that has gone, is never read as values", async (name, chunk) => {
    const copy = join(temporaryFolder(), name);
    cpSync(at(name), copy, { recursive: true });
    for (const length of [readFileSync(join(copy, chunk)).length - 8, 8, 0]) {
      truncateSync(join(copy, chunk), length);
      await expect(readAll(copy), `${length} bytes`).rejects.toThrow(/damaged chunk \[0|is truncated/);
    }
    await using array = await openArray(copy);
    rmSync(copy, { recursive: true });
    await expect(bytesOf(array)).rejects.toMatchObject({ code: "NOT_FOUND" });
  });

  test("Zarr metadata cut inside a long string is refused at once", async () => {
    const copy = temporaryFolder();
    writeFileSync(join(copy, "zarr.json"), `{"attributes": {"history": "${'a \\" b'.repeat(100_000)}`);
    await expect(openArray(copy)).rejects.toMatchObject(refusal("BAD_FORMAT", /damaged "zarr.json"/));
  });

  test("damaged zips and Zarr metadata are read or refused, and nothing else", async () => {
    expect(await outcomesOfDamage(readFileSync(at("small.npz")), 3, 400)).toEqual(READ_OR_REFUSED);
    for (const [name, file] of [
      ["v2", ".zarray"],
      ["sharded", "zarr.json"],
    ]) {
      const copy = join(temporaryFolder(), name);
      mkdirSync(copy);
      cpSync(at(name), copy, { recursive: true });
      const text = Buffer.from(JSON.stringify(JSON.parse(readFileSync(join(copy, file), "utf8"))));
      const place = (changed) => writeFileSync(join(copy, file), changed) ?? copy;
      expect(await outcomesOfDamage(text, 4, 400, place)).toEqual(READ_OR_REFUSED);
    }
  });
});
