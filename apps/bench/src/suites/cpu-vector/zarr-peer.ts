import { inLanes, upTo } from "@spillway/core";
import FileSystemStore from "@zarrita/storage/fs";
import * as zarr from "zarrita";
import { checkStamps, stamp } from "./rig.ts";

/** Enough to keep libuv's threads busy. */
const LANES = 4;

export type ZarrArray = zarr.Array<"uint32", FileSystemStore>;

function eachChunk(
  array: ZarrArray,
  visit: (index: number, lane: number) => Promise<unknown>,
): Promise<void> {
  return inLanes(upTo(array.shape[0]! / array.chunks[0]!), LANES, visit);
}

export async function writeZarr(path: string, length: number, chunkBytes: number): Promise<ZarrArray> {
  const chunk = chunkBytes / 4;
  const root = zarr.root(new FileSystemStore(path));
  const array = await zarr.create(root, { dtype: "uint32", shape: [length], chunkShape: [chunk] });
  const buffers = Array.from({ length: LANES }, () => new Uint32Array(chunk));
  await eachChunk(array, (index, lane) => {
    const data = stamp(buffers[lane]!, index * chunk);
    return zarr.set(array, [zarr.slice(index * chunk, (index + 1) * chunk)], {
      data,
      shape: [chunk],
      stride: [1],
    });
  });
  return array;
}

/** Returns how many elements it checked. */
export async function readZarr(array: ZarrArray): Promise<number> {
  let checked = 0;
  await eachChunk(array, async (index) => {
    const { data } = await array.getChunk([index]);
    checked += checkStamps(data, index * data.length);
  });
  return checked;
}

/** Copies a range within one chunk, through an LRU cache of decoded chunks, which is faster than `zarr.get`. */
export function cachedSlicer(
  array: ZarrArray,
  cacheBytes: number,
): (start: number, end: number) => Promise<Uint32Array> {
  const chunk = array.chunks[0]!;
  const cache = new Map<number, Uint32Array>();
  return async (start, end) => {
    const index = Math.floor(start / chunk);
    const data = cache.get(index) ?? (await array.getChunk([index])).data;
    cache.delete(index);
    cache.set(index, data);
    if (cache.size * chunk * 4 > cacheBytes) cache.delete(cache.keys().next().value!);
    return data.slice(start - index * chunk, end - index * chunk);
  };
}
