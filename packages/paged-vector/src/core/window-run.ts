import type { IoOptions } from "@spillway/core";
import { roundUp } from "@spillway/slab-alloc";
import { VALID } from "./frame-table.ts";
import { type Frames, fillPadded, QUAD_BYTES } from "./frames.ts";
import { NONE } from "./page-table.ts";
import type { Pager } from "./pager.ts";

/**
 * What a window holds when the kernel starts: the array's contents (`read`, `write`), zeros (`overwrite`),
 * or garbage, for a kernel that is known to write every element (`replace`).
 */
export type AccessMode = "read" | "write" | "overwrite" | "replace";

/** Moves the bytes of a window that is not simply a range of its array. */
export interface Route {
  read(into: Uint8Array, io: IoOptions): Promise<void>;
  write?(from: Uint8Array, io: IoOptions): Promise<void>;
}

export interface ByteRange {
  readonly byteOffset: number;
  readonly byteLength: number;
  readonly route?: Route | undefined;
}

/** Reads as if the array repeated for ever in both directions. */
export async function readPeriodic(
  pager: Pager<Frames>,
  byteOffset: number,
  into: Uint8Array,
  io: IoOptions,
): Promise<void> {
  const { byteLength } = pager;
  for (let done = 0; done < into.length; ) {
    const at = modulo(byteOffset + done, byteLength);
    const piece = into.subarray(done, done + byteLength - at);
    await pager.read(at, piece, io);
    done += piece.length;
  }
}

export function modulo(value: number, period: number): number {
  const rest = value % period;
  return rest < 0 ? rest + period : Math.abs(rest);
}

/** One vector's part of one window: a pinned run of frames, from its load to its write-back. */
export class WindowRun<F extends Frames> {
  /** The window's bytes, padded to whole quads. */
  readonly frames: F;
  readonly byteLength: number;
  readonly #pager: Pager<F>;
  readonly #mode: AccessMode;
  readonly #route: Route;
  readonly #run: number[];
  readonly #resident: boolean;
  /** Whether the frames hold what the array does. */
  #valid: boolean;

  private constructor(pager: Pager<F>, mode: AccessMode, range: ByteRange, frame: number, resident: boolean) {
    this.frames = pager.framesAt(frame, roundUp(range.byteLength, QUAD_BYTES));
    this.byteLength = range.byteLength;
    this.#pager = pager;
    this.#mode = mode;
    this.#route = range.route ?? {
      read: (into, io) => readPeriodic(pager, range.byteOffset, into, io),
      write: (from, io) => pager.write(range.byteOffset, from, io),
    };
    this.#run = Array.from({ length: pager.pagesFor(range.byteLength) }, (_, i) => frame + i);
    this.#resident = resident;
    this.#valid = resident;
  }

  /** Pins frames for the range, or returns nothing if another window must finish first. */
  static claim<F extends Frames>(
    pager: Pager<F>,
    mode: AccessMode,
    range: ByteRange,
    pageAligned: boolean,
  ): WindowRun<F> | undefined {
    const firstPage = Math.floor(range.byteOffset / pager.pageBytes);
    const pages = pager.pagesFor(range.byteLength);
    let frame = pageAligned ? pager.cache.pinRun(firstPage, pages) : NONE;
    const resident = frame !== NONE;
    // A window that starts mid-page goes round the page table, so the pages under it go stale when it is written.
    if (!pageAligned && mode !== "read" && !range.route) pager.cache.forget(firstPage, pages + 1);
    if (!resident) frame = pager.cache.claimRun(pageAligned ? firstPage : NONE, pages);
    return frame === NONE ? undefined : new WindowRun(pager, mode, range, frame, resident);
  }

  async load(signal: AbortSignal | undefined): Promise<void> {
    if (this.#resident || this.#mode === "overwrite" || this.#mode === "replace") return;
    const io = { ...this.#pager.memory.io, signal };
    await fillPadded(this.frames, this.byteLength, (into) => this.#route.read(into, io));
    this.#markValid();
  }

  /** Call just before the kernel is queued. */
  begin(): void {
    if (this.#mode !== "read") this.#valid = false;
    if (this.#mode === "overwrite") this.frames.clear();
  }

  /** Resolves once the kernel is done with the frames and what it wrote is in the array. */
  async finish(signal: AbortSignal | undefined): Promise<void> {
    const { write } = this.#route;
    if (this.#mode === "read" || !write) return this.frames.idle();
    const pager = this.#pager;
    await this.frames.view!(Uint8Array, (bytes) => {
      pager.writes++;
      return write(bytes.subarray(0, this.byteLength), {
        ...pager.memory.io,
        signal,
      });
    });
    // The kernel may have written the padding, which the next reader expects to be zeros.
    if (this.byteLength % QUAD_BYTES === 0) this.#markValid();
  }

  /** Gives the pins back. Frames that may differ from the array leave the cache. */
  release(): void {
    const { cache } = this.#pager;
    // Last frame first, so that the run's start is the next to be taken.
    for (const frame of this.#run.toReversed()) {
      if (this.#valid) cache.spend(frame);
      else cache.drop(frame);
    }
    this.#pager.unpin(this.#run);
  }

  #markValid(): void {
    this.#valid = true;
    for (const frame of this.#run) this.#pager.cache.table.set(frame, VALID);
  }
}
