import { appendFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { openDevice } from "@spillway/native-vk";
import { Owned } from "../../owned.ts";
import { checkClose, withFolder } from "../../sample.ts";
import { type Pipeline, squaredErrors, type VideoPair } from "../../video/compare.ts";
import { gpuPipeline, planSlots } from "../../video/gpu-pipeline.ts";
import { openVideo } from "../../video/y4m.ts";
import { type Contender, millisecondsOf } from "../suite.ts";
import { nativePipeline } from "./native-pipeline.ts";
import { type Findings, onBoth, type Rig, raceOn } from "./rig.ts";
import { stamped } from "./words.ts";

const WORK = "psnr at 1080p";
const HEADER = "YUV4MPEG2 W1920 H1080 F25:1 Ip A1:1 C420jpeg\n";
const PLANE_BYTES = [1920 * 1080, 960 * 540, 960 * 540];

function plainSum(a: Uint8Array, b: Uint8Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i]! - b[i]!) * (a[i]! - b[i]!);
  return sum;
}

/** Writes two videos of noise. Gives, for each frame, each plane's sum of squared differences. */
async function writeVideos(
  paths: readonly string[],
  frameCount: number,
  signal: AbortSignal,
): Promise<number[][]> {
  const noise = new Uint8Array(stamped(2 * PLANE_BYTES[0]!, 0).buffer);
  let offset = 0;
  const expected: number[][] = [];
  for (const path of paths) await writeFile(path, HEADER);
  for (let frame = 0; frame < frameCount; frame++) {
    signal.throwIfAborted();
    // The steps grow, so that no two planes have the same sum.
    const [a, b] = paths.map(() =>
      PLANE_BYTES.map((bytes) => noise.subarray((++offset) ** 2).subarray(0, bytes)),
    );
    for (const [side, planes] of [a!, b!].entries())
      await appendFile(paths[side]!, Buffer.concat([Buffer.from("FRAME\n"), ...planes]));
    expected.push(a!.map((plane, index) => plainSum(plane, b![index]!)));
  }
  return expected;
}

async function raceIn(folder: string, rig: Rig): Promise<Findings> {
  const { adapter, gpus, quick, signal } = rig;
  const paths = ["a.y4m", "b.y4m"].map((name) => join(folder, name));
  const expected = await writeVideos(paths, quick ? 3 : 100, signal);
  await using a = await openVideo(paths[0]!, signal);
  await using b = await openVideo(paths[1]!, signal);
  await using device = openDevice(adapter);
  using owned = new Owned();
  const videos: VideoPair = [a, b];
  const timed =
    (pipeline: Pipeline): Contender["run"] =>
    async () => {
      const ms = await millisecondsOf(async () => {
        const sums = await squaredErrors(videos, pipeline, { signal });
        return () => {
          for (const [frame, planes] of expected.entries())
            for (const [plane, sum] of planes.entries())
              checkClose(`sum of frame ${frame + 1}, plane ${plane}`, sums[plane]![frame]!, sum, 0);
        };
      });
      return (1000 * expected.length) / ms;
    };

  const ours = await onBoth(rig, async (gpu) => timed(await gpuPipeline(gpu, videos, owned)));
  const native = async (memory: "readback" | "upload", role: Contender["role"]): Promise<Contender> => ({
    by: `native-vk, sums in ${memory} memory`,
    role,
    run: timed(await nativePipeline(device, videos, planSlots(gpus.Vulkan, videos), memory)),
  });
  const [right, wrong] = [await native("readback", "ours"), await native("upload", "peer")];

  const { measurements, ratio } = await raceOn(rig, WORK, "frames/s", [...Object.values(ours), right, wrong]);
  const target = {
    what: `${WORK}: sums in readback ÷ upload memory`,
    goal: 1.3,
    measured: ratio(right, wrong),
  };
  return { measurements, targets: adapter.kind === "discrete" ? [target] : [] };
}

/** 8-bit 4:2:0 files in the page cache, with the buffers and the kernel already made. */
export const psnr = (rig: Rig): Promise<Findings> => withFolder((folder) => raceIn(folder, rig));
