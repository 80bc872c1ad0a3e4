// The rows that set a stored array against zarrita on a folder, and against a copy of its file.
import { copyFile, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { openStore } from "@spillway/page-store/node";
import { type CpuVector, cpuVector } from "@spillway/paged-vector/cpu";
import { formatSize } from "../../flags.ts";
import { checkClose } from "../../sample.ts";
import { type Contender, millisecondsOf, rateOf } from "../suite.ts";
import { checkStamps, type Rig, stamp } from "./rig.ts";
import { cachedSlicer, readZarr, writeZarr, type ZarrArray } from "./zarr-peer.ts";

const SEQUENTIAL_CHUNKS = [256 << 10, 1 << 20, 4 << 20];
const RANDOM_CHUNKS = [16 << 10, 64 << 10];
const BLOCK = 1024;
/** Popularity goes by stretches of this many elements, which are scattered over the array. */
const STRETCH = 16 * BLOCK;
const ZIPF_EXPONENT = 0.99;

async function writeStore(path: string, length: number, cacheBytes: number): Promise<void> {
  await using store = await openStore(path, { durable: false });
  const array = await store.create("u", { dtype: "u32", shape: [length] });
  await using vector = await cpuVector<Uint32Array>(array, { cacheBytes });
  for await (const { data, offset } of vector.runs({ overwrite: true })) stamp(data, offset);
  await vector.close();
}

async function withVector<T>(
  path: string,
  cacheBytes: number,
  use: (vector: CpuVector<Uint32Array>) => Promise<T>,
): Promise<T> {
  await using store = await openStore(path, { readOnly: true });
  await using vector = await cpuVector<Uint32Array>(await store.open("u"), { cacheBytes });
  return await use(vector);
}

async function scan(vector: CpuVector<Uint32Array>): Promise<number> {
  let checked = 0;
  for await (const { data, offset } of vector.runs()) checked += checkStamps(data, offset);
  return checked;
}

export async function sequential(rig: Rig): Promise<void> {
  const { cacheBytes, dataBytes } = rig;
  const length = dataBytes / 4;
  const checkCount = (checked: number): void => checkClose("count", checked, length, 0);
  const side = (
    by: string,
    role: Contender["role"],
    write: (path: string) => Promise<unknown>,
    read: (path: string) => Promise<number>,
  ) => {
    const path = join(rig.folder, by);
    const writing = async (): Promise<number> => {
      await rm(path, { recursive: true, force: true });
      return rateOf(dataBytes, () => write(path).then(() => () => read(path).then(checkCount)));
    };
    const reading = (): Promise<number> =>
      rateOf(dataBytes, () => read(path).then((checked) => () => checkCount(checked)));
    return { path, write: { by, role, run: writing }, read: { by, role, run: reading } };
  };
  const sides = [
    side(
      "Spillway",
      "ours",
      (path) => writeStore(path, length, cacheBytes),
      (path) => withVector(path, cacheBytes, scan),
    ),
    ...SEQUENTIAL_CHUNKS.map((chunkBytes) => {
      let array: ZarrArray;
      const write = async (path: string): Promise<void> => {
        array = await writeZarr(path, length, chunkBytes);
      };
      return side(`zarrita, ${formatSize(chunkBytes)} chunks`, "peer", write, () => readZarr(array));
    }),
  ];
  await rig.compare(
    "sequential write",
    "GB/s",
    sides.map(({ write }) => write),
    { zarrita: 2 },
  );
  await rig.compare(
    "sequential read",
    "GB/s",
    sides.map(({ read }) => read),
    { zarrita: 2 },
  );
  for (const { path } of sides) await rm(path, { recursive: true });
}

/** Offsets of 4 KiB blocks, the same on every run. */
function skewedOffsets(length: number, count: number): number[] {
  const stretches = length / STRETCH;
  let total = 0;
  const cumulative = Array.from({ length: stretches }, (_, rank) => {
    total += (rank + 1) ** -ZIPF_EXPONENT;
    return total;
  });
  let state = 1;
  const random = (): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  return Array.from({ length: count }, () => {
    const wanted = random() * total;
    const rank = cumulative.findIndex((sum) => sum >= wanted);
    return ((rank * 40_503) % stretches) * STRETCH + Math.floor((random() * STRETCH) / BLOCK) * BLOCK;
  });
}

export async function random(rig: Rig): Promise<void> {
  const { cacheBytes, dataBytes } = rig;
  const length = dataBytes / 4;
  const offsets = skewedOffsets(length, rig.quick ? 1000 : 30_000);
  const readAll = async (slice: (start: number, end: number) => Promise<Uint32Array>): Promise<number> => {
    const start = performance.now();
    for (const offset of offsets)
      checkClose("count", checkStamps(await slice(offset, offset + BLOCK), offset), BLOCK, 0);
    return offsets.length / (performance.now() - start);
  };
  const pathOf = (name: string | number): string => join(rig.folder, `random-${name}`);
  await writeStore(pathOf("store"), length, cacheBytes);
  const run = (): Promise<number> =>
    withVector(pathOf("store"), cacheBytes, (vector) => readAll((start, end) => vector.slice(start, end)));
  const contenders: Contender[] = [{ by: "Spillway", role: "ours", run }];
  for (const chunkBytes of RANDOM_CHUNKS) {
    const array = await writeZarr(pathOf(chunkBytes), length, chunkBytes);
    contenders.push({
      by: `zarrita, ${formatSize(chunkBytes)} chunks`,
      role: "peer",
      run: () => readAll(cachedSlicer(array, cacheBytes)),
    });
  }
  await rig.compare("skewed 4 KiB reads", "thousand/s", contenders, { zarrita: 2 }, Math.min(3, rig.rounds));
  for (const name of ["store", ...RANDOM_CHUNKS]) await rm(pathOf(name), { recursive: true });
}

export async function snapshot(rig: Rig): Promise<void> {
  const byteLength = rig.quick ? rig.dataBytes : 2 ** 32;
  const [path, copyPath] = [join(rig.folder, "large"), join(rig.folder, "copy")];
  await writeStore(path, byteLength / 4, rig.cacheBytes);
  const files = await Promise.all(
    (await readdir(path)).map(async (name) => ({ name, size: (await stat(join(path, name))).size })),
  );
  const pages = files.reduce((a, b) => (b.size > a.size ? b : a));
  await using store = await openStore(path, { durable: false });
  await using vector = await cpuVector<Uint32Array>(await store.open("u"), { cacheBytes: rig.cacheBytes });
  const ours = async (): Promise<() => Promise<void>> => {
    const copy = await vector.copy("snapshot", { replace: true });
    await store.commit();
    return async () => {
      checkStamps(await copy.slice(-STRETCH), copy.length - STRETCH);
      await copy.close();
    };
  };
  const peer = async (): Promise<() => Promise<void>> => {
    await copyFile(join(path, pages.name), copyPath);
    return async () => {
      checkClose("copy's size", Math.min((await stat(copyPath)).size, byteLength), byteLength, 0);
      await rm(copyPath);
    };
  };
  const contenders: Contender[] = [
    { by: "Spillway: copy and commit", role: "ours", run: () => millisecondsOf(ours) },
    { by: "copying the file", role: "peer", run: () => millisecondsOf(peer) },
  ];
  await rig.compare(
    `snapshot of ${formatSize(byteLength)}`,
    "ms",
    contenders,
    { copying: 100 },
    // A copy can take ten seconds, and the two sides are a thousandfold apart.
    1,
  );
}
