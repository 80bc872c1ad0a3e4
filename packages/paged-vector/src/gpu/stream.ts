import { ArrayError, itemBytes } from "@spillway/core";
import type { Bindings, Kernel, UniformValue, Workgroups } from "@spillway/gpu-buffer";
import { roundUp } from "@spillway/slab-alloc";
import { type JobOptions, runJob } from "../core/job.ts";
import { Scan, type Window } from "../core/scan.ts";
import type { WindowRun } from "../core/window-run.ts";
import { type GpuFrames, gpuOf, paceFor } from "./frames.ts";
import { checkVectorBinding, ensure, windowUniform } from "./stream-bindings.ts";
import type { GpuVector } from "./vector.ts";

/** With 64 lanes a workgroup and a lane a row, a window stays under WebGPU's 65,535 workgroups. */
const DEFAULT_MAX_WINDOW_ROWS = 1 << 21;

type Vectors = Readonly<Record<string, GpuVector>>;

/** Vectors and buffers go by their WGSL names. All the vectors have the same number of rows (`shape[0]`). */
export interface StreamOptions extends JobOptions {
  readonly read?: Vectors;
  /** The kernel sees their contents, and what it leaves alone is kept. */
  readonly write?: Vectors;
  /** Each window starts as zeros and replaces the vector's rows, which saves reading them. */
  readonly overwrite?: Vectors;
  /** Bound whole for every window, so they carry results from one to the next. */
  readonly buffers?: Bindings;
  /** The value of the uniform named `params`. */
  readonly params?: UniformValue;
  /** Rows to add before and after each window of the `read` vectors, where the array has them. Default 0. */
  readonly halo?: number;
  /** The halo wraps round the array's ends, so every window has all of it. Default false. */
  readonly periodic?: boolean;
  /** The most rows in a window. It has fewer if the caches need that. Default 2^21. */
  readonly maxWindowRows?: number;
  readonly workgroups: (window: Window) => Workgroups;
  /** Queues further dispatches on the window, before it returns. It is given all that the first one bound. */
  readonly followUp?: (window: Window, bindings: Bindings) => void;
  /**
   * Called after each window's dispatch is queued. The next dispatch waits for a promise that it returns, so
   * all that it does falls between the two. To keep the GPU busy, start a `read` and await it after the job.
   */
  readonly onWindow?: (window: Window) => unknown;
}

/** Runs a kernel, compiled or as WGSL, over the vectors one window of rows at a time, in order. */
export async function stream(source: Kernel | string, options: StreamOptions): Promise<void> {
  if (!options) throw new ArrayError("INVALID_ARGUMENT", "stream needs options that name its vectors.");
  const {
    buffers,
    params,
    halo = 0,
    periodic = false,
    maxWindowRows = DEFAULT_MAX_WINDOW_ROWS,
    workgroups,
    followUp,
    onWindow,
  } = options;
  const participants = (["read", "write", "overwrite"] as const).flatMap((mode) =>
    Object.entries(options[mode] ?? {}).map(([name, vector]) => ({ name, mode, vector })),
  );
  const vectors = participants.map(({ vector }) => vector);
  const written = participants.filter(({ mode }) => mode !== "read").map(({ vector }) => vector);

  await runJob(vectors, written, options, async () => {
    const gpu = gpuOf(...vectors);
    const rowsOf = ({ shape }: GpuVector): number => shape[0] ?? 1;
    const totalRows = rowsOf(vectors[0]!);
    const shapes = participants.map(({ name, vector }) => `${name} [${vector.shape}]`).join(", ");
    const names = [...participants.map(({ name }) => name), ...Object.keys(buffers ?? {})];
    ensure(
      vectors.every((vector) => rowsOf(vector) === totalRows),
      `The vectors differ in rows: ${shapes}.`,
    );
    ensure(
      totalRows === 0 || vectors.every(({ length }) => length > 0),
      `A vector's rows are empty: ${shapes}.`,
    );
    ensure(
      new Set(vectors).size === vectors.length,
      "List each vector once. One under `write` can be read too.",
    );
    ensure(new Set(names).size === names.length, `A name is given twice among ${names.join(", ")}.`);
    ensure(Number.isSafeInteger(halo) && halo >= 0, `halo must be a whole number, not ${halo}.`);
    ensure(
      Number.isSafeInteger(maxWindowRows) && maxWindowRows > 0,
      `maxWindowRows must be 1 or more, not ${maxWindowRows}.`,
    );
    ensure(typeof workgroups === "function", "workgroups must be a function of the window.");

    const kernel = typeof source === "string" ? await gpu.kernel(source) : source;
    ensure(Array.isArray(kernel?.bindings), "Expected WGSL, or a kernel from `await gpu.kernel(wgsl)`.");
    const bound = participants.map(({ name, mode, vector }) => {
      const rowBytes = (vector.length / Math.max(1, totalRows)) * itemBytes(vector.dtype);
      return {
        name,
        mode,
        vector,
        rowBytes,
        padTo: checkVectorBinding(kernel, name, mode, vector.dtype, rowBytes),
      };
    });
    const windowBinding = kernel.bindings.find(({ name }) => name === "window");
    const pace = paceFor(gpu, vectors.length);
    const scan = await Scan.open<GpuFrames>({
      participants: bound,
      totalRows,
      pace,
      halo,
      periodic,
      maxRows: maxWindowRows,
    });

    const launch = (window: Window, runs: readonly WindowRun<GpuFrames>[]): void => {
      const ranges = runs.map(({ frames, byteLength }, i) => [
        bound[i]!.name,
        frames.range(0, roundUp(byteLength, bound[i]!.padTo)),
      ]);
      const bindings = {
        ...buffers,
        ...Object.fromEntries(ranges),
        ...(params !== undefined && { params }),
        ...(windowBinding && { window: windowUniform(windowBinding, window) }),
      };
      gpu.dispatch(kernel, bindings, workgroups(window));
      followUp?.(window, bindings);
    };
    await scan.run({ launch, afterLaunch: onWindow }, options);
  });
}
