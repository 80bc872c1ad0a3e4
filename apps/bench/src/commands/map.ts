import { type CreateArrayOptions, createArray, type FileArray } from "@spillway/array-files/node";
import { itemBytes } from "@spillway/core";
import type { Gpu } from "@spillway/gpu-buffer";
import { getRequirements } from "@spillway/kernels";
import { parseMap } from "@spillway/kernels/expressions";
import type { CpuVector, JobOptions } from "@spillway/paged-vector/cpu";
import type { GpuVector } from "@spillway/paged-vector/gpu";
import type { Flags } from "../flags.ts";
import { type InputFlags, openInput } from "../input.ts";
import { printFields, printJson } from "../output.ts";
import { withProgress } from "../progress.ts";
import { chooseGpu, describeDevice, describeRate, factsOf } from "../runner.ts";
import { openVector } from "../vector.ts";

interface MapRequest {
  readonly expr: string;
  readonly out: string;
}

/** Closes the array. */
export async function mapFile(
  gpu: Gpu | undefined,
  array: FileArray,
  flags: Flags & MapRequest,
  { durable, ...options }: JobOptions & Pick<CreateArrayOptions, "durable">,
): Promise<void> {
  const { dtype, shape, transposed } = array;
  await using input = await openVector(array, gpu, flags);
  const created = await createArray(flags.out, { dtype, shape, transposed, durable });
  await using output = await openVector(created, gpu, flags);
  // Both vectors are of the same kind.
  await input.map(output as CpuVector & GpuVector, flags.expr, {
    ...options,
    ...(!gpu && { workers: flags.threads }),
  });
  await output.close(options);
}

export async function map(
  file: string,
  flags: Flags & InputFlags & MapRequest,
  signal: AbortSignal,
): Promise<void> {
  // A Fortran-order npy gives another, with no reordering. A Zarr's chunks should be rows, as its readers expect.
  const allowTransposed = !/\.zarr[/\\]*$/i.test(flags.out);
  await using array = await openInput(file, flags, { allowTransposed, signal });
  const { dtype, length } = array;
  const requirements = getRequirements(parseMap(flags.expr, dtype, dtype));
  await using gpu = await chooseGpu(flags, {
    ...requirements,
    length,
    transferBytes: 2 * length * itemBytes(dtype),
  });
  const start = performance.now();
  await withProgress("map", (onProgress) => mapFile(gpu, array, flags, { signal, onProgress }));
  const facts = factsOf(gpu, start);
  const shape = array.transposed ? array.shape.toReversed() : array.shape;
  if (flags.json) return printJson({ out: flags.out, shape, dtype, ...facts });
  const time = describeRate(facts, length * itemBytes(dtype));
  printFields({
    wrote: flags.out,
    shape: `(${shape.join(", ")}) ${dtype}`,
    device: describeDevice(facts),
    time,
  });
}
