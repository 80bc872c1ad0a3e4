import { type Demand, Eviction } from "./eviction.ts";
import { type FrameTable, MAPPED, VALID } from "./frame-table.ts";
import { NONE } from "./page-table.ts";

export interface CacheStats {
  /** These three count pages. */
  hits: number;
  faults: number;
  evictions: number;
}

/** The outcome of a claim: a pinned frame for every page, or pinned frames to write back and then `evict`. */
export type Claim = { readonly frames: number[] } | { readonly dirty: number[] };

/**
 * The cache core: which page is in which frame, who pins it, and what goes next. It is a synchronous state
 * machine over frame numbers, for the owning thread, and knows nothing of memory, devices or I/O.
 *
 * The owner's pins are counted here. Another thread records a pin in memory of its own and then checks that
 * the frame is MAPPED, while `evict` clears that flag and then asks `pinnedElsewhere`: one sees the other.
 */
export class PageCache {
  readonly table: FrameTable;
  readonly bankFrames: number;
  readonly frameCount: number;
  /** While this is set, it collects the frames that gain or lose a page. */
  remapped: Set<number> | undefined;
  readonly #stats: CacheStats;
  readonly #pins: Int32Array;
  readonly #pinnedElsewhere: (frame: number) => boolean;
  readonly #eviction: Eviction;

  constructor(
    table: FrameTable,
    bankFrames: number,
    stats: CacheStats,
    pinnedElsewhere: (frame: number) => boolean,
  ) {
    this.table = table;
    this.bankFrames = bankFrames;
    this.frameCount = table.uses.length;
    this.#stats = stats;
    this.#pins = new Int32Array(this.frameCount);
    this.#pinnedElsewhere = pinnedElsewhere;
    this.#eviction = new Eviction(table.uses, (frame) => this.isPinned(frame));
  }

  frameOf(page: number): number {
    return this.table.pages.frameOf(page);
  }

  pageOf(frame: number): number {
    return this.table.pages.pageOf(frame);
  }

  isValid(frame: number): boolean {
    return this.table.has(frame, VALID);
  }

  isDirty(frame: number): boolean {
    return this.pageOf(frame) !== NONE && this.table.dirty.any(frame);
  }

  ownerPins(frame: number): boolean {
    return this.#pins[frame]! > 0;
  }

  isPinned(frame: number): boolean {
    return this.ownerPins(frame) || this.#pinnedElsewhere(frame);
  }

  pin(frame: number): void {
    this.#pins[frame]!++;
  }

