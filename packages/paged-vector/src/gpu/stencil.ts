// Many steps of a stencil in each pass over a grid, in place.
//
// A window goes through a chain of dispatches, or stages, each of which lags the one before by the kernel's reach.
// So all that a stage needs has been computed, for this window or an earlier one, and lies in one of two rings of
// rows. Nothing is computed twice, but for the rows that lead in to the first window.
//
//   read      |  rows first + lag − 2·reach … end + lag       (lag = stages × reach)
//   stage s   |  rows first + lag − s·reach … end + lag − s·reach, in ring s % 2
//   written   |  rows first … end, which no later window reads, but for the first `lag`, kept aside for the last

import { ArrayError, type IoOptions } from "@spillway/core";
import type { BufferRange, Gpu, Kernel, UniformValue } from "@spillway/gpu-buffer";
import { type JobOptions, runJob } from "../core/job.ts";
import type { Pager } from "../core/pager.ts";
import { Scan, type Window } from "../core/scan.ts";
import { stateOf } from "../core/state.ts";
import { modulo, type Route, readPeriodic, type WindowRun } from "../core/window-run.ts";
import { type Edges, type StencilKernel, type StencilShape, stencilKernel } from "../kernels/stencil.ts";
import { type GpuFrames, gpuOf } from "./frames.ts";
import { MIN_STAGES, planStencil, type StencilPlan } from "./stencil-plan.ts";
import { ensure } from "./stream-bindings.ts";
import type { GpuVector } from "./vector.ts";

const MAX_RADIUS = 8;
const MAX_ROWS = 2 ** 31;

export interface StencilOptions extends JobOptions {
  /** How many times to apply the rule. Default 1. */
  readonly steps?: number | undefined;
  /** The farthest that the rule looks, in rows or columns, up to 8. Default 1. */
  readonly radius?: number | undefined;
  /** What lies beyond the grid: its other side (the default), its nearest cell, or zeros. */
  readonly edges?: Edges | undefined;
  /** The value of `params`, for a rule that declares `struct Params`. */
  readonly params?: UniformValue | undefined;
  /** Starts from this vector, of the same dtype and shape, in place of the grid's own contents. */
  readonly from?: GpuVector | undefined;
}

function checkedShape(grid: GpuVector, options: StencilOptions): StencilShape {
  const { steps = 1, radius = 1, edges = "wrap", params, from = grid } = options;
  const { dtype, shape } = grid;
  const channels = shape[2] ?? 1;
  if (dtype !== "f32" && dtype !== "i32" && dtype !== "u32") {
    const message = `A stencil runs on f32, i32 or u32, not ${dtype}. Convert it with map.`;
    throw new ArrayError("UNSUPPORTED", message, { dtype });
  }
  ensure(
    (shape.length === 2 || shape.length === 3) && shape[0]! <= MAX_ROWS && channels <= 4,
    `A grid is (rows, columns) or (rows, columns, up to 4), with at most 2^31 rows, not [${shape}].`,
  );
  ensure(
    from.dtype === dtype && `${from.shape}` === `${shape}`,
    `from is ${from.dtype} [${from.shape}], and the grid is ${dtype} [${shape}].`,
  );
  ensure(Number.isSafeInteger(steps) && steps >= 0, `steps must be a whole number, not ${steps}.`);
  ensure(
    Number.isInteger(radius) && radius >= 1 && radius <= MAX_RADIUS,
    `radius must be from 1 to ${MAX_RADIUS}, not ${radius}.`,
  );
  ensure(["wrap", "clamp", "zero"].includes(edges), `edges is "wrap", "clamp" or "zero", not ${edges}.`);
  const { software } = gpuOf(grid, from).info;
  return { type: dtype, channels, radius, edges, hasParams: params !== undefined, software };
}

/**
 * Replaces every cell of a grid, `steps` times over, by the rule's `fn next(row: u32, column: u32)`, in which
 * `at(down, right)` is a neighbour as of the step before. The result does not depend on the cache's size, or on
 * how the steps are shared between calls.
 */
