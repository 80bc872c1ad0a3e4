export type { Statistics } from "@spillway/kernels";
export type { Reduction } from "@spillway/kernels/expressions";
export { runsOnGpu } from "@spillway/kernels/wgsl";
export type { Elements } from "./core/elements.ts";
export type { GenerationOptions } from "./core/fetch.ts";
export type { Range } from "./core/geometry.ts";
export type { JobOptions, Progress } from "./core/job.ts";
export type { VectorOptions, VectorStats } from "./core/pager.ts";
export type { Window } from "./core/scan.ts";
export { type StencilOptions, stencil } from "./gpu/stencil.ts";
export { type StreamOptions, stream } from "./gpu/stream.ts";
export { gpuTier } from "./gpu/tier.ts";
export { type GpuVector, gpuVector } from "./gpu/vector.ts";
export type { PagedProgress, PagedStats } from "./paged/driver.ts";
export type { FaultDetails, FaultReason } from "./paged/faults.ts";
export {
  type PagedKernel,
  type PagedKernelOptions,
  type PagedRunOptions,
  pagedKernel,
} from "./paged/kernel.ts";
export {
  type BlockYield,
  type Prefetcher,
  type ReadAheadOptions,
  sequentialPrefetcher,
  stridedPrefetcher,
} from "./paged/prefetch.ts";
