import { webgpuDriver } from "../webgpu/driver.ts";
import type { Platform } from "./types.ts";

const pace = (): void => {};

export const platform: Platform = {
  drivers: {
    webgpu: webgpuDriver(async () => {
      if (!navigator.gpu) throw new Error("This browser has no WebGPU, or the page is not a secure context.");
      return navigator.gpu;
    }, pace),
  },
  pace,
  webgpuSeesMore: true,
};
