import { platform } from "#platform";
import type { Backend, GpuInfo } from "./backend.ts";
import { Engine, type LiveBuffer } from "./engine.ts";
import { GpuError, requireWholeNumber } from "./errors.ts";
import { Gpu } from "./gpu.ts";
import type { AdapterChoice, DeviceDescription } from "./platform/types.ts";
import { WebGpuBackend } from "./webgpu/backend.ts";

const MIB = 1 << 20;
/** Hardware needs enough transfers in flight to fill its link. A software driver has no link. */
const DEFAULT_STAGING_BYTES = { software: 32 * MIB, hardware: 128 * MIB };
const DEFAULT_POOL_BYTES = 64 << 20;

export interface OpenGpuOptions extends AdapterChoice {
  /** `"auto"`, the default, takes hardware before software, and then Vulkan before WebGPU. */
  readonly backend?: "auto" | GpuInfo["backend"] | undefined;
  /** A device of your own to work on. */
  readonly device?: GPUDevice | undefined;
  /**
   * The most memory to hold, staging included. By default there is no limit. `"auto"` is enough to stream at full
   * speed: 64 MiB on a software driver, and on hardware an eighth of its memory, from 64 to 512 MiB.
   */
  readonly budgetBytes?: number | "auto" | undefined;
  /** The most staging memory to keep. Default: 128 MiB on hardware and 32 MiB on a software driver, or a quarter of the budget if that is less. */
  readonly stagingBytes?: number | undefined;
  /** The most memory of freed buffers to keep for reuse. It counts in the budget, and makes way. Default 64 MiB. */
  readonly poolBytes?: number | undefined;
  /** Is told on close of the buffers that were never freed. By default it warns on the console. */
  readonly onLeaks?: ((leaks: readonly LiveBuffer[]) => void) | undefined;
}

async function openBackend(options: OpenGpuOptions): Promise<Backend> {
  const { backend: wanted = "auto", device } = options;
  if (!["auto", "webgpu", ...(device ? [] : ["vulkan"])].includes(wanted)) {
    throw new GpuError(
      "INVALID_ARGUMENT",
      `backend is auto, webgpu or (without a device) vulkan, not ${wanted}.`,
    );
  }
  if (device) return new WebGpuBackend(device, { uploadRoute: options.uploadRoute, pace: platform.pace });

  const reasons: string[] = [];
  let best: Backend | undefined;
  for (const [name, driver] of Object.entries(platform.drivers)) {
    if (wanted !== "auto" && wanted !== name) continue;
    if (best && !(best.info.software && platform.webgpuSeesMore)) break;
    try {
      const opened = await driver.open(options);
      const [kept, dropped] = best && opened.info.software ? [best, opened] : [opened, best];
      best = kept;
      await dropped?.close();
    } catch (error) {
      reasons.push(`${name}: ${(error as Error).message}`);
    }
  }
  if (best) return best;
  throw new GpuError("NO_GPU", `No GPU is available.\n  ${reasons.join("\n  ") || "Vulkan needs Node."}`, {
    reasons,
  });
}

function warnOfLeaks(leaks: readonly LiveBuffer[]): void {
  const named = leaks.slice(0, 10).map(({ label, byteLength }) => `${label} (${byteLength} bytes)`);
  const more = leaks.length > named.length ? `, and ${leaks.length - named.length} more` : "";
  console.warn(`Spillway: the Gpu was closed with buffers never freed: ${named.join(", ")}${more}.`);
}

function chooseBudgetBytes({ software, memoryBytes = 2048 * MIB }: GpuInfo): number {
  return software ? 64 * MIB : Math.max(64, Math.min(512, Math.floor(memoryBytes / 8 / MIB))) * MIB;
}

export async function openGpu(options: OpenGpuOptions = {}): Promise<Gpu> {
  const { budgetBytes: budget = Infinity, poolBytes = DEFAULT_POOL_BYTES, onLeaks = warnOfLeaks } = options;
  if (budget !== Infinity && budget !== "auto") requireWholeNumber("budgetBytes", budget);
  if (options.stagingBytes !== undefined) requireWholeNumber("stagingBytes", options.stagingBytes);
  requireWholeNumber("poolBytes", poolBytes);
  const backend = await openBackend(options);
  const budgetBytes = budget === "auto" ? chooseBudgetBytes(backend.info) : budget;
  const defaultStagingBytes = DEFAULT_STAGING_BYTES[backend.info.software ? "software" : "hardware"];
  const { stagingBytes = Math.min(defaultStagingBytes, Math.floor(budgetBytes / 4)) } = options;
  return new Gpu(new Engine(backend, { budgetBytes, stagingBytes, poolBytes }), onLeaks);
}

export interface DeviceList {
  readonly devices: readonly DeviceDescription[];
  /** Why a backend has no devices. */
  readonly unavailable: Readonly<Record<string, string>>;
}

/** Every Vulkan device, best first, and WebGPU's preferred one. */
export async function listDevices(): Promise<DeviceList> {
  const devices: DeviceDescription[] = [];
  const unavailable: Record<string, string> = {};
  for (const [name, driver] of Object.entries(platform.drivers)) {
    try {
      devices.push(...(await driver.list()));
    } catch (error) {
      unavailable[name] = (error as Error).message;
    }
  }
  return { devices, unavailable };
}
