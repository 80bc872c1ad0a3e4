// Float operations that are exact, and the building blocks of those that are approximated.
import { constant, type Expr, iterate, type Operand, select } from "../expr.ts";
import { getFloatFormat } from "../types.ts";

export const exactAdd = (a: Expr, b: Operand): Expr => a.apply("exactAdd", b);
export const exactSub = (a: Expr, b: Operand): Expr => exactAdd(a, negate(a.coerce(b)));
export const exactMul = (a: Expr, b: Operand): Expr => a.apply("exactMul", b);

/** The sign bit alone, as an unsigned integer. */
export const getSignBit = (x: Expr): Expr => x.asUnsigned().and(getFloatFormat(x.type).signMask);

/** Flips the sign where `signBit`, as from `getSignBit`, is set. */
export const flipSign = (x: Expr, signBit: Operand): Expr => x.asUnsigned().xor(signBit).bitcast(x.type);

export function negate(x: Expr): Expr {
  const { signMask } = getFloatFormat(x.type);
  if (x.op !== "constant") return flipSign(x, signMask);
  return constant(x.asUnsigned().type, (x.detail as bigint) ^ signMask).bitcast(x.type);
}

export const abs = (x: Expr): Expr =>
  x
    .asUnsigned()
    .and(getFloatFormat(x.type).signMask - 1n)
    .bitcast(x.type);
export const isNan = (x: Expr): Expr => x.ne(x);
export const isInf = (x: Expr): Expr => abs(x).eq(Infinity);
const isFiniteNumber = (x: Expr): Expr => abs(x).lt(Infinity);

function isNumberConstant(x: Expr): boolean {
  if (x.op !== "constant") return false;
  const infinity = x.coerce(Infinity).detail as bigint;
  return ((x.detail as bigint) & (getFloatFormat(x.type).signMask - 1n)) <= infinity;
}

/** numpy's `minimum` or `maximum`, which return NaN if either operand is NaN. */
export function getExtreme(op: "min" | "max", a: Expr, b: Expr): Expr {
  if (isNumberConstant(b)) return a.apply(op, b);
  return isNumberConstant(a) ? b.apply(op, a) : a.apply(op, b).replaceIf(isNan(b), b);
}

export function sign(x: Expr): Expr {
  return x.replaceIf(x.eq(0), 0).replaceIf(x.gt(0), 1).replaceIf(x.lt(0), -1);
}

/** Horner's rule, with the constant term first. */
function evaluatePolynomial(x: Expr, coefficients: readonly number[]): Expr {
  const highest = x.coerce(coefficients.at(-1)!);
  return coefficients.slice(0, -1).reduceRight((sum, coefficient) => sum.mul(x).add(coefficient), highest);
}

/** The first terms of a series: as many as an f32 or an f64 result needs. */
export function evaluateSeries(
  x: Expr,
  [f32Count, f64Count]: readonly [f32Count: number, f64Count: number],
  getCoefficient: (index: number) => number,
): Expr {
  const coefficients = Array.from({ length: x.type === "f32" ? f32Count : f64Count }, (_, i) =>
    getCoefficient(i),
  );
  if (coefficients.length <= 6) return evaluatePolynomial(x, coefficients);
  // The even and the odd terms form two chains, which a core runs side by side.
  const square = x.mul(x);
  const [even, odd] = [0, 1].map((parity) => coefficients.filter((_, index) => index % 2 === parity));
  return evaluatePolynomial(square, even!).add(evaluatePolynomial(square, odd!).mul(x));
}

export const factorial = (n: number): number => (n <= 1 ? 1 : n * factorial(n - 1));

/** Adding this to a small float rounds it to an integer, which the low bits of the sum then hold. */
const getRoundingOffset = (x: Expr): number => 1.5 * 2 ** getFloatFormat(x.type).mantissaBits;

/** The low bits are those of the integer nearest to `x`, in two's complement. The high bits are arbitrary. */
export const toIntegerBits = (x: Expr): Expr => x.add(getRoundingOffset(x)).asUnsigned();

/** Converts an unsigned integer that fits the mantissa. WebAssembly has no vector conversion for 64 bits. */
export function fromIntegerBits(bits: Expr): Expr {
  const type = bits.type === "u32" ? "f32" : "f64";
  const offset = constant(type, 2 ** getFloatFormat(type).mantissaBits);
  return bits.or(offset.asUnsigned()).bitcast(type).sub(offset);
}

