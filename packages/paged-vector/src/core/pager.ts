import { ArrayError, elementCount, type IoOptions, inLanes, type PagedArray, upTo } from "@spillway/core";
import { ThreadedIo } from "@spillway/core/threads";
import { roundUp } from "@spillway/slab-alloc";
import { FrameTable, VALID } from "./frame-table.ts";
import type { FrameMemory, Frames } from "./frames.ts";
import { Geometry } from "./geometry.ts";
import { type Holders, NO_HOLDERS, WAITING } from "./holders.ts";
import { type CacheStats, PageCache } from "./page-cache.ts";
import { Transfers } from "./transfers.ts";
import { DEFAULT_TIMEOUT_MS, Waiters } from "./waiters.ts";

export const DEFAULT_CACHE_BYTES: number = 64 << 20;
export const DEFAULT_PAGE_BYTES: number = 64 << 10;
/** A frame must be able to start a GPU binding. */
const MIN_PAGE_BYTES = 256;
const MAX_PAGE_BYTES = 1 << 30;
const MAX_FRAMES = 1 << 22;
const MAX_BANKS = 4;
const PART_LANES = 8;

export interface VectorOptions {
  /** The most frame memory to hold. Default 64 MiB. It is taken as it is needed. */
  readonly cacheBytes?: number | undefined;
  /** A power of two from 256 up. Default: what the array serves best, or 64 KiB, or less in a small cache. */
  readonly pageBytes?: number | undefined;
  /** How long to wait for other threads' pins, open write holds or a generation. Default 30,000. */
  readonly timeoutMs?: number | undefined;
  /** The array will be scanned only once, so a scan turns over a few frames even if all of it would fit. */
  readonly onePass?: boolean | undefined;
}

export interface VectorStats extends CacheStats {
  bytesRead: number;
  bytesWritten: number;
}

export const floorToPowerOfTwo = (value: number): number => 2 ** Math.floor(Math.log2(value));

export function cacheTooSmall(cacheBytes: number, neededBytes: number, what: string): ArrayError {
  const message = `A cache of ${cacheBytes} bytes cannot hold ${what}. Raise cacheBytes to at least ${neededBytes}.`;
  return new ArrayError("CACHE_TOO_SMALL", message, { cacheBytes, neededBytes });
}

/** An array with its page cache, and the memory behind the cache's frames. */
export class Pager<F extends Frames> {
  readonly array: PagedArray;
  readonly memory: FrameMemory<F>;
  readonly options: VectorOptions;
  readonly geometry: Geometry;
  readonly byteLength: number;
  readonly pageBytes: number;
  readonly cacheBytes: number;
  /** The most frames there can be. */
  readonly capacity: number;
  readonly timeoutMs: number;
  readonly stats: VectorStats = { hits: 0, faults: 0, evictions: 0, bytesRead: 0, bytesWritten: 0 };
  readonly transfers: Transfers<F> = new Transfers(this);
  readonly waiters: Waiters = new Waiters((on) => this.holders.announce(WAITING, on));
  /** Set where workers can reach both the array and the frames. */
  readonly threadedIo: ThreadedIo | undefined;
  holders: Holders = NO_HOLDERS;
  /** Throws once the vector has closed or failed. */
  requireUsable: () => void = () => {};
  /** Goes up with every write to a frame or to the array. */
  writes = 0;
  cache: PageCache;
  #banks: { readonly frames: F; free(usedBytes: number): void }[] = [];

