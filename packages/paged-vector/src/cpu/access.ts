import { ArrayError } from "@spillway/core";
import { type Elements, type ElementsType, elementsType } from "../core/elements.ts";
import type { GenerationOptions } from "../core/fetch.ts";
import { FILLING, MAPPED, VALID } from "../core/frame-table.ts";
import { countPages, type Geometry, listPages, type Range } from "../core/geometry.ts";
import { NONE } from "../core/page-table.ts";
import { readOnlyError } from "../core/state.ts";
import { type Fetch, Fetched } from "./fetched.ts";
import { Hold, type Mode } from "./hold.ts";
import type { PinRequest, Steps, Thread } from "./thread.ts";

/** The writes that this thread's user has open, on any vector. While there are some, a commit cannot stop it. */
let lentWrites = 0;

/** Elements of neighbouring frames that are pinned. */
export interface Stretch {
  readonly offset: number;
  readonly count: number;
  /** The frame of the first. */
  readonly frame: number;
}

export interface HoldingWay<T extends Elements> {
  enterWrite(): void;
  overwrite(offset: number, count: number, onDispose?: () => void): Hold<T>;
}

/** One thread's pins and holds on a vector: the part of every verb that is the same for the owner and a worker. */
export class Access<T extends Elements> {
  readonly thread: Thread;
  readonly geometry: Geometry;
  readonly fetched: Fetched;
  /** The stretches that are lent to the user, each with the function that ends it. */
  readonly #lent = new Map<Stretch, () => void>();
  readonly #writing = new Set<Stretch>();
  #all: T | undefined;

  constructor(thread: Thread) {
    this.thread = thread;
    this.geometry = thread.geometry;
    this.fetched = new Fetched(thread);
  }

  get type(): ElementsType<T> {
    return elementsType<T>(this.geometry.dtype);
  }

