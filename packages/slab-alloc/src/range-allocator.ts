import { roundUp } from "./bits.ts";
import { AllocError, invariant, notAllocated, requirePowerOfTwo, requireWhole } from "./errors.ts";
import { type Cells, Tlsf } from "./tlsf.ts";
import { FIRST_NODE } from "./tlsf-layout.ts";

export interface RangeAllocatorOptions {
  /** How many units there are to hand out, from 1 to 2^53 - 1: bytes, frames or anything else. */
  readonly capacity: number;
  /** A power of two that every offset and size is a multiple of. Default 1. */
  readonly granularity?: number;
}

/** In the allocator's units, apart from `ranges`. */
export interface RangeStats {
  readonly capacity: number;
  readonly used: number;
  readonly free: number;
  /** The largest request, without alignment, that would succeed now. */
  readonly largestFree: number;
  /** How many ranges are allocated. */
  readonly ranges: number;
}

/** Hands out ranges of memory that it never touches, in constant time. For one thread, and 2^23 live ranges. */
export interface RangeAllocator {
  /** The capacity, rounded down to the granularity. */
  readonly capacity: number;
  /** The offset of a new range, a multiple of `alignment` (a power of two). Throws `OUT_OF_MEMORY`. */
  alloc(size: number, alignment?: number): number;
  /** Like `alloc`, but gives undefined when there is no room. */
  tryAlloc(size: number, alignment?: number): number | undefined;
  /** Throws `NOT_ALLOCATED` unless a live range starts at the offset. */
  free(offset: number): void;
  /** The size asked for, rounded up to the granularity. A request for 0 takes one granule. */
  sizeOf(offset: number): number;
  stats(): RangeStats;
  /** Throws `CORRUPT` on a broken invariant. Takes time in proportion to the number of ranges. */
  check(): void;
}

/** A Map is only sure to hold this many. */
const MAX_RANGES = 2 ** 23;

class GrowingCells implements Cells {
  #values = new Float64Array(FIRST_NODE + 256);

  get(index: number): number {
    return this.#values[index]!;
  }

  set(index: number, value: number): void {
    if (index + 8 >= this.#values.length) this.#grow();
    this.#values[index] = value;
  }

  #grow(): void {
    const values = new Float64Array(this.#values.length * 2);
    values.set(this.#values);
    this.#values = values;
  }
}

class Ranges implements RangeAllocator {
  readonly capacity: number;
  readonly #granularity: number;
  readonly #tlsf = new Tlsf(new GrowingCells());
  readonly #nodes = new Map<number, number>();

  constructor({ capacity, granularity = 1 }: RangeAllocatorOptions) {
    requirePowerOfTwo("granularity", granularity);
    requireWhole("capacity", capacity, granularity);
    this.capacity = capacity - (capacity % granularity);
    this.#granularity = granularity;
    this.#tlsf.format(this.capacity);
  }

  alloc(size: number, alignment = 1): number {
    const offset = this.tryAlloc(size, alignment);
    if (offset !== undefined) return offset;
    const stats = this.stats();
    throw new AllocError(
      "OUT_OF_MEMORY",
      `No room for ${size}: ${stats.used} of ${stats.capacity} are used, in ${stats.ranges} ranges (at most ${MAX_RANGES}). Free some, or raise capacity.`,
      { size, alignment, ...stats },
    );
  }

  tryAlloc(size: number, alignment = 1): number | undefined {
    requireWhole("size", size);
    requirePowerOfTwo("alignment", alignment);
    if (this.#nodes.size === MAX_RANGES) return undefined;
    const node = this.#tlsf.alloc(roundUp(size || 1, this.#granularity), alignment);
    if (node === 0) return undefined;
    const offset = this.#tlsf.offsetOf(node);
    this.#nodes.set(offset, node);
    return offset;
  }

  free(offset: number): void {
    this.#tlsf.free(this.#nodeAt(offset));
    this.#nodes.delete(offset);
  }

  sizeOf(offset: number): number {
    return this.#tlsf.sizeOf(this.#nodeAt(offset));
  }

  stats(): RangeStats {
    const { usedUnits: used, largestFree } = this.#tlsf;
    return {
      capacity: this.capacity,
      used,
      free: this.capacity - used,
      largestFree,
      ranges: this.#nodes.size,
    };
  }

  check(): void {
    const used = this.#tlsf.check(this.capacity);
    const indexed = used.every((node) => this.#nodes.get(this.#tlsf.offsetOf(node)) === node);
    invariant(indexed && used.length === this.#nodes.size, "index", used.length);
  }

  #nodeAt(offset: number): number {
    const node = this.#nodes.get(offset);
    if (node === undefined) throw notAllocated(offset);
    return node;
  }
}

/** A coalescing allocator of offsets, for GPU buffers, files, frames or any other memory. */
export function createRangeAllocator(options: RangeAllocatorOptions): RangeAllocator {
  return new Ranges({ ...options });
}
