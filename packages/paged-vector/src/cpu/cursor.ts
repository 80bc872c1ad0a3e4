import { type Elements, type NumberElements, toElements, type Value } from "../core/elements.ts";
import type { Geometry, PageSpan, Range } from "../core/geometry.ts";
import { NONE } from "../core/page-table.ts";
import type { Access, Stretch } from "./access.ts";
import type { HoldOptions, Mode } from "./hold.ts";
import type { Steps } from "./thread.ts";

const WINDOW_BYTES = 2 << 20;
const WINDOWS_AHEAD = 3;

export interface RunOptions extends HoldOptions {
  /** Default 0. */
  readonly offset?: number | undefined;
  /** Default: up to the end. */
  readonly count?: number | undefined;
}

/** Neighbouring elements, where they lie in the cache. `data` is valid until the loop's next turn. */
export interface Run<T extends Elements = NumberElements> {
  /** The vector's index of `data[0]`. */
  readonly offset: number;
  readonly data: T;
}

/** Walks a range of any length a window of pages at a time, reading ahead and writing behind. */
export class Cursor<T extends Elements> {
  readonly #access: Access<T>;
  readonly #mode: Mode;
  /** The caller has entered a write for the whole walk. */
  readonly #entered: boolean;
  readonly #end: number;
  readonly #endPage: number;
  readonly #windowPages: number;
  readonly #scanning: boolean;
  #at: number;
  #aheadPage: number;
  #window: PageSpan | undefined;
  #frames: number[] = [];
  #lent: Stretch | undefined;

  constructor(access: Access<T>, [offset, count]: Range, mode: Mode, entered = false) {
    const { geometry, thread } = access;
    thread.requireUsable();
    geometry.checkRange(offset, count);
    this.#access = access;
    this.#mode = mode;
    this.#entered = entered;
    this.#at = offset;
    this.#end = offset + count;
    [this.#aheadPage, this.#endPage] = geometry.spanOf([offset, count]);
    // A scan takes about a quarter of its thread's share of the cache. One that reads and writes has windows on both sides.
    const windows = (1 + WINDOWS_AHEAD) * (mode === "write" ? 2 : 1);
    const fitting = Math.min(WINDOW_BYTES / geometry.pageBytes, thread.shareOfFrames / 4 / windows);
    this.#windowPages = Math.max(1, Math.floor(fitting));
    this.#scanning = this.#endPage - this.#aheadPage > this.#windowPages + 1;
  }

  /** Ends the last run, and gives the next. */
  *next(): Steps<Run<T> | undefined> {
    const access = this.#access;
    const { geometry, thread } = access;
    const mode = this.#mode;
    this.#endRun();
    if (this.#at === this.#end) return undefined;
    const page = geometry.pageOf(this.#at);
    if (page >= (this.#window?.[1] ?? 0)) yield* this.#moveTo(page);
    const frames = this.#frames;
    const first = page - this.#window![0];
    let last = first;
    while (frames[last + 1] === frames[last]! + 1) last++;
    const count = Math.min(this.#end, (page + last - first + 1) * geometry.pageLength) - this.#at;
    const stretch = { offset: this.#at, count, frame: frames[first]! };
    if (mode !== "read") {
      if (!this.#entered) yield* access.enterWrite({ holding: true });
      try {
        yield* access.settle(frames);
      } catch (error) {
        if (!this.#entered) thread.leaveWrite();
        throw error;
      }
    }
    // A restore takes the pages out of their frames, pinned or not.
    if (frames.some((frame, i) => thread.table.pages.pageOf(frame) !== this.#window![0] + i)) {
      if (mode !== "read" && !this.#entered) thread.leaveWrite();
      this.#leaveWindow([]);
      return yield* this.next();
    }
    this.#lent = stretch;
    this.#at += count;
    return { offset: stretch.offset, data: access.lend(stretch, mode, () => this.close()) };
  }

  close(): void {
    this.#endRun();
    this.#leaveWindow([]);
  }

  #endRun(): void {
    if (this.#lent && this.#access.reclaim(this.#lent, this.#mode) && this.#mode !== "read" && !this.#entered)
      this.#access.thread.leaveWrite();
    this.#lent = undefined;
  }

  #leaveWindow(ahead: PageSpan[]): void {
    const { thread } = this.#access;
    const left = this.#scanning && thread.recycles ? this.#window : undefined;
    thread.unpin(this.#frames.splice(0));
    this.#window = undefined;
    if (left || ahead.length > 0) thread.post({ op: "advance", left, written: this.#mode !== "read", ahead });
  }

  *#moveTo(page: number): Steps<void> {
    const { geometry, thread } = this.#access;
    const load = this.#mode === "read" || this.#mode === "write";
    const step = this.#windowPages;
    const ahead: PageSpan[] = [];
    if (load && this.#scanning) {
      const windows = Math.min(1 + WINDOWS_AHEAD, Math.floor(thread.shareOfFrames / 4));
      for (; this.#aheadPage < Math.min(this.#endPage, page + windows * step); this.#aheadPage += step) {
        const end = Math.min(this.#endPage, this.#aheadPage + step);
        let absent = this.#aheadPage;
        while (absent < end && thread.table.pages.frameOf(absent) !== NONE) absent++;
        if (absent < end) ahead.push([absent, end]);
      }
    }
    this.#leaveWindow(ahead);
    const window: PageSpan = [page, Math.min(this.#endPage, page + step)];
    this.#frames = yield* this.#access.pin({
      ranges: [geometry.rangeOf(window)],
      load,
      scanning: this.#scanning,
    });
    this.#window = window;
  }
}

export function rangeOfRuns(
  { length }: Geometry,
  { offset = 0, count = length - offset }: RunOptions,
): Range {
  return [offset, count];
}

/** Like an array's `slice`: a negative index counts from the end, and both are cut to the vector. */
export function rangeOfSlice(geometry: Geometry, start = 0, end: number = geometry.length): Range {
  const cut = (index: number): number =>
    index < 0 ? Math.max(0, geometry.length + index) : Math.min(geometry.length, index);
  const range = [cut(start), Math.max(0, cut(end) - cut(start))] as const;
  geometry.checkRange(...range);
  return range;
}

/** Returns the values as the dtype's array, once they are known to fit at `offset`. */
export function checkValues(geometry: Geometry, offset: number, values: Value | ArrayLike<Value>): Elements {
  const source = toElements(geometry.dtype, typeof values === "object" ? values : [values]);
  geometry.checkRange(offset, source.length);
  return source;
}

/** Fills `target` with the elements from `offset` on. */
export function* read<T extends Elements>(access: Access<T>, offset: number, target: T): Steps<T> {
  const cursor = new Cursor(access, [offset, target.length], "read");
  try {
    for (let run = yield* cursor.next(); run; run = yield* cursor.next())
      target.set(run.data as never, run.offset - offset);
    return target;
  } finally {
    cursor.close();
  }
}

/** Writes the values from `offset` on, without reading their pages. A commit sees all of them or none: a failure partway fails the vector. */
export function* write<T extends Elements>(access: Access<T>, offset: number, source: Elements): Steps<void> {
  const cursor = new Cursor(access, [offset, source.length], "replace", true);
  yield* access.enterWrite();
  let begun = false;
  try {
    for (let run = yield* cursor.next(); run; run = yield* cursor.next()) {
      begun = true;
      run.data.set(source.subarray(run.offset - offset, run.offset - offset + run.data.length) as never);
    }
  } catch (error) {
    if (begun) yield { op: "fail", message: String((error as Error)?.message ?? error) };
    throw error;
  } finally {
    cursor.close();
    access.thread.leaveWrite();
  }
}
