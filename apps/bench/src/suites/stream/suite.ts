import { openGpu } from "@spillway/gpu-buffer";
import { formatSize } from "../../flags.ts";
import { deviceLabel } from "../../output.ts";
import { cpuName, requireGpu } from "../../runner.ts";
import { withFolder, withSample } from "../../sample.ts";
import { startPythonPeers } from "../peers/python-peers.ts";
import type { Report, SuiteContext } from "../suite.ts";
import { timeCpuStatistics } from "./cpu.ts";
import { openDawnPeer } from "./dawn-peer.ts";
import { timeGpuWorkload } from "./gpu.ts";
import { StreamRun } from "./run.ts";
import { WORKLOADS } from "./workloads.ts";

export async function streamSuite(context: SuiteContext): Promise<Report> {
  const { flags, quick, signal } = context;
  await using vulkan = await requireGpu({ ...flags, backend: "vulkan" }, "bench stream");
  const { name, software } = vulkan.info;
  await using webgpu = await requireGpu({ ...flags, backend: "webgpu", device: name }, "bench stream");
  await using unbudgeted = await openGpu({ backend: "vulkan", adapter: name });
  using dawn = await openDawnPeer(name);
  // A hardware GPU's link would carry 1 GiB in 20 ms.
  const fileBytes = quick ? 32 << 20 : software ? 2 ** 30 : 2 ** 31;

  return await withFolder(async (directory) => {
    using python = await startPythonPeers("stream", directory);
    const run = new StreamRun(context, python);
    await timeCpuStatistics(run, directory, fileBytes);
    const hasPytorch = await run.checkPeer(
      "PyTorch",
      software ? '"there is no hardware GPU"' : "find_pytorch_problem()",
    );
    await withSample(fileBytes, signal, async (sample) => {
      for (const workload of WORKLOADS)
        await timeGpuWorkload(run, { vulkan, webgpu, unbudgeted, dawn, hasPytorch }, workload, sample);
    });

    const peakGpuBytes = Math.max(vulkan.stats().peakBytes, webgpu.stats().peakBytes);
    const { measurements, targets, unavailablePeers, rounds } = run;
    targets.push({
      what: "peak GPU memory ÷ budget",
      goal: 1,
      measured: peakGpuBytes / vulkan.budgetBytes,
      atMost: true,
    });
    return {
      backend: "vulkan, webgpu, cpu",
      device: deviceLabel(vulkan.info),
      peakGpuBytes,
      method:
        `Files of ${formatSize(fileBytes)} in the page cache, ${rounds} rounds in turns. GPU jobs take f32 through ` +
        `${formatSize(vulkan.budgetBytes)}; no side syncs its output.\nDriver: ${vulkan.info.driver}. CPU: ${cpuName()}.`,
      measurements,
      targets,
      unavailablePeers,
    };
  });
}
