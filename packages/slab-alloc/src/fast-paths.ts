import type { Context } from "./context.ts";
import { AllocError } from "./errors.ts";
import { GRANULE_BYTES, MAX_SMALL_BYTES, SLAB_SHIFT } from "./geometry.ts";
import { LIMITS, MINE } from "./layout.ts";
import type { SlowPaths } from "./slow-paths.ts";
import type { ThreadCache } from "./thread-cache.ts";
import type { Heap } from "./types.ts";

export interface FastPaths extends Pick<Heap, "alloc" | "tryAlloc" | "free"> {
  /** The granule that starts at the offset, which may lie outside the heap, or else -1. */
  granuleAt(offset: number): number;
}

/**
 * `alloc` and `free` are closures over constants, not methods: a compiler that inlines one into its caller then
 * knows the address and length of every array. They use no atomics and create no objects.
 * `| 0` and unary plus spare the compiled code its overflow and type checks.
 */
export function createFastPaths(
  context: Context,
  stacks: ThreadCache,
  slow: SlowPaths,
  trim: () => void,
): FastPaths {
  const { states, tags } = context.books;
  const { classOf, granules } = context.classes;
  const cache = stacks.words;
  const { capacity } = context;

  const alloc = (bytes: number, alignment?: number): number => {
    if (typeof bytes === "number" && (bytes & (MAX_SMALL_BYTES - 1)) === bytes && alignment === undefined) {
      const sizeClass = classOf[(bytes + (GRANULE_BYTES - 1)) >> 4]!;
      const top = cache[sizeClass]!;
      const granule = cache[top]!;
      if (granule >= 0) {
        cache[sizeClass] = (top - 1) | 0;
        states[granule] = sizeClass;
        return granule * GRANULE_BYTES;
      }
    }
    return +allocOrThrow(bytes, alignment);
  };

  const free = (offset: number): void => {
    const granule = granuleAt(offset);
    const sizeClass = states[granule]!;
    // One comparison says that the block is live and that this thread owns its slab.
    if (tags[granule >> SLAB_SHIFT] === ((cache[MINE]! + sizeClass) | 0)) {
      const top = (cache[sizeClass]! + 1) | 0;
      states[granule] = 0;
      if (top <= cache[LIMITS + sizeClass]!) {
        cache[sizeClass] = top;
        cache[top] = granule;
      } else stacks.overflow(granule, sizeClass);
    } else if (!slow.freeUnowned(offset, granule)) free(offset);
  };

  const granuleAt = (offset: number): number => {
    if (typeof offset !== "number") return -1;
    if ((offset & 0x7fff_fff0) === offset) return offset >> 4;
    const granule = (offset / GRANULE_BYTES) | 0;
    return granule * GRANULE_BYTES === offset ? granule : -1;
  };

  /** A small request that finds no slab takes pages, since they may be free where no superslab fits. */
  function attempt(sizeClass: number, bytes: number, alignment: number): number {
    const stocked = sizeClass !== 0 && (cache[cache[sizeClass]!]! >= 0 || stacks.refill(sizeClass) >= 0);
    return stocked ? alloc(granules[sizeClass]! * GRANULE_BYTES - 1) : slow.allocPages(bytes, alignment);
  }

  function tryAlloc(bytes: number, alignment: number = GRANULE_BYTES): number | undefined {
    const sizeClass = slow.classFor(bytes, alignment);
    if (bytes > capacity) return undefined;
    let offset = attempt(sizeClass, bytes, alignment);
    if (offset < 0) {
      trim();
      offset = attempt(sizeClass, bytes, alignment);
    }
    return offset < 0 ? undefined : offset;
  }

  function allocOrThrow(bytes: number, alignment: number = GRANULE_BYTES): number {
    const offset = tryAlloc(bytes, alignment);
    if (offset !== undefined) return offset;
    const { usedBytes } = context.pages.counts();
    throw new AllocError(
      "OUT_OF_MEMORY",
      `No room for ${bytes} bytes: ${usedBytes} of ${capacity} are used. Free some, trim other threads, or raise maxBytes.`,
      { bytes, alignment, usedBytes, capacityBytes: capacity },
    );
  }

  return { alloc, tryAlloc, free, granuleAt };
}
