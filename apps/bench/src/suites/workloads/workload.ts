import { closeSync, fdatasyncSync, openSync, readSync, writeSync } from "node:fs";
import { open } from "node:fs/promises";
import type { Gpu } from "@spillway/gpu-buffer";
import { CommandError } from "../../output.ts";
import type { Python } from "../python.ts";

/** Does the work once, and returns the check of its answer. */
export type Run = () => Promise<() => unknown>;

export interface Setting {
  readonly folder: string;
  readonly python: Python;
  readonly quick: boolean;
  /** Keeps a resource until the workload has been timed. */
  keep<Resource extends Disposable | AsyncDisposable>(resource: Resource): Resource;
}

export interface Workload {
  readonly name: string;
  readonly budgetBytes: number;
  /** What must cross to the GPU and back. */
  readonly linkBytes: number;
  ours(gpu: Gpu): Promise<Run>;
  /** The same kernels on data that is already there, on a Gpu with no budget. */
  resident(gpu: Gpu): Promise<Run>;
  /** The reads and writes of files that the work cannot do without. */
  readonly disk: Run;
  readonly numpy: Run;
}

export function checkNear(
  what: string,
  actual: ArrayLike<number>,
  expected: ArrayLike<number>,
  tolerance: number,
): void {
  for (let at = 0; at < Math.max(actual.length, expected.length); at++) {
    if (Math.abs(actual[at]! - expected[at]!) <= tolerance) continue;
    throw new CommandError(`Wrong answer: number ${at} of ${what} is ${actual[at]}, not ${expected[at]}.`);
  }
}

const CHUNK_BYTES = 1 << 20;
const READERS = 4;

/** Reads a file into plain memory on several threads, and returns its size. */
export async function readAll(path: string): Promise<number> {
  await using file = await open(path);
  let next = 0;
  let total = 0;
  const reader = async (): Promise<void> => {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let bytesRead = 1; bytesRead > 0; total += bytesRead)
      ({ bytesRead } = await file.read(chunk, 0, CHUNK_BYTES, CHUNK_BYTES * next++));
  };
  await Promise.all(Array.from({ length: READERS }, reader));
  return total;
}

/** Reads a file, writes it over itself and syncs it. Returns its size. */
export function rewrite(path: string): number {
  const file = openSync(path, "r+");
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  try {
    let at = 0;
    for (let count = 1; count > 0; at += count) {
      count = readSync(file, chunk, 0, CHUNK_BYTES, at);
      writeSync(file, chunk, 0, count, at);
    }
    fdatasyncSync(file);
    return at;
  } finally {
    closeSync(file);
  }
}
