// Sums, which need no rounding to the result's type until the end.
import type { DType } from "@spillway/core";
import { constant, createVariable, type Expr } from "../ir/expr.ts";
import { exactAdd } from "../ir/ops/float.ts";
import type { TileProgram } from "../ir/program.ts";
import { getBitWidth, isFloat, type ScalarType } from "../ir/types.ts";
import { type Column, readField } from "./reducer.ts";

/** A term, and where integer arithmetic that it depends on has wrapped, if that is checked. */
export type GetTerm = (x: Expr) => { readonly value: Expr; readonly overflow?: Expr | undefined };

/**
 * A float's record is its sum. An integer's is its wrapped sum and the sum of its upper halves, which together give the
 * exact sum. With `checked`, a last output says whether any term overflowed.
 */
export function buildSum(
  inputDtype: DType,
  type: ScalarType,
  getTerm: GetTerm,
  checked: boolean,
): TileProgram {
  const types: ScalarType[] = [
    ...(isFloat(type) ? [type] : [type, type]),
    ...(checked ? ["bool" as const] : []),
  ];
  const targets = types.map(createVariable);
  const getTerms = (x: Expr): Expr[] => {
    const { value, overflow } = getTerm(x);
    return [
      value,
      ...(isFloat(type) ? [] : [value.shr(getBitWidth(type) / 2)]),
      ...(checked ? [overflow!] : []),
    ];
  };
  const add = (a: Expr, b: Expr): Expr =>
    a.type === "bool" ? a.or(b) : isFloat(type) ? exactAdd(a, b) : a.add(b);
  return {
    kind: "tiles",
    inputDtype,
    outputs: targets,
    statements: [
      {
        kind: "reduce",
        coverage: "all",
        targets,
        identity: types.map((each) => constant(each, 0)),
        getTerms,
        combine: (a, b) => a.map((field, index) => add(field, b[index]!)),
      },
    ],
  };
}

/** The exact sum of a tile's 32-bit integers. Their lower halves sum to less than 2^32. */
export function joinSumHalves(wrappedSum: number, upperSum: number): number {
  return upperSum * 0x1_0000 + ((wrappedSum - (upperSum << 16)) >>> 0);
}

/** The exact sum of integer records. */
export function sumIntegerRecords(recordCount: number, wrappedSums: Column, upperSums: Column): bigint {
  let [total, part] = [0n, 0];
  for (let record = 0; record < recordCount; record++) {
    const wrapped = readField(wrappedSums, record);
    const upper = readField(upperSums, record);
    if (typeof upper === "bigint")
      total += (upper << 32n) + BigInt.asUintN(64, (wrapped as bigint) - (upper << 32n));
    else part += joinSumHalves(wrapped as number, upper);
    if (Math.abs(part) < 2 ** 52) continue;
    total += BigInt(part);
    part = 0;
  }
  return total + BigInt(part);
}

/** Neumaier's compensated sum, whose error does not grow with the number of terms. */
export class FloatSum {
  #sum = 0;
  #error = 0;

  get value(): number {
    return Number.isFinite(this.#sum) ? this.#sum + this.#error : this.#sum;
  }

  add(term: number): void {
    const sum = this.#sum + term;
    this.#error += Math.abs(term) > Math.abs(this.#sum) ? term - sum + this.#sum : this.#sum - sum + term;
    this.#sum = sum;
  }
}
