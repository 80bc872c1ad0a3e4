import type { Reduction } from "@spillway/kernels/expressions";
import type { Elements } from "./elements.ts";

/** What `reduce` gives: a bigint for a 64-bit integer `type`, or with no `type` for 64-bit integer elements. */
export type ReductionResult<R extends Reduction, T extends Elements> = R extends {
  readonly type: "i64" | "u64";
}
  ? bigint
  : R extends { readonly type: string }
    ? number
    : T[number];
