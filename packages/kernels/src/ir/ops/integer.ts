// WGSL's integer operations, for 32 and 64 bits.
import { constant, type Expr, FALSE, select } from "../expr.ts";
import { getBitWidth, getIntegerRange, isSigned } from "../types.ts";
import { abs } from "./float.ts";

export const negateInteger = (x: Expr): Expr => x.coerce(0).sub(x);
export const absInteger = (x: Expr): Expr => (isSigned(x.type) ? x.max(negateInteger(x)) : x);
export const isMostNegative = (x: Expr): Expr =>
  isSigned(x.type) ? x.eq(getIntegerRange(x.type)[0]) : FALSE;
export const quotientOverflows = (a: Expr, b: Expr): Expr => isMostNegative(a).and(b.eq(-1));

/** WGSL defines a quotient that does not exist as the dividend, and its remainder as 0. */
const getSafeDivisor = (a: Expr, b: Expr): Expr => b.replaceIf(b.eq(0).or(quotientOverflows(a, b)), 1);

export const divideIntegers = (a: Expr, b: Expr): Expr => a.div(getSafeDivisor(a, b));

export function getIntegerRemainder(a: Expr, b: Expr): Expr {
  const divisor = getSafeDivisor(a, b);
  return a.sub(a.div(divisor).mul(divisor));
}

/** The count is taken modulo the width. WebAssembly shifts all lanes alike, so a varying count goes bit by bit. */
export function shift(direction: "shl" | "shr", x: Expr, count: Expr): Expr {
  const width = getBitWidth(x.type);
  if (count.op === "constant") return x[direction](Number((count.detail as bigint) % BigInt(width)));
  let result = x;
  for (let step = 1; step < width; step *= 2)
    result = select(count.and(step).eq(0), result, result[direction](step));
  return result;
}

/** A word in which the low `bitCount` bits of every `2 × bitCount` are set. */
function getAlternatingMask(x: Expr, bitCount: number): bigint {
  return getIntegerRange(x.asUnsigned().type)[1] / ((1n << BigInt(bitCount)) + 1n);
}

export function countOneBits(x: Expr): Expr {
  let counts = x.asUnsigned();
  for (let step = 1; step < getBitWidth(x.type); step *= 2) {
    const mask = getAlternatingMask(x, step);
    counts = counts.and(mask).add(counts.shr(step).and(mask));
  }
  return counts.bitcast(x.type);
}

export function reverseBits(x: Expr): Expr {
  let bits = x.asUnsigned();
  for (let step = 1; step < getBitWidth(x.type); step *= 2) {
    const mask = getAlternatingMask(x, step);
    bits = bits.and(mask).shl(step).or(bits.shr(step).and(mask));
  }
  return bits.bitcast(x.type);
}

/** The number of bits up to and including the highest set bit. */
function getBitLength(x: Expr): Expr {
  let filled = x.asUnsigned();
  for (let step = 1; step < getBitWidth(x.type); step *= 2) filled = filled.or(filled.shr(step));
  return countOneBits(filled).bitcast(x.type);
}

export const countLeadingZeros = (x: Expr): Expr => x.coerce(getBitWidth(x.type)).sub(getBitLength(x));
export const countTrailingZeros = (x: Expr): Expr => countOneBits(x.sub(1).and(x.not()));
export const firstTrailingBit = (x: Expr): Expr => countTrailingZeros(x).replaceIf(x.eq(0), -1);

/** For a signed type, the highest bit that differs from the sign. */
export function firstLeadingBit(x: Expr): Expr {
  return getBitLength(isSigned(x.type) ? x.xor(x.shr(getBitWidth(x.type) - 1)) : x).sub(1);
}

/** WGSL cuts a bit field at the end of the word. */
function clampField(x: Expr, offset: Expr, count: Expr): { start: Expr; length: Expr; spare: Expr } {
  const width = offset.coerce(getBitWidth(x.type));
  const start = offset.min(width);
  const length = count.min(width.sub(start));
  return { start, length, spare: width.sub(length) };
}

export function extractBits(x: Expr, offset: Expr, count: Expr): Expr {
  const { start, length, spare } = clampField(x, offset, count);
  return shift("shr", shift("shl", x, spare.sub(start)), spare).replaceIf(length.eq(0), 0);
}

export function insertBits(x: Expr, inserted: Expr, offset: Expr, count: Expr): Expr {
  const { start, length, spare } = clampField(x, offset, count);
  const ones = shift("shr", x.asUnsigned().coerce(-1), spare).bitcast(x.type);
  const mask = shift("shl", ones, start).replaceIf(length.eq(0), 0);
  return x.and(mask.not()).or(shift("shl", inserted, start).and(mask));
}

/** The dot product of two words of four bytes each. */
export function dotPackedBytes(type: "i32" | "u32", a: Expr, b: Expr): Expr {
  const getByte = (word: Expr, index: number): Expr =>
    word
      .bitcast(type)
      .shl(8 * index)
      .shr(24);
  return [0, 1, 2, 3].reduce(
    (sum, index) => sum.add(getByte(a, index).mul(getByte(b, index))),
    constant(type, 0),
  );
}

export function sumOverflows(a: Expr, b: Expr, sum: Expr): Expr {
  return isSigned(a.type) ? a.xor(sum).and(b.xor(sum)).lt(0) : sum.lt(a);
}

export function differenceOverflows(a: Expr, b: Expr, difference: Expr): Expr {
  return isSigned(a.type) ? a.xor(b).and(a.xor(difference)).lt(0) : a.lt(b);
}

/** A wrapped product is off by a multiple of 2^width, which is far more than the error of a float product. */
export function productOverflows(a: Expr, b: Expr, product: Expr): Expr {
  const width = getBitWidth(a.type);
  const toFloat = (x: Expr): Expr => x.convert(`f${width}`);
  return abs(toFloat(a).mul(toFloat(b)).sub(toFloat(product))).gt(2 ** (width - 1));
}
