// What a stored array can do beyond reading and writing. A vector's verb that lacks its one throws UNSUPPORTED.
import type { PagedArray } from "./paged-array.ts";

export type ByteRange = readonly [byteOffset: number, byteLength: number];

export interface WaitOptions {
  /** Rejects with TIMEOUT after this long. Default 30,000. */
  readonly timeoutMs?: number | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface CopyOptions extends WaitOptions {
  /** Takes the place of an array of that name, which is otherwise an error. */
  readonly replace?: boolean | undefined;
  /** Gives the copy pages of its own at once. */
  readonly sync?: boolean | undefined;
}

export interface Snapshots {
  /** Drains the store's caches at one cut, and makes an array that shares this one's pages until either is written. */
  copy(name: string, options?: CopyOptions): Promise<PagedArray>;
  /** Gives this array its own copy of every page that it shares, and returns how many there were. */
  materializeAll(): Promise<number>;
}

export interface Generations {
  /** Says that these bytes, as written so far, are that generation. A later write to them ends it. */
  stamp(ranges: readonly ByteRange[], generation: number, options?: WaitOptions): Promise<void>;
  /**
   * Resolves once all these bytes are exactly that generation, and rejects with GENERATION_GONE if any has been
   * written or stamped since. A reader calls it again after reading, to learn that no write came between.
   */
  wait(ranges: readonly ByteRange[], generation: number, options?: WaitOptions): Promise<void>;
}

export interface PageHint {
  readonly page: number;
  /** From 0, which sends the page to the slowest tier, to 1, which asks for the fastest. */
  readonly score: number;
}

/** Pages here are the array's own, of `pageBytes` each. */
export interface Hints {
  /** Queues moves between tiers. Of several hints for one page, only the last is kept. */
  prefetchNow(hints: readonly PageHint[]): void;
  /** Resolves once the queued moves are done, and rejects if one failed. */
  drainPrefetch(): Promise<void>;
  scoreAllPages(score: number): Promise<void>;
}

/**
 * A cache in front of a stored array, as its store sees it. To take a cut, the store pauses every cache, drains
 * them until all are `drained` at one moment, captures its state in that same tick, and lets them go on.
 */
export interface ArrayCache {
  /** Puts off new writers until the returned function is called. */
  pause(): () => void;
  /** Waits for open write holds and earlier writing jobs, and writes every dirty byte to the array. */
  drain(options?: WaitOptions): Promise<void>;
  /** Nothing is being written, and no byte is dirty. */
  readonly drained: boolean;
  /** Drops every frame, dirty or not. If the cache is paused, this comes before it goes on. */
  invalidate(why: Invalidation): void;
  /** The array has moved on to another process's commit, so what is cached and not dirty may be old. */
  outdate?(): void;
}

export type Invalidation =
  /** The array was restored, copied over or reverted, and the handle still works. */
  | "replaced"
  /** Another handle's revert, or another process's deletion, has dropped writes made through this one. */
  | "lost"
  /** The array was deleted or given another layout, or the store was discarded. */
  | "discarded"
  /** The store's `close()` has committed and ended it. */
  | "closed";

export interface Keeper {
  /** Has the store drain this cache at every commit and copy, until the returned function is called. */
  register(cache: ArrayCache): () => void;
  /**
   * If anything was written through this handle since the last commit, or is `unflushed` in its cache, puts the
   * array back as it was then. One that no commit holds goes back to how it was made.
   */
  revert(unflushed?: boolean): Promise<void>;
}
