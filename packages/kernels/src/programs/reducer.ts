import { getRecordLayout, type TileProgram } from "../ir/program.ts";
import { type ScalarArray, viewScalars } from "../ir/types.ts";

/** Runs a program on a few elements that the host holds, and returns its records in memory of their own. */
export type TileRunner = (program: TileProgram, elements: Uint8Array) => Uint8Array | Promise<Uint8Array>;

/** Merges one job's records on the host. */
export interface Merger<Result> {
  /** Takes the next tiles' records, in order. It keeps no reference to them. */
  add(records: Uint8Array): void;
  /** `count` is the number of elements in all the tiles. */
  finish(count: number): Result;
}

/** A reduction of a whole array: a program for its tiles, and the way to merge their records. */
export interface Reducer<Result> {
  readonly program: TileProgram;
  createMerger(run: TileRunner): Merger<Result>;
}

/** One output of all the records: that of record `i` is `values[start + i * stride]`. */
export interface Column<Values extends ScalarArray = ScalarArray> {
  readonly values: Values;
  readonly start: number;
  readonly stride: number;
}

/** Returns a function that views records as a column for each of the program's outputs. */
export function createRecordReader(
  program: TileProgram,
): (records: Uint8Array) => { recordCount: number; columns: Column[] } {
  const { byteLength, byteOffsets } = getRecordLayout(program);
  return (records) => ({
    recordCount: records.length / byteLength,
    columns: program.outputs.map(({ type }, index) => {
      const values = viewScalars(type, records);
      const size = values.BYTES_PER_ELEMENT;
      return { values, start: byteOffsets[index]! / size, stride: byteLength / size };
    }),
  });
}

export function readField<Values extends ScalarArray>(
  { values, start, stride }: Column<Values>,
  record: number,
): Values[number] {
  return values[start + record * stride]!;
}
