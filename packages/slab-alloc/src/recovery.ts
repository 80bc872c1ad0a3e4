import type { Context } from "./context.ts";
import { SUPERSLAB_BYTES } from "./geometry.ts";
import { CLASS_MASK, LINE, REMOTE_GROUPS, SLOT_SHIFT, THREAD_PHASE, UNUSED, UNUSED_SET } from "./layout.ts";
import type { Owner } from "./owner.ts";
import { announce, classIn } from "./remote-free.ts";
import { drain, rebuild } from "./slab-blocks.ts";
import { closeSuperslab, discardSuperslab } from "./superslabs.ts";
import { IDLE } from "./transactions-layout.ts";

// The walks over every slab. They go by tags and states, so they find whatever the sets have missed.

/** Superslabs at or above this have never existed. */
export function superslabsReached({ pages }: Context): number {
  return Math.floor(pages.counts().peakBytes / SUPERSLAB_BYTES);
}

/** Gives up every slab of a thread whose cache is empty, drains parked slabs, and closes empty superslabs. */
export function sweep(context: Context, owner: Owner): void {
  const { tags } = context.books;
  owner.current = -1;
  for (let superslab = 0, end = superslabsReached(context); superslab < end; superslab++) {
    let unused = 0;
    for (let slab = superslab * 32; slab < superslab * 32 + 32 && tags[slab] !== 0; slab++) {
      const sizeClass = owner.classOwned(slab);
      if (sizeClass === 0) owner.collect(slab);
      else {
        drain(context, slab, sizeClass);
        owner.leave(slab, sizeClass);
      }
      if (tags[slab] === UNUSED) unused |= 1 << slab;
    }
    if (unused === -1) closeSuperslab(context, superslab);
    else if (unused !== 0) context.sets.addAll(UNUSED_SET, superslab, unused);
  }
}

/** Finishes whatever the thread in a slot was doing when it died, and gives up its slabs. */
export function recover(context: Context, owner: Owner, slot: number): void {
  const { books, pages, sync } = context;
  // It writes no more cells, so the next transaction takes over the entries that it left.
  sync.store(books.threads, slot * LINE + THREAD_PHASE, IDLE);
  for (let superslab = 0, end = superslabsReached(context); superslab < end; superslab++) {
    if (pages.holderOf(superslab) === slot) discardSuperslab(context, superslab);
    for (let slab = superslab * 32; slab < superslab * 32 + 32; slab++)
      recoverSlab(context, owner, slab, slot);
  }
}

function recoverSlab(context: Context, owner: Owner, slab: number, slot: number): void {
  const { books, sync } = context;
  const tag = sync.load(books.tags, slab);
  const sizeClass = classIn(tag);
  // The thread may have died inside a remote free to any slab, so each is drained in full once more.
  if (sizeClass !== 0) sync.store(books.headers, slab * LINE + REMOTE_GROUPS, -1);
  if ((tag & ~CLASS_MASK) !== slot << SLOT_SHIFT) {
    if (tag === UNUSED) context.sets.add(UNUSED_SET, slab);
    else announce(context, slab);
  } else if (sizeClass === 0) owner.release(slab);
  else {
    sync.store(books.tags, slab, context.mine + sizeClass);
    rebuild(context, slab, sizeClass);
    drain(context, slab, sizeClass);
    owner.leave(slab, sizeClass);
  }
}
