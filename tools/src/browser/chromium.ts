import { execFileSync } from "node:child_process";
import type { LaunchOptions } from "playwright";
import which from "which";
import { findChromium } from "../../../apps/bench/src/suites/browser/chromium.ts";

export { NO_CHROMIUM } from "../../../apps/bench/src/suites/browser/chromium.ts";

/** The headers that make a page cross-origin isolated. */
export const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

/** conda-forge has no Chromium, so this takes the system's package, which only root can install. */
function installChromium(): LaunchOptions | undefined {
  if (process.env.SPILLWAY_CHROMIUM || process.getuid?.() !== 0 || !which.sync("apt-get", { nothrow: true }))
    return undefined;
  console.warn("Installing chromium with apt-get, for the browser tests.");
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  for (const args of [["update"], ["install", "--yes", "--no-install-recommends", "chromium"]])
    execFileSync("apt-get", ["-qq", ...args], { env, stdio: ["ignore", "ignore", "inherit"] });
  return findChromium();
}

/** How Playwright starts headless Chromium with WebGPU, or undefined if there is none to be had. */
export function chromiumOptions(): LaunchOptions | undefined {
  return findChromium() ?? installChromium();
}
