// What the suite's cases share.
import type { Gpu } from "@spillway/gpu-buffer";
import type { Adapter } from "@spillway/native-vk";
import { type Contender, type Measurement, median, type Report, race } from "../suite.ts";

/** One device, opened three ways. */
export interface Rig {
  readonly adapter: Adapter;
  readonly gpus: Readonly<Record<"Vulkan" | "WebGPU", Gpu>>;
  readonly dawn: GPUDevice;
  readonly quick: boolean;
  readonly rounds: number;
  readonly signal: AbortSignal;
}

export type Findings = Pick<Report, "measurements" | "targets">;

/** Our contender on each backend. */
export type OnBoth = Record<keyof Rig["gpus"], Contender>;

export async function onBoth(
  { gpus }: Rig,
  prepare: (gpu: Gpu) => Promise<Contender["run"]>,
  detail = "",
): Promise<OnBoth> {
  const on = async (backend: keyof Rig["gpus"]): Promise<Contender> => ({
    by: `Spillway on ${backend}${detail}`,
    role: "ours",
    run: await prepare(gpus[backend]),
  });
  return { Vulkan: await on("Vulkan"), WebGPU: await on("WebGPU") };
}

export interface Results {
  readonly measurements: readonly Measurement[];
  /** One contender's median over another's. */
  ratio(first: Contender, second: Contender): number;
}

export async function raceOn(
  { rounds, signal }: Rig,
  work: string,
  unit: string,
  contenders: readonly Contender[],
): Promise<Results> {
  const measurements = await race(work, unit, contenders, rounds, signal);
  const figure = (contender: Contender): number =>
    median(measurements[contenders.indexOf(contender)]!.samples);
  return { measurements, ratio: (first, second) => figure(first) / figure(second) };
}

/** For work that is too short to time once, and has a set-up that must not be timed. */
export async function medianOf(repeats: number, measure: () => Promise<number>): Promise<number> {
  const figures: number[] = [];
  for (let i = 0; i < repeats; i++) figures.push(await measure());
  return median(figures);
}
