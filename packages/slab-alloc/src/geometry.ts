/** The unit of small blocks, and the alignment of every block. */
export const GRANULE_BYTES = 16;
/** The unit of large blocks. */
export const PAGE_BYTES = 1024;
/** The smallest page that an operating system faults in. */
export const SYSTEM_PAGE_BYTES = 4096;
export const SLAB_BYTES = 32_768;
export const SUPERSLAB_BYTES = 1_048_576;
export const SUPERSLAB_PAGES = 1024;
export const MAX_SMALL_BYTES = 8192;
/** Granule numbers are 31-bit integers. */
export const MAX_HEAP_BYTES = 34_359_738_368;

/** `granule >> SLAB_SHIFT` is its slab, and `slab >> 5` its superslab. */
export const SLAB_SHIFT = 11;
/** A slab is 32 groups of 64 granules, so one word has a bit for each group. */
export const GROUP_SHIFT = 6;
/** Size classes count from 1 and stay below this. */
export const CLASS_LIMIT = 64;

export interface SizeClasses {
  /** The number of the largest class. */
  readonly last: number;
  /** By class: granules in a block. */
  readonly granules: Int32Array;
  /** By class: blocks in a slab. */
  readonly blocks: Int32Array;
  /** By granule count: the smallest class that holds it. */
  readonly classOf: Uint8Array;
}

/** Eight classes to each doubling, each stretched to the largest size that fits a slab as many times. */
export function sizeClasses(): SizeClasses {
  const granules = new Int32Array(CLASS_LIMIT);
  const blocks = new Int32Array(CLASS_LIMIT);
  const classOf = new Uint8Array(MAX_SMALL_BYTES / GRANULE_BYTES + 1);
  let last = 0;
  for (let size = 1, from = 0; size < classOf.length; size += 1 << Math.max(0, 28 - Math.clz32(size))) {
    if (size < from) continue;
    blocks[++last] = (1 << SLAB_SHIFT) / size;
    granules[last] = (1 << SLAB_SHIFT) / blocks[last]!;
    classOf.fill(last, from);
    from = granules[last]! + 1;
  }
  return { last, granules, blocks, classOf };
}