  unpin(frame: number): void {
    if (this.#pins[frame] === 0) throw new Error(`Frame ${frame} is not pinned.`);
    this.#pins[frame]!--;
  }

  /** The pages whose frames pass the test, in order. */
  pagesWhere(test: (frame: number) => boolean): number[] {
    const pages: number[] = [];
    for (let frame = 0; frame < this.frameCount; frame++)
      if (this.pageOf(frame) !== NONE && test(frame)) pages.push(this.pageOf(frame));
    return pages.sort((a, b) => a - b);
  }

  /**
   * Pins a frame for each of these distinct pages, or for none. New frames are not valid yet, and follow the
   * pages' order so that neighbours can be read in one call. Returns nothing if too many frames are pinned.
   */
  claim(pages: readonly number[], demand: Demand): Claim | undefined {
    const frames = pages.map((page) => this.frameOf(page));
    const resident = frames.filter((frame) => frame !== NONE);
    for (const frame of resident) this.pin(frame);
    const victims: number[] = [];
    this.#eviction.choose(pages.length - resident.length, demand, (victim) => {
      this.pin(victim);
      victims.push(victim);
    });
    const enough = resident.length + victims.length === pages.length;
    const dirty = enough ? victims.filter((frame) => this.isDirty(frame)) : [];
    for (const frame of victims) this.unpin(frame);
    if (!enough || dirty.length > 0 || !victims.every((frame) => this.evict(frame))) {
      for (const frame of resident) this.unpin(frame);
      for (const frame of dirty) this.pin(frame);
      // If an eviction failed, another thread has just used that page, and a second try passes it over.
      return enough ? { dirty } : undefined;
    }
    victims.sort((a, b) => b - a);
    for (const [i, page] of pages.entries()) {
      if (frames[i] !== NONE) continue;
      frames[i] = victims.pop()!;
      this.#assign(frames[i], page, demand);
    }
    this.#stats.hits += resident.length;
    return { frames };
  }

  /** If these pages are valid and lie in order in one bank, pins them and returns the first one's frame. */
  pinRun(firstPage: number, count: number): number {
    const first = this.frameOf(firstPage);
    if (first === NONE || (first % this.bankFrames) + count > this.bankFrames) return NONE;
    for (let i = 0; i < count; i++)
      if (this.pageOf(first + i) !== firstPage + i || !this.isValid(first + i)) return NONE;
    for (let i = 0; i < count; i++) this.pin(first + i);
    this.#stats.hits += count;
    return first;
  }

  /**
   * Takes pinned, neighbouring frames of one bank for these pages, in place of any clean copies of them, or
   * with `firstPage` NONE as scratch. Returns NONE if there is no room until something is unpinned. It is
   * for a cache that no other thread uses. Without free frames it takes those that a scan left last, which
   * keeps the others for the next scan to hit.
   */
  claimRun(firstPage: number, count: number): number {
    if (firstPage !== NONE) this.forget(firstPage, count);
    const eviction = this.#eviction;
    let first = eviction.freeCount < count ? NONE : this.#findRun(count, false);
    if (first === NONE) first = this.#findRun(count, true);
    for (let i = 0; i < count && first !== NONE; i++) {
      this.evict(first + i);
      this.#assign(first + i, firstPage === NONE ? NONE : firstPage + i, "scan");
    }
    return first;
  }

  /** A scan is done with the frame, so it is the next to go. */
  spend(frame: number): void {
    if (this.pageOf(frame) === NONE) this.#eviction.free(frame);
    else this.#eviction.spend(frame);
  }

  /** Frees the frame, unless it is pinned or dirty. */
  evict(frame: number): boolean {
    const page = this.pageOf(frame);
    this.table.unset(frame, MAPPED);
    if (this.isPinned(frame) || this.isDirty(frame)) {
      if (page !== NONE) this.table.set(frame, MAPPED);
      return false;
    }
    if (page !== NONE) {
      this.#stats.evictions++;
      this.#eviction.remember(frame, page);
    }
    this.drop(frame);
    return true;
  }

  /** Takes the frame's page out of the table, dirty or not. Whoever pins the frame keeps it until they unpin. */
  drop(frame: number): void {
    this.table.unset(frame, MAPPED | VALID);
    if (this.pageOf(frame) !== NONE) this.table.pages.remove(frame);
    this.#eviction.free(frame);
    this.remapped?.add(frame);
  }

  /** Drops the frames that hold any of these pages. */
  forget(firstPage: number, count: number): void {
    for (let page = firstPage + count - 1; page >= firstPage; page--) {
      const frame = this.frameOf(page);
      if (frame !== NONE) this.drop(frame);
    }
  }

  /** Throws on a broken invariant. */
  check(): void {
    for (let frame = 0; frame < this.frameCount; frame++) {
      const page = this.pageOf(frame);
      const sound =
        this.table.has(frame, MAPPED) === (page !== NONE) &&
        (page === NONE || (this.frameOf(page) === frame && !this.#eviction.isFree(frame)));
      if (!sound) throw new Error(`The page cache is inconsistent at frame ${frame}.`);
    }
  }

  #assign(frame: number, page: number, demand: Demand): void {
    const { table } = this;
    this.pin(frame);
    this.#eviction.admit(frame, page, demand);
    this.#stats.faults++;
    if (page === NONE) return;
    table.dirty.clear(frame);
    table.held.clear(frame);
    table.pages.insert(page, frame);
    this.remapped?.add(frame);
    Atomics.store(table.flags, frame, MAPPED);
  }

  /** The first run of free frames or, with `evicting`, of clean ones, from the latest of their kind onwards. */
  #findRun(count: number, evicting: boolean): number {
    const from = this.#eviction.latest(evicting);
    for (let step = 0, length = 0; step < this.frameCount + count; step++) {
      const frame = (from + step) % this.frameCount;
      if (frame % this.bankFrames === 0) length = 0;
      const usable =
        !this.isPinned(frame) && (evicting ? !this.isDirty(frame) : this.#eviction.isFree(frame));
      length = usable ? length + 1 : 0;
      if (length === count) return frame - count + 1;
    }
    return NONE;
  }
}
