import type { FrameTable } from "../core/frame-table.ts";
import type { Geometry, PageSpan, Range } from "../core/geometry.ts";

export interface PinRequest {
  readonly op: "pin";
  readonly ranges: readonly Range[];
  /** False for pages that are about to be overwritten. */
  readonly load: boolean;
  readonly scanning: boolean;
  readonly holding: boolean;
  readonly generation?: number | undefined;
  readonly timeoutMs?: number | undefined;
}

/** What a thread asks of the vector's owner, which may be itself. A request is plain data, since it may be mailed. */
export type Request =
  /** Pins the pages under the ranges, and gives their frames. */
  | PinRequest
  /** Waits for the transfers on these pinned frames. */
  | { readonly op: "settle"; readonly frames: readonly number[] }
  /** Waits until a commit has taken its cut, or cannot take it without this thread's write. */
  | { readonly op: "resume"; readonly holding: boolean }
  /** A write has stopped partway. */
  | { readonly op: "fail"; readonly message: string }
  /** A scan has left some pages, which it may have written, and will soon want others. Nobody waits for this. */
  | {
      readonly op: "advance";
      readonly left?: PageSpan | undefined;
      readonly written?: boolean;
      readonly ahead?: readonly PageSpan[] | undefined;
    };

/**
 * An operation, written once for both kinds of thread. It yields the requests that it cannot serve by itself:
 * the owner awaits each, and a worker blocks on it.
 */
export type Steps<Result> = Generator<Request, Result, number[]>;

/** One thread's way into a vector's frames. */
export interface Thread {
  readonly geometry: Geometry;
  readonly table: FrameTable;
  /** The frames, one after another. */
  readonly memory: ArrayBufferLike;
  readonly writable: boolean;
  /** How many frames this thread may count on, given the others. */
  readonly shareOfFrames: number;
  /** A scan should give its frames up as it goes. */
  readonly recycles: boolean;
  /** Someone is waiting for frames, so a thread without pins should take its place in line. */
  readonly crowded: boolean;
  requireUsable(): void;
  /** Pins the page if its frame has these flags, and returns the frame or NONE. */
  tryPin(page: number, flags: number): number;
  /** Adds a pin to a frame that this thread pins already. */
  pin(frame: number): void;
  unpin(frames: readonly number[]): void;
  /** For a worker. The owner cannot block, and writes only to frames that it knows are not FILLING. */
  waitWhileFilling?(frame: number): void;
  countHits(pages: number): void;
  /** Says that a write begins. While a commit takes its cut it refuses, unless forced. */
  enterWrite(force: boolean): boolean;
  leaveWrite(): void;
  post(request: Request): void;
}
