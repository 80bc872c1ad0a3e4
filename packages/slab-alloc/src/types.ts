import type { HeapHandle } from "./books.ts";
import type { HeapProfile } from "./profile.ts";

export interface AttachOptions {
  /** Names the thread for `reclaim`: 1 to 2^30 - 1, such as Node's `threadId`. Default: a new id above those. */
  readonly id?: number;
  /** Caches up to this many blocks of each of the four smallest classes, 0 to 256. Default 128, or 0 in `createHeap`. */
  readonly prewarm?: number;
  /** Records the refill paths of this thread for `profile()`. Default false. */
  readonly profile?: boolean;
}

export interface HeapOptions extends AttachOptions {
  /** The size of `buffer`, from 1 MiB to 32 GiB, rounded down to 1 KiB. Pages that are never used cost no memory. */
  readonly maxBytes: number;
  /** How many attachments there can be at once, this one included: 1 to 255. Default 64. */
  readonly maxThreads?: number;
  /** How many superslabs of 1 MiB the pool keeps touched. Default 2, or fewer in a heap under 32 MiB. */
  readonly poolSuperslabs?: number;
  /** Leaves filling the pool to a thread that calls `topUpPool`. Default false: a refill does it. */
  readonly backgroundPool?: boolean;
}

export interface HeapStats {
  readonly capacityBytes: number;
  /** The sum of `sizeOf` over the live blocks of all threads. */
  readonly liveBytes: number;
  /** Large blocks and superslabs, the pool included. */
  readonly usedBytes: number;
  /** The end of the highest block or superslab there has been. The heap has never touched the buffer beyond it. */
  readonly peakBytes: number;
  /** The size of the separate buffer for bookkeeping. Only the part that describes used bytes is touched. */
  readonly bookkeepingBytes: number;
  readonly superslabs: number;
  readonly pooledSuperslabs: number;
  /** The ids of the attachments. */
  readonly threads: readonly number[];
}

/** A typed array's constructor. */
export interface ViewType<T> {
  new (buffer: SharedArrayBuffer, byteOffset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

/** One thread's attachment to a shared heap. Offsets and sizes are in bytes. The methods need no `this`. */
export interface Heap extends Disposable {
  /**
   * The memory that offsets point into. It holds no bookkeeping, and never changes or grows. In Node it is
   * page-aligned, and a typed array over it is slow unless it is given a length.
   */
  readonly buffer: SharedArrayBuffer;
  /** Send this to another thread, which passes it to `attachHeap`. */
  readonly handle: HeapHandle;
  /** What another thread passes to `reclaim` if this one dies. */
  readonly id: number;
  /** The offset of a block, a multiple of 16 and of `alignment`. It is not zeroed. Throws `OUT_OF_MEMORY`. */
  alloc(bytes: number, alignment?: number): number;
  /** Like `alloc`, but gives undefined when there is no room. */
  tryAlloc(bytes: number, alignment?: number): number | undefined;
  /** Frees a block from any thread. Throws `NOT_ALLOCATED` unless a live block starts at the offset. */
  free(offset: number): void;
  /** Resizes a block, moving it and its contents if need be. After an error the old block is still live. */
  realloc(offset: number, bytes: number, alignment?: number): number;
  /** The usable size of a live block: at least what was asked for. */
  sizeOf(offset: number): number;
  /** `length` elements from the start of a live block, by default all that fit. Valid until it is freed or moved. */
  view<T>(type: ViewType<T>, offset: number, length?: number): T;
  /** Exact while no other thread is in a call. Takes time in proportion to the number of small blocks. */
  stats(): HeapStats;
  /** A copy of this thread's refill profile, or undefined without the `profile` option. */
  profile(): HeapProfile | undefined;
  /**
   * Throws `CORRUPT` on a broken invariant. It covers other threads' slabs too if `othersIdle`, which says that
   * none of them is in a call or died in one. The default is true only for a heap's sole attachment.
   */
  check(options?: { readonly othersIdle?: boolean }): void;
  /** Gives this thread's cache and slabs, and the pool, back for any use. Worth calling before a long idle spell. */
  trim(): void;
  /**
   * Fills the pool if it is low, and returns how many superslabs it added. If it added none, blocks up to `waitMs`
   * (default 0) for demand and tries again, which a browser allows only in a worker.
   */
  topUpPool(waitMs?: number): number;
  /**
   * Recovers the slabs and the slot of a thread that ended without detaching. Call it only once that thread has
   * stopped, which in a browser is some time after `terminate()`. Its live blocks stay live. False if no attachment
   * has the id.
   */
  reclaim(id: number): boolean;
  /** Gives back this thread's slabs and slot. Its live blocks stay live. Disposal does the same. */
  detach(): void;
}
