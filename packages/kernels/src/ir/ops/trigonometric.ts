// The trigonometric functions and their inverses, for arguments of any size.
import { branch, type Expr, select } from "../expr.ts";
import { getBitWidth, getFloatFormat } from "../types.ts";
import {
  getSmallAngleLimit,
  type ReducedAngle,
  reduceLargeAngle,
  reduceSmallAngle,
} from "./angle-reduction.ts";
import { getPi, splitConstant } from "./constants.ts";
import { applyOddFunction } from "./exponential.ts";
import { abs, evaluateSeries, factorial, flipSign, getSignBit, isNan, negate } from "./float.ts";

function getSineAndCosine(r: Expr): [sine: Expr, cosine: Expr] {
  const z = r.mul(r);
  const sineTail = evaluateSeries(z, [4, 8], (k) => (-1) ** (k + 1) / factorial(2 * k + 3));
  const cosineTail = evaluateSeries(z, [4, 7], (k) => (-1) ** k / factorial(2 * k + 4));
  return [r.add(r.mul(z).mul(sineTail)), r.coerce(1).sub(z.mul(0.5).sub(z.mul(z).mul(cosineTail)))];
}

function applyToAngle(magnitude: Expr, evaluate: (angle: ReducedAngle) => Expr): Expr {
  const isLarge = magnitude.gt(getSmallAngleLimit(magnitude)).and(magnitude.lt(Infinity));
  return branch(isLarge, evaluate(reduceLargeAngle(magnitude)), evaluate(reduceSmallAngle(magnitude)));
}

function getSine({ r, quadrant }: ReducedAngle): Expr {
  const signBit = quadrant.and(2).shl(getBitWidth(r.type) - 2);
  return flipSign(select(quadrant.and(1).eq(0), ...getSineAndCosine(r)), signBit);
}

function getTangent({ r, quadrant }: ReducedAngle): Expr {
  const [sine, cosine] = getSineAndCosine(r);
  const isEven = quadrant.and(1).eq(0);
  return select(isEven, sine, negate(cosine)).div(select(isEven, cosine, sine));
}

export const sin = (x: Expr): Expr => applyOddFunction(x, (a) => applyToAngle(a, getSine));
export const tan = (x: Expr): Expr => applyOddFunction(x, (a) => applyToAngle(a, getTangent));

export function cos(x: Expr): Expr {
  return applyToAngle(abs(x), ({ r, quadrant }) => getSine({ r, quadrant: quadrant.add(1) }));
}

/** The angle is a multiple of π/4, plus or minus the arctangent of a ratio of at most tan(π/8). */
export function atan2(y: Expr, x: Expr): Expr {
  const { mantissaBits } = getFloatFormat(x.type);
  const [height, width] = [abs(y), abs(x)];
  const isSteep = height.gt(width);
  const [smaller, larger] = [height.min(width), height.max(width)];
  const ratio = smaller.div(larger).replaceIf(smaller.eq(Infinity), 1).replaceIf(larger.eq(0), 0);
  const isDiagonal = ratio.gt(Math.SQRT2 - 1);
  const t = ratio.replaceIf(isDiagonal, ratio.sub(1).div(ratio.add(1)));
  const z = t.mul(t);
  const offset = t.add(t.mul(z).mul(evaluateSeries(z, [8, 20], (k) => (-1) ** (k + 1) / (2 * k + 3))));

  const isLeft = x.asSigned().lt(0);
  let multiple = isDiagonal.convert(x.type);
  multiple = multiple.replaceIf(isSteep, x.coerce(2).sub(multiple));
  multiple = multiple.replaceIf(isLeft, x.coerce(4).sub(multiple));
  const [high, low] = splitConstant(getPi() / 4n, [mantissaBits - 1]);
  const signedOffset = offset.replaceIf(isSteep.xor(isLeft), negate(offset));
  const angle = multiple.mul(high!).add(signedOffset.add(multiple.mul(low!)));
  // A subnormal ratio is its own arctangent, and a GPU would flush it in the sums above.
  const positive = angle.replaceIf(multiple.eq(0).and(ratio.lt(2 ** -mantissaBits)), ratio);
  return flipSign(positive, getSignBit(y)).replaceIf(isNan(x).or(isNan(y)), Number.NaN);
}

/** sqrt(1 - x^2), without cancellation near ±1. */
const getComplement = (x: Expr): Expr => x.coerce(1).sub(x).mul(x.add(1)).apply("sqrt");

export const atan = (x: Expr): Expr => atan2(x, x.coerce(1));
export const asin = (x: Expr): Expr => atan2(x, getComplement(x));
export const acos = (x: Expr): Expr => atan2(getComplement(x), x);
