import { ArrayError } from "@spillway/core";
import type { Gpu } from "@spillway/gpu-buffer";
import { roundUp } from "@spillway/slab-alloc";
import type { Frames } from "../core/frames.ts";
import { cacheTooSmall, type Pager } from "../core/pager.ts";
import { seamRows } from "../core/window-plan.ts";

/** How a stencil shares its vector's `cacheBytes` between windows and two rings. */
export interface StencilPlan {
  readonly windowRows: number;
  readonly depth: number;
  /** The most dispatches that a window goes through in one pass. */
  readonly stages: number;
  readonly ringRows: number;
}

/** A window is both the first stage's input and the last one's output, and one dispatch cannot use it as both. */
export const MIN_STAGES = 2;

const MAX_WINDOW_BYTES = 8 << 20;

export function planStencil(
  gpu: Gpu,
  pager: Pager<Frames>,
  reach: number,
  wantedStages: number,
): StencilPlan {
  const { cacheBytes, pageBytes, byteLength, memory } = pager;
  const totalRows = pager.array.shape[0]!;
  const rowBytes = byteLength / totalRows;
  const planOf = (windowRows: number, depth: number, stages: number): StencilPlan => ({
    windowRows,
    depth,
    stages,
    ringRows: windowRows + stages * reach,
  });
  const bytesOf = ({ windowRows, depth, ringRows }: StencilPlan): number =>
    depth * roundUp((windowRows + 2 * reach) * rowBytes, pageBytes) + 2 * ringRows * rowBytes;
  const binds = ({ ringRows }: StencilPlan): boolean =>
    roundUp(ringRows * rowBytes, pageBytes) <= memory.maxBankBytes;
  const fits = (plan: StencilPlan): boolean => bytesOf(plan) <= cacheBytes && binds(plan);

  const least = planOf(1, 1, MIN_STAGES);
  if (!binds(least)) {
    const message = `A stencil binds ${least.ringRows} rows of ${rowBytes} bytes at once, and this device binds at most ${memory.maxBankBytes} bytes.`;
    throw new ArrayError("UNSUPPORTED", message, { rowBytes });
  }
  if (!fits(least)) throw cacheTooSmall(cacheBytes, bytesOf(least), "the rows that a stencil works on");

  // Each pass costs a transfer of the grid, and computes as many extra rows as its stages reach. This height
  // makes the sum least, given about how many steps take as long as a transfer.
  const transferSteps = gpu.info.software ? 8 : 512;
  const bestRows = Math.min(Math.sqrt(transferSteps * totalRows), cacheBytes / rowBytes / 8);
  let stages = Math.max(MIN_STAGES, Math.min(wantedStages, Math.floor(bestRows / reach)));
  while (!fits(planOf(1, 1, stages))) stages--;

  const depth = fits(planOf(4 * reach, 2, stages)) ? 2 : 1;
  // A window that is staged both ways needs room for both, or the staging is freed and made again each time.
  const isMapped = gpu.info.backend === "vulkan" && gpu.info.uploadRoute === "direct";
  const stagedWindows = isMapped ? depth : 2 * depth;
  const stagedRows =
    Math.floor(Math.min(MAX_WINDOW_BYTES, gpu.stagingBytes / stagedWindows) / rowBytes) - 2 * reach;
  const roomRows = Math.ceil(cacheBytes / rowBytes / (depth + 2));
  let windowRows = Math.max(1, Math.min(totalRows, stagedRows, roomRows));
  while (!fits(planOf(windowRows, depth, stages))) windowRows -= Math.ceil(windowRows / 64);
  // Writes of whole pages spare a store from reading them first.
  const seam = seamRows({ pager, rowBytes });
  if (windowRows < totalRows && 4 * seam <= windowRows) windowRows -= windowRows % seam;
  return planOf(windowRows, depth, stages);
}
