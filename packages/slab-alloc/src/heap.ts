import { booksBytes, type HeapHandle, openBooks } from "./books.ts";
import { createContext } from "./context.ts";
import { AllocError, invalid, requireWhole } from "./errors.ts";
import { createFastPaths } from "./fast-paths.ts";
import { GRANULE_BYTES, MAX_HEAP_BYTES, PAGE_BYTES, SUPERSLAB_BYTES } from "./geometry.ts";
import { Owner } from "./owner.ts";
import { createProfiler, type HeapProfile } from "./profile.ts";
import { createSlowPaths } from "./slow-paths.ts";
import { MAX_CACHED_BLOCKS, ThreadCache } from "./thread-cache.ts";
import { claimSlot, MAX_CHOSEN_ID, newId } from "./threads.ts";
import type { AttachOptions, Heap, HeapOptions, ViewType } from "./types.ts";
import { createUpkeep } from "./upkeep.ts";

/** Makes a heap in shared memory, and attaches this thread. A web page must be cross-origin isolated. */
export function createHeap(options: HeapOptions): Heap {
  requireSharedMemory();
  requireWhole("maxBytes", options?.maxBytes, SUPERSLAB_BYTES, MAX_HEAP_BYTES);
  const capacity = options.maxBytes - (options.maxBytes % PAGE_BYTES);
  const superslabs = Math.floor(capacity / SUPERSLAB_BYTES);
  const { maxThreads = 64, poolSuperslabs = Math.min(2, superslabs >> 4), backgroundPool = false } = options;
  requireWhole("maxThreads", maxThreads, 1, 255);
  requireWhole("poolSuperslabs", poolSuperslabs, 0, superslabs);
  // A browser has no Vulkan, and its APIs (WebGPU, files) refuse views of a growable buffer.
  const buffer = reserve(capacity, "crossOriginIsolated" in globalThis);
  const books = reserve(booksBytes(capacity, maxThreads));
  return attach({ buffer, books, maxThreads, poolSuperslabs, backgroundPool }, options, true);
}

/** Attaches this thread to the heap that `handle` came from. Detach when done. */
export function attachHeap(handle: HeapHandle, options?: AttachOptions): Heap {
  requireSharedMemory();
  const shared = handle?.buffer instanceof SharedArrayBuffer && handle.books instanceof SharedArrayBuffer;
  if (!shared || handle.books.byteLength !== booksBytes(handle.buffer.byteLength, handle.maxThreads)) {
    throw invalid("handle", handle, "a heap's handle");
  }
  return attach(handle, { ...options }, false);
}

function requireSharedMemory(): void {
  if (globalThis.SharedArrayBuffer) return;
  throw new AllocError(
    "UNSUPPORTED",
    "A heap needs SharedArrayBuffer, so the page must be cross-origin isolated.",
  );
}

/**
 * Only a growable buffer is page-aligned, so this makes one that is at its limit already. Vulkan needs that to import
 * the blocks, and without it the records of neighbouring slabs would share cache lines.
 */
function reserve(bytes: number, fixed?: boolean): SharedArrayBuffer {
  try {
    return new SharedArrayBuffer(bytes, fixed ? {} : { maxByteLength: bytes });
  } catch (cause) {
    const message = `No SharedArrayBuffer of ${bytes} bytes. Lower maxBytes.`;
    throw new AllocError("OUT_OF_MEMORY", message, { bytes }, { cause });
  }
}

function attach(handle: HeapHandle, options: AttachOptions, first: boolean): Heap {
  const { prewarm = first ? 0 : 128 } = options;
  requireWhole("prewarm", prewarm, 0, MAX_CACHED_BLOCKS);
  if (options.id !== undefined) requireWhole("id", options.id, 1, MAX_CHOSEN_ID);
  const books = openBooks(handle);
  const id = options.id ?? newId(books);
  const { sync, meter, profile } = createProfiler(options.profile === true);
  const context = createContext(handle, books, claimSlot(books, id), sync);
  if (first) context.pages.format();
  const owner = new Owner(context);
  const cache = new ThreadCache(context, owner, meter);
  const slow = createSlowPaths(context, owner, cache);
  const upkeep = createUpkeep(context, owner, cache, id);
  const { alloc, tryAlloc, free, granuleAt } = createFastPaths(context, cache, slow, upkeep.trim);
  cache.prewarm(prewarm);

  function sizeOf(offset: number): number {
    return slow.sizeOf(offset, granuleAt(offset));
  }

  function realloc(offset: number, bytes: number, alignment: number = GRANULE_BYTES): number {
    const size = sizeOf(offset);
    if (slow.resize(offset, bytes, alignment)) return offset;
    // A block that is big enough already can stay where it is when the heap is full.
    const moved =
      bytes <= size && offset % alignment === 0 ? tryAlloc(bytes, alignment) : alloc(bytes, alignment);
    if (moved === undefined) return offset;
    context.bytes.copyWithin(moved, offset, offset + Math.min(size, bytes));
    free(offset);
    return moved;
  }

  function view<T>(type: ViewType<T>, offset: number, length?: number): T {
    if (!(type?.BYTES_PER_ELEMENT > 0)) throw invalid("type", type, "a typed array type");
    const fit = sizeOf(offset) / type.BYTES_PER_ELEMENT;
    if (length !== undefined) requireWhole("length", length, 0, fit);
    return new type(handle.buffer, offset, length ?? fit);
  }

  return {
    buffer: handle.buffer,
    handle,
    id,
    alloc,
    tryAlloc,
    free,
    realloc,
    sizeOf,
    view,
    profile: (): HeapProfile | undefined => structuredClone(profile),
    ...upkeep,
    [Symbol.dispose]: upkeep.detach,
  };
}
