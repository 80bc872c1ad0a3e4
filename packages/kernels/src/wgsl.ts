export { type Codec, elementReader, getCodec, runsOnGpu, type WgslScalar } from "./wgsl/codec.ts";
export { generateMapKernel, type MapKernel } from "./wgsl/map.ts";
export { generateTileKernel } from "./wgsl/tiles.ts";
export type { GeneratedKernel, WindowKernel } from "./wgsl/window.ts";
