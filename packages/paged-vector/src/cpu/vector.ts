import { ArrayError, type PagedArray, type WaitOptions } from "@spillway/core";
import { getCoreCount } from "@spillway/core/threads";
import { createStatisticsReducer, type Statistics } from "@spillway/kernels";
import type { Reduction } from "@spillway/kernels/expressions";
import { moduleUrl } from "#platform";
import type { PageCallback } from "../core/bulk.ts";
import {
  type CpuInput,
  type CpuJobOptions,
  checkMapLengths,
  mapOnCpu,
  reduceOnCpu,
} from "../core/cpu-jobs.ts";
import type { Elements, NumberElements, Value } from "../core/elements.ts";
import type { GenerationOptions } from "../core/fetch.ts";
import type { Range } from "../core/geometry.ts";
import { type JobOptions, runJob } from "../core/job.ts";
import { adopt } from "../core/lifetime.ts";
import {
  DEFAULT_CACHE_BYTES,
  DEFAULT_PAGE_BYTES,
  floorToPowerOfTwo,
  Pager,
  type VectorOptions,
} from "../core/pager.ts";
import type { ReductionResult } from "../core/reduction.ts";
import { settleAll } from "../core/settle.ts";
import { stateOf } from "../core/state.ts";
import { Vector } from "../core/vector.ts";
import type { HoldingWay } from "./access.ts";
import { withCachedInput } from "./cached-input.ts";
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
import { type CpuFrames, CpuMemory } from "./frames.ts";
import { type Hold, type HoldOptions, modeOf } from "./hold.ts";
import { Owner } from "./owner.ts";
import { checkWorkerCount, runParallel } from "./parallel.ts";
import type { VectorHandle } from "./slots.ts";
import type { Steps } from "./thread.ts";
import { type Ticket, Tickets } from "./tickets.ts";

const SCAN_PAGE_BYTES = 1 << 20;

/** The WGSL parser takes longer to load than a small job takes to run, so only jobs with expressions load it. */
const loadParser = (): Promise<typeof import("@spillway/kernels/expressions")> =>
  import("@spillway/kernels/expressions");

export interface ParallelOptions extends JobOptions {
  /** Default: one for each core. */
  readonly workers?: number | undefined;
  /** Cloned to every worker. */
  readonly data?: unknown;
  /** Other vectors that the workers use, by name. */
  readonly vectors?: Readonly<Record<string, CpuVector<Elements>>> | undefined;
}

