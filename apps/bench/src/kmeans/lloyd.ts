import type { PagedArray } from "@spillway/page-store";
import type { JobOptions } from "@spillway/paged-vector/gpu";
import type { Passes } from "./points.ts";

export interface Progress {
  /** A row each. */
  readonly centroids: Float64Array;
  readonly steps: number;
  /** The last step moved no centroid, so no later one would. */
  readonly converged: boolean;
}

export interface Clustering extends Progress {
  /** The rows nearest to each final centroid. */
  readonly counts: number[];
  /** The sum of their squared distances. */
  readonly inertia: number;
}

export interface LloydOptions extends JobOptions {
  readonly k: number;
  readonly iters: number;
  /** An i32 for each row. */
  readonly labels?: PagedArray | undefined;
  readonly onStep?: ((progress: Progress) => unknown) | undefined;
}

/** Moves each centroid to the mean of its rows. One that has no rows stays where it is. */
export async function lloydStep(
  passes: Passes,
  { centroids, steps }: Progress,
  options: JobOptions,
): Promise<Progress> {
  const { counts, means } = await passes.total(centroids, options);
  const width = centroids.length / counts.length;
  const moved = centroids.map((value, at) =>
    counts[Math.floor(at / width)] ? passes.round(means[at]!) : value,
  );
  return {
    centroids: moved,
    steps: steps + 1,
    converged: moved.every((value, at) => value === centroids[at]),
  };
}

export async function lloyd(passes: Passes, from: Progress, options: LloydOptions): Promise<Clustering> {
  const { k, iters, labels: out, onStep, signal, onProgress } = options;
  let progress: Progress = { ...from, centroids: from.centroids.map(passes.round) };
  const job: JobOptions = {
    signal,
    onProgress: ({ doneBytes, totalBytes }) =>
      onProgress?.({
        doneBytes: progress.steps * totalBytes + doneBytes,
        totalBytes: (iters + 1) * totalBytes,
      }),
  };
  while (progress.steps < iters && !progress.converged) {
    progress = await lloydStep(passes, progress, job);
    await onStep?.(progress);
  }
  const counts = new Array<number>(k).fill(0);
  let inertia = 0;
  await passes.label(
    progress.centroids,
    (firstRow, labels, distances) => {
      let sum = 0;
      for (let row = 0; row < labels.length; row++) {
        if (labels[row]! < 0) continue;
        counts[labels[row]!]!++;
        sum += distances[row]!;
      }
      inertia += sum;
      return out?.write?.(4 * firstRow, new Uint8Array(labels.buffer));
    },
    job,
  );
  return { ...progress, counts, inertia };
}
