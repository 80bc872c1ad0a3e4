// A generated f32 file, with answers worked out by plain loops that share no code with the library's.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { createArray, openArray } from "@spillway/array-files/node";
import type { Statistics } from "@spillway/paged-vector/cpu";
import { CommandError } from "./output.ts";

export const SAMPLE_EXPRESSION = "x * 2.0 + 1.0";
const CHUNK = 1 << 20;
const TOLERANCE = 1e-5;

/** Noise on a slow ramp, so that a window in the wrong place changes the answers. */
function valueAt(index: number): number {
  const mixed = Math.imul(index ^ (index >>> 15), 0x2c1b3c6d);
  return Math.fround((Math.imul(mixed ^ (mixed >>> 12), 0x297a2d39) >>> 8) / 2 ** 24 + index / 2 ** 27);
}

export function sampleValues(into: Float32Array, firstIndex: number): void {
  for (let i = 0; i < into.length; i++) into[i] = valueAt(firstIndex + i);
}

export function sampleStatistics(count: number): Statistics {
  let min = Number.POSITIVE_INFINITY;
  let max = Number.NEGATIVE_INFINITY;
  let sum = 0;
  let squares = 0;
  for (let i = 0; i < count; i++) {
    const value = valueAt(i);
    if (value < min) min = value;
    if (value > max) max = value;
    sum += value;
    squares += value * value;
  }
  const mean = sum / count;
  return { count, nans: 0, min, max, mean, std: Math.sqrt(Math.max(0, squares / count - mean * mean)) };
}

export function checkClose(
  what: string,
  actual: number | bigint,
  expected: number | bigint,
  tolerance: number = TOLERANCE,
): void {
  if (Math.abs(Number(actual) - Number(expected)) <= tolerance * Math.abs(Number(expected))) return;
  throw new CommandError(`Wrong answer: the ${what} is ${actual}, and should be ${expected}.`);
}

export function checkStatistics(actual: Statistics, expected: Statistics, tolerance?: number): void {
  for (const name of ["count", "nans", "min", "max"] as const)
    checkClose(name, actual[name], expected[name], 0);
  for (const name of ["mean", "std"] as const) checkClose(name, actual[name], expected[name], tolerance);
}

export function checkMappedValues(values: Float32Array, firstIndex: number): void {
  for (let i = 0; i < values.length; i++) {
    const expected = Math.fround(valueAt(firstIndex + i) * 2 + 1);
    if (values[i] !== expected) checkClose(`mapped element ${firstIndex + i}`, values[i]!, expected, 0);
  }
}

/** Calls `visit` with one reused array for each stretch of `length` elements. */
async function inChunks(
  length: number,
  visit: (values: Float32Array, bytes: Uint8Array, at: number) => Promise<void>,
): Promise<void> {
  const chunk = new Float32Array(CHUNK);
  for (let at = 0; at < length; at += CHUNK) {
    const values = chunk.subarray(0, length - at);
    await visit(values, new Uint8Array(chunk.buffer, 0, values.byteLength), at);
  }
}

export interface Sample {
  readonly path: string;
  /** A free name in the same temporary folder. */
  readonly outPath: string;
  readonly length: number;
  readonly statistics: Statistics;
  /** Checks every element of the file at `outPath`, and deletes it. */
  checkMapped(): Promise<void>;
}

async function createSample(folder: string, byteLength: number, signal: AbortSignal): Promise<Sample> {
  const length = Math.max(1, Math.floor(byteLength / 4));
  const [path, outPath] = [join(folder, "sample.npy"), join(folder, "mapped.npy")];
  await using array = await createArray(path, { dtype: "f32", shape: [length] });
  await inChunks(length, (values, bytes, at) => {
    sampleValues(values, at);
    return array.write(4 * at, bytes, { signal });
  });
  await array.close();

  let mappedChecksum: number | undefined;
  const checkMapped = async (): Promise<void> => {
    await using mapped = await openArray(outPath);
    checkClose("mapped length", mapped.length, length, 0);
    // The first output is checked element by element, and later ones against its checksum.
    let checksum = 0;
    await inChunks(length, async (values, bytes, at) => {
      await mapped.read(4 * at, bytes, { signal });
      if (mappedChecksum === undefined) checkMappedValues(values, at);
      checksum = crc32(bytes, checksum);
    });
    mappedChecksum ??= checksum;
    checkClose("output's CRC", checksum, mappedChecksum, 0);
    await rm(outPath);
  };
  return { path, outPath, length, statistics: sampleStatistics(length), checkMapped };
}

/** Lends a new folder inside the system's temporary one. */
export async function withFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "spillway-"));
  try {
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Lends a sample in such a folder. */
export function withSample<T>(
  byteLength: number,
  signal: AbortSignal,
  use: (sample: Sample) => Promise<T>,
): Promise<T> {
  return withFolder(async (folder) => use(await createSample(folder, byteLength, signal)));
}
