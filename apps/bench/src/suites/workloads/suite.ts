import { type Gpu, openGpu } from "@spillway/gpu-buffer";
import { formatSize } from "../../flags.ts";
import { deviceLabel } from "../../output.ts";
import { cpuName, requireGpu } from "../../runner.ts";
import { type Sample, withFolder } from "../../sample.ts";
import { startPython } from "../python.ts";
import { linkRate } from "../stream/limits.ts";
import {
  type Contender,
  type Measurement,
  median,
  millisecondsOf,
  type Report,
  race,
  type SuiteContext,
  type Target,
} from "../suite.ts";
import { grayScottWorkload } from "./gray-scott.ts";
import { kmeansWorkload } from "./kmeans.ts";
import { NUMPY } from "./numpy.ts";
import type { Run, Setting, Workload } from "./workload.ts";

const BACKENDS = { vulkan: "Vulkan", webgpu: "WebGPU" } as const;
const GOAL = 1.25;

interface Outcome extends Omit<Report, "backend" | "method"> {
  readonly driver: string;
}

async function time(
  workload: Workload,
  { keep }: Setting,
  rounds: number,
  context: SuiteContext,
): Promise<Outcome> {
  const { flags, signal } = context;
  const work = `${workload.name}, through ${formatSize(workload.budgetBytes)}`;
  const timed = (by: string, role: Contender["role"], run: Run): Contender => ({
    by,
    role,
    run: () => millisecondsOf(run),
  });
  const sides: { label: string; gpu: Gpu; ours: Contender; resident: Contender }[] = [];
  for (const [backend, label] of Object.entries(BACKENDS) as [keyof typeof BACKENDS, string][]) {
    const device = sides[0]?.gpu.info.name ?? flags.device;
    const gpu = keep(
      await requireGpu({ ...flags, backend, device, gpuMem: workload.budgetBytes }, "bench workloads"),
    );
    const unbudgeted = keep(await openGpu({ backend, adapter: gpu.info.name }));
    const ours = timed(`Spillway on ${label}`, "ours", await workload.ours(gpu));
    const resident = timed(
      `the kernels on resident data, ${label}`,
      "limit",
      await workload.resident(unbudgeted),
    );
    sides.push({ label, gpu, ours, resident });
  }
  const { info } = sides[0]!.gpu;
  const disk = timed("the files' bare reads and writes", "limit", workload.disk);
  const link = linkRate(info.name, { length: workload.linkBytes / 4 } as Sample);
  const transfers = info.software
    ? [disk]
    : [disk, { ...link, run: async () => workload.linkBytes / (await link.run()) / 1e6 }];
  const numpy = timed("numpy on all cores, with no memory limit", "peer", workload.numpy);
  const contenders = [
    ...sides.map(({ ours }) => ours),
    numpy,
    ...sides.map(({ resident }) => resident),
    ...transfers,
  ];
  const measurements = await race(work, "ms", contenders, rounds, signal);

  const msOf = (contender: Contender): number => median(measurements[contenders.indexOf(contender)]!.samples);
  const targets = sides.map(({ label, ours, resident }): Target => {
    const floor = info.software
      ? msOf(resident) + msOf(disk)
      : Math.max(msOf(resident), ...transfers.map(msOf));
    return { what: `${work}: ${label} ÷ the floor`, goal: GOAL, measured: msOf(ours) / floor, atMost: true };
  });
  const peakGpuBytes = Math.max(...sides.map(({ gpu }) => gpu.stats().peakBytes));
  return { device: deviceLabel(info), driver: info.driver, peakGpuBytes, measurements, targets };
}

export function workloadsSuite(context: SuiteContext): Promise<Report> {
  const { quick } = context;
  const rounds = quick ? 1 : 5;
  return withFolder(async (folder) => {
    using python = await startPython(NUMPY, "bench workloads needs python3 with numpy.", folder);
    const outcomes: Outcome[] = [];
    for (const prepare of [kmeansWorkload, grayScottWorkload]) {
      const kept: Partial<Disposable & AsyncDisposable>[] = [];
      const keep: Setting["keep"] = (resource) => {
        kept.unshift(resource);
        return resource;
      };
      try {
        const setting = { folder, python, quick, keep };
        outcomes.push(await time(await prepare(setting), setting, rounds, context));
      } finally {
        for (const resource of kept)
          await (resource[Symbol.asyncDispose] ?? resource[Symbol.dispose])!.call(resource);
      }
    }
    return {
      backend: "vulkan, webgpu",
      device: outcomes[0]!.device,
      peakGpuBytes: Math.max(...outcomes.map(({ peakGpuBytes }) => peakGpuBytes)),
      method:
        `${rounds} rounds in turns, with the files in the page cache and every checkpoint synced. The floor is the longest of the ` +
        `kernels, the files and the link, or on a software driver the sum of the first two.\nDriver: ${outcomes[0]!.driver}. CPU: ${cpuName()}.`,
      measurements: outcomes.flatMap(({ measurements }): readonly Measurement[] => measurements),
      targets: outcomes.flatMap(({ targets }) => targets),
    };
  });
}
