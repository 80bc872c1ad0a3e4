import type { VideoFormat } from "./format.ts";

const PLANE_NAMES = ["y", "u", "v"] as const;

/** In decibels, and infinite where there is no difference. Mono video has only `y`. */
export type PlanePsnr = Partial<Record<(typeof PLANE_NAMES)[number], number>>;

export interface VideoPsnr {
  readonly frames: readonly PlanePsnr[];
  /** From the mean squared error of the whole video, not the mean of the decibels. `all` covers every plane. */
  readonly average: PlanePsnr & { readonly all: number };
}

/** `sums` has, for each plane, each frame's sum of squared differences. */
export function psnrOf(format: VideoFormat, sums: readonly Float64Array[]): VideoPsnr {
  const { bits, sampleBytes, planeBytes, frameBytes } = format;
  const frameCount = sums[0]!.length;
  const decibels = (sum: number, byteLength: number): number =>
    10 * Math.log10(((2 ** bits - 1) ** 2 * (byteLength / sampleBytes)) / sum);
  const byPlane = (sumOf: (plane: number) => number, frames: number): PlanePsnr =>
    Object.fromEntries(
      planeBytes.map((bytes, plane) => [PLANE_NAMES[plane], decibels(sumOf(plane), frames * bytes)]),
    );
  const add = (a: number, b: number): number => a + b;
  const totals = sums.map((plane) => plane.reduce(add));
  return {
    frames: Array.from({ length: frameCount }, (_, frame) => byPlane((plane) => sums[plane]![frame]!, 1)),
    average: {
      ...byPlane((plane) => totals[plane]!, frameCount),
      all: decibels(totals.reduce(add), frameCount * frameBytes),
    },
  };
}
