import type { Context } from "./context.ts";
import { GRANULE_BYTES, SUPERSLAB_BYTES, SYSTEM_PAGE_BYTES } from "./geometry.ts";
import { HELD, LINE, OPEN, POOL_SIGNAL, TOUCHED, UNUSED, UNUSED_SET } from "./layout.ts";

// A superslab goes: pages → pool → open → pool or pages. At each step either its holder or its 32 tags name the
// thread that is moving it, so the move can be finished if that thread dies.

/** Takes a superslab from the pool, or else from the free pages, and offers its slabs. -1 if there is none. */
export function openSuperslab(context: Context): number {
  const { books, handle, pages, slot, sync } = context;
  if (!handle.backgroundPool) topUpPool(context);
  let superslab = pages.unpool(slot);
  if (handle.backgroundPool) {
    sync.store(books.control, POOL_SIGNAL, 1);
    Atomics.notify(books.control, POOL_SIGNAL);
  }
  if (superslab < 0) superslab = pages.carveSuperslab(slot);
  if (superslab < 0) return -1;
  setTags(context, superslab, context.mine + HELD);
  pages.setHolder(superslab, OPEN);
  offerSlabs(context, superslab, 32);
  return superslab;
}

/** Closes a superslab if all of its slabs are unused, by winning each of them in turn. */
export function closeSuperslab(context: Context, superslab: number): void {
  const { books, pages, sets, sync } = context;
  for (let won = 0; won < 32; won++) {
    if (sync.compareExchange(books.tags, superslab * 32 + won, UNUSED, context.mine + HELD) !== UNUSED) {
      if (won > 0) offerSlabs(context, superslab, won);
      return;
    }
  }
  sets.removeAll(UNUSED_SET, superslab, -1);
  pages.setHolder(superslab, context.slot);
  discardSuperslab(context, superslab);
}

/** Gives up a superslab that is in transit. */
export function discardSuperslab(context: Context, superslab: number): void {
  setTags(context, superslab, 0);
  context.pages.putSuperslab(superslab, context.handle.poolSuperslabs);
}

/** Fills the pool if it is below its low-water mark, which is half. Returns how many superslabs it added. */
function topUpPool(context: Context): number {
  const { handle, pages, slot } = context;
  const pooled = pages.counts().pooledSuperslabs;
  if (pooled * 2 >= handle.poolSuperslabs) return 0;
  let added = 0;
  for (; pooled + added < handle.poolSuperslabs; added++) {
    const superslab = pages.carveSuperslab(slot);
    if (superslab < 0) break;
    touch(context, superslab);
    pages.putSuperslab(superslab, handle.poolSuperslabs);
  }
  return added;
}

/** The signal is lowered before the pool is read, so a superslab taken after that read ends the wait. */
export function awaitPoolDemand(context: Context, waitMs: number): number {
  const { control } = context.books;
  context.sync.store(control, POOL_SIGNAL, 0);
  const added = topUpPool(context);
  if (added > 0 || waitMs === 0) return added;
  Atomics.wait(control, POOL_SIGNAL, 0, waitMs);
  return topUpPool(context);
}

export function emptyPool({ pages, slot }: Context): void {
  for (let left = pages.counts().pooledSuperslabs; left > 0; left--) {
    const superslab = pages.unpool(slot);
    if (superslab >= 0) pages.putSuperslab(superslab, 0);
  }
}

function setTags({ books }: Context, superslab: number, tag: number): void {
  for (let slab = superslab * 32; slab < superslab * 32 + 32; slab++) books.tags[slab] = tag;
}

/** Marks the first `count` slabs, which this thread holds, as unused. */
function offerSlabs({ books, sets, sync }: Context, superslab: number, count: number): void {
  for (let slab = 0; slab < count; slab++) sync.store(books.tags, superslab * 32 + slab, UNUSED);
  sets.addAll(UNUSED_SET, superslab, -1 >>> (32 - count));
}

/** Makes the system back the superslab and its state bytes. No block lives there, so zeros do no harm. */
function touch({ books, bytes }: Context, superslab: number): void {
  const flag = superslab * 32 * LINE + TOUCHED;
  if (books.headers[flag] === 1) return;
  for (
    let at = superslab * SUPERSLAB_BYTES;
    at < (superslab + 1) * SUPERSLAB_BYTES;
    at += SYSTEM_PAGE_BYTES
  ) {
    bytes[at] = 0;
    books.states[at / GRANULE_BYTES] = 0;
  }
  books.headers[flag] = 1;
}
