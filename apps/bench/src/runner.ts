import { availableParallelism, cpus } from "node:os";
import type { Gpu, GpuError } from "@spillway/gpu-buffer";
import type { Requirements } from "@spillway/kernels";
import { type Flags, formatSize } from "./flags.ts";
import { CommandError, deviceLabel } from "./output.ts";

/** Leaves room for the uniforms, the partial results, staging and a few pages of each vector. */
const MIN_GPU_BYTES = 256 << 10;
const MIN_RAM_BYTES = 4 << 10;

/** What every result says about how it was made. */
export interface RunFacts {
  readonly backend: string;
  readonly device: string;
  readonly software: boolean;
  readonly seconds: number;
  readonly peakGpuBytes: number;
}

function requireBudget(flag: string, bytes: number, minBytes: number): void {
  if (bytes >= minBytes) return;
  throw new CommandError(
    `The budget ${flag} ${formatSize(bytes)} is too small. Give at least ${formatSize(minBytes).replace(" ", "")}.`,
  );
}

/** The GPU that the flags ask for. */
export async function requireGpu(flags: Flags, task: string): Promise<Gpu> {
  const { backend, device: adapter, gpuMem } = flags;
  if (backend === "cpu")
    throw new CommandError(`${task} runs WGSL, so it needs --backend vulkan, webgpu or auto.`);
  if (gpuMem !== undefined) requireBudget("--gpu-mem", gpuMem, MIN_GPU_BYTES);
  const { openGpu } = await import("@spillway/gpu-buffer");
  return openGpu({ backend, adapter, budgetBytes: gpuMem ?? "auto" });
}

/** The same, but under `--backend auto` a machine with no GPU gives undefined. */
export async function findGpu(flags: Flags, task: string): Promise<Gpu | undefined> {
  const isOptional = flags.backend === "auto" && flags.device === undefined;
  return requireGpu(flags, task).catch((error: GpuError) =>
    isOptional && error.code === "NO_GPU" ? undefined : Promise.reject(error),
  );
}

/** A job, as far as the choice of a backend depends on it. */
export interface Work extends Requirements {
  readonly length: number;
  /** What would cross a GPU's link, in both directions. */
  readonly transferBytes: number;
}

/** Loading a hardware driver, opening the device, pinning memory and compiling a kernel. */
const GPU_STARTUP_SECONDS = 1;
/** PCIe 3 with 16 lanes. */
const LINK_BYTES_PER_SECOND = 12e9;

/** Both backends read and write the same bytes on the same cores, so only the CPU's arithmetic is in question. */
function isFasterOnHardware({ length, elementNs, transferBytes }: Work, threadCount: number): boolean {
  return (
    (length * elementNs) / 1e9 / threadCount > GPU_STARTUP_SECONDS + transferBytes / LINK_BYTES_PER_SECOND
  );
}

/** The GPU for a job, or undefined for the CPU. `auto` never takes a software driver for work that the CPU can do. */
export async function chooseGpu(flags: Flags, work: Work): Promise<Gpu | undefined> {
  if (flags.gpuMem !== undefined && flags.backend !== "cpu")
    requireBudget("--gpu-mem", flags.gpuMem, MIN_GPU_BYTES);
  const isNamed = flags.backend === "auto" ? flags.device !== undefined : flags.backend !== "cpu";
  const isRequired = isNamed || (work.needsGpu && flags.backend !== "cpu");
  const isWorthOpening =
    flags.backend === "auto" && isFasterOnHardware(work, flags.threads ?? availableParallelism());
  const gpu = isRequired
    ? await requireGpu(flags, "The job")
    : isWorthOpening
      ? await findGpu(flags, "The job")
      : undefined;
  const lacks64Bit = work.needs64Bit && !gpu?.info.wideNumbers;
  if (gpu && !lacks64Bit && (isRequired || !gpu.info.software)) return gpu;
  await gpu?.close();
  if (gpu && lacks64Bit && flags.backend !== "auto") {
    const device = `${gpu.info.name} on ${gpu.info.backend}`;
    throw new CommandError(
      `${device} has no 64-bit numbers, and Spillway will not narrow them. Use --backend cpu${work.needsGpu ? ", with a scalar expression" : ""}.`,
    );
  }
  requireBudget("--ram", flags.ram, MIN_RAM_BYTES);
  return undefined;
}

export function cpuName(): string {
  return `${cpus()[0]?.model.trim() ?? "CPU"}, ${availableParallelism()} cores`;
}

export function factsOf(gpu: Gpu | undefined, startMs: number): RunFacts {
  return {
    backend: gpu?.info.backend ?? "cpu",
    device: gpu ? deviceLabel(gpu.info) : cpuName(),
    software: gpu?.info.software ?? false,
    seconds: (performance.now() - startMs) / 1000,
    peakGpuBytes: gpu?.stats().peakBytes ?? 0,
  };
}

export function describeRate({ backend, seconds, peakGpuBytes }: RunFacts, byteLength: number): string {
  const rate = `${formatSize(byteLength)} in ${seconds.toFixed(2)} s, ${(byteLength / seconds / 1e9).toFixed(2)} GB/s`;
  return backend === "cpu" ? rate : `${rate}, peak GPU memory ${formatSize(peakGpuBytes)}`;
}

export function describeDevice({ device, backend }: RunFacts): string {
  return `${device}, backend ${backend}`;
}
