import type { AdapterChoice, Driver } from "../platform/types.ts";
import { describe, WebGpuBackend } from "./backend.ts";
import type { Pacer } from "./monitor.ts";

/** A device starts with WebGPU's default limits unless it asks for the adapter's. */
const RAISED_LIMITS = [
  "maxBufferSize",
  "maxStorageBufferBindingSize",
  "maxUniformBufferBindingSize",
  "maxStorageBuffersPerShaderStage",
  "maxComputeWorkgroupStorageSize",
  "maxComputeInvocationsPerWorkgroup",
  "maxComputeWorkgroupSizeX",
  "maxComputeWorkgroupSizeY",
  "maxComputeWorkgroupSizeZ",
  "maxComputeWorkgroupsPerDimension",
] as const;

const plain = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, "");

/** `connect` gives the platform's entry point, narrowed to the named adapter where it can be. */
export function webgpuDriver(
  connect: (adapterName?: string) => Promise<Pick<GPU, "requestAdapter">>,
  pace: Pacer,
): Driver {
  const find = async ({ adapter: wanted }: AdapterChoice): Promise<GPUAdapter> => {
    if (typeof wanted === "number" && wanted !== 0)
      throw new Error("WebGPU numbers no adapters. Give a name.");
    const request = async (name?: string): Promise<GPUAdapter | null> =>
      (await connect(name)).requestAdapter({ powerPreference: "high-performance" });
    let adapter = await request();
    // WebGPU reports a name in lower case with dashes, and Dawn selects by the driver's own spelling.
    if (
      typeof wanted === "string" &&
      !(adapter && plain(describe(adapter.info).name).includes(plain(wanted)))
    ) {
      adapter = await request(wanted);
    }
    if (!adapter) throw new Error("WebGPU found no adapter. Install or update the GPU's driver.");
    return adapter;
  };
  return {
    async open(choice) {
      const adapter = await find(choice);
      const device = await adapter.requestDevice({
        requiredFeatures: adapter.features.has("shader-f16") ? ["shader-f16"] : [],
        requiredLimits: Object.fromEntries(RAISED_LIMITS.map((name) => [name, adapter.limits[name]])),
      });
      return new WebGpuBackend(device, { uploadRoute: choice.uploadRoute, pace, ownsDevice: true });
    },
    async list() {
      return [describe((await find({})).info)];
    },
  };
}
