export { type Adapter, type AdapterKind, listAdapters, type MemoryHeap, type MemoryType } from "./adapter.ts";
export type { Limits } from "./addon.ts";
export { type BufferRange, Commands, type Stage } from "./commands.ts";
export { type Device, type DeviceOptions, type MemoryOptions, openDevice } from "./device.ts";
export { VulkanError, type VulkanErrorCode } from "./errors.ts";
export type { Queue } from "./queue.ts";
export type { Pipeline, Resource, Timestamps, VulkanBuffer } from "./resources.ts";
export type { ShaderBinding } from "./spirv/inspect.ts";
export type { ShaderOptions } from "./spirv/prepare.ts";
