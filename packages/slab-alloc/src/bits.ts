/** Count-trailing-zeros of a word that is not 0. */
export function lowestBit(word: number): number {
  return 31 - Math.clz32(word & -word);
}

/** The floor of log2, for whole numbers from 1 to 2^53. */
export function highestBit(value: number): number {
  return value < 2 ** 32 ? 31 - Math.clz32(value) : 63 - Math.clz32(value / 2 ** 32);
}

/** The least multiple of `step` that is not below `value`. Unlike a mask, it is right past 2^32. */
export function roundUp(value: number, step: number): number {
  return Math.ceil(value / step) * step;
}

export function countBits(word: number): number {
  let count = 0;
  for (let rest = word; rest !== 0; rest &= rest - 1) count++;
  return count;
}