  constructor(array: PagedArray, memory: FrameMemory<F>, options: VectorOptions) {
    if (typeof array?.read !== "function" || elementCount(array) !== array.length) {
      throw new ArrayError("INVALID_ARGUMENT", "Expected a PagedArray whose length matches its shape.");
    }
    const { cacheBytes = DEFAULT_CACHE_BYTES, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
    if (!Number.isSafeInteger(cacheBytes) || cacheBytes < 0) {
      throw new ArrayError("INVALID_ARGUMENT", `cacheBytes must be a whole number, not ${cacheBytes}.`, {
        cacheBytes,
      });
    }
    if (!(timeoutMs >= 0))
      throw new ArrayError("INVALID_ARGUMENT", `timeoutMs must be 0 or more, not ${timeoutMs}.`, {
        timeoutMs,
      });
    const largest = Math.min(MAX_PAGE_BYTES, memory.maxBankBytes);
    const fitting = Math.min(array.pageBytes ?? DEFAULT_PAGE_BYTES, cacheBytes / 16, largest);
    const { pageBytes = Math.max(MIN_PAGE_BYTES, floorToPowerOfTwo(fitting)) } = options;
    if (
      !(pageBytes >= MIN_PAGE_BYTES && pageBytes <= largest) ||
      floorToPowerOfTwo(pageBytes) !== pageBytes
    ) {
      const message = `pageBytes must be a power of two from ${MIN_PAGE_BYTES} to ${largest}, not ${pageBytes}.`;
      throw new ArrayError("INVALID_ARGUMENT", message, { pageBytes });
    }
    this.array = array;
    this.memory = memory;
    this.threadedIo =
      memory.transferThreadCount > 0 ? new ThreadedIo(array, memory.transferThreadCount) : undefined;
    this.geometry = new Geometry({ dtype: array.dtype, shape: array.shape, length: array.length, pageBytes });
    this.byteLength = array.length * this.geometry.itemBytes;
    this.pageBytes = pageBytes;
    this.cacheBytes = cacheBytes;
    this.capacity = Math.floor(cacheBytes / pageBytes);
    this.timeoutMs = timeoutMs;
    this.options = { ...options };
    this.requireRoom(pageBytes, "one page");
    if (Math.min(this.capacity, this.geometry.pageCount) > MAX_FRAMES) {
      const message = `A cache holds at most ${MAX_FRAMES} pages, not ${this.capacity}. Raise pageBytes.`;
      throw new ArrayError("INVALID_ARGUMENT", message, { cacheBytes, pageBytes });
    }
    this.cache = this.#newCache(0, 0);
  }

  /** The longest run of frames there can be. */
  get maxRunBytes(): number {
    return Math.floor(Math.min(this.cacheBytes, this.memory.maxBankBytes) / this.pageBytes) * this.pageBytes;
  }

  /** The memory of the frames, a bank at a time. */
  get banks(): F[] {
    return this.#banks.map(({ frames }) => frames);
  }

  /**
   * Whether a scan should fill the cache, which pays only when the array fits or is being scanned again.
   * One pass over a large array would just touch all that memory and never look back.
   */
  get keepsScans(): boolean {
    const { pageCount } = this.geometry;
    return !this.options.onePass && (pageCount <= this.capacity || this.stats.faults >= pageCount);
  }

  pagesFor(byteLength: number): number {
    return Math.ceil(byteLength / this.pageBytes);
  }

  /** Throws if a run of this size can never fit. */
  requireRoom(byteLength: number, what: string): void {
    const neededBytes = this.pagesFor(byteLength) * this.pageBytes;
    if (neededBytes <= this.maxRunBytes) return;
    const { cacheBytes, memory } = this;
    if (neededBytes <= memory.maxBankBytes) throw cacheTooSmall(cacheBytes, neededBytes, what);
    const message = `${neededBytes} bytes are needed for ${what}, and this device binds at most ${memory.maxBankBytes}.`;
    throw new ArrayError("UNSUPPORTED", message, { neededBytes });
  }

  /** Throws if so many pages can never be pinned at once in the frames that have been reserved. */
  requireFrames(count: number): void {
    if (count > this.cache.frameCount)
      throw cacheTooSmall(this.cacheBytes, count * this.pageBytes, `${count} pages at once`);
  }

  /** Gets the frames for a scan in runs of `runPages`, `depth` of them at a time. Nothing may be pinned or dirty. */
  reserve(runPages: number, depth: number, cacheable: boolean): void {
    const limit = this.capacity;
    const keep = cacheable && this.keepsScans;
    const wanted = Math.min(limit, keep ? this.geometry.pageCount : runPages * depth);
    if (wanted <= this.cache.frameCount && runPages <= this.cache.bankFrames) return;

    const maxBankFrames = this.maxRunBytes / this.pageBytes;
    // WebGPU tracks use by whole buffers, so windows that take turns do best in banks of their own.
    const wantedBanks = Math.ceil(wanted / (keep ? maxBankFrames : runPages));
    const bankCount = Math.max(1, Math.min(MAX_BANKS, wantedBanks, Math.floor(limit / runPages)));
    // With several banks, each is a whole number of runs where the limits allow, so that none is left over.
    const share = bankCount === 1 ? wanted : roundUp(wanted / bankCount, runPages);
    this.layOut(Math.min(share, maxBankFrames, Math.floor(limit / bankCount)), bankCount);
  }

  /** Gets all the frames that the cache and the array allow, in as few banks as can be. Nothing may be pinned. */
  async reserveAll(maxBanks: number = MAX_BANKS): Promise<void> {
    const maxBankFrames = this.maxRunBytes / this.pageBytes;
    const wanted = Math.max(1, Math.min(this.capacity, this.geometry.pageCount));
    const bankCount = Math.min(maxBanks, Math.ceil(wanted / maxBankFrames));
    const even = Math.min(Math.ceil(wanted / bankCount), Math.floor(this.capacity / bankCount));
    const bankFrames = Math.min(maxBankFrames, even);
    if (this.#banks.length === bankCount && this.cache.bankFrames >= bankFrames) return;
    await this.transfers.flush();
    await this.transfers.settled();
    this.layOut(bankFrames, bankCount);
  }

  /** Starts again with an empty cache in new banks. */
  layOut(bankFrames: number, bankCount: number): void {
    this.release();
    while (this.#banks.length < bankCount)
      this.#banks.push(this.memory.allocate(bankFrames * this.pageBytes));
    this.cache = this.#newCache(bankFrames, bankCount);
  }

  framesAt(frame: number, byteLength: number): F {
    const { bankFrames } = this.cache;
    return this.#banks[Math.floor(frame / bankFrames)]!.frames.range(
      (frame % bankFrames) * this.pageBytes,
      byteLength,
    );
  }

  /** Gives the owner's pins back, and lets those who wait for frames try again. */
  unpin(frames: readonly number[]): void {
    for (const frame of frames) this.cache.unpin(frame);
    this.waiters.wake();
  }

  /** Says that a kernel has written elements `start` up to `end` of a frame. */
  markDirty(frame: number, start: number, end: number): void {
    const { cache } = this;
    this.writes++;
    cache.table.dirty.add(frame, start, cache.table.setEnd(cache.pageOf(frame), end));
  }

  async read(byteOffset: number, into: Uint8Array, options: IoOptions): Promise<void> {
    await (this.threadedIo ?? this.array).read(byteOffset, into, options);
    this.stats.bytesRead += into.length;
  }

  async write(byteOffset: number, from: Uint8Array, options: IoOptions): Promise<void> {
    const { length } = from;
    await (this.threadedIo ?? this.array).write!(byteOffset, from, options);
    this.stats.bytesWritten += length;
  }

  /** `parts` is start, end, start, end… in bytes of `from`. */
  async writeParts(
    byteOffset: number,
    from: Uint8Array,
    parts: readonly number[],
    options: IoOptions,
  ): Promise<void> {
    if (parts.length === 2)
      return this.write(byteOffset + parts[0]!, from.subarray(parts[0], parts[1]), options);
    if (this.array.writeParts) {
      await this.array.writeParts(byteOffset, from, parts, options);
      for (let at = 0; at < parts.length; at += 2) this.stats.bytesWritten += parts[at + 1]! - parts[at]!;
      return;
    }
    await inLanes(upTo(parts.length / 2), PART_LANES, (index) => {
      const start = parts[2 * index]!;
      return this.write(byteOffset + start, from.subarray(start, parts[2 * index + 1]), options);
    });
  }

  /** Has every page that is not pinned read again when it is next wanted, round what has been written to it. */
  outdate(): void {
    const { cache } = this;
    for (let frame = cache.frameCount - 1; frame >= 0; frame--)
      if (!cache.evict(frame) && !cache.isPinned(frame)) cache.table.unset(frame, VALID);
  }

  /** Drops every page, dirty or not. */
  invalidate(): void {
    this.holders.forget();
    for (let frame = this.cache.frameCount - 1; frame >= 0; frame--) this.cache.drop(frame);
  }

  /** Empties the cache and gives its memory back. */
  release(): void {
    const usedBytes = Math.min(this.cache.bankFrames, this.stats.faults) * this.pageBytes;
    this.cache = this.#newCache(0, 0);
    for (const bank of this.#banks.splice(0)) bank.free(usedBytes);
  }

  #newCache(bankFrames: number, bankCount: number): PageCache {
    const table = new FrameTable(bankFrames * bankCount, this.geometry, this.memory.tableMemory());
    return new PageCache(table, bankFrames, this.stats, (frame) => this.holders.pins(frame));
  }
}
