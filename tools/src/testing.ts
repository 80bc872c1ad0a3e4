// Helpers for every package's tests, imported as "#testing". In a page, testing/page.ts has that name.
import { execFileSync, type SpawnSyncOptions, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { listDevices, type OpenGpuOptions } from "@spillway/gpu-buffer";
import { inject, onTestFinished } from "vitest";
import type { DeviceTable } from "./layer/tables.ts";
import { describeGpu, type GpuSuite } from "./testing/portable.ts";

export { type GpuSuite, sameBytes, seededRandom } from "./testing/portable.ts";
export { startThread } from "./testing/threads.ts";

export const inBrowser: boolean = false;

declare module "vitest" {
  interface ProvidedContext {
    profile?: DeviceTable;
    vulkanOnly?: boolean;
  }
}

/** Whether tests that need something can run. In CI its absence is a failure; elsewhere they show as skipped. */
export function available(what: string, found: boolean): boolean {
  if (found) return true;
  if (process.env.CI) throw new Error(`CI needs ${what}, which is missing.`);
  console.warn(`Skipping the tests that need ${what}.`);
  return false;
}

let devices: ReturnType<typeof listDevices> | undefined;

/** The table that the test layer gives the software driver in this project, if it has one. */
export const profile: DeviceTable | undefined = inject("profile");

export async function hasBackend(backend: "vulkan" | "webgpu"): Promise<boolean> {
  devices ??= listDevices();
  const { unavailable, devices: found } = await devices;
  // The loader passes over a layer that it cannot find, and the tests would then prove nothing.
  const posing = !profile || found.some(({ name }) => name.endsWith(` as ${profile.id}`));
  if (!available("the test layer on the software driver", posing)) return false;
  return available(`a ${backend} driver (${unavailable[backend]})`, !(backend in unavailable));
}

const SETUPS: readonly (OpenGpuOptions & { backend: "vulkan" | "webgpu" })[] = [
  { backend: "vulkan", uploadRoute: "direct" },
  { backend: "vulkan", uploadRoute: "staged" },
  { backend: "webgpu", uploadRoute: "direct" },
  { backend: "webgpu", uploadRoute: "staged" },
  // The path that a runtime takes if it forbids external ArrayBuffers.
  { backend: "vulkan", uploadRoute: "direct", externalBuffers: false },
];

/**
 * Runs one suite on both backends and both upload routes, or on the direct route alone. Dawn hides a table's memory
 * from us, so under one "both" gives WebGPU only the staged route, which hardware takes. "all" leaves nothing out.
 */
export async function describeGpus(
  body: (suite: GpuSuite) => void,
  routes: "all" | "both" | "one" = "both",
): Promise<void> {
  for (const options of SETUPS) {
    if (routes === "one" && options.uploadRoute === "staged") continue;
    if (inject("vulkanOnly") && options.backend !== "vulkan") continue;
    if (routes === "both" && profile && options.backend === "webgpu" && options.uploadRoute === "direct")
      continue;
    const copying = options.externalBuffers === false;
    if (copying && (routes === "one" || profile)) continue;
    describeGpu(options, await hasBackend(options.backend), body);
  }
}

/** Kept for good: Dawn crashes if it is collected before its devices. */
let dawn: GPU | undefined;

/** A device with WebGPU's default limits, as a user would bring. */
export async function requestDevice(): Promise<GPUDevice> {
  dawn ??= (await import("webgpu")).create([]);
  return (await dawn.requestAdapter())!.requestDevice();
}

/** A folder that is removed when the current test ends. */
export function temporaryFolder(parent: string = tmpdir()): string {
  const folder = mkdtempSync(join(parent, "spillway-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The same, for huge files that are nearly all holes. Reading a hole fills a disk's page cache, and not a tmpfs's. */
export function sparseFolder(): string {
  return temporaryFolder(existsSync("/dev/shm") ? "/dev/shm" : undefined);
}

export function hasNumpy(): boolean {
  return available("numpy", spawnSync("python3", ["-c", "import numpy"]).status === 0);
}

/** Runs Python in a folder, with numpy as `np`, and returns what it printed. */
export function python(cwd: string, code: string): string {
  return execFileSync("python3", ["-W", "ignore", "-c", `import json, numpy as np\n${code}`], {
    cwd,
    encoding: "utf8",
  });
}

/** These two also work in a page, which asks the test server. */
export const canEvaluatePython: () => boolean = hasNumpy;
export { evaluatePython } from "./testing/python.ts";

export interface Outcome {
  readonly status: number | null;
  readonly signal: string | null;
  readonly stdout: string;
  readonly stderr: string;
}

export function run(command: string, args: readonly string[], options: SpawnSyncOptions = {}): Outcome {
  const env = { ...process.env, ...options.env };
  const { status, signal, stdout, stderr } = spawnSync(command, args, {
    timeout: 280_000,
    ...options,
    env,
    encoding: "utf8",
  });
  return { status, signal, stdout, stderr };
}

/** Runs a module in a new process, where imports resolve as they do from the file at `baseUrl`. */
export function runModule(baseUrl: string, code: string, env: NodeJS.ProcessEnv = {}): Outcome {
  const cwd = dirname(fileURLToPath(baseUrl));
  return run(process.execPath, ["--expose-gc", "--input-type=module", "--eval", code], { cwd, env });
}

/** An environment in which the Vulkan loader finds no driver. */
export const NO_DRIVER: NodeJS.ProcessEnv = {
  VK_DRIVER_FILES: "/nonexistent.json",
  VK_ADD_DRIVER_FILES: undefined,
};
