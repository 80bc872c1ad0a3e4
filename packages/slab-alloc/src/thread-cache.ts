import type { Context } from "./context.ts";
import { AllocError } from "./errors.ts";
import { CLASS_LIMIT, GRANULE_BYTES } from "./geometry.ts";
import { DETACHED, LIMITS, MINE } from "./layout.ts";
import type { Owner } from "./owner.ts";
import type { Meter } from "./profile.ts";
import { createSlabFinder, type FindSlab } from "./refill.ts";
import { freeCount, takeBlocks } from "./slab-blocks.ts";

export const MAX_CACHED_BLOCKS = 256;
const MAX_CACHED_BYTES = 262_144;

/** One thread's stacks of free blocks, all from slabs that it owns. The fast paths use `words` directly. */
export class ThreadCache {
  readonly words: Int32Array;
  /** Adds blocks to an empty stack. Returns how many, or -1. */
  readonly refill: (sizeClass: number) => number;
  readonly #context: Context;
  readonly #owner: Owner;
  readonly #findSlab: FindSlab;
  readonly #floors = new Int32Array(CLASS_LIMIT + 1);

  constructor(context: Context, owner: Owner, meter: Meter) {
    const { granules, last } = context.classes;
    this.#context = context;
    this.#owner = owner;
    this.#findSlab = createSlabFinder(context, owner, meter);
    this.refill = meter("refill", (sizeClass: number) => this.#fill(sizeClass, this.#room(sizeClass) >> 1));
    this.#floors[1] = 2 * CLASS_LIMIT;
    for (let sizeClass = 1; sizeClass <= last; sizeClass++) {
      const room = Math.min(MAX_CACHED_BLOCKS, MAX_CACHED_BYTES / GRANULE_BYTES / granules[sizeClass]!);
      this.#floors[sizeClass + 1] = this.#floors[sizeClass]! + 1 + room;
    }
    this.words = new Int32Array(this.#floors[last + 1]!).fill(-1);
    this.words.set(this.#floors.subarray(0, CLASS_LIMIT));
    this.words[MINE] = context.mine;
  }

  /** Stocks the four smallest classes, as far as there is memory. */
  prewarm(blocks: number): void {
    for (let sizeClass = 1; sizeClass <= 4 && blocks > 0; sizeClass++) this.#fill(sizeClass, blocks);
  }

  /** The granules in a class's stack. */
  stack(sizeClass: number): Int32Array {
    return this.words.subarray(this.#floors[sizeClass]! + 1, this.words[sizeClass]! + 1);
  }

  /**
   * Empties a stack into its slabs, and closes it until the next refill. A stack overflows when the program is
   * shrinking, and blocks left in it would keep slabs from becoming empty.
   */
  spill(sizeClass: number): void {
    const words = this.words;
    const floor = this.#floors[sizeClass]!;
    if (words[LIMITS + sizeClass] === floor) return;
    words[LIMITS + sizeClass] = floor;
    while (words[sizeClass]! > floor) this.#owner.put(words[words[sizeClass]!--]!, sizeClass);
  }

  /** Frees a block that found its stack full or closed. */
  overflow(granule: number, sizeClass: number): void {
    this.spill(sizeClass);
    this.#owner.put(granule, sizeClass);
  }

  requireAttached(): void {
    if (this.words[MINE] === DETACHED) throw new AllocError("DETACHED", "Detached. Call attachHeap again.");
  }

  #room(sizeClass: number): number {
    return this.#floors[sizeClass + 1]! - this.#floors[sizeClass]! - 1;
  }

  #fill(sizeClass: number, wanted: number): number {
    const slab = this.#findSlab(sizeClass);
    if (slab < 0) return -1;
    const floor = this.#floors[sizeClass]!;
    const free = freeCount(this.#context, slab);
    const count = Math.min(wanted, free);
    takeBlocks(this.#context, slab, count, this.words, floor + count);
    this.words[sizeClass] = floor + count;
    this.words[LIMITS + sizeClass] = floor + this.#room(sizeClass);
    if (count < free) this.#owner.partial.add(sizeClass, slab);
    else this.#owner.partial.remove(sizeClass, slab);
    return count;
  }
}
