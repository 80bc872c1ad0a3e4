import type { PagedArray } from "@spillway/core";
import type { Gpu } from "@spillway/gpu-buffer";
import { type CpuVector, cpuVector } from "@spillway/paged-vector/cpu";
import type { GpuVector } from "@spillway/paged-vector/gpu";
import type { Flags } from "./flags.ts";

/** A vector for one pass over the array, on the GPU if there is one. It closes the array. */
export async function openVector(
  array: PagedArray,
  gpu: Gpu | undefined,
  flags: Flags,
): Promise<CpuVector | GpuVector> {
  if (!gpu) return cpuVector(array, { cacheBytes: flags.ram, onePass: true });
  const { gpuVector } = await import("@spillway/paged-vector/gpu");
  return gpuVector(gpu, array, { onePass: true });
}
