// What the paging benchmarks share: their files, and a race of each way of doing a job on each backend.
import { createArray, openArray } from "@spillway/array-files/node";
import type { Gpu, ReadbackBuffer } from "@spillway/gpu-buffer";
import { type GpuVector, gpuVector, type VectorOptions } from "@spillway/paged-vector/gpu";
import type { Owned } from "../../owned.ts";
import { checkClose } from "../../sample.ts";
import { medianOf } from "../buffers/rig.ts";
import { type Contender, type Measurement, median, millisecondsOf, race, type Target } from "../suite.ts";

export const MIB = 1 << 20;
export const PAGE_LENGTH = 1 << 14;

export interface Rig {
  readonly gpus: Readonly<Record<string, Gpu>>;
  readonly folder: string;
  readonly quick: boolean;
  readonly signal: AbortSignal;
}

export interface Findings {
  readonly measurements: readonly Measurement[];
  readonly targets: readonly Target[];
}

/** Does the job once, and returns its check. */
export type Job = () => Promise<() => unknown>;

/** What the files hold: a different number at every index. */
export function wordAt(index: number): number {
  const mixed = Math.imul(index ^ (index >>> 15), 0x2c1b3c6d) + 1;
  return Math.imul(mixed ^ (mixed >>> 12), 0x297a2d39) >>> 0;
}

export async function writeWords(
  path: string,
  shape: readonly number[],
  { signal }: Rig,
  make: (index: number) => number = wordAt,
): Promise<void> {
  await using array = await createArray(path, { dtype: "u32", shape, durable: false });
  const chunk = new Uint32Array(MIB);
  for (let at = 0; at < array.length; at += MIB) {
    for (let i = 0; i < MIB; i++) chunk[i] = make(at + i);
    await array.write(4 * at, new Uint8Array(chunk.buffer, 0, 4 * Math.min(MIB, array.length - at)), {
      signal,
    });
  }
  await array.close();
}

export function checkWords(what: string, actual: Uint32Array, expected: Uint32Array): void {
  const wrong = expected.findIndex((word, i) => word !== actual[i]);
  if (wrong >= 0) checkClose(`${what} at index ${wrong}`, actual[wrong]!, expected[wrong]!, 0);
}

/** Makes jobs that each open the file afresh and fill a cleared buffer, which must then hold `expected`. */
export function gathering(gpu: Gpu, owned: Owned, path: string, expected: Uint32Array) {
  const out = owned.use(gpu.readback(expected.byteLength));
  return (options: VectorOptions, gather: (v: GpuVector, out: ReadbackBuffer) => Promise<unknown>): Job =>
    async () => {
      await using v = await gpuVector(gpu, await openArray(path), options);
      out.clear();
      await gather(v, out);
      const gathered = await out.read(Uint32Array);
      return () => checkWords("gathered word", gathered, expected);
    };
}

export interface Duel {
  readonly work: string;
  /** The other way's name. */
  readonly against: string;
  readonly rounds: number;
  /** For a paged job so short that one run is mostly noise, how many make a sample, by their median. */
  readonly repeats?: number;
  jobs(gpu: Gpu, backend: string): Promise<{ paged: Job; other: Job }>;
}

/** Races the paged job against the other, and gives each backend's paged time over the other's. */
export async function duel(
  rig: Rig,
  { work, against, rounds, repeats = 1, jobs }: Duel,
): Promise<{ measurements: Measurement[]; ratios: [string, number][] }> {
  const contenders: Contender[] = [];
  for (const [backend, gpu] of Object.entries(rig.gpus)) {
    const { paged, other } = await jobs(gpu, backend);
    contenders.push(
      {
        by: `a paged kernel on ${backend}`,
        role: "ours",
        run: () => medianOf(rig.quick ? 1 : repeats, () => millisecondsOf(paged)),
      },
      { by: `${against} on ${backend}`, role: "peer", run: () => millisecondsOf(other) },
    );
  }
  const measurements = await race(work, "ms", contenders, rig.quick ? 1 : rounds, rig.signal);
  const time = (index: number): number => median(measurements[index]!.samples);
  return {
    measurements,
    ratios: Object.keys(rig.gpus).map((backend, i) => [backend, time(2 * i) / time(2 * i + 1)]),
  };
}
