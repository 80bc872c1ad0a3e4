export function xorshift(state: number): number {
  let next = state ^ (state << 13);
  next ^= next >>> 17;
  return next ^ (next << 5);
}

export function seed(thread: number, round: number): number {
  return Math.imul(thread * 65_536 + round + 2, 0x9e37_79b1);
}

/** Scales 15 random bits to a number below `count`, which is at most 2^16. */
export function below(bits: number, count: number): number {
  return Math.imul(bits & 0x7fff, count) >> 15;
}

export function uniformSize(random: number, minBytes: number, maxBytes: number): number {
  return (minBytes + below(random >> 16, (maxBytes - minBytes + 1) | 0)) | 0;
}

/** Each doubling from 8 bytes to 1 MiB is as likely as any other. */
export function mixedSize(random: number): number {
  const low = 8 << below(random >> 16, 17);
  return low + ((random >> 3) & (low - 1));
}
