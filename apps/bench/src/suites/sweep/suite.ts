// The built-in jobs on every dtype and on sizes from 4 KiB to 4 GiB, through the library and the command.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { DTYPES, type DType } from "@spillway/core";
import type { Statistics } from "@spillway/paged-vector/cpu";
import { formatSize } from "../../flags.ts";
import { deviceLabel } from "../../output.ts";
import { cpuName, requireGpu } from "../../runner.ts";
import { withFolder } from "../../sample.ts";
import { startPythonPeers, toNumpyType } from "../peers/python-peers.ts";
import {
  type Contender,
  type Measurement,
  median,
  type Report,
  race,
  type SuiteContext,
  type Target,
} from "../suite.ts";
import { createEmptyProcess, createPeakMemoryCommand, createStatsCommand } from "./commands.ts";
import type { Input } from "./input.ts";
import { type Backends, createMapContenders, createStatisticsContenders } from "./library.ts";

const KIB = 1 << 10;
const MIB = 1 << 20;
const MAX_STARTUP_RATIO = 2;
/** Of peak memory, at ten times the size. */
const MAX_GROWTH = 1.25;
const COMMAND_FLAGS = [[], ["--backend", "vulkan"], ["--backend", "webgpu"]];

export async function sweepSuite({ flags, quick, signal }: SuiteContext): Promise<Report> {
  await using vulkan = await requireGpu({ ...flags, backend: "vulkan" }, "bench sweep");
  await using webgpu = await requireGpu(
    { ...flags, backend: "webgpu", device: vulkan.info.name },
    "bench sweep",
  );
  const cpuOnly: Backends = { "the CPU": undefined };
  const allBackends: Backends = { ...cpuOnly, Vulkan: vulkan, WebGPU: webgpu };
  const measurements: Measurement[] = [];
  const targets: Target[] = [];
  const measure = async (
    work: string,
    unit: string,
    contenders: readonly Contender[],
    rounds: number,
  ): Promise<number[]> => {
    const results = await race(work, unit, contenders, quick ? 1 : rounds, signal);
    measurements.push(...results);
    return results.map(({ samples }) => median(samples));
  };

  await withFolder(async (folder) => {
    using python = await startPythonPeers("sweep", folder);
    const createInput = async (dtype: DType, byteLength: number): Promise<Input> => {
      const statistics = await python.run<Statistics>(
        `make_input("in.npy", "${toNumpyType(dtype)}", ${byteLength})`,
      );
      return {
        folder,
        python,
        dtype,
        statistics,
        mappedCrc: await python.run('get_mapped_checksum("in.npy")'),
      };
    };
    const timeLibrary = async (dtype: DType, byteLength: number, backends: Backends): Promise<void> => {
      const input = await createInput(dtype, byteLength);
      await python.run('tune("in.npy", "out.npy")');
      const rounds = byteLength <= 16 * MIB ? 99 : byteLength < 1024 * MIB ? 7 : 3;
      for (const [job, create] of [
        ["statistics()", createStatisticsContenders],
        ["map()", createMapContenders],
      ] as const) {
        const work = `${job}, ${formatSize(byteLength)} of ${dtype}`;
        const times = await measure(work, "ms", create(input, backends), rounds);
        targets.push({
          what: `${work}: the CPU's speed ÷ numpy's`,
          goal: 1,
          measured: times.at(-1)! / times[0]!,
        });
      }
    };

    const small = await createInput("f32", 4 * KIB);
    await writeFile(join(folder, "empty.mjs"), "");
    const commands = COMMAND_FLAGS.map((each) => createStatsCommand(small, each, signal));
    const times = await measure(
      "a whole process, on 4 KiB of f32",
      "ms",
      [...commands, createEmptyProcess(small, signal)],
      21,
    );
    targets.push({
      what: "spillway stats on 4 KiB ÷ an empty process",
      goal: MAX_STARTUP_RATIO,
      measured: times[0]! / times.at(-1)!,
      atMost: true,
    });
    if (quick) {
      await timeLibrary("u8", 64 * KIB, allBackends);
      return;
    }

    for (const byteLength of [MIB, 256 * MIB])
      for (const dtype of DTYPES)
        await timeLibrary(dtype, byteLength, dtype === "f32" ? allBackends : cpuOnly);
    await timeLibrary("f32", 16 * MIB, cpuOnly);
    for (const dtype of ["f32", "f64"] as const) await timeLibrary(dtype, 4096 * MIB, cpuOnly);

    const peaks: number[][] = [];
    for (const byteLength of [400 * MIB, 4000 * MIB]) {
      const input = await createInput("f32", byteLength);
      const contenders = COMMAND_FLAGS.map((each) => createPeakMemoryCommand(input, each, signal));
      peaks.push(await measure(`peak memory, on ${formatSize(byteLength)} of f32`, "MiB", contenders, 3));
    }
    for (const [index, { by }] of commands.entries())
      targets.push({
        what: `peak memory at ten times the size: ${by}`,
        goal: MAX_GROWTH,
        measured: peaks[1]![index]! / peaks[0]![index]!,
        atMost: true,
      });
  });

  return {
    backend: "vulkan, webgpu, cpu",
    device: deviceLabel(vulkan.info),
    peakGpuBytes: Math.max(vulkan.stats().peakBytes, webgpu.stats().peakBytes),
    method:
      `npy files in the page cache, with default options and through ${formatSize(vulkan.budgetBytes)} on a GPU; no side syncs its output. ` +
      `numpy maps the file, and takes its fastest of threads, processes and chunk sizes.\nDriver: ${vulkan.info.driver}. CPU: ${cpuName()}.`,
    measurements,
    targets,
  };
}
