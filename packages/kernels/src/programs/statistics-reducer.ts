import { type DType, itemBytes } from "@spillway/core";
import type { TileProgram } from "../ir/program.ts";
import { Moments, type Statistics } from "./moments.ts";
import { type Column, createRecordReader, type Reducer, readField } from "./reducer.ts";
import { buildIntegerStatistics, buildShiftedStatistics, type Target } from "./statistics.ts";
import { joinSumHalves } from "./sum.ts";

type NumberColumn = Column<Int32Array | Float32Array | Float64Array>;
type Columns<Count extends number, List extends NumberColumn[] = []> = List["length"] extends Count
  ? List
  : Columns<Count, [...List, NumberColumn]>;

function mergeIntegerRecords(
  moments: Moments,
  recordCount: number,
  columns: readonly Column[],
  hasUpper: boolean,
): void {
  const [counts, mins, maxes, sums, squareSums, upperSums] = columns as Columns<6>;
  for (let record = 0; record < recordCount; record++) {
    const count = readField(counts, record);
    const sum = readField(sums, record);
    const wrapped = readField(squareSums, record);
    const squares = hasUpper ? joinSumHalves(wrapped, readField(upperSums, record)) : wrapped;
    // Moving the sums to an integer near the mean is exact.
    const shift = Math.round(sum / count);
    moments.extend(readField(mins, record), readField(maxes, record));
    moments.add(count, shift, sum - count * shift, squares - shift * (2 * sum - count * shift));
  }
}

const SCALES = Float64Array.from({ length: 256 }, (_, exponent) =>
  exponent === 0 ? 1 : 2 ** (exponent - 150),
);

function mergeShiftedRecords(
  moments: Moments,
  recordCount: number,
  columns: readonly Column[],
  isFloat: boolean,
): void {
  const [counts, mins, maxes, frames, shifts, sums, squares] = columns as Columns<7>;
  for (let record = 0; record < recordCount; record++) {
    const count = readField(counts, record);
    if (count === 0) continue;
    const min = readField(mins, record);
    const max = readField(maxes, record);
    moments.extend(min, max);
    if (min === max) {
      moments.add(count, Number(min), 0, 0);
      continue;
    }
    const frame = readField(frames, record);
    const scale = isFloat ? SCALES[frame]! : 1;
    const shift = (isFloat ? 0 : frame) + readField(shifts, record) * scale;
    moments.add(count, shift, readField(sums, record) * scale, readField(squares, record) * scale * scale);
  }
}

const programs = new Map<string, TileProgram>();

/** The count, NaN count, minimum, maximum, mean and standard deviation, in one pass. */
export function createStatisticsReducer(dtype: DType, target: Target): Reducer<Statistics> {
  const isFloat = dtype[0] === "f";
  const isExact = !isFloat && itemBytes(dtype) <= 2;
  const key = `${dtype} ${target}`;
  const program =
    programs.get(key) ?? (isExact ? buildIntegerStatistics(dtype) : buildShiftedStatistics(dtype, target));
  programs.set(key, program);
  const readRecords = createRecordReader(program);
  return {
    program,
    createMerger() {
      const moments = new Moments();
      return {
        add(records) {
          const { recordCount, columns } = readRecords(records);
          if (isExact) mergeIntegerRecords(moments, recordCount, columns, itemBytes(dtype) === 2);
          else mergeShiftedRecords(moments, recordCount, columns, isFloat);
        },
        finish: (count) => moments.result(count),
      };
    },
  };
}
