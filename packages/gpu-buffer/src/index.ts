export { BINDING_ALIGNMENT_BYTES, type GpuInfo, type GpuLimits, type UploadRoute } from "./backend.ts";
export type {
  ArrayType,
  BidirectionalBuffer,
  BidirectionalOptions,
  BufferOptions,
  BufferRange,
  DeviceBuffer,
  FillOptions,
  ReadableRange,
  ReadbackBuffer,
  SharedBuffer,
  UploadBuffer,
  WritableRange,
} from "./buffer-types.ts";
export type { Bindings, DispatchOptions, Workgroups } from "./dispatch.ts";
export type { LiveBuffer } from "./engine.ts";
export { type Diagnostic, GpuError, type GpuErrorCode, ShaderError } from "./errors.ts";
export type { Gpu, MemoryStats } from "./gpu.ts";
export type { Kernel, KernelOptions } from "./kernel.ts";
export { type DeviceList, listDevices, type OpenGpuOptions, openGpu } from "./open.ts";
export type { DeviceDescription } from "./platform/types.ts";
export type { UniformValue } from "./wgsl/pack.ts";
export type { KernelBinding, Layout, LayoutMember, ScalarType } from "./wgsl/reflect.ts";
