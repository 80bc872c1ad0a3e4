import type { DType, PageHint } from "@spillway/core";
import type { PageCallback } from "../core/bulk.ts";
import { type Elements, type NumberElements, requireElements, type Value } from "../core/elements.ts";
import type { GenerationOptions } from "../core/fetch.ts";
import type { Range } from "../core/geometry.ts";
import type { VectorStats } from "../core/pager.ts";
import { Access, type HoldingWay } from "./access.ts";
import {
  Cursor,
  checkValues,
  type Run,
  type RunOptions,
  rangeOfRuns,
  rangeOfSlice,
  read,
  write,
} from "./cursor.ts";
import { type Fetch, holdFetched, joinFetches } from "./fetched.ts";
import { Guest } from "./guest.ts";
import { type Hold, type HoldOptions, modeOf } from "./hold.ts";
import type { Verb } from "./mail.ts";
import type { VectorHandle } from "./slots.ts";
import { type Ticket, Tickets } from "./tickets.ts";

/** A blocked thread cannot be aborted. */
export type BlockingOptions = Omit<GenerationOptions, "signal">;

/** Just what can be mailed, in which there is no Infinity. */
function plain({ generation, timeoutMs }: BlockingOptions = {}): BlockingOptions {
  return { generation, timeoutMs: timeoutMs && Math.min(timeoutMs, Number.MAX_SAFE_INTEGER) };
}

