import { listAdapters } from "@spillway/native-vk";
import { deviceLabel } from "../../output.ts";
import { cpuName, requireGpu } from "../../runner.ts";
import { openDawn } from "../dawn.ts";
import type { Report, SuiteContext } from "../suite.ts";
import { chain } from "./chain.ts";
import { churn } from "./churn.ts";
import { largeRead } from "./large-read.ts";
import { memoryTypes } from "./memory-types.ts";
import { psnr } from "./psnr.ts";
import type { Findings, Rig } from "./rig.ts";
import { roundTrip } from "./round-trip.ts";
import { smallReads } from "./small-reads.ts";

const CASES = [largeRead, smallReads, churn, roundTrip, chain, memoryTypes, psnr];

export async function buffersSuite({ flags, quick, signal }: SuiteContext): Promise<Report> {
  await using vulkan = await requireGpu({ ...flags, backend: "vulkan" }, "bench buffers");
  const { name, driver } = vulkan.info;
  await using webgpu = await requireGpu({ ...flags, backend: "webgpu", device: name }, "bench buffers");
  using dawn = await openDawn(name);
  const adapter = listAdapters().find((found) => found.name === name && found.driver === driver)!;
  const rounds = quick ? 1 : 9;
  const rig: Rig = { adapter, gpus: { Vulkan: vulkan, WebGPU: webgpu }, dawn, quick, rounds, signal };

  const findings: Findings[] = [];
  for (const measure of CASES) {
    findings.push(await measure(rig));
    await Promise.all([vulkan.idle(), webgpu.idle()]);
  }
  const unlisted =
    adapter.kind === "discrete" ? "" : " The two targets for upload memory need a discrete GPU.";
  return {
    backend: "vulkan, webgpu",
    device: deviceLabel(vulkan.info),
    peakGpuBytes: Math.max(vulkan.stats().peakBytes, webgpu.stats().peakBytes),
    method:
      `${rounds} rounds in turns, after one to warm up, and every answer is checked.${unlisted}\n` +
      `Driver: ${driver}. CPU: ${cpuName()}.`,
    measurements: findings.flatMap(({ measurements }) => measurements),
    targets: findings.flatMap(({ targets }) => targets),
  };
}
