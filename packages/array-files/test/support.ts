import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { itemBytes } from "@spillway/core";
import { afterAll, expect } from "vitest";
import { available, run } from "#testing";

export const hasZarr = () =>
  available(
    "numpy and zarr-python",
    run("python3", ["-c", "import importlib.util as u; assert u.find_spec('zarr')"]).status === 0,
  );

/** A folder for all the tests of a file. */
export function sharedFolder() {
  const folder = mkdtempSync(join(tmpdir(), "spillway-test-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function bytesOf(array, byteOffset = 0, byteLength = array.length * itemBytes(array.dtype)) {
  const bytes = Buffer.alloc(byteLength, 0xcd);
  await array.read(byteOffset, bytes);
  return bytes;
}

/** A scan in reads of uneven sizes, four at once and out of order, into memory at any alignment. */
export async function unevenScan(array, random, maxBytes) {
  const total = array.length * itemBytes(array.dtype);
  const shift = Math.floor(random() * 2) * 3;
  const bytes = Buffer.alloc(total + shift, 0xcd).subarray(shift);
  for (let at = 0; at < total; ) {
    const parts = [];
    for (; parts.length < 4 && at < total; at += parts[0][1].length) {
      const size = Math.ceil(random() ** 2 * maxBytes);
      parts.unshift([at, bytes.subarray(at, at + (random() < 0.5 ? size : 8 * Math.ceil(size / 8)))]);
    }
    await Promise.all(parts.map(([start, into]) => array.read(start, into, { cached: random() < 0.5 })));
  }
  return bytes;
}

export function npy(header, data = Buffer.alloc(0)) {
  const start = Buffer.from("\x93NUMPY\x02\0\0\0\0\0", "latin1");
  start.writeUInt32LE(Buffer.byteLength(header), 8);
  return Buffer.concat([start, Buffer.from(header), data]);
}

export function safetensors(header, data = Buffer.alloc(0)) {
  const text = Buffer.from(typeof header === "string" ? header : JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(text.length)).buffer), text, data]);
}

export const refusal = (code, message) => ({ code, message: expect.stringMatching(message) });
