import { createRequire } from "node:module";
import { VulkanError } from "./errors.ts";

export type Triple = readonly [x: number, y: number, z: number];

export interface Limits {
  readonly maxBufferBytes: number;
  readonly maxStorageBindingBytes: number;
  readonly maxStorageBuffers: number;
  readonly maxUniformBindingBytes: number;
  readonly storageAlignmentBytes: number;
  readonly uniformAlignmentBytes: number;
  /** The unit that flushes and invalidates of non-coherent memory are rounded to. */
  readonly atomBytes: number;
  readonly maxWorkgroupBytes: number;
  readonly maxWorkgroupLanes: number;
  readonly maxWorkgroupSize: Triple;
  readonly maxWorkgroups: Triple;
  /** The length of one timestamp tick. */
  readonly timestampNs: number;
}

/**
 * Which IEEE 754 behaviors a shader can request, for 32 and for 64 bits. An independence is a
 * VkShaderFloatControlsIndependence: which widths can have a setting of their own.
 */
export type FloatControls = Readonly<
  Record<`${"specialValues" | "subnormals" | "roundToEven"}${32 | 64}`, boolean> &
    Record<`${"subnormals" | "roundToEven"}Independence`, number>
>;

export interface NativeAdapter {
  name: string;
  driver: string;
  type: number;
  apiVersion: number;
  float16: boolean;
  wideNumbers: boolean;
  floatControls: FloatControls;
  importsHostMemory: boolean;
  limits: Limits;
  heaps: { bytes: number; flags: number }[];
  memoryTypes: { heap: number; flags: number }[];
  families: { flags: number; timestampBits: number }[];
}

export type NativeMemory = [hostAccess: number, preferDevice: 0 | 1, allowedTypeBits: number];

export interface NativeBuffer {
  id: number;
  memoryType: number;
  copied: boolean;
  mapped: ArrayBuffer | undefined;
}

/** Implemented, with a check of every argument, in native/device.cc. */
export interface NativeDevice {
  memoryType(...memory: NativeMemory): number;
  allocatedBytes(): number;
  createBuffer(...request: [...NativeMemory, byteLength: number, external: 0 | 1]): NativeBuffer;
  importBuffer(shared: Uint8Array): NativeBuffer;
  syncMapping(buffer: number, invalidate: 0 | 1, byteOffset: number, byteLength: number): void;
  lease(buffer: number): number;
  /** `slots` holds a set, a binding and a uniform flag for each buffer. */
  createPipeline(spirv: Uint32Array, entryPoint: string, slots: Uint32Array): number;
  createTimestamps(count: number): number;
  readTimestamp(pool: number, index: number): bigint;
  submit(queue: number, commands: Float64Array, afterOtherQueue: number): number;
  poll(queue: number): number;
  watch(queue: number, serial: number): void;
  keepAlive(on: 0 | 1): void;
  release(id: number): void;
  close(): void;
}

interface Addon {
  adapters(): NativeAdapter[];
  setErrorClass(errorClass: typeof VulkanError): void;
  Device: new (adapter: number, compute: number, transfer: number, onProgress: () => void) => NativeDevice;
}

let addon: Addon | undefined;

export function loadAddon(): Addon {
  if (addon) return addon;
  const platform = `${process.platform}-${process.arch}`;
  try {
    addon = createRequire(import.meta.url)(`../prebuilds/${platform}/native_vk.node`) as Addon;
  } catch (cause) {
    const reason = (cause as Error).message.split("\n")[0];
    throw new VulkanError("NO_ADDON", `The Vulkan addon for ${platform} did not load: ${reason}`, { cause });
  }
  addon.setErrorClass(VulkanError);
  return addon;
}
