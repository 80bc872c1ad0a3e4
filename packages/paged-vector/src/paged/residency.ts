// One vector's side of a job: the pins of its blocks, as pins on the vector's own cache.
//
// A running kernel may use any page that it was shown, and the host learns which only afterwards. So pages are
// evicted in `load` alone, which is called between a round's readback and the next launch.
import type { Range } from "../core/geometry.ts";
import { NONE } from "../core/page-table.ts";
import type { Pager } from "../core/pager.ts";
import { stretches } from "../core/settle.ts";
import type { GpuFrames } from "../gpu/frames.ts";
import type { Place } from "./faults.ts";
import type { Prefetcher } from "./prefetch.ts";
import type { Tasks } from "./tasks.ts";

/** Enough to hide a network's latency. */
const MAX_READS = 64;
/** A file times its first reads to learn whether it is in memory, so they go one at a time unless they are slow. */
const LONE_READS = 4;
const LONE_MS = 3;

export interface Waiter {
  readonly number: number;
  landed(): void;
}

interface Pin {
  count: number;
  /** NONE until a frame has been claimed. */
  frame: number;
  /** The first block to want the page. */
  readonly block: number;
  waiters: Waiter[] | undefined;
}

export class Residency {
  readonly name: string;
  readonly pager: Pager<GpuFrames>;
  readonly written: boolean;
  readonly policies: readonly Prefetcher[];
  /** Pages that were read because a block asked, and because of a hint. */
  faults = 0;
  prefetches = 0;
  /** The first page that each block missed. */
  readonly starts: Set<number> = new Set();
  readonly #tasks: Tasks;
  readonly #pins = new Map<number, Pin>();
  readonly #unclaimed = new Set<number>();
  readonly #hinted = new Set<number>();
  /** Runs of frames whose reads have not begun, each with a pin of its own. */
  readonly #queued: number[][] = [];
  #reading = 0;
  #readsEnded = 0;
  #impatience: ReturnType<typeof setTimeout> | undefined;
  #pagesOnTheWay = 0;
  /** Frames that were unpinned in the last round, and dirty ones that were to make room. */
  #used: number[] = [];
  #victims: { readonly frames: readonly number[]; written: boolean } | undefined;
  /** The last pages to be loaded came with hints. */
  #scanning = false;

  constructor(
    name: string,
    pager: Pager<GpuFrames>,
    written: boolean,
    policies: readonly Prefetcher[],
    tasks: Tasks,
  ) {
    this.name = name;
    this.pager = pager;
    this.written = written;
    this.policies = policies;
    this.#tasks = tasks;
  }

  /** How many more pages can be pinned. */
  get room(): number {
    return this.pager.cache.frameCount - this.#pins.size;
  }

  /** The pages that have been asked for and have not landed. */
  get pagesDue(): number {
    return this.#pagesOnTheWay + this.#unclaimed.size + this.#hinted.size;
  }

  /** Loading them has to wait for a transfer to end. */
  get stalled(): boolean {
    return this.#unclaimed.size > 0 && this.#victims?.written !== false;
  }

  isPinned(page: number): boolean {
    return this.#pins.has(page);
  }

  isResident(page: number): boolean {
    const frame = this.pager.cache.frameOf(page);
    return frame !== NONE && this.pager.cache.isValid(frame);
  }

  pin(page: number, block: number): void {
    const pin = this.#pins.get(page);
    if (pin) {
      pin.count++;
      return;
    }
    const frame = this.pager.cache.frameOf(page);
    this.#pins.set(page, { count: 1, frame, block, waiters: undefined });
    if (frame !== NONE) this.pager.cache.pin(frame);
    if (frame === NONE || !this.pager.cache.isValid(frame)) this.#unclaimed.add(page);
  }

  unpin(page: number): void {
    const pin = this.#pins.get(page)!;
    if (--pin.count > 0) return;
    this.#pins.delete(page);
    this.#unclaimed.delete(page);
    if (pin.frame !== NONE) this.pager.cache.unpin(pin.frame);
  }

  /** Tells the waiter when a pinned page lands. Returns false if it is there already. */
  await(page: number, waiter: Waiter): boolean {
    if (this.isResident(page)) return false;
    const pin = this.#pins.get(page)!;
    pin.waiters ??= [];
    pin.waiters.push(waiter);
    return true;
  }

  hint(page: number): void {
    if (this.pager.cache.frameOf(page) === NONE) this.#hinted.add(page);
  }

  /** A block has unpinned the frame's page. */
  used(frame: number): void {
    const { cache, stats } = this.pager;
    if (cache.table.uses[frame]! > 0) stats.hits++;
    cache.table.use(frame, cache.pageOf(frame), false);
    this.#used.push(frame);
  }

