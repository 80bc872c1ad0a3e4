import { availableParallelism } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { PagedArray } from "@spillway/page-store";
import { cpuVector, type JobOptions } from "@spillway/paged-vector/cpu";
import { CommandError } from "../output.ts";
import { bandRowsFor, findNearest, Tally } from "./band.ts";
import { borrow, MAX_COORDINATES, type Passes, readRows, sizeOf, type Totals } from "./points.ts";

/** The terms of distances that repay a worker's start. */
const TERMS_PER_WORKER = 1 << 25;
/** Enough for its reads to run ahead of it. */
const CACHE_BYTES_PER_WORKER = 2 << 20;

function overflow(): never {
  throw new CommandError("A row is so far from every centroid that its squared distance overflows f64.");
}

/** In f64, for any dtype, a band of rows at a time. A large step is shared among workers. The array is left open. */
export async function cpuPasses(
  array: PagedArray,
  k: number,
  cacheBytes: number,
): Promise<Passes & AsyncDisposable> {
  const { rows, width } = sizeOf(array);
  const bandRows = bandRowsFor(width);
  const vector = await cpuVector(borrow(array), { cacheBytes });
  const workers = Math.floor(
    Math.min(
      availableParallelism(),
      (array.length * k) / TERMS_PER_WORKER,
      cacheBytes / CACHE_BYTES_PER_WORKER,
      // Each has its own centroids and sums.
      MAX_COORDINATES / (k * width),
    ),
  );
  const label = async (
    centroids: Float64Array,
    visit: (firstRow: number, labels: Int32Array, distances: Float64Array, points: Float64Array) => unknown,
    { signal, onProgress }: JobOptions,
  ): Promise<void> => {
    for (let row = 0; row < rows; row += bandRows) {
      await nextTurn();
      signal?.throwIfAborted();
      const count = Math.min(bandRows, rows - row);
      const points = await readRows(array, row, count);
      const [labels, distances] = [new Int32Array(count), new Float64Array(count)];
      if (!findNearest(points, centroids, width, labels, distances)) overflow();
      await visit(row, labels, distances, points);
      onProgress?.({ doneBytes: 8 * width * (row + count), totalBytes: 8 * array.length });
    }
  };
  return {
    round: (value) => value,
    label,
    async total(centroids, options) {
      const tally = new Tally(k, width);
      if (workers > 1) {
        const module = new URL(import.meta.resolve("#kmeans-worker"));
        const shares = await vector.parallel<Totals | undefined>(module, {
          ...options,
          workers,
          data: centroids,
        });
        for (const share of shares) tally.addTotals(share ?? overflow());
      } else
        await label(centroids, (_row, labels, _distances, points) => tally.addRows(points, labels), options);
      return tally.totals();
    },
    [Symbol.asyncDispose]: () => vector.close(),
  };
}