/** 2^n, for an integer `n` in the range of normal exponents. */
export function getPowerOfTwo(n: Expr): Expr {
  return toIntegerBits(n)
    .shl(getFloatFormat(n.type).mantissaBits)
    .add(n.coerce(1).asUnsigned())
    .bitcast(n.type);
}

/** Beyond this exponent, in either direction, every value near 1 overflows or underflows. */
export function getExponentLimit(x: Expr): number {
  const { bias, mantissaBits } = getFloatFormat(x.type);
  return bias + mantissaBits + 4;
}

/** x × 2^n with one rounding, for `x` near 1 and an integer `n` within the exponent limit. */
export function scaleByPowerOfTwo(x: Expr, n: Expr): Expr {
  const half = n.mul(0.5).apply("floor");
  return exactMul(x.mul(getPowerOfTwo(half)), getPowerOfTwo(n.sub(half)));
}

/** Splits a positive finite number into a significand in [lowest, 2 × lowest) and an integer exponent, as a float. */
export function decompose(x: Expr, lowest: number): { significand: Expr; exponent: Expr } {
  const { mantissaBits, mantissaMask, bias } = getFloatFormat(x.type);
  const isSubnormal = x.lt(2 ** (1 - bias));
  // A subnormal's bits are an integer multiple of the least subnormal.
  const normal = x.replaceIf(isSubnormal, fromIntegerBits(x.asUnsigned()));
  const lowestBits = x.coerce(lowest).asUnsigned();
  const shifted = normal.asUnsigned().add((x.coerce(1).detail as bigint) - (lowestBits.detail as bigint));
  const offset = x.coerce(bias).replaceIf(isSubnormal, 2 * bias + mantissaBits - 1);
  return {
    significand: shifted.and(mantissaMask).add(lowestBits).bitcast(x.type),
    exponent: fromIntegerBits(shifted.shr(mantissaBits)).sub(offset),
  };
}

const isRegular = (x: Expr): Expr => isFiniteNumber(x).and(x.ne(0));

export function frexp(x: Expr): { fract: Expr; exp: Expr } {
  const { significand, exponent } = decompose(abs(x), 0.5);
  const regular = isRegular(x);
  return {
    fract: x.replaceIf(regular, flipSign(significand, getSignBit(x))),
    exp: select(regular, exponent, x.coerce(0)).convert("i32"),
  };
}

export function modf(x: Expr): { fract: Expr; whole: Expr } {
  const whole = x.apply("trunc");
  return { fract: flipSign(abs(exactSub(x, whole)).replaceIf(isInf(x), 0), getSignBit(x)), whole };
}

export function ldexp(x: Expr, n: Expr): Expr {
  const { significand, exponent } = decompose(abs(x), 1);
  const limit = getExponentLimit(x);
  const total = exponent.add(n.convert(x.type)).min(limit).max(-limit);
  return x.replaceIf(isRegular(x), flipSign(scaleByPowerOfTwo(significand, total), getSignBit(x)));
}

/** The leading half of the significand. The product of two such halves is exact. */
export function getUpperHalf(x: Expr): Expr {
  const droppedBits = BigInt((getFloatFormat(x.type).mantissaBits + 2) >> 1);
  return x
    .asUnsigned()
    .and(-1n << droppedBits)
    .bitcast(x.type);
}

/** C's `fmod`, which is exact. Each step of the long division removes nearly half a significand of the quotient. */
export function remainder(x: Expr, y: Expr): Expr {
  const { mantissaBits } = getFloatFormat(x.type);
  const divisor = abs(y);
  const isValid = isFiniteNumber(x).and(divisor.gt(0));
  const { significand, exponent } = decompose(divisor, 1);
  const upper = getUpperHalf(significand);
  const subtractMultiple = (rest: Expr): Expr => {
    const parts = decompose(rest, 1);
    const gap = parts.exponent.sub(exponent).min((mantissaBits >> 1) - 2);
    const scaled = parts.significand.mul(getPowerOfTwo(gap));
    const quotient = scaled.div(significand).apply("trunc");
    const difference = scaled.sub(quotient.mul(upper)).sub(quotient.mul(significand.sub(upper)));
    // The rounded quotient may be one too large.
    const reduced = difference.replaceIf(difference.lt(0), difference.add(significand));
    return scaleByPowerOfTwo(reduced, parts.exponent.sub(gap));
  };
  const rest = iterate(
    select(isValid, abs(x), x.coerce(Number.NaN)),
    (value) => value.ge(divisor),
    subtractMultiple,
  );
  return flipSign(rest, getSignBit(x));
}
