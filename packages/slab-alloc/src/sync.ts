type Words = Int32Array | Uint8Array;

/** The operations that keep a slab set. */
export interface BitSync {
  load(words: Words, index: number): number;
  or(words: Words, index: number, bits: number): number;
  and(words: Words, index: number, bits: number): void;
}

/** Every atomic operation of the heap goes through one of these: `Atomics` itself, or the profile's counter. */
export interface Sync extends BitSync {
  store(words: Words, index: number, value: number): number;
  exchange(words: Words, index: number, value: number): number;
  compareExchange(words: Words, index: number, expected: number, value: number): number;
}

/** For memory that only one thread sees. */
export const unshared: BitSync = {
  load(words: Words, index: number): number {
    return words[index]!;
  },
  or(words: Words, index: number, bits: number): number {
    const old = words[index]!;
    words[index] = old | bits;
    return old;
  },
  and(words: Words, index: number, bits: number): void {
    words[index]! &= bits;
  },
};
