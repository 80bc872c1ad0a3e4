// Reduces a non-negative angle to r + quadrant × π/2, with |r| up to about π/4.
import { type Expr, select } from "../expr.ts";
import { getBitWidth, getFloatFormat } from "../types.ts";
import { FIXED_ONE, FRACTION_BITS, getPi, splitConstant } from "./constants.ts";
import { addUnordered, multiplyDoubleWords } from "./double-word.ts";
import { fromIntegerBits, toIntegerBits } from "./float.ts";

export interface ReducedAngle {
  readonly r: Expr;
  /** An unsigned integer, of which only the low two bits count. */
  readonly quadrant: Expr;
}

/** The largest angle for `reduceSmallAngle`. */
export const getSmallAngleLimit = (x: Expr): number => (x.type === "f32" ? 2 ** 13 : 2 ** 26);

/** Cody and Waite's method: subtracts the multiple of π/2 in parts whose products are exact. */
export function reduceSmallAngle(x: Expr): ReducedAngle {
  const multiple = x.mul(2 / Math.PI).apply("round");
  const parts = splitConstant(getPi() / 2n, x.type === "f32" ? [11, 11, 11] : [27, 27, 27]);
  return {
    r: parts.reduce((rest, part) => rest.sub(multiple.mul(part)), x),
    quadrant: toIntegerBits(multiple),
  };
}

/** They cover the significand, the worst cancellation of any float, and a result's worth of bits. */
const WINDOW_LIMBS = 7;
/** Zero bits before those of 2/π, so that the window of the smallest large angle starts inside the table. */
const TABLE_PADDING_BITS = 32;

/** The limbs of 2/π from bit `position` on, most significant first. No lane can index a table, so this shifts it. */
function selectWindow(position: Expr, positionBits: number, limbBits: number): Expr[] {
  const mask = (1n << BigInt(limbBits)) - 1n;
  const table = (2n * FIXED_ONE * FIXED_ONE) / getPi();
  const tableBits = Number(FRACTION_BITS) + TABLE_PADDING_BITS;
  // Each stage uses one limb more than it shifts by, and the generator drops those that no result depends on.
  const limbCount = WINDOW_LIMBS + Math.ceil(2 ** positionBits / limbBits) + positionBits;
  let limbs = Array.from({ length: limbCount }, (_, index) =>
    position.coerce((table >> BigInt(tableBits - (index + 1) * limbBits)) & mask),
  );
  for (let distance = 2 ** (positionBits - 1); distance >= 1; distance /= 2) {
    const [limbShift, bitShift] = [Math.floor(distance / limbBits), distance % limbBits];
    const stays = position.and(distance).eq(0);
    const source = limbs;
    limbs = source.slice(0, -limbShift - 1).map((limb, index) => {
      const [first, second] = [source[index + limbShift]!, source[index + limbShift + 1]!];
      return select(
        stays,
        limb,
        first
          .shl(bitShift)
          .and(mask)
          .or(second.shr(limbBits - bitShift)),
      );
    });
  }
  return limbs.slice(0, WINDOW_LIMBS);
}

/** Payne and Hanek's method: multiplies the significand by the bits of 2/π that affect the product modulo 4. */
export function reduceLargeAngle(x: Expr): ReducedAngle {
  const { mantissaBits, mantissaMask, bias } = getFloatFormat(x.type);
  // The sum of two products of limbs fits a word.
  const limbBits = getBitWidth(x.type) / 2 - 4;
  const limbMask = (1n << BigInt(limbBits)) - 1n;
  const bits = x.asUnsigned();
  const position = bits.shr(mantissaBits).sub(bias + mantissaBits + 2 - TABLE_PADDING_BITS);
  const window = selectWindow(position, x.type === "f32" ? 8 : 10, limbBits);
  const significand = bits.and(mantissaMask).or(mantissaMask + 1n);
  const [lowLimb, highLimb] = [significand.and(limbMask), significand.shr(limbBits)];

  const columns: Expr[] = [];
  for (let index = WINDOW_LIMBS - 1; index >= 0; index--) {
    const own = lowLimb.mul(window[index]!);
    const carried = columns[0] && highLimb.mul(window[index + 1]!).add(columns[0].shr(limbBits));
    columns.unshift(carried ? own.add(carried) : own);
  }
  // The first limb has two integer bits. Adding a half rounds them, and leaves a fraction from -1/2 to 1/2.
  const unit = 2 ** (limbBits - 2);
  const first = columns[0]!.add(unit / 2);
  let fraction = { high: fromIntegerBits(first.and(unit - 1)).sub(unit / 2), low: x.coerce(0) };
  for (let index = 1; index < WINDOW_LIMBS; index++) {
    const term = fromIntegerBits(columns[index]!.and(limbMask)).mul(2 ** (-index * limbBits));
    const { high, low } = addUnordered(fraction.high, term);
    fraction = { high, low: fraction.low.add(low) };
  }
  const [high, low] = splitConstant(getPi() / 2n, [mantissaBits + 1]).map((part) => x.coerce(part / unit));
  const r = multiplyDoubleWords(fraction, { high: high!, low: low! });
  return { r: r.high.add(r.low), quadrant: first.shr(limbBits - 2) };
}
