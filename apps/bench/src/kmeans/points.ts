import { itemBytes, type PagedArray } from "@spillway/page-store";
import { elementsType } from "@spillway/paged-vector/cpu";
import type { JobOptions } from "@spillway/paged-vector/gpu";

/**
 * For each cluster, how many rows are nearest to it, and their mean if there are any. A mean depends on those rows
 * alone. Were it summed as offsets from the centroid, its rounding would change at every step, and never settle.
 */
export interface Totals {
  readonly counts: Float64Array;
  readonly means: Float64Array;
}

/** Some rows' nearest centroids, or -1, and their squared distances. */
export type Labelled = (firstRow: number, labels: Int32Array, distances: Float64Array) => unknown;

/** The two passes of k-means, on some processor. A tie goes to the first centroid. A row that is not finite has none. */
export interface Passes {
  /** Rounds a coordinate to what the passes compute with. */
  round(value: number): number;
  total(centroids: Float64Array, options: JobOptions): Promise<Totals>;
  label(centroids: Float64Array, visit: Labelled, options: JobOptions): Promise<void>;
}

export const MAX_CLUSTERS: number = 1 << 16;
export const MAX_WIDTH: number = 60_000;
export const MAX_COORDINATES: number = 1 << 24;

/** All the axes after the first make a row. */
export function sizeOf({ shape }: Pick<PagedArray, "shape">): { rows: number; width: number } {
  return { rows: shape[0] ?? 1, width: shape.slice(1).reduce((product, size) => product * size, 1) };
}

export async function readRows(array: PagedArray, firstRow: number, rows: number): Promise<Float64Array> {
  const { dtype } = array;
  const { width } = sizeOf(array);
  const values = new (elementsType<Float64Array>(dtype))(rows * width);
  await array.read(firstRow * width * itemBytes(dtype), new Uint8Array(values.buffer), { cached: true });
  const numbers = asNumbers(values);
  return numbers instanceof Float64Array ? numbers : new Float64Array(numbers);
}

export function asNumbers(values: ArrayLike<number> | BigInt64Array | BigUint64Array): ArrayLike<number> {
  const isBig = values instanceof BigInt64Array || values instanceof BigUint64Array;
  return isBig ? Float64Array.from(values, Number) : values;
}

/** The array, read-only, for a vector that must not close it. */
export function borrow(array: PagedArray): PagedArray {
  const { dtype, shape, length } = array;
  return { dtype, shape, length, read: array.read.bind(array), close: async () => {} };
}
