// The streaming jobs on a GPU, beside a loop on Dawn, PyTorch and the limits.
import { stat } from "node:fs/promises";
import type { Gpu } from "@spillway/gpu-buffer";
import type { Statistics } from "@spillway/paged-vector/cpu";
import { formatSize } from "../../flags.ts";
import { checkStatistics, type Sample } from "../../sample.ts";
import { type Contender, median, race, rateOf } from "../suite.ts";
import { type DawnPeer, PEER_SETTINGS } from "./dawn-peer.ts";
import { copyRate, linkRate, residentKernel } from "./limits.ts";
import { createReadRate } from "./read-rate.ts";
import type { StreamRun } from "./run.ts";
import type { Workload } from "./workloads.ts";

const HARDWARE_GOALS = { limit: 0.85, dawn: 2, memmap: 3, pinned: 1 };
const MAX_COORDINATOR_MS_PER_GIB = 10;
/** The best settings in a trial go on to the race, where the best of them counts. */
const DAWN_FINALISTS = 2;

export interface GpuFixture {
  readonly vulkan: Gpu;
  readonly webgpu: Gpu;
  /** For resident data, which no budget should limit. */
  readonly unbudgeted: Gpu;
  readonly dawn: DawnPeer;
  readonly hasPytorch: boolean;
}

async function chooseDawnFinalists(
  { context }: StreamRun,
  dawn: DawnPeer,
  workload: Workload,
  sample: Sample,
): Promise<Contender[]> {
  const contenders = PEER_SETTINGS.map(
    (settings): Contender => ({
      by: `Dawn by hand: ${formatSize(settings.chunkBytes)}, ${settings.route}, ${settings.io} I/O`,
      role: "peer",
      run: () => rateOf(4 * sample.length, () => dawn.run(workload, sample, settings)),
    }),
  );
  await contenders[0]!.run();
  const trial = await race(
    `Dawn's settings for ${workload.name}`,
    "GB/s",
    contenders,
    1,
    context.signal,
    false,
  );
  const getRate = (contender: Contender): number => trial[contenders.indexOf(contender)]!.samples[0]!;
  return contenders.toSorted((a, b) => getRate(b) - getRate(a)).slice(0, DAWN_FINALISTS);
}

function createPytorchPeer(
  { python }: StreamRun,
  form: "memmap" | "pinned",
  { writesFile }: Workload,
  sample: Sample,
): Contender {
  const paths = [sample.path, ...(writesFile ? [sample.outPath] : [])].map((path) => JSON.stringify(path));
  return {
    by: form === "memmap" ? "PyTorch over np.memmap" : "PyTorch, pinned buffers and 8 readers",
    role: "peer",
    run: () =>
      rateOf(4 * sample.length, async () => {
        const result = await python.run<Statistics>(`pytorch_${form}(${paths})`);
        return writesFile ? sample.checkMapped : () => checkStatistics(result, sample.statistics);
      }),
  };
}

/** Also records the CPU time of the calling thread, in ms for each GiB. */
function createOurs(
  name: string,
  gpu: Gpu,
  workload: Workload,
  sample: Sample,
): Contender & { threadMs: number[] } {
  const byteLength = 4 * sample.length;
  const threadMs: number[] = [];
  const run = (): Promise<number> =>
    rateOf(byteLength, async () => {
      const before = process.threadCpuUsage();
      const check = await workload.ours(gpu, sample);
      const { user, system } = process.threadCpuUsage(before);
      threadMs.push((user + system) / 1000 / (byteLength / 2 ** 30));
      return check;
    });
  return { by: `Spillway on ${name}`, role: "ours", run, threadMs };
}

export async function timeGpuWorkload(
  run: StreamRun,
  fixture: GpuFixture,
  workload: Workload,
  sample: Sample,
): Promise<void> {
  const { name, software } = fixture.vulkan.info;
  const vulkan = createOurs("Vulkan", fixture.vulkan, workload, sample);
  const webgpu = createOurs("WebGPU", fixture.webgpu, workload, sample);
  const dawn = await chooseDawnFinalists(run, fixture.dawn, workload, sample);
  const forms = fixture.hasPytorch && workload.name !== "sum" ? (["memmap", "pinned"] as const) : [];
  const pytorch = forms.map((form) => createPytorchPeer(run, form, workload, sample));
  using resident = await residentKernel(fixture.unbudgeted, workload, sample);
  await using reading = createReadRate(sample.path, (await stat(sample.path)).size);
  const link = linkRate(name, sample);
  const limits = [resident, reading, link, ...(workload.writesFile ? [copyRate(sample)] : [])];
  const getRate = await run.race(workload.name, [vulkan, webgpu, ...dawn, ...pytorch, ...limits]);

  const addRatio = (against: string, goal: number, rate: number): void => {
    run.targets.push({
      what: `${workload.name}: Vulkan ÷ ${against}`,
      goal,
      measured: getRate(vulkan) / rate,
    });
  };
  if (workload.name === "stats") {
    const samples = vulkan.threadMs.slice(1);
    const what = "CPU time of the coordinating thread in stats on Vulkan";
    run.measurements.push({ work: what, by: vulkan.by, role: "ours", unit: "ms a GiB", samples });
    run.targets.push({
      what: `${what}, in ms a GiB`,
      goal: MAX_COORDINATOR_MS_PER_GIB,
      measured: median(samples),
      atMost: true,
    });
  }
  if (software || workload.name === "sum") return;
  if (!workload.writesFile)
    addRatio("the slower of link and reads", HARDWARE_GOALS.limit, Math.min(getRate(reading), getRate(link)));
  addRatio("Dawn by hand", HARDWARE_GOALS.dawn, Math.max(...dawn.map(getRate)));
  for (const [index, form] of forms.entries())
    addRatio(pytorch[index]!.by, HARDWARE_GOALS[form], getRate(pytorch[index]!));
}
