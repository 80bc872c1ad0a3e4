import type { Flags } from "../flags.ts";
import { printFields, printJson } from "../output.ts";
import { Owned } from "../owned.ts";
import { withProgress } from "../progress.ts";
import { describeDevice, describeRate, factsOf, requireGpu } from "../runner.ts";
import { requireAlike, squaredErrors, type VideoPair } from "../video/compare.ts";
import { type PlanePsnr, psnrOf } from "../video/decibels.ts";
import { describeSamples, describeSize } from "../video/format.ts";
import { gpuPipeline } from "../video/gpu-pipeline.ts";
import { openVideo } from "../video/y4m.ts";

const row = (first: string | number, cells: readonly string[]): string =>
  `${String(first).padEnd(8)} ${cells.map((cell) => cell.padEnd(9)).join(" ")}`.trimEnd();
const figures = (psnr: PlanePsnr): string[] => Object.values(psnr).map((value) => value.toFixed(4));

export async function psnr(pathA: string, pathB: string, flags: Flags, signal: AbortSignal): Promise<void> {
  await using a = await openVideo(pathA, signal);
  await using b = await openVideo(pathB, signal);
  const videos: VideoPair = [a, b];
  requireAlike(videos);
  await using gpu = await requireGpu(flags, "psnr");
  const start = performance.now();
  using owned = new Owned();
  const pipeline = await gpuPipeline(gpu, videos, owned);
  const sums = await withProgress("psnr", (onProgress) =>
    squaredErrors(videos, pipeline, { signal, onProgress }),
  );
  const { format, frameCount } = a;
  const { frames, average } = psnrOf(format, sums);
  const facts = factsOf(gpu, start);
  const { width, height, chroma, bits } = format;
  if (flags.json) return printJson({ frames, average, width, height, chroma, bits, ...facts });

  const rows = frames.map((frame, index) => row(index + 1, figures(frame)));
  console.log([row("frame", Object.keys(frames[0]!)), ...rows].join("\n"));
  const { all, ...planes } = average;
  printFields({
    average: `${row("", figures(planes)).trim()}  (all planes: ${all.toFixed(4)} dB)`,
    video: `${describeSize(format)}, ${describeSamples(format)}`,
    device: describeDevice(facts),
    time: `${describeRate(facts, 2 * frameCount * format.frameBytes)}, ${(frameCount / facts.seconds).toFixed(0)} frames/s`,
  });
}
