import type { PagedArray, WaitOptions } from "@spillway/core";
import type { Gpu } from "@spillway/gpu-buffer";
import { createStatisticsReducer, type Statistics } from "@spillway/kernels";
import { parseReduction, type Reduction } from "@spillway/kernels/expressions";
import type { NumberElements } from "../core/elements.ts";
import { fetchRanges, type GenerationOptions } from "../core/fetch.ts";
import type { Range } from "../core/geometry.ts";
import { type JobOptions, runJob } from "../core/job.ts";
import { adopt } from "../core/lifetime.ts";
import { DEFAULT_CACHE_BYTES, Pager, type VectorOptions } from "../core/pager.ts";
import type { ReductionResult } from "../core/reduction.ts";
import { stateOf } from "../core/state.ts";
import { Vector } from "../core/vector.ts";
import { type Prefetcher, registerPrefetcher } from "../paged/prefetch.ts";
import { type GpuFrames, gpuMemory, gpuOf } from "./frames.ts";
import { map } from "./map.ts";
import { reduce } from "./reduce.ts";

/** Holds enough windows to keep a link busy. */
const HARDWARE_CACHE_BYTES = 128 << 20;

/**
 * In expressions, the element `x` is an `f32` for `f32` and `f16` data, an `i32` for signed integers, a `u32`
 * for unsigned ones, and a `bool` for `bool`. 64-bit numbers keep their type, and on a device that lacks
 * them the job runs on the CPU.
 */
export class GpuVector extends Vector<GpuFrames> {
  /**
   * Sets each element of `output` to a WGSL expression of `x`. The output has the same length, may have
   * another dtype, and may be this vector. A result that does not fit an 8- or 16-bit integer is an error.
   */
  map(output: GpuVector, expression: string, options: JobOptions = {}): Promise<void> {
    return map(this, output, expression, options);
  }

  /** Combines `map` of each element in a fixed tree. */
  reduce<const R extends Reduction>(
    reduction: R,
    options: JobOptions = {},
  ): Promise<ReductionResult<R, NumberElements>> {
    return reduce(this, () => parseReduction(reduction, this.dtype), options) as Promise<
      ReductionResult<R, NumberElements>
    >;
  }

  /** The extremes are exact. The mean and the standard deviation are within 1e-5 of an f64 reference. */
  statistics(options: JobOptions = {}): Promise<Statistics> {
    return reduce(this, () => createStatisticsReducer(this.dtype, "gpu"), options);
  }

  /**
   * Loads the ranges for the jobs that follow, without pinning them. With a generation it first waits for that
   * stamp, and reads again what the cache had.
   */
  async fetch(ranges: readonly Range[], options: GenerationOptions = {}): Promise<void> {
    const { pager } = stateOf(this);
    const checked = pager.geometry.checkRanges(ranges);
    await this.whenFree(options, async () => {
      await pager.reserveAll();
      pager.unpin(await fetchRanges(pager, checked, options));
    });
  }

  /** Installs a policy for the paged kernels that use this vector. Returns a function that removes it. */
  registerPrefetcher<State>(policy: Prefetcher<State>): () => void {
    return registerPrefetcher(this, policy as Prefetcher);
  }

  /** A job has the frames to itself. */
  protected whenFree<R>(options: WaitOptions, work: () => Promise<R>): Promise<R> {
    return runJob([this], [], options, work);
  }

  protected over(array: PagedArray): Promise<GpuVector> {
    return gpuVector(gpuOf(this), array, stateOf(this).pager.options);
  }
}

/**
 * A vector whose frames are in a Gpu's memory. It closes the array when it is closed, or if this rejects.
 * On a Gpu with a budget the default cache is at most a third of what staging leaves, so that an input, an
 * output and the job's own buffers fit together.
 */
export function gpuVector(gpu: Gpu, array: PagedArray, options: VectorOptions = {}): Promise<GpuVector> {
  return adopt(array, () => {
    const share = Math.max(0, Math.floor((gpu.budgetBytes - gpu.stagingBytes) / 3));
    const { cacheBytes = Math.min(gpu.info.software ? DEFAULT_CACHE_BYTES : HARDWARE_CACHE_BYTES, share) } =
      options;
    return new GpuVector(new Pager(array, gpuMemory(gpu, array), { ...options, cacheBytes }));
  });
}
