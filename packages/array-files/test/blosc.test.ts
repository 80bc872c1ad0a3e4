import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as web from "@spillway/array-files";
import { openArray } from "@spillway/array-files/node";
import { beforeAll, describe, expect, test } from "vitest";
import { registry } from "zarrita";
import { python, seededRandom } from "#testing";
import { serve } from "./server.ts";
import { bytesOf, hasZarr, refusal, sharedFolder } from "./support.ts";

const NAMES = ["blosclz", "lz4", "lz4hc", "snappy", "zlib", "zstd"];
const CHUNK_BYTES = 300_024;

describe.runIf(hasZarr())("blosc", () => {
  const folder = sharedFolder();
  const pathOf = (name) => join(folder, `${name}.zarr`);
  let expected = Buffer.alloc(0);
  // Every chunk of an array holds the same bytes, packed with other settings, which its header gives.
  beforeAll(async () => {
    python(
      folder,
      `import itertools, numcodecs, zarr
rng = np.random.default_rng(3)
noise = rng.integers(0, 256, 9000, "u1")
parts = [noise, np.zeros(70_000, "u1"), noise, rng.integers(0, 3, 40_000, "u1"), np.arange(9000, dtype="f4").view("u1")]
parts += [np.resize(noise[:period], 20 + 37 * period) for period in range(1, 90)]
data = np.resize(np.concatenate(parts), ${CHUNK_BYTES}).tobytes()
open("chunk", "wb").write(data)
settings = [(5, *rest) for rest in itertools.product([0, 1, 2], [1, 2, 3, 4, 8, 24], [0, 1000])] + [(0, 1, 4, 0), (9, 1, 4, 0)]
for name in ${JSON.stringify(NAMES)}:
    chosen = [] if name == "snappy" else settings
    zarr.create_array(name + ".zarr", shape=(len(chosen) or 3, len(data)), chunks=(1, len(data)), dtype="u1", zarr_format=2, compressors=numcodecs.Blosc())
    for row, (level, shuffle, size, block) in enumerate(chosen):
        open(f"{name}.zarr/{row}.0", "wb").write(numcodecs.blosc.compress(data, name.encode(), level, shuffle, block, size))`,
    );
    expected = readFileSync(join(folder, "chunk"));
    // Python's build has no snappy.
    const Blosc = await registry.get("blosc")();
    for (const shuffle of [0, 1, 2]) {
      const packed = await Blosc.fromConfig({ cname: "snappy", shuffle }).encode(expected);
      writeFileSync(join(pathOf("snappy"), `${shuffle}.0`), packed);
    }
  });
  const wrongRows = async (array) => {
    const bytes = await bytesOf(array);
    const rows = Array.from({ length: array.shape[0] }, (_, row) => row);
    return rows.filter((row) => !bytes.subarray(row * CHUNK_BYTES, (row + 1) * CHUNK_BYTES).equals(expected));
  };

  test.each(NAMES)("%s is read with every shuffle, element size and block size", async (name) => {
    await using array = await openArray(pathOf(name));
    expect(await wrongRows(array)).toEqual([]);
  });

  test("zstd is read with only what a browser has", async () => {
    using site = await serve(folder);
    await using array = await web.openArray(`${site.url}/zstd.zarr`);
    expect(await wrongRows(array)).toEqual([]);
  });

  test.each(NAMES)("a damaged %s chunk is refused, and no damage escapes as another error", async (name) => {
    const path = join(pathOf(name), "0.0");
    const good = readFileSync(path);
    const read = async (chunk) => {
      writeFileSync(path, chunk);
      await using array = await openArray(pathOf(name));
      return await bytesOf(array, 0, CHUNK_BYTES);
    };
    const damaged = refusal("BAD_FORMAT", /damaged chunk \[0,0\]/);
    for (const [value, start] of [
      [0, good.length >> 1],
      [0, 16],
      [0xff, 16],
      [0, 0],
    ]) {
      await expect(read(Buffer.from(good).fill(value, start))).rejects.toMatchObject(damaged);
    }
    // blosc has no checksum, so a changed literal passes.
    const random = seededRandom(5);
    for (let round = 0; round < 40; round++) {
      const chunk = Buffer.from(good);
      chunk[Math.floor(random() ** 4 * chunk.length)] = 256 * random();
      await read(chunk).catch((error) => expect(error).toMatchObject(damaged));
    }
  });
});
