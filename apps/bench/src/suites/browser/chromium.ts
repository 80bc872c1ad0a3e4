import type { LaunchOptions } from "playwright-core";
import which from "which";

const NAMES = ["chromium", "chromium-browser", "google-chrome-stable", "google-chrome"];

export const NO_CHROMIUM = "Put chromium on the path, or name it in SPILLWAY_CHROMIUM.";

/** How Playwright starts, with WebGPU, the browser that `SPILLWAY_CHROMIUM` names or else the first on the path. */
export function findChromium(): LaunchOptions | undefined {
  const { SPILLWAY_CHROMIUM } = process.env;
  const executablePath = (SPILLWAY_CHROMIUM ? [SPILLWAY_CHROMIUM] : NAMES)
    .map((name) => which.sync(name, { nothrow: true }))
    .find(Boolean);
  if (!executablePath) return undefined;
  return {
    executablePath,
    args: [
      "--enable-unsafe-webgpu",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--disable-quic",
    ],
  };
}
