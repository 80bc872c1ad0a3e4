// The arithmetic of k-means on the CPU, in f64, on one band of rows.
import type { Totals } from "./points.ts";

export const bandRowsFor = (width: number): number => Math.ceil((1 << 16) / width);

/** Four centroids at a time, so that an element is loaded once for four sums that do not wait for each other. Returns false if a distance overflows. */
export function findNearest(
  points: Float64Array,
  centroids: Float64Array,
  width: number,
  labels: Int32Array,
  distances: Float64Array,
): boolean {
  const last = centroids.length - width;
  for (let row = 0; row < labels.length; row++) {
    let best = Infinity;
    let bestAt = -width;
    for (let a = 0; a <= last; a += 4 * width) {
      const b = Math.min(last, a + width);
      const c = Math.min(last, b + width);
      const d = Math.min(last, c + width);
      let toA = 0;
      let toB = 0;
      let toC = 0;
      let toD = 0;
      for (let column = 0; column < width; column++) {
        const x = points[row * width + column]!;
        toA += (x - centroids[a + column]!) ** 2;
        toB += (x - centroids[b + column]!) ** 2;
        toC += (x - centroids[c + column]!) ** 2;
        toD += (x - centroids[d + column]!) ** 2;
      }
      const least = Math.min(toA, toB, toC, toD);
      if (!(least < best)) continue;
      best = least;
      bestAt = least === toA ? a : least === toB ? b : least === toC ? c : d;
    }
    if (bestAt < 0 && points.subarray(row * width, (row + 1) * width).every(Number.isFinite)) return false;
    labels[row] = bestAt / width;
    distances[row] = best;
  }
  return true;
}

/** Averages each cluster's rows as offsets from the first, which stay small however far it lies from zero. */
export class Tally {
  readonly #width: number;
  readonly #counts: Float64Array;
  readonly #firsts: Float64Array;
  readonly #offsets: Float64Array;

  constructor(k: number, width: number) {
    this.#width = width;
    this.#counts = new Float64Array(k);
    this.#firsts = new Float64Array(k * width);
    this.#offsets = new Float64Array(k * width);
  }

  addRows(points: Float64Array, labels: Int32Array): void {
    for (let row = 0; row < labels.length; row++)
      if (labels[row]! >= 0) this.#add(labels[row]!, points, row, 1);
  }

  addTotals({ counts, means }: Totals): void {
    for (const [cluster, count] of counts.entries()) if (count > 0) this.#add(cluster, means, cluster, count);
  }

  totals(): Totals {
    const counts = this.#counts;
    const means = this.#firsts.map(
      (first, at) => first + this.#offsets[at]! / counts[Math.floor(at / this.#width)]!,
    );
    return { counts, means };
  }

  #add(cluster: number, points: Float64Array, row: number, times: number): void {
    const width = this.#width;
    const firsts = this.#firsts;
    const offsets = this.#offsets;
    const at = cluster * width;
    if (this.#counts[cluster] === 0) firsts.set(points.subarray(row * width, (row + 1) * width), at);
    this.#counts[cluster]! += times;
    for (let column = 0; column < width; column++)
      offsets[at + column]! += times * (points[row * width + column]! - firsts[at + column]!);
  }
}
