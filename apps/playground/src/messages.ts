// What the page and its worker send each other.
import type { ListedArray } from "@spillway/array-files";
import type { ArrayLayout, DType } from "@spillway/page-store";
import type { Statistics } from "@spillway/paged-vector/gpu";

export interface Source {
  readonly input: File | FileSystemDirectoryHandle;
  readonly array?: string | undefined;
  readonly rawDtype?: DType | undefined;
}

/** Values on a grid, row by row. */
export interface Picture {
  readonly width: number;
  readonly height: number;
  readonly values: Float64Array;
}

/** Of the finite values, in bins of one width from `low` up. */
export interface Histogram {
  readonly low: number;
  readonly high: number;
  readonly binWidth: number;
  readonly counts: readonly number[];
}

export interface PageMap {
  readonly label: string;
  readonly pageCount: number;
  readonly pageBytes: number;
  readonly residentCount: number;
  /** For each equal stretch of the array, whether a page of it is on the GPU. */
  readonly cells: readonly boolean[];
}

export interface Activity {
  readonly phase: string;
  readonly doneBytes: number;
  readonly totalBytes: number;
  readonly bytesPerSecond: number;
  readonly memory: { heldBytes: number; peakBytes: number; budgetBytes: number } | undefined;
  readonly pageMaps: readonly PageMap[];
}

export interface SimulationState {
  readonly stateBytes: number;
  readonly budgetBytes: number;
  readonly step: number;
  readonly checkpointStep: number;
  readonly resumedFromStep: number;
  readonly picture: Picture;
}

/** A job's news, each part as soon as it is known. */
export interface News {
  readonly activity?: Activity;
  readonly arrays?: readonly ListedArray[];
  readonly layout?: ArrayLayout;
  readonly picture?: Picture;
  readonly statistics?: Statistics;
  readonly histogram?: Histogram;
  readonly simulation?: SimulationState;
}

/** An error's own fields do not survive the trip between threads, so they travel in this. */
export type Outcome<T> =
  | { readonly value: T }
  | { readonly cancelled: true }
  | { readonly message: string; readonly code: string | undefined };
