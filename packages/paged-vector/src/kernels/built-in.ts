// The kernels of map, reduce and statistics, for buffers of your own.
import type { DType } from "@spillway/core";
import { createStatisticsReducer, type Reducer, runTilesOnHost, type Statistics } from "@spillway/kernels";
import { parseMap, parseReduction, type Reduction, type ResultType } from "@spillway/kernels/expressions";
import {
  generateMapKernel,
  generateTileKernel,
  type MapKernel,
  type WindowKernel,
} from "@spillway/kernels/wgsl";
import { bytesOf } from "../core/elements.ts";
import { parseForGpu } from "../gpu/compile.ts";

/** Each lane leaves one record in `output`, from index `params.to` on. */
interface MergingKernel<Result> extends WindowKernel {
  /** Merges one window's output into the running result. */
  add(output: ArrayBufferView): void;
  /** `count` is the number of elements in all the windows. */
  result(count: number): Result;
}

export type StatisticsKernel = MergingKernel<Statistics>;

/** For a float, or with a `combine` other than `a + b` and a `type`, a record is one partial result of that type. */
export interface ReduceKernel extends MergingKernel<Promise<number | bigint>> {
  readonly type: ResultType;
}

function toMergingKernel<Result>(reducer: Reducer<Result>): MergingKernel<Result> {
  const merger = reducer.createMerger(runTilesOnHost);
  return {
    ...generateTileKernel(reducer.program),
    add: (output) => merger.add(bytesOf(output)),
    result: merger.finish,
  };
}

/** With `inPlace` the kernel has no `input`, and reads `output` instead. */
export function mapKernel(text: string, fromType: DType, toType: DType, inPlace = false): MapKernel {
  return generateMapKernel(
    parseForGpu(() => parseMap(text, fromType, toType)),
    inPlace,
  );
}

export function reduceKernel(reduction: Reduction, dtype: DType): ReduceKernel {
  const reducer = parseForGpu(() => parseReduction(reduction, dtype));
  return { ...toMergingKernel(reducer), type: reducer.type };
}

export function statisticsKernel(dtype: DType): StatisticsKernel {
  return toMergingKernel(createStatisticsReducer(dtype, "gpu"));
}
