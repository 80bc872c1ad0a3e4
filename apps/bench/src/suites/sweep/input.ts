import type { DType } from "@spillway/page-store";
import type { Statistics } from "@spillway/paged-vector/cpu";
import type { Python } from "../python.ts";

/** The file that the sweep is on, which lies in `folder` as in.npy. */
export interface Input {
  readonly folder: string;
  readonly python: Python;
  readonly dtype: DType;
  readonly statistics: Statistics;
  /** Of the elements plus one, or of their negations if they are booleans. */
  readonly mappedCrc: number;
}
