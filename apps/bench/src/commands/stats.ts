import type { FileArray } from "@spillway/array-files/node";
import { itemBytes } from "@spillway/core";
import type { Gpu } from "@spillway/gpu-buffer";
import { createStatisticsReducer, getRequirements, type Statistics } from "@spillway/kernels";
import type { Flags } from "../flags.ts";
import { type InputFlags, openInput } from "../input.ts";
import { printFields, printJson } from "../output.ts";
import { withProgress } from "../progress.ts";
import { chooseGpu, describeDevice, describeRate, factsOf } from "../runner.ts";
import { openVector } from "../vector.ts";

export async function statisticsOf(
  array: FileArray,
  gpu: Gpu | undefined,
  flags: Flags,
  signal: AbortSignal,
): Promise<Statistics> {
  await using vector = await openVector(array, gpu, flags);
  return await withProgress("stats", (onProgress) =>
    vector.statistics({ signal, onProgress, ...(!gpu && { workers: flags.threads }) }),
  );
}

export async function stats(file: string, flags: Flags & InputFlags, signal: AbortSignal): Promise<void> {
  await using array = await openInput(file, flags, { anyOrder: true, signal });
  const { dtype, shape, length } = array;
  const { elementNs } = getRequirements(createStatisticsReducer(dtype, "cpu").program);
  const transferBytes = length * itemBytes(dtype);
  await using gpu = await chooseGpu(flags, {
    length,
    transferBytes,
    elementNs,
    needs64Bit: itemBytes(dtype) === 8,
    needsGpu: false,
  });
  const start = performance.now();
  const statistics = await statisticsOf(array, gpu, flags, signal);
  const facts = factsOf(gpu, start);
  if (flags.json) return printJson({ shape, dtype, ...statistics, ...facts });
  const time = describeRate(facts, transferBytes);
  printFields({
    shape: `(${shape.join(", ")}) ${dtype}`,
    ...statistics,
    device: describeDevice(facts),
    time,
  });
}
