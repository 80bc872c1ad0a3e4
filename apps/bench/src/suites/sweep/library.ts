// `statistics` and `map` in a process that is already running. Each run opens and closes its files.
import { join } from "node:path";
import { createArray, openArray } from "@spillway/array-files/node";
import type { Gpu } from "@spillway/gpu-buffer";
import { type CpuVector, cpuVector, type Statistics } from "@spillway/paged-vector/cpu";
import { type GpuVector, gpuVector } from "@spillway/paged-vector/gpu";
import { checkClose, checkStatistics } from "../../sample.ts";
import { type Contender, millisecondsOf } from "../suite.ts";
import type { Input } from "./input.ts";

/** By name. The CPU's Gpu is undefined. */
export type Backends = Readonly<Record<string, Gpu | undefined>>;

/** numpy's sums in f32 lose digits of the deviation, and it is not made to use slower ones. */
const PEER_TOLERANCE = 1e-2;

type OpenVector = typeof cpuVector;

/** Ours on each backend in order, and then numpy. */
function createContenders<T>(
  backends: Backends,
  runOurs: (openVector: OpenVector) => Promise<T>,
  runNumpy: () => Promise<T>,
  check: (result: T, isPeer: boolean) => unknown,
): Contender[] {
  const timed =
    (work: () => Promise<T>, isPeer = false) =>
    (): Promise<number> =>
      millisecondsOf(() => work().then((result) => () => check(result, isPeer)));
  const ours = Object.entries(backends).map(([name, gpu]): Contender => {
    const openVector = gpu
      ? (array: Parameters<OpenVector>[0]): Promise<CpuVector | GpuVector> => gpuVector(gpu, array)
      : cpuVector;
    return { by: `Spillway on ${name}`, role: "ours", run: timed(() => runOurs(openVector as OpenVector)) };
  });
  return [...ours, { by: "numpy, chunked on all cores", role: "peer", run: timed(runNumpy, true) }];
}

export function createStatisticsContenders(
  { folder, python, statistics }: Input,
  backends: Backends,
): Contender[] {
  return createContenders(
    backends,
    async (openVector) => {
      await using vector = await openVector(await openArray(join(folder, "in.npy")));
      return await vector.statistics();
    },
    () => python.run<Statistics>('numpy_statistics("in.npy")'),
    (result, isPeer) => checkStatistics(result, statistics, isPeer ? PEER_TOLERANCE : undefined),
  );
}

export function createMapContenders(
  { folder, python, dtype, mappedCrc }: Input,
  backends: Backends,
): Contender[] {
  return createContenders(
    backends,
    async (openVector) => {
      await using input = await openVector(await openArray(join(folder, "in.npy")));
      const array = await createArray(join(folder, "out.npy"), { dtype, shape: input.shape, durable: false });
      await using output = await openVector(array);
      await input.map(output, dtype === "bool" ? "!x" : "x + 1");
      await output.close();
    },
    () => python.run<void>('numpy_map("in.npy", "out.npy")'),
    async () => checkClose("output's CRC", await python.run('take_output_checksum("out.npy")'), mappedCrc, 0),
  );
}
