// Ways to take every element of a file in order: ours, and each format's decoder with nothing around it.

import { createReadStream, readFileSync } from "node:fs";
import { open, readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { createGunzip, zstdDecompress } from "node:zlib";
import { type OpenArrayOptions, openArray } from "@spillway/array-files/node";
import { inLanes, upTo } from "@spillway/core";
import * as zarr from "zarrita";
import { checkValues } from "./values.ts";

const WINDOW_BYTES = 4 << 20;
const AT_ONCE = 4;
const windows = Array.from({ length: AT_ONCE }, () => new Uint8Array(WINDOW_BYTES));

function scan(
  byteLength: number,
  read: (byteOffset: number, into: Uint8Array) => Promise<unknown>,
  step?: number,
): Promise<void> {
  return inLanes(upTo(Math.ceil(byteLength / WINDOW_BYTES)), windows.length, async (index, lane) => {
    const at = index * WINDOW_BYTES;
    const into = windows[lane]!.subarray(0, byteLength - at);
    await read(at, into);
    checkValues(into, at, step);
  });
}

/** Checks one element in `step`. */
export async function scanArray(path: string, options?: OpenArrayOptions, step?: number): Promise<void> {
  await using array = await openArray(path, options);
  await scan(4 * array.length, (at, into) => array.read(at, into, { cached: true }), step);
}

/** For an npy with a header of 128 bytes, alone or as a zip's first member. */
export async function scanFile(
  path: string,
  byteLength: number,
  sum?: (bytes: Uint8Array) => number,
): Promise<void> {
  await using file = await open(path);
  const start =
    (await file.read(Buffer.alloc(256), 0, 256, 0)).buffer.indexOf("\x93NUMPY", 0, "latin1") + 128;
  await scan(byteLength, async (at, into) => {
    await file.read(into, 0, into.byteLength, start + at);
    sum?.(into);
  });
}

/** For a zip of one deflated npy with a header of 128 bytes. As gzip, so that this too checks the CRC. */
export async function scanDeflated(path: string): Promise<void> {
  await using file = await open(path);
  const { buffer: header } = await file.read(Buffer.alloc(30), 0, 30, 0);
  const start = 30 + header.readUInt16LE(26) + header.readUInt16LE(28);
  const input = createReadStream(path, {
    start,
    end: start + header.readUInt32LE(18) - 1,
    highWaterMark: 1 << 20,
  });
  const output = createGunzip({ chunkSize: 1 << 20 });
  output.write(Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff));
  input.on("error", (error) => output.destroy(error)).pipe(output, { end: false });
  input.on("end", () => output.end(Buffer.concat([header.subarray(14, 18), header.subarray(22, 26)])));
  let at = -128;
  for await (const bytes of output) {
    checkValues(bytes.subarray(Math.max(0, -at)), Math.max(0, at));
    at += bytes.byteLength;
  }
}

async function getRange(path: string, range: zarr.RangeQuery): Promise<Uint8Array> {
  await using file = await open(path);
  const [start, byteLength] =
    "offset" in range
      ? [range.offset, range.length]
      : [(await file.stat()).size - range.suffixLength, range.suffixLength];
  return (await file.read(Buffer.allocUnsafeSlow(byteLength), 0, byteLength, start)).buffer;
}

/** For chunks of whole rows. It decodes each, and copies none anywhere. */
export async function scanWithZarrita(path: string): Promise<void> {
  const store = {
    get: (key: string) => readFile(join(path, key)).catch(() => undefined),
    getRange: (key: string, range: zarr.RangeQuery) => getRange(join(path, key), range),
  };
  const array = await zarr.open(store, { kind: "array" });
  await inLanes(upTo(array.shape[0]! / array.chunks[0]!), windows.length, async (index) => {
    const { buffer, byteOffset, byteLength } = (await array.getChunk([index, 0])).data as Float32Array;
    checkValues(new Uint8Array(buffer, byteOffset, byteLength), index * byteLength);
  });
}

/** The same with Node's own zstd, which is what Spillway gives zarrita. */
export function scanWithZstd(path: string, byteLength: number, chunkBytes: number): Promise<void> {
  const decompress = promisify(zstdDecompress) as (bytes: Buffer, options: object) => Promise<Buffer>;
  return inLanes(upTo(byteLength / chunkBytes), windows.length, async (index) => {
    const stored = readFileSync(join(path, `c/${index}/0`));
    const bytes = await decompress(stored, { chunkSize: chunkBytes + 64 });
    checkValues(bytes, index * chunkBytes);
    // Freed at once, as ours are, which spares the collector.
    for (const { buffer } of [stored, bytes]) (buffer as ArrayBuffer).transfer(0);
  });
}
