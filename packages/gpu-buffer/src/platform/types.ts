import type { Backend, GpuInfo, UploadRoute } from "../backend.ts";
import type { Pacer } from "../webgpu/monitor.ts";

export interface AdapterChoice {
  /** A part of the device's name, or its place among that backend's devices in `listDevices()`. */
  readonly adapter?: string | number | undefined;
  /** Overrides the route chosen for the device. */
  readonly uploadRoute?: UploadRoute | undefined;
  /** Vulkan only. False copies to and from mapped memory, as it does by itself in Electron. */
  readonly externalBuffers?: boolean | undefined;
}

export interface DeviceDescription extends GpuInfo {
  /** Vulkan only. */
  readonly memory?: {
    readonly heaps: readonly { readonly bytes: number; readonly deviceLocal: boolean }[];
    readonly types: readonly { readonly heap: number; readonly flags: readonly string[] }[];
    /** The index in `types` that each kind of buffer gets. */
    readonly typeOf: Readonly<Record<string, number>>;
    readonly transferQueue: boolean;
  };
}

/** One way to reach a GPU. Both methods reject with the reason if it is not available. */
export interface Driver {
  open(choice: AdapterChoice): Promise<Backend>;
  list(): Promise<DeviceDescription[]>;
}

export interface Platform {
  /** In order of preference. */
  readonly drivers: Partial<Record<GpuInfo["backend"], Driver>>;
  readonly pace: Pacer;
  /** WebGPU here may reach hardware that Vulkan does not. */
  readonly webgpuSeesMore: boolean;
}
