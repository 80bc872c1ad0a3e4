import type { Context } from "./context.ts";
import { notAllocated, requirePowerOfTwo, requireWhole } from "./errors.ts";
import {
  CLASS_LIMIT,
  GRANULE_BYTES,
  MAX_SMALL_BYTES,
  PAGE_BYTES,
  SLAB_BYTES,
  SLAB_SHIFT,
} from "./geometry.ts";
import type { Owner } from "./owner.ts";
import { freeRemote } from "./remote-free.ts";
import type { ThreadCache } from "./thread-cache.ts";

/** What is done with a block when the cache alone will not do. `granule` is the one that starts at `offset`, or -1. */
export interface SlowPaths {
  /** Validates a request, and gives the class that serves it, or 0 if it takes pages. */
  classFor(bytes: number, alignment: number): number;
  /** A large block, or a negative number. */
  allocPages(bytes: number, alignment: number): number;
  /**
   * Frees anything but a live block of an owned slab. If this thread was the one to park the block's slab, it takes
   * the slab back instead and returns false, so that this free and the next ones need no atomics.
   */
  freeUnowned(offset: number, granule: number): boolean;
  sizeOf(offset: number, granule: number): number;
  /** Makes a live block serve a new request where it lies, if that wastes nothing. */
  resize(offset: number, bytes: number, alignment: number): boolean;
}

export function createSlowPaths(context: Context, owner: Owner, cache: ThreadCache): SlowPaths {
  const { books, pages, capacity } = context;
  const { classOf, granules } = context.classes;
  const pagesFor = (bytes: number): number => Math.ceil(bytes / PAGE_BYTES) || 1;
  const startsPage = (offset: number, granule: number): boolean =>
    granule >= 0 && offset < capacity && granule % (PAGE_BYTES / GRANULE_BYTES) === 0;

  /** The class of the live small block at a granule, or 0. */
  function classAt(granule: number): number {
    cache.requireAttached();
    const state = books.states[granule] ?? 0;
    return state < CLASS_LIMIT ? state : 0;
  }

  function classFor(bytes: number, alignment: number): number {
    cache.requireAttached();
    requireWhole("bytes", bytes);
    requirePowerOfTwo("alignment", alignment);
    if (bytes > MAX_SMALL_BYTES || alignment > MAX_SMALL_BYTES) return 0;
    let sizeClass = classOf[(bytes + GRANULE_BYTES - 1) >> 4]!;
    while ((granules[sizeClass]! * GRANULE_BYTES) & (alignment - 1)) sizeClass++;
    return sizeClass;
  }

  function allocPages(bytes: number, alignment: number): number {
    // Memory that other threads freed is reused before the heap grows.
    owner.readInbox();
    owner.collectParked(Math.ceil(bytes / SLAB_BYTES));
    return pages.alloc(pagesFor(bytes), pagesFor(alignment)) * PAGE_BYTES;
  }

  function freeUnowned(offset: number, granule: number): boolean {
    const sizeClass = classAt(granule);
    if (sizeClass === 0) {
      if (startsPage(offset, granule) && pages.free(offset / PAGE_BYTES)) return true;
    } else {
      if (owner.unpark(granule >> SLAB_SHIFT, sizeClass)) return false;
      owner.sawRemoteFree = true;
      if (freeRemote(context, granule, sizeClass)) return true;
    }
    throw notAllocated(offset);
  }

  function sizeOf(offset: number, granule: number): number {
    const sizeClass = classAt(granule);
    if (sizeClass !== 0) return granules[sizeClass]! * GRANULE_BYTES;
    const size = startsPage(offset, granule) ? pages.sizeOf(offset / PAGE_BYTES) : 0;
    if (size === 0) throw notAllocated(offset);
    return size * PAGE_BYTES;
  }

  function resize(offset: number, bytes: number, alignment: number): boolean {
    const wanted = classFor(bytes, alignment);
    if (offset % alignment !== 0 || wanted !== classAt(offset / GRANULE_BYTES)) return false;
    return wanted !== 0 || pages.resize(offset / PAGE_BYTES, pagesFor(bytes));
  }

  return { classFor, allocPages, freeUnowned, sizeOf, resize };
}
