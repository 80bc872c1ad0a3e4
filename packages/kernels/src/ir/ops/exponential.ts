// Exponentials, logarithms and the hyperbolic functions, by range reduction and Taylor series.
import { type Expr, select } from "../expr.ts";
import { getFloatFormat } from "../types.ts";
import { getLn2, splitConstant } from "./constants.ts";
import {
  abs,
  decompose,
  evaluateSeries,
  factorial,
  flipSign,
  getExponentLimit,
  getPowerOfTwo,
  getSignBit,
  scaleByPowerOfTwo,
} from "./float.ts";

/** The product of the first part and any exponent is exact. */
export function splitLn2(x: Expr): [high: number, low: number] {
  return splitConstant(getLn2(), [x.type === "f32" ? 16 : 42]) as [number, number];
}

/** Keeps NaN. */
export const clampMagnitude = (x: Expr, limit: number): Expr => x.min(limit).max(-limit);

/** exp(r) - 1 - r, for |r| up to ln(2) / 2. */
export function getExpTail(r: Expr): Expr {
  return r.mul(r).mul(evaluateSeries(r, [6, 12], (k) => 1 / factorial(k + 2)));
}

/** exp(x) is (1 + fraction) × 2^exponent. */
function reduceExp(x: Expr): { fraction: Expr; exponent: Expr } {
  const [high, low] = splitLn2(x);
  const clamped = clampMagnitude(x, getExponentLimit(x) * Math.LN2);
  const exponent = clamped.mul(Math.LOG2E).apply("round");
  const r = clamped.sub(exponent.mul(high)).sub(exponent.mul(low));
  return { fraction: r.add(getExpTail(r)), exponent };
}

export function exp(x: Expr): Expr {
  const { fraction, exponent } = reduceExp(x);
  return scaleByPowerOfTwo(fraction.add(1), exponent);
}

export function exp2(x: Expr): Expr {
  const clamped = clampMagnitude(x, getExponentLimit(x));
  const exponent = clamped.apply("round");
  const r = clamped.sub(exponent).mul(Math.LN2);
  return scaleByPowerOfTwo(r.add(getExpTail(r)).add(1), exponent);
}

/** Gives a logarithm its values at zero, infinity, NaN and negative numbers. */
function withLogSpecialValues(x: Expr, result: Expr): Expr {
  const special = x.replaceIf(x.lt(0), Number.NaN).replaceIf(x.eq(0), -Infinity);
  return select(x.gt(0).and(x.lt(Infinity)), result, special);
}

/** log(x) is exponent × ln(2) + f - correction. It sums the series of 2 × atanh(s), with s = f / (2 + f). */
function reduceLog(x: Expr): { exponent: Expr; f: Expr; correction: Expr } {
  const { significand, exponent } = decompose(x, Math.SQRT1_2);
  const f = significand.sub(1);
  const s = f.div(f.add(2));
  const z = s.mul(s);
  const tail = z.mul(evaluateSeries(z, [4, 10], (k) => 2 / (2 * k + 3)));
  return { exponent, f, correction: s.mul(f.sub(tail)) };
}

/** log(x) + addend, where the addend is small. */
function addToLog(x: Expr, addend: Expr | undefined): Expr {
  const [high, low] = splitLn2(x);
  const { exponent, f, correction } = reduceLog(x);
  const small = addend ? exponent.mul(low).add(addend) : exponent.mul(low);
  return withLogSpecialValues(x, exponent.mul(high).add(f.sub(correction.sub(small))));
}

export const log = (x: Expr): Expr => addToLog(x, undefined);

export function log2(x: Expr): Expr {
  const { exponent, f, correction } = reduceLog(x);
  return withLogSpecialValues(x, exponent.add(f.sub(correction).mul(Math.LOG2E)));
}

/** log(1 + x). The addend restores what the sum rounded away. */
function log1p(x: Expr): Expr {
  const sum = x.add(1);
  return addToLog(sum, x.sub(sum.sub(1)).div(sum));
}

/** Below this magnitude, x^3 is less than the rounding error of x. */
const getLinearLimit = (x: Expr): number => 2 ** -((getFloatFormat(x.type).mantissaBits + 3) >> 1);

/** Extends `getPositive`, which is about x near 0, to negative numbers. Tiny values, subnormals too, pass unchanged. */
export function applyOddFunction(x: Expr, getPositive: (magnitude: Expr) => Expr): Expr {
  const magnitude = abs(x);
  return flipSign(getPositive(magnitude), getSignBit(x)).replaceIf(magnitude.lt(getLinearLimit(x)), x);
}

/** exp(x) / 2, which is finite for a little longer than exp(x). */
function getHalfExp(x: Expr): Expr {
  const { fraction, exponent } = reduceExp(x);
  return scaleByPowerOfTwo(fraction.add(1), exponent.sub(1));
}

export function cosh(x: Expr): Expr {
  const half = getHalfExp(abs(x));
  return half.add(x.coerce(0.25).div(half));
}

export function sinh(x: Expr): Expr {
  return applyOddFunction(x, (a) => {
    const half = getHalfExp(a);
    const z = a.mul(a);
    const small = a.add(a.mul(z).mul(evaluateSeries(z, [5, 9], (k) => 1 / factorial(2 * k + 3))));
    return half.sub(x.coerce(0.25).div(half)).replaceIf(a.lt(1), small);
  });
}

export function tanh(x: Expr): Expr {
  return applyOddFunction(x, (a) => {
    // The result rounds to 1 well before 20.
    const { fraction, exponent } = reduceExp(a.min(20).mul(2));
    const scale = getPowerOfTwo(exponent);
    const expm1 = scale.mul(fraction).add(scale.sub(1));
    return expm1.div(expm1.add(2));
  });
}

/** log(1 + y), or log(2x) where x is so large that they are equal and y may have overflowed. */
function getInverseHyperbolic(x: Expr, y: Expr): Expr {
  const isLarge = x.gt(1 / getLinearLimit(x));
  return log1p(y.replaceIf(isLarge, x.sub(1))).add(select(isLarge, x.coerce(Math.LN2), x.coerce(0)));
}

export function asinh(x: Expr): Expr {
  return applyOddFunction(x, (a) => {
    const z = a.mul(a);
    return getInverseHyperbolic(a, a.add(z.div(z.add(1).apply("sqrt").add(1))));
  });
}

export function acosh(x: Expr): Expr {
  const t = x.sub(1);
  return getInverseHyperbolic(x, t.add(t.mul(t).add(t.mul(2)).apply("sqrt"))).replaceIf(x.lt(1), Number.NaN);
}

export function atanh(x: Expr): Expr {
  return applyOddFunction(x, (a) => log1p(a.mul(2).div(a.coerce(1).sub(a))).mul(0.5));
}
