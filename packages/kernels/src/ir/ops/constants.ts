// Mathematical constants beyond a float's precision, as fixed-point integers.

/** Enough for the argument reduction of the largest f64. */
export const FRACTION_BITS = 1280n;
export const FIXED_ONE: bigint = 1n << FRACTION_BITS;

/** The sum of sign^k / ((2k + 1) × n^(2k + 1)): atanh(1 / n), or with a sign of -1, atan(1 / n). */
function sumOddSeries(n: bigint, sign: bigint): bigint {
  let sum = 0n;
  for (let power = FIXED_ONE / n, k = 1n; power !== 0n; power /= sign * n * n, k += 2n) sum += power / k;
  return sum;
}

let pi: bigint | undefined;
let ln2: bigint | undefined;

/** By Machin's formula. */
export function getPi(): bigint {
  pi ??= 16n * sumOddSeries(5n, -1n) - 4n * sumOddSeries(239n, -1n);
  return pi;
}

export function getLn2(): bigint {
  ln2 ??= 2n * sumOddSeries(3n, 1n);
  return ln2;
}

/**
 * Splits a positive constant into parts that sum to it. Each part but the last has the number of significant bits
 * given, so its product with a short integer is exact.
 */
export function splitConstant(fixed: bigint, bitCounts: readonly number[]): number[] {
  let rest = fixed;
  return [...bitCounts, 64].map((bitCount) => {
    const droppedBits = BigInt(rest.toString(2).length - bitCount);
    const leading = rest >> droppedBits;
    rest -= leading << droppedBits;
    return Number(leading) * 2 ** Number(droppedBits - FRACTION_BITS);
  });
}
