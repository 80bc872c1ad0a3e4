import { ArrayError, type DType } from "@spillway/core";
import { createVariable, type Expr, FALSE } from "../ir/expr.ts";
import type { TileProgram } from "../ir/program.ts";
import { getValueType } from "../ir/storage.ts";
import { getBitWidth, isFloat, isInteger, isSigned, type ScalarType } from "../ir/types.ts";
import { parseExpression } from "../parse/expression.ts";
import { widensTo } from "../parse/lower.ts";
import { buildFold, FoldTree } from "./fold.ts";
import { createRecordReader, type Merger, type Reducer, readField, type TileRunner } from "./reducer.ts";
import { buildSum, FloatSum, type GetTerm, sumIntegerRecords } from "./sum.ts";

const RESULT_TYPES = ["f32", "f64", "i32", "u32", "i64", "u64"] as const;
export type ResultType = (typeof RESULT_TYPES)[number];

/** WGSL expressions. Elements are combined in a fixed tree, so `combine` must be associative and commutative. */
export interface Reduction {
  /** Combined in once. It is the result for an empty vector. */
  readonly init: string;
  /** Of the element `x`. Default `"x"`. */
  readonly map?: string | undefined;
  /** Of two partial results, `a` and `b`. */
  readonly combine: string;
  /**
   * The type of `init`, `a`, `b` and the result, in which integers wrap. Without it they have the type of `x` (`u32`
   * for `bool`), and an integer result is exact or an `OUT_OF_RANGE` error. A 64-bit integer result is a bigint.
   */
  readonly type?: ResultType | undefined;
}

export interface ExpressionReducer extends Reducer<Promise<number | bigint>> {
  readonly type: ResultType;
}

function createOverflowError(type: ScalarType): ArrayError {
  const fix =
    getBitWidth(type) === 32
      ? `Set \`type\` to "${type[0]}64" to compute in 64 bits`
      : 'Set `type` to "f64" and convert each x with f64(x)';
  const message = `An intermediate result of reduce does not fit ${type}. ${fix}, or set it to "${type}" to let it wrap.`;
  return new ArrayError("OUT_OF_RANGE", message, { type });
}

/** An exact sum as the caller gets it. */
function toIntegerResult(total: bigint, type: ScalarType, wraps: boolean): number | bigint {
  const width = getBitWidth(type);
  const value = wraps ? (isSigned(type) ? BigInt.asIntN : BigInt.asUintN)(width, total) : total;
  if (width === 64) return value;
  if (Number.isSafeInteger(Number(value))) return Number(value);
  const message = `The sum is ${value}, which a number cannot hold exactly. Set \`type\` to "${type[0]}64" to get a bigint.`;
  throw new ArrayError("OUT_OF_RANGE", message, { value });
}

/** Returns a function that throws if any record's last output, a bool, says that it overflowed. */
function createOverflowCheck(program: TileProgram, type: ScalarType): (records: Uint8Array) => void {
  if (program.outputs.at(-1)!.type !== "bool") return () => {};
  const readRecords = createRecordReader(program);
  return (records) => {
    const { recordCount, columns } = readRecords(records);
    for (let record = 0; record < recordCount; record++)
      if (readField(columns.at(-1)!, record) !== 0) throw createOverflowError(type);
  };
}

function isSum(combine: (a: Expr, b: Expr) => { value: Expr }, type: ScalarType): boolean {
  const [a, b] = [createVariable(type), createVariable(type)];
  const { op, args } = combine(a, b).value;
  return (op === "add" || op === "exactAdd") && args.includes(a) && args.includes(b);
}

/** The exact sum of 32-bit terms needs no 64-bit arithmetic, so a widening of each term is left out. */
function withoutWidening(getTerm: GetTerm): GetTerm {
  return (x) => {
    const { value, overflow } = getTerm(x);
    const [operand] = value.args;
    if (value.op === "convert" && isInteger(value.type) && widensTo(operand!.type, value.type))
      return { value: operand!, overflow };
    const isCount = value.op === "select" && value.args[1]!.detail === 1n && value.args[2]!.detail === 0n;
    return { value: isCount && isInteger(value.type) ? operand!.convert("u32") : value, overflow };
  };
}

/** Parses a reduction of elements of that dtype. */
export function createReducer(reduction: Reduction, dtype: DType): ExpressionReducer {
  if (!reduction)
    throw new ArrayError("INVALID_ARGUMENT", `reduce needs { init, combine }; got ${reduction}.`);
  const valueType = getValueType(dtype);
  const { type = valueType === "bool" ? "u32" : valueType } = reduction;
  if (!RESULT_TYPES.includes(type))
    throw new ArrayError(
      "INVALID_ARGUMENT",
      `\`type\` must be one of ${RESULT_TYPES.join(", ")}; got ${type}.`,
      { type },
    );
  const parse = (label: string, text: string, parameters = {}) =>
    parseExpression({ label, text, parameters, resultType: type });
  const init = parse("init", reduction.init);
  const term = parse("map", reduction.map ?? `${type}(x)`, { x: valueType });
  const combine = parse("combine", reduction.combine, { a: type, b: type });
  const checked = reduction.type === undefined && isInteger(type);
  if (checked && ![init, term, combine].every(({ hasIrForm }) => hasIrForm)) {
    const message = `An integer reduce that runs as plain WGSL (with vectors, matrices, arrays or too many operations) cannot be checked for overflow. Set \`type\`, such as "${type}".`;
    throw new ArrayError("INVALID_ARGUMENT", message);
  }

  const sums = isSum(combine.apply, type);
  const getTerm = sums ? withoutWidening(term.apply) : term.apply;
  const sample = getTerm(createVariable(valueType));
  const program = sums
    ? buildSum(dtype, sample.value.type, getTerm, checked && sample.overflow !== FALSE)
    : buildFold(dtype, type, getTerm, combine.apply, checked);
  const fold = buildFold(type, type, (value) => ({ value }), combine.apply, checked);
  const initial = buildFold(
    type,
    type,
    () => init.apply(),
    (value) => ({ value }),
    checked,
  );
  const readRecords = createRecordReader(program);
  const checkRecords = createOverflowCheck(program, type);
  const checkFolded = createOverflowCheck(fold, type);

  const evaluateInit = async (run: TileRunner): Promise<number | bigint> => {
    const records = await run(initial, new Uint8Array(getBitWidth(type) / 8));
    checkFolded(records);
    return readField(createRecordReader(initial)(records).columns[0]!, 0);
  };
  const createMerger = (run: TileRunner): Merger<Promise<number | bigint>> => {
    const partials = sums ? new FloatSum() : new FoldTree(fold, run, checkFolded);
    let integerTotal = 0n;
    return {
      add(records) {
        checkRecords(records);
        const { recordCount, columns } = readRecords(records);
        if (sums && !isFloat(type)) integerTotal += sumIntegerRecords(recordCount, columns[0]!, columns[1]!);
        else
          for (let record = 0; record < recordCount; record++)
            partials.add(readField(columns[0]!, record) as number);
      },
      async finish() {
        const start = await evaluateInit(run);
        if (sums && !isFloat(type)) return toIntegerResult(integerTotal + BigInt(start), type, !checked);
        partials.add(start as number);
        if (partials instanceof FoldTree) return partials.finish();
        return type === "f32" ? Math.fround(partials.value) : partials.value;
      },
    };
  };
  return { program, type, createMerger };
}
