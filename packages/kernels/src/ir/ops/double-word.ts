// Arithmetic on unevaluated sums of two floats, which have about twice the precision. It uses no fused multiply-add,
// since WebAssembly has none that rounds the same way on every processor.
import type { Expr } from "../expr.ts";
import { getUpperHalf } from "./float.ts";

export interface DoubleWord {
  readonly high: Expr;
  readonly low: Expr;
}

/** The sum and its rounding error, for `larger` that is zero or of at least the magnitude of `smaller`. */
export function addOrdered(larger: Expr, smaller: Expr): DoubleWord {
  const high = larger.add(smaller);
  return { high, low: smaller.sub(high.sub(larger)) };
}

/** The sum and its rounding error. */
export function addUnordered(a: Expr, b: Expr): DoubleWord {
  const high = a.add(b);
  const roundedB = high.sub(a);
  return { high, low: a.sub(high.sub(roundedB)).add(b.sub(roundedB)) };
}

/** The product and its rounding error. */
export function multiplyWords(a: Expr, b: Expr): DoubleWord {
  const [upperA, upperB] = [getUpperHalf(a), getUpperHalf(b)];
  const [lowerA, lowerB] = [a.sub(upperA), b.sub(upperB)];
  const high = a.mul(b);
  const crossTerms = upperA.mul(upperB).sub(high).add(upperA.mul(lowerB)).add(lowerA.mul(upperB));
  return { high, low: crossTerms.add(lowerA.mul(lowerB)) };
}

export function multiplyDoubleWords(a: DoubleWord, b: DoubleWord): DoubleWord {
  const { high, low } = multiplyWords(a.high, b.high);
  return { high, low: low.add(a.high.mul(b.low).add(a.low.mul(b.high))) };
}

/** `larger` is zero or of at least the magnitude of `smaller`. */
export function addDoubleWords(larger: DoubleWord, smaller: DoubleWord): DoubleWord {
  const { high, low } = addOrdered(larger.high, smaller.high);
  return addOrdered(high, low.add(larger.low.add(smaller.low)));
}