/** A vector whose frames are in the CPU's memory, where any thread can use them. `T` is its dtype's typed array. */
export class CpuVector<T extends Elements = NumberElements> extends Vector<CpuFrames, T> {
  readonly #pager: Pager<CpuFrames>;
  readonly #owner: Owner<T>;
  readonly #fetches = new Tickets<Promise<Fetch>>("fetch");
  readonly #flushes = new Tickets<Promise<void>>("flush");
  /** A hold cannot wait on this thread, so it is a commit that waits for the hold. */
  readonly #holding: HoldingWay<T> = {
    enterWrite: () => this.#owner.access.enterWrite({ force: true }).next(),
    overwrite: (...args) => this.#owner.overflow.hold(...args),
  };

  constructor(pager: Pager<CpuFrames>) {
    pager.layOut(Math.max(1, Math.min(pager.capacity, pager.geometry.pageCount)), 1);
    super(pager);
    this.#pager = pager;
    this.#owner = new Owner(stateOf(this), (verb, args) => Reflect.apply(this[verb], this, args));
  }

  /** Send this to a worker, for `attachVector`. */
  get handle(): VectorHandle {
    return this.#owner.handle;
  }

  async get(index: number): Promise<T[number]> {
    const earlier = this.#owner.after([[index, 1]]);
    if (earlier) await earlier;
    return this.#owner.access.peek(index) ?? (await this.#read([index, 1]))[0]!;
  }

  /** Writes one value, or several from `offset` on. Leave an array of them alone until it settles. */
  async set(offset: number, values: Value | ArrayLike<Value>): Promise<void> {
    const owner = this.#owner;
    const source = checkValues(owner.geometry, offset, values);
    const range = [offset, source.length] as const;
    await owner.track(range, owner.run(write(owner.access, offset, source), [range]));
  }

  /** A copy of the elements from `start` up to `end`, which are read as in an array's `slice`. */
  async slice(start?: number, end?: number): Promise<T> {
    return await this.#read(rangeOfSlice(this.#owner.geometry, start, end));
  }

  /** Lends a range of any length, one run after another, reading ahead and writing behind. */
  async *runs(options: RunOptions & Pick<WaitOptions, "signal"> = {}): AsyncGenerator<Run<T>, void> {
    const owner = this.#owner;
    const range = rangeOfRuns(owner.geometry, options);
    const cursor = new Cursor(owner.access, range, modeOf(options));
    const next = (ranges: Range[]): Promise<Run<T> | undefined> =>
      owner.run(cursor.next(), ranges, options.signal);
    try {
      for (let run = await next([range]); run; run = await next([])) yield run;
    } finally {
      cursor.close();
    }
  }

  override preload(source: ArrayLike<Value>, offset = 0, options?: JobOptions): Promise<void> {
    return this.#owner.track([offset, source?.length], super.preload(source, offset, options));
  }

  override preloadPages(
    firstPage: number,
    endPage: number,
    fill: PageCallback<T>,
    options?: JobOptions,
  ): Promise<void> {
    const range = this.#owner.geometry.rangeOf([firstPage, endPage]);
    return this.#owner.track(range, super.preloadPages(firstPage, endPage, fill, options));
  }

  /** Makes the ranges resident, and pins them for this thread's holds until `unpin` or the result's disposal. */
  async fetch(ranges: readonly Range[], options: GenerationOptions = {}): Promise<Fetch> {
    const checked = this.#owner.geometry.checkRanges(ranges);
    return await this.#fetch(this.#owner.access.fetch(checked, options), checked, options);
  }

  /** Gives back one pin on each element of the ranges, however they were cut when fetched. */
  unpin(ranges: readonly Range[]): void {
    this.#owner.access.unpin(ranges);
  }

  /** The part of the range that lies on its first page. Unless it is to be overwritten, it must have been fetched. */
  holdPage(offset: number, count: number, options?: HoldOptions): Hold<T> {
    return this.#owner.access.holdPage(offset, count, modeOf(options), this.#holding);
  }

  /**
   * Fetches the whole pages under the range, and holds its first for writing, or as the options say.
   * `release` leaves them fetched, for the next hold; disposal also unpins them.
   */
  async updateRange(
    offset: number,
    count: number,
    options: HoldOptions & GenerationOptions = {},
  ): Promise<Hold<T>> {
    const pages = [this.pageStart(offset), this.pageSpan(offset, count)] as const;
    const fetch = await this.#fetch(this.#owner.access.fetchPages(offset, count, options), [pages], options);
    return holdFetched(fetch, (onDispose) =>
      this.#owner.access.holdPage(
        offset,
        count,
        modeOf({ write: true, ...options }),
        this.#holding,
        onDispose,
      ),
    );
  }

  beginFetch(ranges: readonly Range[], options?: GenerationOptions): Ticket {
    return this.#fetches.issue(handled(this.fetch(ranges, options)));
  }

  /** Ends that fetch, or all that have been begun. If one has failed, none of them leaves a pin. */
  async awaitFetch(ticket?: Ticket): Promise<Fetch> {
    const begun = this.#fetches.redeem(ticket);
    const outcomes = await Promise.allSettled(begun);
    const all = joinFetches(
      outcomes.flatMap((outcome) => (outcome.status === "fulfilled" ? [outcome.value] : [])),
    );
    const failure = outcomes.find((outcome) => outcome.status === "rejected");
    if (!failure) return all;
    all.unpin();
    throw failure.reason;
  }

  beginFlush(ranges: readonly Range[], options?: GenerationOptions): Ticket {
    return this.#flushes.issue(handled(this.flush(ranges, options)));
  }

  /** Ends that flush, or all that have been begun. */
  async endFlush(ticket?: Ticket): Promise<void> {
    await settleAll(this.#flushes.redeem(ticket));
  }

  /**
   * Calls a module's default export on each of several workers, with this vector attached and a `Share`, and
   * returns their results in order. The first failure, or an abort, ends them all.
   */
  async parallel<Result = unknown>(module: string | URL, options: ParallelOptions = {}): Promise<Result[]> {
    const { workers = getCoreCount(), vectors = {} } = options;
    if (!Object.values(vectors).every((vector) => vector instanceof CpuVector))
      throw new ArrayError("INVALID_ARGUMENT", "The vectors of a parallel run must be CPU vectors.");
    const all = [...new Set([this, ...Object.values(vectors)])];
    const others = Object.fromEntries(Object.entries(vectors).map(([name, vector]) => [name, vector.#pager]));
    const plan = { ...options, module: moduleUrl(module), workers, others };
    const written = all.filter((vector) => vector.#owner.writable);
    return (await runJob(all, written, options, () => runParallel(this.#pager, plan), true)) as Result[];
  }

  /**
   * Sets each element of `output` to a WGSL expression of `x`. The output has the same length, may have another
   * dtype, and may be this vector. A result that does not fit an 8- or 16-bit integer is an error.
   */
  async map(output: CpuVector<Elements>, expression: string, options: CpuJobOptions = {}): Promise<void> {
    if (!(output instanceof CpuVector))
      throw new ArrayError("INVALID_ARGUMENT", "The `output` of a CPU vector's map must be a CPU vector.");
    const job = this.#runJob([output], options, async (input) => {
      checkMapLengths(this.#pager, output.#pager);
      const { parseMap } = await loadParser();
      await mapOnCpu(parseMap(expression, this.dtype, output.dtype), input, output.#pager, options);
    });
    await output.#owner.track([0, output.length], job);
  }

  /** Combines `map` of each element in a fixed tree, so the result does not depend on the thread count. */
  reduce<const R extends Reduction>(
    reduction: R,
    options: CpuJobOptions = {},
  ): Promise<ReductionResult<R, T>> {
    return this.#runJob([], options, async (input) => {
      const { parseReduction } = await loadParser();
      return (await reduceOnCpu(parseReduction(reduction, this.dtype), input, options)) as ReductionResult<
        R,
        T
      >;
    });
  }

  /** The extremes are exact. The mean and the standard deviation are within 1e-5 of an f64 reference. */
  statistics(options: CpuJobOptions = {}): Promise<Statistics> {
    return this.#runJob([], options, (input) =>
      reduceOnCpu(createStatisticsReducer(this.dtype, "cpu"), input, options),
    );
  }

  /** Frames are shared by pins, so nothing waits for a job. */
  protected async whenFree<R>(
    { signal }: WaitOptions,
    work: () => Promise<R>,
    ranges?: readonly Range[],
  ): Promise<R> {
    const earlier = this.#owner.after(ranges);
    if (earlier) await earlier;
    signal?.throwIfAborted();
    this.#pager.requireUsable();
    return work();
  }

  protected over(array: PagedArray): Promise<CpuVector<T>> {
    return cpuVector(array, this.#pager.options);
  }

  #runJob<Result>(
    written: readonly CpuVector<Elements>[],
    options: CpuJobOptions,
    run: (input: CpuInput) => Promise<Result>,
  ): Promise<Result> {
    return runJob([this], written, options, () => {
      if (options.workers !== undefined) checkWorkerCount(options.workers);
      return withCachedInput(this.#pager, this.#owner, options.signal, run);
    });
  }

  #read(range: Range): Promise<T> {
    const { access } = this.#owner;
    return this.#owner.run(read(access, range[0], new access.type(range[1])), [range]);
  }

  async #fetch(steps: Steps<Fetch>, ranges: readonly Range[], { signal }: WaitOptions): Promise<Fetch> {
    const owner = this.#owner;
    const fetch = await owner.run(steps, ranges, signal);
    try {
      // A hold that found no frame may have been released meanwhile.
      if (owner.behind) await owner.catchUp();
      return fetch;
    } catch (error) {
      fetch.unpin();
      throw error;
    }
  }
}

/** Its failure is reported when it is ended. */
function handled<T>(operation: Promise<T>): Promise<T> {
  operation.catch(() => {});
  return operation;
}

/** The owner's work on a scan goes by the page, so one that is only scanned has large pages, if each core gets enough. */
function withScanPages(array: PagedArray, options: VectorOptions): VectorOptions {
  const { onePass, pageBytes, cacheBytes = DEFAULT_CACHE_BYTES } = options;
  if (!onePass || pageBytes !== undefined) return options;
  const fitting = floorToPowerOfTwo(Math.min(SCAN_PAGE_BYTES, cacheBytes / 16 / getCoreCount()));
  return fitting > (array?.pageBytes ?? DEFAULT_PAGE_BYTES) ? { ...options, pageBytes: fitting } : options;
}

/** Opens a CPU vector. It closes the array when it is closed, or if this rejects. */
export function cpuVector<T extends Elements = NumberElements>(
  array: PagedArray,
  options: VectorOptions = {},
): Promise<CpuVector<T>> {
  return adopt(
    array,
    () => new CpuVector<T>(new Pager(array, new CpuMemory(), withScanPages(array, options))),
  );
}