/** A CPU vector as a worker has it. The verbs are the owner's, and those that end in Sync block where it awaits. */
export class AttachedVector<T extends Elements = NumberElements> implements Disposable {
  readonly dtype: DType;
  readonly shape: readonly number[];
  readonly length: number;
  readonly pageBytes: number;
  readonly pageCount: number;
  readonly cacheBytes: number;
  /** In a browser, the owner can clear up after this worker's death only once this has been awaited. */
  readonly watched: Promise<void>;
  readonly #guest: Guest;
  readonly #access: Access<T>;
  readonly #fetches = new Tickets<[ranges: Range[], options: BlockingOptions]>("fetch");
  readonly #flushes = new Tickets<number>("flush");
  readonly #holding: HoldingWay<T> = {
    enterWrite: () => this.#guest.run(this.#access.enterWrite()),
    overwrite: (offset, count, onDispose) => {
      const [frame] = this.#guest.run(
        this.#access.pin({ ranges: [[offset, count]], load: false, scanning: false }),
      );
      return this.#access.hold({ offset, count, frame: frame! }, "overwrite", onDispose);
    },
  };
  #flushCount = 0;

  constructor(handle: VectorHandle) {
    this.#guest = new Guest(handle);
    this.#access = new Access(this.#guest);
    const { geometry } = this.#guest;
    this.dtype = geometry.dtype;
    this.shape = geometry.shape;
    this.length = geometry.length;
    this.pageBytes = geometry.pageBytes;
    this.pageCount = geometry.pageCount;
    this.cacheBytes = handle.cacheBytes;
    this.watched = this.#guest.watched;
  }

  pageStart(index: number): number {
    return this.#guest.geometry.pageStart(index);
  }

  pageSpan(index: number, count: number): number {
    return this.#guest.geometry.pageSpan(index, count);
  }

  getSync(index: number): T[number] {
    return this.#access.peek(index) ?? this.#read([index, 1])[0]!;
  }

  setSync(offset: number, values: Value | ArrayLike<Value>): void {
    this.#guest.run(write(this.#access, offset, checkValues(this.#guest.geometry, offset, values)));
  }

  sliceSync(start?: number, end?: number): T {
    return this.#read(rangeOfSlice(this.#guest.geometry, start, end));
  }

  *runsSync(options: RunOptions = {}): Generator<Run<T>, void> {
    const cursor = new Cursor(this.#access, rangeOfRuns(this.#guest.geometry, options), modeOf(options));
    try {
      for (let run = this.#guest.run(cursor.next()); run; run = this.#guest.run(cursor.next())) yield run;
    } finally {
      cursor.close();
    }
  }

  fetchSync(ranges: readonly Range[], options?: BlockingOptions): Fetch {
    return this.#guest.run(this.#access.fetch(this.#guest.geometry.checkRanges(ranges), plain(options)));
  }

  unpin(ranges: readonly Range[]): void {
    this.#access.unpin(ranges);
  }

  holdPage(offset: number, count: number, options?: HoldOptions): Hold<T> {
    return this.#access.holdPage(offset, count, modeOf(options), this.#holding);
  }

  updateRangeSync(offset: number, count: number, options: HoldOptions & BlockingOptions = {}): Hold<T> {
    const fetch = this.#guest.run(this.#access.fetchPages(offset, count, plain(options)));
    return holdFetched(fetch, (onDispose) =>
      this.#access.holdPage(offset, count, modeOf({ write: true, ...options }), this.#holding, onDispose),
    );
  }

  /** Has the owner start reading. The pages are pinned by `awaitFetchSync`. */
  beginFetch(ranges: readonly Range[], options?: BlockingOptions): Ticket {
    const { geometry } = this.#guest;
    const checked = geometry.checkRanges(ranges);
    this.#guest.requireUsable();
    if (options?.generation === undefined)
      this.#guest.post({ op: "advance", ahead: geometry.spansOf(checked) });
    return this.#fetches.issue([checked, plain(options)]);
  }

  awaitFetchSync(ticket?: Ticket): Fetch {
    const fetches: Fetch[] = [];
    const all = joinFetches(fetches);
    try {
      for (const [ranges, options] of this.#fetches.redeem(ticket))
        fetches.push(this.fetchSync(ranges, options));
      return all;
    } catch (error) {
      all.unpin();
      throw error;
    }
  }

  flushSync(ranges: readonly Range[], options?: BlockingOptions): void {
    this.#call("flush", this.#guest.geometry.checkRanges(ranges), plain(options));
  }

  beginFlush(ranges: readonly Range[], options?: BlockingOptions): Ticket {
    const args = [this.#guest.geometry.checkRanges(ranges), plain(options)];
    const ticket = this.#flushCount++;
    this.#guest.requireUsable();
    this.#guest.post({ op: "verb", verb: "flush", args, ticket });
    return this.#flushes.issue(ticket);
  }

  endFlushSync(ticket?: Ticket): void {
    for (const number of this.#flushes.redeem(ticket)) this.#guest.call({ op: "end", ticket: number });
  }

  flushResidentSync(): void {
    this.#call("flushResident");
  }

  prefetchSync(firstPage = 0, endPage: number = this.pageCount): void {
    this.#call("prefetch", firstPage, endPage);
  }

  clearCacheSync(): void {
    this.#call("clearCache");
  }

  /** A worker has no memory in common with the owner but the cache, so its bulk copies scan through that. */
  preloadSync(source: ArrayLike<Value>, offset = 0): void {
    this.setSync(offset, source);
  }

  downloadSync<Target extends Elements>(target: Target, offset = 0): Target {
    this.#guest.run(read(this.#access, offset, requireElements(this.dtype, target) as T));
    return target;
  }

  preloadPagesSync(firstPage: number, endPage: number, fill: PageCallback<T>): void {
    this.#eachPage(firstPage, endPage, true, fill);
  }

  downloadPagesSync(firstPage: number, endPage: number, visit: PageCallback<T>): void {
    this.#eachPage(firstPage, endPage, false, visit);
  }

  prefetchNow(hints: readonly PageHint[]): void {
    this.#call("prefetchNow", hints);
  }

  drainPrefetchSync(): void {
    this.#call("drainPrefetch");
  }

  scoreAllPagesSync(score: number): void {
    this.#call("scoreAllPages", score);
  }

  stats(): VectorStats {
    return this.#call("stats") as VectorStats;
  }

  /** Releases this thread's holds, keeping what they wrote, and gives its pins back. A second call does nothing. */
  detach(): void {
    this.#access.releaseAll();
    this.#guest.detach();
  }

  [Symbol.dispose](): void {
    this.detach();
  }

  #read([offset, count]: Range): T {
    return this.#guest.run(read(this.#access, offset, new this.#access.type(count)));
  }

  #call(verb: Verb, ...args: unknown[]): unknown {
    return this.#guest.call({ op: "verb", verb, args });
  }

  #eachPage(firstPage: number, endPage: number, overwrite: boolean, visit: PageCallback<T>): void {
    const { geometry } = this.#guest;
    geometry.checkSpan(firstPage, endPage);
    const [offset, count] = geometry.rangeOf([firstPage, endPage]);
    for (const { offset: start, data } of this.runsSync({ offset, count, overwrite })) {
      for (let at = 0; at < data.length; at += geometry.pageLength)
        visit(data.subarray(at, at + geometry.pageLength) as T, geometry.pageOf(start + at));
    }
  }
}

/** Joins the vector that another thread owns, through its `handle`. Only a worker may, since the verbs block. */
export function attachVector<T extends Elements = NumberElements>(handle: VectorHandle): AttachedVector<T> {
  return new AttachedVector<T>(handle);
}
