import { setWords } from "./books.ts";
import type { Context } from "./context.ts";
import { CLASS_LIMIT, SLAB_SHIFT } from "./geometry.ts";
import { INBOX_SETS, LINE, PARKED, REMOTE_GROUPS, UNUSED, UNUSED_SET } from "./layout.ts";
import { announce, classIn, isParked, publish } from "./remote-free.ts";
import { drain, freeCount, putBlock, rebuild } from "./slab-blocks.ts";
import { SlabSets } from "./slab-sets.ts";
import { closeSuperslab } from "./superslabs.ts";
import { unshared } from "./sync.ts";

/**
 * The slabs that one thread owns, and every way that a slab changes hands.
 *
 * A slab is given up by writing its tag and then adding it to a set. It is taken by removing it from the set and
 * then swapping its tag. Whoever loses the swap may forget the slab, since the winner adds it again later.
 */
export class Owner {
  readonly #context: Context;
  /** By class: the owned slabs that have free blocks. Set 0 is scratch. */
  readonly partial: SlabSets;
  /** The superslab whose unused slabs this thread starts first, or -1. */
  current = -1;
  /** Blocks have crossed between this thread and another. */
  sawRemoteFree = false;

  constructor(context: Context) {
    this.#context = context;
    const words = new Int32Array(CLASS_LIMIT * setWords(context.superslabs));
    this.partial = new SlabSets(words, context.superslabs, unshared);
  }

  /** The slab's class if this thread owns it, else 0. */
  classOwned(slab: number): number {
    const tag = this.#context.books.tags[slab]!;
    return tag - classIn(tag) === this.#context.mine ? classIn(tag) : 0;
  }

  /** Takes an unused slab for a class. */
  start(slab: number, sizeClass: number): boolean {
    if (!this.#acquire(slab, UNUSED, sizeClass)) return false;
    rebuild(this.#context, slab, sizeClass);
    return true;
  }

  /** Takes a parked slab of the class, and drains it: two atomic operations. */
  adopt(slab: number, sizeClass: number): boolean {
    const tag = this.#context.books.tags[slab]!;
    return isParked(tag, sizeClass) && this.#acquire(slab, tag, sizeClass);
  }

  /** Takes back a slab if this thread was the one to park it. */
  unpark(slab: number, sizeClass: number): boolean {
    const { books, mine } = this.#context;
    if (books.tags[slab] !== PARKED + mine + sizeClass || !this.adopt(slab, sizeClass)) return false;
    this.file(slab, sizeClass);
    return true;
  }

  /** Returns a block that is neither live nor cached to its slab. */
  put(granule: number, sizeClass: number): void {
    const count = putBlock(this.#context, granule);
    if (count === 1 || count === this.#context.classes.blocks[sizeClass])
      this.file(granule >> SLAB_SHIFT, sizeClass);
  }

  /** Keeps an owned slab where its free count says it belongs. */
  file(slab: number, sizeClass: number): void {
    if (this.#isEmpty(slab, sizeClass)) this.leave(slab, sizeClass);
    else if (freeCount(this.#context, slab) > 0) this.partial.add(sizeClass, slab);
  }

  /** Gives up a slab that has no block in this thread's cache: for any class if it is empty, else parked. */
  leave(slab: number, sizeClass: number): void {
    const context = this.#context;
    const { books, sync } = context;
    this.partial.remove(sizeClass, slab);
    if (this.#isEmpty(slab, sizeClass)) {
      this.release(slab);
      return;
    }
    const hasFree = freeCount(context, slab) > 0;
    sync.store(books.tags, slab, PARKED + context.mine + sizeClass);
    if (sync.load(books.headers, slab * LINE + REMOTE_GROUPS) !== 0) announce(context, slab);
    else if (hasFree) publish(context, slab, sizeClass);
  }

  /** Marks an empty slab as unused, and closes its superslab if it was the last in use. */
  release(slab: number): void {
    const { books, sets, sync } = this.#context;
    sync.store(books.tags, slab, UNUSED);
    if (sets.add(UNUSED_SET, slab) === -1 && slab >> 5 !== this.current)
      closeSuperslab(this.#context, slab >> 5);
  }

  /**
   * Drains the owned slabs that have remote frees. The inbox is emptied first: a slab is announced again only after
   * its drain, so a busy freer cannot keep this going.
   */
  readInbox(): void {
    const context = this.#context;
    const inbox = INBOX_SETS + context.slot;
    for (let slab = context.sets.pop(inbox); slab >= 0; slab = context.sets.pop(inbox))
      this.partial.add(0, slab);
    for (let slab = this.partial.pop(0); slab >= 0; slab = this.partial.pop(0)) {
      const sizeClass = this.classOwned(slab);
      this.sawRemoteFree = true;
      if (sizeClass === 0) continue;
      drain(context, slab, sizeClass);
      this.file(slab, sizeClass);
    }
  }

  /** Drains up to `limit` parked slabs that have remote frees, so that the empty ones become unused. */
  collectParked(limit: number): void {
    for (let left = limit; left > 0; left--) {
      const slab = this.#context.sets.pop(INBOX_SETS);
      if (slab < 0) return;
      this.collect(slab);
    }
  }

  /** Drains a slab if it is parked and has remote frees. */
  collect(slab: number): void {
    const { tags, headers } = this.#context.books;
    const sizeClass = classIn(tags[slab]!);
    if (headers[slab * LINE + REMOTE_GROUPS] !== 0 && this.adopt(slab, sizeClass))
      this.leave(slab, sizeClass);
  }

  #isEmpty(slab: number, sizeClass: number): boolean {
    return freeCount(this.#context, slab) === this.#context.classes.blocks[sizeClass];
  }

  /** The drain also clears stale group bits, which would keep the next remote free from being announced. */
  #acquire(slab: number, tag: number, sizeClass: number): boolean {
    const { books, mine, sync } = this.#context;
    if (sync.compareExchange(books.tags, slab, tag, mine + sizeClass) !== tag) return false;
    drain(this.#context, slab, sizeClass);
    return true;
  }
}
