import { rm } from "node:fs/promises";
import { join } from "node:path";
import { sequentialPrefetcher, stridedPrefetcher } from "@spillway/paged-vector/gpu";
import { formatSize } from "../../flags.ts";
import { deviceLabel } from "../../output.ts";
import { cpuName, requireGpu } from "../../runner.ts";
import { withFolder } from "../../sample.ts";
import type { Report, SuiteContext } from "../suite.ts";
import { pointerChase, sparseGather } from "./gather.ts";
import { type Findings, MIB, type Rig, writeWords } from "./rig.ts";
import { breadthFirstSearch } from "./search.ts";
import { awaitedSum, residentSum, sumShape } from "./sum.ts";
import { walk } from "./walk.ts";

/** Holds a resident vector beside its plain copy. The other benchmarks are bounded by their caches. */
const BUDGET_BYTES = 512 * MIB;
/** Half of the graph. */
const SEARCH_BUDGET_BYTES = 32 * MIB;

export async function pagingSuite({ flags, quick, signal }: SuiteContext): Promise<Report> {
  const [resident, scanned, gathered] = (quick ? [4, 32, 32] : [128, 1024, 4096]).map(
    (size) => (size * MIB) / 4,
  ) as [number, number, number];
  await using vulkan = await requireGpu(
    { ...flags, backend: "vulkan", gpuMem: BUDGET_BYTES },
    "bench paging",
  );
  const device = vulkan.info.name;
  await using webgpu = await requireGpu(
    { ...flags, backend: "webgpu", gpuMem: BUDGET_BYTES, device },
    "bench paging",
  );
  const findings: Findings[] = [];

  await withFolder(async (folder) => {
    const rig: Rig = { gpus: { Vulkan: vulkan, WebGPU: webgpu }, folder, quick, signal };
    const path = join(folder, "words.npy");
    const onFile = async (shape: number[], ...benchmarks: (() => Promise<Findings>)[]): Promise<void> => {
      await writeWords(path, shape, rig);
      for (const benchmark of benchmarks) findings.push(await benchmark());
      await rm(path);
    };
    await onFile(sumShape(resident), () => residentSum(rig, path));
    await onFile(
      sumShape(scanned),
      () => awaitedSum(rig, path, scanned),
      () => walk(rig, path, scanned, 1, sequentialPrefetcher()),
      () => walk(rig, path, scanned, 7, stridedPrefetcher()),
    );
    await onFile([gathered], () => sparseGather(rig, path, gathered));
    await onFile([resident], () => pointerChase(rig, path, resident));
    const small = { ...flags, gpuMem: SEARCH_BUDGET_BYTES, device };
    await using Vulkan = await requireGpu({ ...small, backend: "vulkan" }, "bench paging");
    await using WebGPU = await requireGpu({ ...small, backend: "webgpu" }, "bench paging");
    findings.push(await breadthFirstSearch({ ...rig, gpus: { Vulkan, WebGPU } }));
  });

  const size = (length: number): string => formatSize(4 * length);
  return {
    backend: "vulkan, webgpu",
    device: deviceLabel(vulkan.info),
    peakGpuBytes: Math.max(vulkan.stats().peakBytes, webgpu.stats().peakBytes),
    method:
      `Files of u32 in the page cache: ${size(resident)} resident and chased, ${size(scanned)} summed and walked, ${size(gathered)} gathered, ` +
      "and a graph of twice its GPU budget. Kernels are compiled beforehand; but for the resident sum, each run opens its file with a cold cache. A sample of the paged gather is the median of five runs." +
      `\nDriver: ${vulkan.info.driver}. CPU: ${cpuName()}.`,
    measurements: findings.flatMap(({ measurements }) => measurements),
    targets: findings.flatMap(({ targets }) => targets),
  };
}