  /** Claims frames for the pages that have been pinned or hinted, and starts their reads. */
  load(): void {
    const { cache } = this.pager;
    if (this.#unclaimed.size > 0) this.#scanning = this.#hinted.size > 0;
    // What a scan has used goes first, which keeps the pages read ahead and those that others reuse.
    for (const frame of this.#used.splice(0))
      if (this.#scanning && !cache.isPinned(frame)) cache.spend(frame);
    if (this.#victims?.written === false) return;
    for (const frame of this.#victims?.frames ?? []) cache.evict(frame);
    this.#victims = undefined;
    const hinted = [...this.#hinted].filter((page) => !this.#pins.has(page) && cache.frameOf(page) === NONE);
    const spare = Math.max(0, this.room - this.#pagesOnTheWay);
    const pages = [...this.#unclaimed, ...hinted.slice(0, spare >> 1)].sort((a, b) => a - b);
    // One claim for all: a block that got its own page without its hints would run at once, and abandon them.
    if (!this.#claim(pages)) this.#claim(pages.filter((page) => this.#unclaimed.has(page)));
    if (!this.#victims) this.#hinted.clear();
    this.#startReads();
  }

  /** Gives back the pins that are left when a job fails. */
  release(): void {
    clearTimeout(this.#impatience);
    const frames = [...this.#pins.values()].map(({ frame }) => frame).filter((frame) => frame !== NONE);
    this.pager.unpin([...frames, ...this.#queued.splice(0).flat()]);
    this.#pins.clear();
  }

  /** Queues the pages' reads, or starts to write the frames that they need. False if too many are pinned. */
  #claim(pages: readonly number[]): boolean {
    const { cache, transfers, keepsScans } = this.pager;
    const claim = cache.claim(pages, this.#scanning ? (keepsScans ? "scan" : "one-pass") : "access");
    if (!claim) return false;
    if ("dirty" in claim) {
      this.#writeBack(claim.dirty);
      return true;
    }
    for (const [i, frame] of claim.frames.entries()) {
      const pin = this.#pins.get(pages[i]!);
      this.#unclaimed.delete(pages[i]!);
      if (!pin) this.prefetches++;
      if (pin?.frame !== NONE) continue;
      pin.frame = frame;
      cache.pin(frame);
      this.faults++;
    }
    const follows = (before: number, frame: number): boolean =>
      frame === before + 1 && cache.pageOf(frame) === cache.pageOf(before) + 1;
    for (const run of stretches(claim.frames, transfers.maxPages, follows)) this.#queued.push(run);
    this.#pagesOnTheWay += pages.length;
    return true;
  }

  #startReads(): void {
    const width = this.#readsEnded < LONE_READS ? 1 : MAX_READS;
    while (this.#reading < width && this.#queued.length > 0 && !this.#tasks.signal.aborted) this.#readNext();
    if (width > 1 || this.#queued.length === 0) return;
    this.#impatience ??= setTimeout(() => {
      this.#readsEnded = LONE_READS;
      this.#startReads();
    }, LONE_MS);
  }

  #readNext(): void {
    const { cache, transfers } = this.pager;
    const { signal } = this.#tasks;
    const run = this.#queued.shift()!;
    const pages = run.map((frame) => cache.pageOf(frame));
    const ended = (): void => {
      this.#reading--;
      this.#pagesOnTheWay -= run.length;
      this.#readsEnded++;
      this.#startReads();
    };
    const failedAt = (): Place | undefined => {
      const wanted = pages.filter((page) => this.#pins.has(page));
      if (wanted.length === pages.length)
        return { block: this.#pins.get(pages[0]!)!.block, vector: this.name, page: pages[0]! };
      // A hint may be what failed, so the others are tried alone.
      for (const page of wanted) this.#unclaimed.add(page);
      ended();
      return undefined;
    };
    this.#reading++;
    this.#tasks.run(transfers.load(run, signal), failedAt, () => {
      for (const page of pages)
        for (const waiter of this.#pins.get(page)?.waiters?.splice(0) ?? []) waiter.landed();
      ended();
    });
    this.pager.unpin(run);
  }

  #writeBack(frames: readonly number[]): void {
    const { cache, geometry, transfers } = this.pager;
    const pages = frames.map((frame) => cache.pageOf(frame)).sort((a, b) => a - b);
    const ranges = pages.map((page): Range => geometry.rangeOf([page, page + 1]));
    const victims = { frames, written: false };
    this.#victims = victims;
    const block = this.#pins.get([...this.#unclaimed][0]!)?.block;
    const failedAt = (): Place => ({
      block,
      vector: this.name,
      page: pages.find((page) => cache.frameOf(page) !== NONE && cache.isDirty(cache.frameOf(page))),
    });
    this.#tasks.run(transfers.flush(ranges, this.#tasks.signal), failedAt, () => {
      victims.written = true;
    });
    this.pager.unpin(frames);
  }
}
