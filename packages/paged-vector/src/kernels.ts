export { elementReader, type MapKernel, type WindowKernel } from "@spillway/kernels/wgsl";
export {
  mapKernel,
  type ReduceKernel,
  reduceKernel,
  type StatisticsKernel,
  statisticsKernel,
} from "./kernels/built-in.ts";
export { type StencilKernel, type StencilShape, type Sweep, stencilKernel } from "./kernels/stencil.ts";
