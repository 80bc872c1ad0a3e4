import { webgpuDriver } from "../webgpu/driver.ts";
import { createDawnPacer } from "./dawn-pacer.ts";
import type { Driver, Platform } from "./types.ts";

const vulkan = async (): Promise<Driver> => (await import("../vulkan/driver.ts")).vulkanDriver;

/** Kept for good: if one is collected while any object that came from it lives on, Dawn crashes. */
const dawnEntries = new Map<string, GPU>();

async function dawn(adapterName = ""): Promise<Pick<GPU, "requestAdapter">> {
  const [{ create }, { requestAdapterQuietly }] = await Promise.all([
    import("webgpu"),
    import("./dawn-warnings.ts"),
  ]);
  if (!dawnEntries.has(adapterName))
    dawnEntries.set(adapterName, create(adapterName ? [`adapter=${adapterName}`] : []));
  return { requestAdapter: (options = {}) => requestAdapterQuietly(dawnEntries.get(adapterName)!, options) };
}

const pace = createDawnPacer();

export const platform: Platform = {
  drivers: {
    vulkan: {
      open: async (choice) => (await vulkan()).open(choice),
      list: async () => (await vulkan()).list(),
    },
    webgpu: webgpuDriver(dawn, pace),
  },
  pace,
  // On Linux, Dawn itself runs on Vulkan.
  webgpuSeesMore: process.platform !== "linux",
};