export async function stencil(grid: GpuVector, rule: string, options: StencilOptions = {}): Promise<void> {
  const { steps = 1, from = grid, params, signal, onProgress } = options;
  await runJob([from], [grid], options, async () => {
    ensure(typeof rule === "string", "Give the rule as a string of WGSL.");
    const shape = checkedShape(grid, options);
    if (grid.length === 0 || (steps === 0 && from === grid)) return;
    const gpu = gpuOf(grid);
    const code = stencilKernel(rule, shape);
    const kernel = await gpu.kernel(code.wgsl);
    const { pager } = stateOf(grid);
    const dispatches = Math.ceil(steps / code.steps);
    const plan = planStencil(gpu, pager, code.reach, dispatches);
    for (const vector of [from, grid]) await stateOf(vector).pager.transfers.flush();
    await pager.transfers.settled();
    pager.release();

    const ringBytes = (plan.ringRows * pager.byteLength) / grid.shape[0]!;
    using even = gpu.deviceOnly(ringBytes, { label: "A stencil's rows", uninitialized: true });
    using odd = gpu.deviceOnly(ringBytes, { label: "A stencil's rows", uninitialized: true });
    using strayed = gpu.readback(4, { label: "A stencil's radius check" });
    const job = { gpu, grid, code, kernel, plan, rings: [even, odd], strayed, params };
    const passes = Math.max(1, Math.ceil(dispatches / plan.stages));
    for (let pass = 0, done = 0; pass < passes; pass++) {
      const count = Math.min(steps - done, Math.ceil(dispatches / passes) * code.steps);
      const totalBytes = passes * pager.byteLength;
      await runPass(job, pass === 0 ? stateOf(from).pager : pager, count, {
        signal,
        onProgress: ({ doneBytes }) =>
          onProgress?.({ doneBytes: pass * pager.byteLength + doneBytes, totalBytes }),
      });
      done += count;
      const [flag] = await strayed.read(Uint32Array);
      ensure(flag === 0, `The rule looks farther than its radius of ${shape.radius}. Raise radius.`);
    }
  });
}

interface Job {
  readonly gpu: Gpu;
  readonly grid: GpuVector;
  readonly code: StencilKernel;
  readonly kernel: Kernel;
  readonly plan: StencilPlan;
  readonly rings: readonly BufferRange[];
  readonly strayed: BufferRange;
  readonly params: UniformValue | undefined;
}

async function runPass(
  job: Job,
  source: Pager<GpuFrames>,
  steps: number,
  options: JobOptions,
): Promise<void> {
  const { gpu, grid, code, kernel, plan, rings, strayed, params } = job;
  const { reach } = code;
  const { ringRows } = plan;
  const { pager } = stateOf(grid);
  const [totalRows, columns] = grid.shape as [number, number];
  const rowBytes = pager.byteLength / totalRows;
  const stages = Math.max(MIN_STAGES, Math.ceil(steps / code.steps));
  const lag = stages * reach;

  const head = new Uint8Array(lag * rowBytes);
  await readPeriodic(source, 0, head, { cached: true, signal: options.signal });
  const read = async (row: number, into: Uint8Array, io: IoOptions): Promise<void> => {
    const inside = into.subarray(0, Math.max(0, totalRows - row) * rowBytes);
    await readPeriodic(source, row * rowBytes, inside, io);
    const at = Math.max(0, row - totalRows) * rowBytes;
    into.set(head.subarray(at, at + into.length - inside.length), inside.length);
  };
  const route = ({ firstRow, rows }: Window): Route => ({
    read: (into, io) => read(firstRow + lag - 2 * reach, into, io),
    ...(firstRow >= 0 && {
      write: (from, io) => pager.write(firstRow * rowBytes, from.subarray(0, rows * rowBytes), io),
    }),
  });

  const launch = ({ firstRow, rows }: Window, [run]: readonly WindowRun<GpuFrames>[]): void => {
    const windowRows = rows + 2 * reach;
    for (let stage = 1; stage <= stages; stage++) {
      const end = firstRow + rows + lag - stage * reach;
      const start = Math.max(end - rows, stage * reach - lag);
      if (start >= end) return;
      const [isFirst, isLast] = [stage === 1, stage === stages];
      const sweep = {
        columns,
        rows: end - start,
        steps: Math.max(0, Math.min(code.steps, steps - (stage - 1) * code.steps)),
        inputRow: isFirst ? start - (end - rows) : modulo(start - reach, ringRows),
        inputRows: isFirst ? windowRows : ringRows,
        outputRow: isLast ? 0 : modulo(start, ringRows),
        outputRows: isLast ? windowRows : ringRows,
        gridRow: modulo(start - reach, totalRows),
        gridRows: totalRows,
      };
      const input = isFirst ? run!.frames : rings[(stage - 1) % 2]!;
      const output = isLast ? run!.frames : rings[stage % 2]!;
      const bindings = { sweep, input, output, strayed, ...(params !== undefined && { params }) };
      gpu.dispatch(kernel, bindings, code.workgroups(sweep));
    }
  };
  const scan = await Scan.open<GpuFrames>({
    participants: [{ vector: grid, mode: "write", rowBytes, route }],
    totalRows,
    halo: reach,
    periodic: true,
    leadRows: 2 * (lag - reach),
    maxRows: plan.windowRows,
    pace: { depth: plan.depth, windowBytes: Infinity },
  });
  await scan.run({ launch }, options);
}
