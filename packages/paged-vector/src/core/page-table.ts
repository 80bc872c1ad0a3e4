export const NONE = -1;

/**
 * Gives zeroed memory. Every shared structure starts as all zeros and asks in a fixed order, so another
 * thread rebuilds it by handing the same buffers out again.
 */
export type Allocate = (byteLength: number) => ArrayBufferLike;

export function hashPage(page: number, bits: number): number {
  return Math.imul(page ^ (page / 2 ** 32), 0x9e3779b1) >>> (32 - bits);
}

/**
 * Maps page numbers below 2^53 to frames, by linear probing over flat arrays. It is never more than half full.
 * One thread changes it. A look-up by another may miss, or give a frame that has just lost the page.
 */
export class PageTable {
  /** Per frame, its page plus one. */
  readonly #pages: Float64Array;
  /** Per bucket, a frame plus one. */
  readonly #buckets: Int32Array;
  readonly #bits: number;

  constructor(frameCount: number, allocate: Allocate) {
    this.#bits = 33 - Math.clz32(frameCount);
    this.#pages = new Float64Array(allocate(8 * frameCount));
    this.#buckets = new Int32Array(allocate(4 * 2 ** this.#bits));
  }

  pageOf(frame: number): number {
    return this.#pages[frame]! - 1;
  }

  frameOf(page: number): number {
    return this.#buckets[this.#find(page)]! - 1;
  }

  /** The page must not be in the table. */
  insert(page: number, frame: number): void {
    this.#pages[frame] = page + 1;
    this.#buckets[this.#find(page)] = frame + 1;
  }

  /** Closes the gap by moving later entries back, so that no tombstones pile up. */
  remove(frame: number): void {
    const buckets = this.#buckets;
    const mask = buckets.length - 1;
    let gap = this.#find(this.pageOf(frame));
    for (let at = (gap + 1) & mask; buckets[at] !== 0; at = (at + 1) & mask) {
      const home = hashPage(this.pageOf(buckets[at]! - 1), this.#bits);
      if (((at - home) & mask) < ((at - gap) & mask)) continue;
      buckets[gap] = buckets[at]!;
      gap = at;
    }
    buckets[gap] = 0;
    this.#pages[frame] = 0;
  }

  /** The bucket that holds the page, or the empty one where it would go. */
  #find(page: number): number {
    const buckets = this.#buckets;
    for (let at = hashPage(page, this.#bits); ; at = (at + 1) & (buckets.length - 1)) {
      const entry = buckets[at]!;
      if (entry === 0 || this.#pages[entry - 1] === page + 1) return at;
    }
  }
}
