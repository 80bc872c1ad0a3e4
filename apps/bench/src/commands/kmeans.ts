import { createArray } from "@spillway/array-files/node";
import type { Gpu } from "@spillway/gpu-buffer";
import { type ArrayError, itemBytes, type PagedArray } from "@spillway/page-store";
import { openStore } from "@spillway/page-store/node";
import { requireDistinct } from "../distinct.ts";
import type { Flags } from "../flags.ts";
import { type InputFlags, openInput } from "../input.ts";
import { checkpointsIn } from "../kmeans/checkpoint.ts";
import { cpuPasses } from "../kmeans/cpu.ts";
import { gpuPasses, NeedsCpu } from "../kmeans/gpu.ts";
import { type Clustering, lloyd } from "../kmeans/lloyd.ts";
import { MAX_CLUSTERS, MAX_COORDINATES, MAX_WIDTH, readRows, sizeOf } from "../kmeans/points.ts";
import { pickStart } from "../kmeans/start.ts";
import { CommandError, printFields, printJson } from "../output.ts";
import { withProgress } from "../progress.ts";
import { chooseGpu, describeDevice, factsOf } from "../runner.ts";

interface KmeansFlags extends Flags, InputFlags {
  readonly init?: string;
  readonly k?: number;
  readonly seed: number;
  readonly iters: number;
  readonly out?: string;
  readonly centroids?: string;
  readonly store?: string;
}

function checkSize(k: number, width: number): void {
  if (k >= 1 && k <= MAX_CLUSTERS && width >= 1 && width <= MAX_WIDTH && k * width <= MAX_COORDINATES) return;
  throw new CommandError(
    `kmeans takes 1 to ${MAX_CLUSTERS} clusters and rows of 1 to ${MAX_WIDTH} numbers, with at most ${MAX_COORDINATES} in all the centroids, not ${k} of ${width}.`,
  );
}

async function startFor(
  array: PagedArray,
  { init, k, seed }: KmeansFlags,
  signal: AbortSignal,
): Promise<Float64Array> {
  const { width } = sizeOf(array);
  if (init === undefined) {
    checkSize(k!, width);
    return pickStart(array, k!, seed);
  }
  await using file = await openInput(init, {}, { signal }).catch((error: ArrayError) => {
    if (error.code !== "AMBIGUOUS") throw error;
    throw new CommandError(
      `${init} holds several arrays, and --array picks only the data. Give --init a file of its own.`,
    );
  });
  const given = sizeOf(file);
  if (given.width !== width)
    throw new CommandError(
      `The rows have ${width} numbers each, and those of ${init}, of shape (${file.shape.join(", ")}), have ${given.width}.`,
    );
  if (k !== undefined && k !== given.rows)
    throw new CommandError(`${init} has ${given.rows} centroids, and -k asks for ${k}.`);
  checkSize(given.rows, width);
  const centroids = await readRows(file, 0, given.rows);
  if (centroids.every(Number.isFinite)) return centroids;
  throw new CommandError(`${init} has a NaN or an infinity, which cannot be a centroid.`);
}

/** For each element and centroid, in one step on one core. */
const DISTANCE_TERM_NS = 0.5;

function chooseKmeansGpu(
  flags: KmeansFlags,
  { dtype, length }: PagedArray,
  k: number,
): Promise<Gpu | undefined> {
  const { backend, iters } = flags;
  const isWide = itemBytes(dtype) === 8;
  if (isWide && backend !== "auto" && backend !== "cpu")
    throw new CommandError(
      `kmeans has no 64-bit numbers on a GPU, and Spillway will not narrow ${dtype} data. Use --backend cpu.`,
    );
  return chooseGpu(isWide ? { ...flags, backend: "cpu" } : flags, {
    length,
    transferBytes: (iters + 1) * length * itemBytes(dtype),
    elementNs: (iters + 1) * k * DISTANCE_TERM_NS,
    needs64Bit: false,
    needsGpu: false,
  });
}

export async function kmeans(file: string, flags: KmeansFlags, signal: AbortSignal): Promise<void> {
  if (flags.init === undefined && flags.k === undefined) throw new CommandError("Give --init FILE or -k N.");
  const { iters } = flags;
  await requireDistinct({ "the data": file, "--centroids": flags.centroids, "--out": flags.out });
  await requireDistinct({ "--init": flags.init, "--out": flags.out });
  await using array = await openInput(file, flags, { signal });
  const { rows, width } = sizeOf(array);
  const start = await startFor(array, flags, signal);
  const k = start.length / width;
  await using gpu = await chooseKmeansGpu(flags, array, k);
  const startMs = performance.now();
  const store = flags.store === undefined ? undefined : await openStore(flags.store);
  await using _uncommitted = { [Symbol.asyncDispose]: async () => store?.discard() };
  const checkpoints = store && (await checkpointsIn(store, array, start, signal));
  const from = checkpoints?.last ?? { centroids: start, steps: 0, converged: false };
  if (from.steps > iters)
    throw new CommandError(
      `${flags.store} is already at step ${from.steps}, past --iters ${iters}. Use another store.`,
    );
  await using labels = flags.out ? await createArray(flags.out, { dtype: "i32", shape: [rows] }) : undefined;
  const layout = { dtype: "f64", shape: [k, ...array.shape.slice(1)] } as const;
  await using centres = flags.centroids ? await createArray(flags.centroids, layout) : undefined;

  const runOn = async (device: Gpu | undefined): Promise<Clustering & { device: Gpu | undefined }> => {
    await using passes = await (device ? gpuPasses(device, array, k) : cpuPasses(array, k, flags.ram));
    const options = { k, iters, labels, signal, onStep: checkpoints?.save };
    const result = await withProgress("kmeans", (onProgress) =>
      lloyd(passes, from, { ...options, onProgress }),
    );
    return { ...result, device };
  };
  const { centroids, steps, converged, counts, inertia, device } = await runOn(gpu).catch((error) => {
    if (error instanceof NeedsCpu && flags.backend === "auto") return runOn(undefined);
    throw error;
  });
  await centres?.write(0, new Uint8Array(centroids.buffer));
  await labels?.close({ signal });
  await centres?.close({ signal });

  const facts = factsOf(device, startMs);
  const skipped = rows - counts.reduce((sum, count) => sum + count, 0);
  const table = counts.map((_, cluster) => [...centroids.subarray(cluster * width, (cluster + 1) * width)]);
  if (flags.json) {
    const result = { out: flags.out, shape: array.shape, k, steps, converged, resumedFromStep: from.steps };
    return printJson({ ...result, inertia, skipped, counts, centroids: table, ...facts });
  }
  const some = (values: readonly number[]): string =>
    values
      .slice(0, 6)
      .map((value) => Number(value.toPrecision(6)))
      .join(", ") + (values.length > 6 ? ", …" : "");
  printFields({
    ...(flags.out && { wrote: flags.out }),
    steps: `${steps}${converged ? ", converged" : ""}${from.steps > 0 ? `, resumed from ${from.steps}` : ""}`,
    inertia,
    ...(skipped > 0 && { skipped: `${skipped} rows with a NaN or an infinity` }),
    device: describeDevice(facts),
    time: `${facts.seconds.toFixed(2)} s`,
  });
  for (const [cluster, centroid] of table.slice(0, 32).entries())
    printFields({ [cluster]: `${counts[cluster]} rows at (${some(centroid)})` });
  if (k > 32) console.log("…        --json and --centroids give them all");
}