  get #holding(): boolean {
    return this.fetched.pageCount + this.#lent.size > 0;
  }

  /** Where a stretch starts in the thread's memory, in elements. */
  indexOf({ offset, frame }: Omit<Stretch, "count">): number {
    const { pageLength } = this.geometry;
    return frame * pageLength + (offset % pageLength);
  }

  dataOf(stretch: Stretch): T {
    return new this.type(this.thread.memory, this.indexOf(stretch) * this.geometry.itemBytes, stretch.count);
  }

  /** The element, if its page is there to be read. */
  peek(offset: number): T[number] | undefined {
    const { thread, geometry } = this;
    thread.requireUsable();
    geometry.checkRange(offset, 1);
    const page = geometry.pageOf(offset);
    const frame = thread.tryPin(page, MAPPED | VALID);
    if (frame === NONE) return undefined;
    this.#all ??= new this.type(thread.memory, 0, thread.memory.byteLength / geometry.itemBytes);
    const value = this.#all[this.indexOf({ offset, frame })];
    thread.table.use(frame, page, false);
    thread.countHits(1);
    thread.unpin([frame]);
    return value;
  }

  /** Pins the pages under the ranges, all or none, and returns their frames. Hits do not leave the thread. */
  *pin(request: Omit<PinRequest, "op" | "holding">): Steps<number[]> {
    const { thread } = this;
    thread.requireUsable();
    const spans = this.geometry.spansOf(request.ranges);
    const holding = this.#holding;
    const local =
      request.generation === undefined &&
      (holding || !thread.crowded) &&
      countPages(spans) <= thread.table.uses.length;
    const hits = local ? this.#tryPin(listPages(spans), request.load ? MAPPED | VALID : MAPPED) : undefined;
    const frames = hits ?? (yield { op: "pin", holding, ...request });
    for (const frame of frames) thread.table.use(frame, thread.table.pages.pageOf(frame), request.scanning);
    return frames;
  }

  /** The ranges must have been checked. */
  *fetch(ranges: readonly Range[], { generation, timeoutMs }: GenerationOptions): Steps<Fetch> {
    const frames = yield* this.pin({ ranges, load: true, scanning: false, generation, timeoutMs });
    return this.fetched.add(ranges, listPages(this.geometry.spansOf(ranges)), frames);
  }

  /** Fetches the whole pages under a range. A generation is that of the range alone. */
  *fetchPages(offset: number, count: number, options: GenerationOptions): Steps<Fetch> {
    const pages: Range = [this.geometry.pageStart(offset), this.geometry.pageSpan(offset, count)];
    using _stamped =
      options.generation === undefined ? undefined : yield* this.fetch([[offset, count]], options);
    return yield* this.fetch([pages], { timeoutMs: options.timeoutMs });
  }

  unpin(ranges: readonly Range[]): void {
    this.fetched.remove(this.geometry.checkRanges(ranges));
  }

  /** How much of a request for a hold lies on its first page. */
  #runOf(offset: number, count: number): number {
    const { geometry } = this;
    this.thread.requireUsable();
    geometry.checkRange(offset, count);
    if (count === 0)
      throw new ArrayError("INVALID_ARGUMENT", "A hold needs at least one element.", { offset, count });
    return Math.min(count, geometry.pageLength - (offset % geometry.pageLength));
  }

  /** Pins the stretch again if this thread has fetched it. */
  #pinFetched(offset: number, count: number): Stretch {
    const page = this.geometry.pageOf(offset);
    const start = offset % this.geometry.pageLength;
    const frame = this.fetched.frameOf(page, start, start + count);
    if (frame === NONE) {
      const since = this.fetched.isStale(page) ? " since the array was restored" : "";
      const message = `This thread has not fetched all of elements ${offset} up to ${offset + count}${since}. Fetch them, or hold them with { overwrite: true }.`;
      throw new ArrayError("NOT_FETCHED", message, { offset, count, page });
    }
    this.thread.pin(frame);
    return { offset, count, frame };
  }

  /**
   * Opens a hold. The owner and a worker differ in how they enter a write, and in where an overwrite finds its memory,
   * since only a worker can wait.
   */
  holdPage(offset: number, count: number, mode: Mode, way: HoldingWay<T>, onDispose?: () => void): Hold<T> {
    const run = this.#runOf(offset, count);
    if (mode !== "read") way.enterWrite();
    try {
      if (mode === "overwrite") return way.overwrite(offset, run, onDispose);
      return this.hold(this.#pinFetched(offset, run), mode, onDispose);
    } catch (error) {
      if (mode !== "read") this.thread.leaveWrite();
      throw error;
    }
  }

  /** Makes a hold of a stretch on one page, and takes over its pin and the write that the caller has entered. */
  hold(stretch: Stretch, mode: Mode, onDispose?: () => void): Hold<T> {
    const end = (): void => {
      if (!this.reclaim(stretch, mode)) return;
      if (mode !== "read") this.thread.leaveWrite();
      this.thread.unpin([stretch.frame]);
    };
    return new Hold(stretch.offset, this.lend(stretch, mode, end), end, onDispose);
  }

  /** Hands a stretch to the user. `end` is called if the thread detaches first. */
  lend(stretch: Stretch, mode: Mode, end: () => void): T {
    const data = this.dataOf(stretch);
    this.#lent.set(stretch, end);
    if (mode === "read") return data;
    lentWrites++;
    this.#eachPart(stretch, (frame, start, stop) => {
      this.thread.table.held.add(frame, start, stop);
      this.thread.waitWhileFilling?.(frame);
    });
    this.#writing.add(stretch);
    if (mode === "overwrite") zero(data);
    if (mode !== "replace") this.#eachPart(stretch, (...part) => this.thread.table.dirty.add(...part));
    return data;
  }

  /** Ends a loan, and says whether it was still open. */
  reclaim(stretch: Stretch, mode: Mode): boolean {
    if (!this.#lent.delete(stretch)) return false;
    if (mode === "read") return true;
    lentWrites--;
    const { table } = this.thread;
    this.#writing.delete(stretch);
    this.#eachPart(stretch, (frame, start, end) => {
      table.dirty.add(frame, start, end);
      table.held.remove(frame, start, end);
      if (end - start === this.geometry.pageLength) table.set(frame, VALID);
    });
    for (const other of this.#writing) {
      if (other.offset < stretch.offset + stretch.count && stretch.offset < other.offset + other.count)
        this.#eachPart(other, (...part) => table.held.add(...part));
    }
    return true;
  }

  /** Begins a write once no commit is taking its cut. A thread with a write open goes on, so that it can end that. */
  *enterWrite({ force = false, holding = false } = {}): Steps<void> {
    this.thread.requireUsable();
    if (!this.thread.writable) throw readOnlyError();
    if (!this.thread.enterWrite(force || lentWrites > 0)) {
      yield { op: "resume", holding: holding || this.#holding };
      this.thread.enterWrite(true);
    }
    try {
      // The vector may have closed just before it could see this write.
      this.thread.requireUsable();
    } catch (error) {
      this.thread.leaveWrite();
      throw error;
    }
  }

  /** Waits until nothing is being read straight into these frames. */
  *settle(frames: readonly number[]): Steps<void> {
    while (frames.some((frame) => this.thread.table.has(frame, FILLING))) yield { op: "settle", frames };
  }

  /** Lets go of the frames' memory, which a closed vector must not keep. */
  forgetView(): void {
    this.#all = undefined;
  }

  /** Ends every loan, which keeps what was written, and gives back every pin. */
  releaseAll(): void {
    for (const end of [...this.#lent.values()]) end();
    this.fetched.clear();
  }

  #tryPin(pages: readonly number[], flags: number): number[] | undefined {
    const frames: number[] = [];
    for (const page of pages) {
      const frame = this.thread.tryPin(page, flags);
      if (frame === NONE) return void this.thread.unpin(frames);
      frames.push(frame);
    }
    this.thread.countHits(frames.length);
    return frames;
  }

  #eachPart(
    { offset, count, frame }: Stretch,
    visit: (frame: number, start: number, end: number) => void,
  ): void {
    const firstPage = this.geometry.pageOf(offset);
    this.geometry.eachPart([offset, count], (page, start, end) =>
      visit(frame + page - firstPage, start, this.thread.table.setEnd(page, end)),
    );
  }
}

/** V8 fills shared memory an element at a time, so this uses the widest elements that it can. */
function zero({ buffer, byteOffset, byteLength }: Elements): void {
  if ((byteOffset + byteLength) % 8 === 0 && byteOffset % 8 === 0)
    new Float64Array(buffer, byteOffset, byteLength / 8).fill(0);
  else new Uint8Array(buffer, byteOffset, byteLength).fill(0);
}
