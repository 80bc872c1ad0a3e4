import { hashPage } from "./page-table.ts";

const FREE = 0;
/** Pages that a scan has finished with, the latest first. */
const SPENT = 1;
/** New pages, oldest first. */
const TRIAL = 2;
/** Pages that were reused, in the order of a clock's hand. */
const MAIN = 3;
const QUEUES = 4;

/** Pages on trial keep this share of the frames, so that they have time to be reused. */
const TRIAL_SHARE = 0.1;

/**
 * Why a frame is wanted. A scan does not evict pages that have been read ahead and not yet used, and one that
 * will not be repeated turns over its own few frames, warm in the CPU's cache, rather than touch free ones.
 */
export type Demand = "access" | "scan" | "one-pass";

/**
 * Chooses the frame to reuse next, by S3-FIFO: a page reaches the main queue only by being used again, or by
 * coming back soon after its eviction, so a scan passes through the trial queue and leaves the hot pages alone.
 */
export class Eviction {
  readonly #frameCount: number;
  readonly #uses: Uint8Array;
  readonly #isPinned: (frame: number) => boolean;
  /** Rings of frames. The entries past the last frame are the queues' heads. */
  readonly #next: Int32Array;
  readonly #previous: Int32Array;
  readonly #queueOf: Uint8Array;
  readonly #sizes = new Int32Array(QUEUES);
  /** Pages lately evicted from trial, each plus one, by hash. */
  readonly #ghosts: Float64Array;
  readonly #ghostBits: number;

  constructor(uses: Uint8Array, isPinned: (frame: number) => boolean) {
    const frameCount = uses.length;
    this.#frameCount = frameCount;
    this.#uses = uses;
    this.#isPinned = isPinned;
    this.#next = Int32Array.from({ length: frameCount + QUEUES }, (_, at) => at);
    this.#previous = this.#next.slice();
    this.#queueOf = new Uint8Array(frameCount);
    this.#ghostBits = Math.max(1, 31 - Math.clz32(frameCount));
    this.#ghosts = new Float64Array(2 ** this.#ghostBits);
    this.#sizes[FREE] = frameCount;
    for (let frame = 0; frame < frameCount; frame++) this.#move(frame, FREE, false);
  }

  get freeCount(): number {
    return this.#sizes[FREE]!;
  }

  /** The frame that was freed last or, if `spent`, that a scan left last. 0 if there is none. */
  latest(spent: boolean): number {
    const frame = this.#next[this.#frameCount + (spent ? SPENT : FREE)]!;
    return frame < this.#frameCount ? frame : 0;
  }

  isFree(frame: number): boolean {
    return this.#queueOf[frame] === FREE;
  }

  /** Offers unpinned frames, which may be dirty, until `take` has had `count` or there are none. It must pin each. */
  choose(count: number, demand: Demand, take: (frame: number) => void): void {
    let wanted = count;
    const from = (queue: number, most = wanted, sparesUnused = false): void => {
      if (wanted > 0) wanted -= this.#take(queue, Math.min(wanted, most), sparesUnused, take);
    };
    if (demand === "one-pass") from(SPENT);
    from(FREE);
    from(SPENT);
    from(TRIAL, Math.floor(1 + this.#sizes[TRIAL]! - TRIAL_SHARE * this.#frameCount), demand !== "access");
    from(MAIN);
    from(TRIAL);
    // That last turn may have promoted the only unpinned pages.
    from(MAIN);
  }

  /** The frame has been given this page, or with NONE is in use without one. */
  admit(frame: number, page: number, demand: Demand): void {
    const returned = demand === "access" && this.#ghosts[hashPage(page, this.#ghostBits)] === page + 1;
    this.#uses[frame] = 0;
    this.#move(frame, returned ? MAIN : TRIAL, false);
  }

  /** The frame's page is being evicted. */
  remember(frame: number, page: number): void {
    if (this.#queueOf[frame] === TRIAL) this.#ghosts[hashPage(page, this.#ghostBits)] = page + 1;
  }

  free(frame: number): void {
    this.#uses[frame] = 0;
    this.#move(frame, FREE, true);
  }

  /** A scan is done with the frame. It goes first, unless others reuse its page. */
  spend(frame: number): void {
    if (this.#queueOf[frame] !== MAIN && this.#uses[frame]! <= 1) this.#move(frame, SPENT, true);
  }

  /** Returns how many frames it gave. */
  #take(queue: number, most: number, sparesUnused: boolean, take: (frame: number) => void): number {
    const uses = this.#uses;
    const head = this.#frameCount + queue;
    // Other threads may raise `uses` as fast as this lowers it, so the turns are bounded.
    let chances = 4 * this.#sizes[queue]!;
    let taken = 0;
    for (let passed = 0; taken < most && passed < this.#sizes[queue]!; ) {
      const frame = this.#next[head]!;
      const pinned = this.#isPinned(frame);
      const reused = !pinned && queue !== FREE && uses[frame]! > 1 && chances-- > 0;
      this.#move(frame, reused ? MAIN : queue, false);
      if (reused) {
        uses[frame]!--;
        if (queue === MAIN) passed = 0;
        continue;
      }
      passed++;
      if (pinned || (sparesUnused && uses[frame] === 0)) continue;
      take(frame);
      taken++;
    }
    return taken;
  }

  #move(frame: number, queue: number, first: boolean): void {
    const next = this.#next;
    const previous = this.#previous;
    next[previous[frame]!] = next[frame]!;
    previous[next[frame]!] = previous[frame]!;
    this.#sizes[this.#queueOf[frame]!]!--;
    this.#sizes[queue]!++;
    this.#queueOf[frame] = queue;
    const head = this.#frameCount + queue;
    const before = first ? head : previous[head]!;
    const after = next[before]!;
    next[before] = frame;
    previous[frame] = before;
    next[frame] = after;
    previous[after] = frame;
  }
}
