import {
  ArrayError,
  type CopyOptions,
  type DType,
  type PagedArray,
  type PageHint,
  type WaitOptions,
} from "@spillway/core";
import { download, eachPage, type PageCallback, preload } from "./bulk.ts";
import { type Elements, type NumberElements, requireElements, toElements, type Value } from "./elements.ts";
import { capability, flushRanges, type GenerationOptions, prefetchPages } from "./fetch.ts";
import type { Frames } from "./frames.ts";
import type { Range } from "./geometry.ts";
import { type JobOptions, runJob } from "./job.ts";
import { Lifetime } from "./lifetime.ts";
import type { Pager, VectorStats } from "./pager.ts";
import { createState } from "./state.ts";

/**
 * A page cache over an array, which it owns: what the CPU and the GPU vector share. Offsets and counts are in
 * elements. Jobs run one after another in the order they were started.
 */
export abstract class Vector<F extends Frames, T extends Elements = NumberElements>
  implements AsyncDisposable
{
  readonly dtype: DType;
  readonly shape: readonly number[];
  readonly length: number;
  readonly pageBytes: number;
  readonly pageCount: number;
  readonly cacheBytes: number;
  readonly #pager: Pager<F>;
  readonly #lifetime: Lifetime;

  constructor(pager: Pager<F>) {
    this.dtype = pager.array.dtype;
    this.shape = pager.array.shape;
    this.length = pager.array.length;
    this.pageBytes = pager.pageBytes;
    this.pageCount = pager.geometry.pageCount;
    this.cacheBytes = pager.cacheBytes;
    this.#pager = pager;
    this.#lifetime = new Lifetime(createState(this, pager));
  }

  /** Runs work on these ranges, or on all, after the earlier writes and as soon as this kind of vector allows. */
  protected abstract whenFree<R>(
    options: WaitOptions,
    work: () => Promise<R>,
    ranges?: readonly Range[],
  ): Promise<R>;

  /** A vector of this kind, with these sizes, over another array. */
  protected abstract over(array: PagedArray): Promise<Vector<F, T>>;

  /** The cache's counters since the vector was made, over all threads. */
  stats(): VectorStats {
    const { stats, holders } = this.#pager;
    return { ...stats, hits: stats.hits + holders.hits };
  }

  /** The numbers of the pages that are in the cache now, in order. */
  residentPages(): number[] {
    const { cache } = this.#pager;
    return cache.pagesWhere((frame) => cache.isValid(frame));
  }

  /** The first element of the page that `index` is on. */
  pageStart(index: number): number {
    return this.#pager.geometry.pageStart(index);
  }

  /** How many elements, from `pageStart(index)`, lie on the pages under the range. */
  pageSpan(index: number, count: number): number {
    return this.#pager.geometry.pageSpan(index, count);
  }

  /** Writes the dirty elements in these ranges to the array. With a generation, it then stamps the ranges. */
  async flush(ranges: readonly Range[], options: GenerationOptions = {}): Promise<void> {
    const checked = this.#pager.geometry.checkRanges(ranges);
    await this.whenFree(options, () => flushRanges(this.#pager, checked, options), checked);
  }

  /** Writes every dirty element to the array. */
  flushResident(options: WaitOptions = {}): Promise<void> {
    return this.whenFree(options, () => this.#pager.transfers.flush(undefined, options.signal));
  }

  /** Loads the pages from `firstPage` up to `endPage`, or as many as there is room for. It pins none. */
  prefetch(firstPage = 0, endPage: number = this.pageCount, options: WaitOptions = {}): Promise<void> {
    return this.whenFree(options, async () => {
      this.#pager.geometry.checkSpan(firstPage, endPage);
      await this.#pager.reserveAll();
      await prefetchPages(this.#pager, [firstPage, endPage], options);
    });
  }

  /** Writes back and drops every page that is not pinned. */
  clearCache(options: WaitOptions = {}): Promise<void> {
    return this.whenFree(options, async () => {
      const { cache, transfers } = this.#pager;
      await transfers.flush(undefined, options.signal);
      await transfers.settled();
      for (let frame = cache.frameCount - 1; frame >= 0; frame--) cache.evict(frame);
    });
  }

  /** Writes the values from `offset` on, without filling the cache. Leave them alone until it settles. */
  preload(source: ArrayLike<Value>, offset = 0, options: JobOptions = {}): Promise<void> {
    return runJob([], [this], options, () =>
      preload(this.#pager, toElements(this.dtype, source), offset, options),
    );
  }

  /** Fills a typed array of the dtype from `offset` on, unflushed writes included, without filling the cache. */
  async download<Target extends Elements>(
    target: Target,
    offset = 0,
    options: JobOptions & GenerationOptions = {},
  ): Promise<Target> {
    const ranges = this.#pager.geometry.checkRanges([[offset, requireElements(this.dtype, target).length]]);
    await this.whenFree(options, () => download(this.#pager, target, ranges[0]!, options), ranges);
    return target;
  }

  /** Replaces those pages with what `fill` leaves in each one's buffer, which starts zeroed and is only lent. */
  preloadPages(
    firstPage: number,
    endPage: number,
    fill: PageCallback<T>,
    options: JobOptions = {},
  ): Promise<void> {
    return runJob([], [this], options, () =>
      eachPage(this.#pager, "in", [firstPage, endPage], fill, options),
    );
  }

  /** Lends each of those pages to `visit`, in order. */
  downloadPages(
    firstPage: number,
    endPage: number,
    visit: PageCallback<T>,
    options: JobOptions = {},
  ): Promise<void> {
    const span = [firstPage, endPage] as const;
    const ranges = [this.#pager.geometry.rangeOf(span)];
    return this.whenFree(options, () => eachPage(this.#pager, "out", span, visit, options), ranges);
  }

  /** A snapshot in the same store, with every write so far. It shares pages until either side writes them. */
  async copy(name: string, options: CopyOptions = {}): Promise<this> {
    const { array, timeoutMs } = this.#pager;
    const snapshots = this.#capability("snapshots");
    if (!array.keeper) await this.#lifetime.cut.drain(options);
    return (await this.over(await snapshots.copy(name, { timeoutMs, ...options }))) as this;
  }

  /** Gives a snapshot its own copy of every page that it shares, and returns how many of the store's pages that was. */
  async materializeAll(): Promise<number> {
    const snapshots = this.#capability("snapshots");
    await this.flushResident();
    return snapshots.materializeAll();
  }

  /** Asks the store to move these pages between its tiers. A score of 0 sends a page to the slowest. */
  prefetchNow(hints: readonly PageHint[]): void {
    const { array, geometry, byteLength, pageBytes } = this.#pager;
    const store = this.#capability("hints");
    if (!Array.isArray(hints))
      throw new ArrayError("INVALID_ARGUMENT", "Expected a list of { page, score }.");
    const storedBytes = array.pageBytes ?? pageBytes;
    const stored: PageHint[] = [];
    for (const { page, score } of hints) {
      geometry.checkSpan(page, page + 1);
      const end = Math.min(byteLength, (page + 1) * pageBytes) / storedBytes;
      for (let at = Math.floor((page * pageBytes) / storedBytes); at < end; at++)
        stored.push({ page: at, score });
    }
    store.prefetchNow(stored);
  }

  /** Resolves once the moves that were asked for are done. */
  async drainPrefetch(): Promise<void> {
    await this.#capability("hints").drainPrefetch();
  }

  async scoreAllPages(score: number): Promise<void> {
    const store = this.#capability("hints");
    await this.flushResident();
    await store.scoreAllPages(score);
  }

  /**
   * Waits for open write holds, publishes what was written, and closes the array. If that cannot be done, as
   * after a job failed partway or the only job that was to fill a file failed, the vector stays open.
   */
  close(options?: WaitOptions): Promise<void> {
    return this.#lifetime.close(options);
  }

  /**
   * Drops what was written. A file is closed. A stored array goes back to its last commit, and its vector stays
   * open. It does nothing once the vector is closed.
   */
  discard(): Promise<void> {
    return this.#lifetime.discard();
  }

  /**
   * Never publishes. A stored array's writes stay in its store, for the next commit. If a file's writes are lost,
   * other than a failed job's, it throws UNCOMMITTED.
   */
  [Symbol.asyncDispose](): Promise<void> {
    return this.#lifetime.dispose();
  }

  #capability<Name extends "snapshots" | "hints">(name: Name): NonNullable<PagedArray[Name]> {
    this.#pager.requireUsable();
    return capability(this.#pager.array, name);
  }
}
