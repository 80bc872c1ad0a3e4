// pow(x, y) is exp(y × log(x)). The exponential multiplies the logarithm's error by up to 709, so that is computed
// in double-word arithmetic.
import { type Expr, isConstant, select } from "../expr.ts";
import { getFloatFormat } from "../types.ts";
import { FIXED_ONE, splitConstant } from "./constants.ts";
import {
  addDoubleWords,
  addOrdered,
  addUnordered,
  type DoubleWord,
  multiplyDoubleWords,
  multiplyWords,
} from "./double-word.ts";
import { clampMagnitude, getExpTail, splitLn2 } from "./exponential.ts";
import {
  abs,
  decompose,
  evaluateSeries,
  exactMul,
  flipSign,
  getExponentLimit,
  getSignBit,
  isInf,
  isNan,
  scaleByPowerOfTwo,
} from "./float.ts";

/** For a positive finite x. It sums 2s + s^3 × (2/3 + …), where s = (m - 1) / (m + 1) and m is the significand. */
function getPreciseLog(x: Expr): DoubleWord {
  const { significand, exponent } = decompose(x, Math.SQRT1_2);
  const numerator = significand.sub(1);
  const denominator = addOrdered(x.coerce(2), numerator);
  const quotient = numerator.div(denominator.high);
  const product = multiplyWords(quotient, denominator.high);
  const residual = numerator.sub(product.high).sub(product.low).sub(quotient.mul(denominator.low));
  const s = { high: quotient, low: residual.div(denominator.high) };

  const z = multiplyDoubleWords(s, s);
  const [leading, trailing] = splitConstant((2n * FIXED_ONE) / 3n, [getFloatFormat(x.type).mantissaBits + 1]);
  const higherTerms = z.high.mul(evaluateSeries(z.high, [5, 11], (k) => 2 / (2 * k + 5)));
  const factor = addOrdered(x.coerce(leading!), higherTerms.add(trailing!));
  const tail = multiplyDoubleWords(multiplyDoubleWords(z, s), factor);
  const [high, low] = splitLn2(x);
  return addDoubleWords(
    { high: exponent.mul(high), low: exponent.mul(low) },
    addDoubleWords({ high: s.high.mul(2), low: s.low.mul(2) }, tail),
  );
}

function getPreciseExp(w: DoubleWord): Expr {
  const [high, low] = splitLn2(w.high);
  const clamped = clampMagnitude(w.high, getExponentLimit(w.high) * Math.LN2);
  const exponent = clamped.mul(Math.LOG2E).apply("round");
  const trailing = w.low.replaceIf(clamped.ne(w.high), 0).sub(exponent.mul(low));
  const r = addUnordered(clamped.sub(exponent.mul(high)), trailing);
  const linear = addOrdered(w.high.coerce(1), r.high);
  const rest = linear.low.add(getExpTail(r.high).add(r.low.mul(linear.high)));
  return scaleByPowerOfTwo(linear.high.add(rest), exponent);
}

/** With the special cases of C and numpy. A result that is representable, such as 10^3, is exact. */
export function pow(x: Expr, y: Expr): Expr {
  const square = exactMul(x, x);
  if (isConstant(y, 2)) return square;
  if (isConstant(y, 3)) return exactMul(square, x);
  if (isConstant(y, 4)) return exactMul(square, square);

  const magnitude = abs(x);
  // Any larger exponent also overflows or underflows, unless the magnitude is 1.
  const factor = clampMagnitude(y, 2 ** (getFloatFormat(x.type).mantissaBits + 12));
  const regular = getPreciseExp(
    multiplyDoubleWords(getPreciseLog(magnitude), { high: factor, low: x.coerce(0) }),
  );
  const isInfinite = isInf(x);
  const limit = select(isInfinite.eq(y.gt(0)), x.coerce(Infinity), x.coerce(0));
  const unsigned = regular.replaceIf(isInfinite.or(x.eq(0)), limit);

  const isIntegral = y.apply("trunc").eq(y);
  const half = y.mul(0.5);
  const isOdd = isIntegral.and(half.apply("trunc").ne(half));
  const isUndefined = x.lt(0).and(isInfinite.not()).and(isIntegral.not()).or(isNan(x)).or(isNan(y));
  return unsigned
    .replaceIf(isOdd, flipSign(unsigned, getSignBit(x)))
    .replaceIf(isUndefined, Number.NaN)
    .replaceIf(y.eq(0).or(x.eq(1)), 1);
}
