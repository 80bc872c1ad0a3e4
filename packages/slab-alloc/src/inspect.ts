import type { Context } from "./context.ts";
import { invariant } from "./errors.ts";
import { GRANULE_BYTES, GROUP_SHIFT, SLAB_SHIFT, SUPERSLAB_BYTES } from "./geometry.ts";
import {
  FREE_GROUPS,
  INBOX_SETS,
  LINE,
  OPEN,
  PARKED,
  REMOTE,
  REMOTE_GROUPS,
  SLOT_SHIFT,
  THREAD_ID,
  UNUSED,
  UNUSED_SET,
} from "./layout.ts";
import type { Owner } from "./owner.ts";
import { superslabsReached } from "./recovery.ts";
import { classIn } from "./remote-free.ts";
import { freeCount } from "./slab-blocks.ts";
import type { ThreadCache } from "./thread-cache.ts";
import { attachedIds } from "./threads.ts";
import type { HeapStats } from "./types.ts";

/** Counts live blocks from the state bytes, so that the fast paths keep no counters. */
export function readStats(context: Context): HeapStats {
  const { books, classes, handle } = context;
  const counts = context.pages.counts();
  let liveGranules = 0;
  for (let slab = 0, end = superslabsReached(context) * 32; slab < end; slab++) {
    const sizeClass = classIn(books.tags[slab]!);
    const step = classes.granules[sizeClass]!;
    for (let block = classes.blocks[sizeClass]! - 1; block >= 0; block--) {
      if (books.states[(slab << SLAB_SHIFT) + block * step] === sizeClass) liveGranules += step;
    }
  }
  return {
    capacityBytes: context.capacity,
    liveBytes: liveGranules * GRANULE_BYTES + counts.usedBytes - counts.superslabs * SUPERSLAB_BYTES,
    ...counts,
    bookkeepingBytes: handle.books.byteLength,
    threads: attachedIds(books),
  };
}

/** Checks the pages and this thread's slabs. If all other threads are `idle`, checks everything else too. */
export function checkHeap(context: Context, owner: Owner, cache: ThreadCache, idle: boolean): void {
  const { classes, pages } = context;
  pages.check();
  const cached = new Set<number>();
  for (let sizeClass = 1; sizeClass <= classes.last; sizeClass++) {
    for (const granule of cache.stack(sizeClass)) {
      const owned = owner.classOwned(granule >> SLAB_SHIFT) === sizeClass;
      invariant(owned && !cached.has(granule), "cache", granule);
      cached.add(granule);
    }
  }
  for (let superslab = 0, end = superslabsReached(context); superslab < end; superslab++) {
    const holder = pages.holderOf(superslab);
    invariant(!idle || holder <= 0 || holder === OPEN, "superslab", superslab);
    for (let slab = superslab * 32; slab < superslab * 32 + 32; slab++) {
      const owned = owner.classOwned(slab);
      const listed = owner.partial.has(owned, slab);
      invariant(owned === 0 || listed === freeCount(context, slab) > 0, "partial", slab);
      if (idle) checkTag(context, slab, holder === OPEN);
      if (owned !== 0 || (idle && holder === OPEN)) checkBlocks(context, slab, cached, idle);
    }
  }
  invariant(cached.size === 0, "cache", cached.size);
}

function checkTag(context: Context, slab: number, open: boolean): void {
  const { books, sets } = context;
  const tag = books.tags[slab]!;
  const sizeClass = classIn(tag);
  invariant(open ? tag === UNUSED || sizeClass !== 0 : tag === 0, "tag", slab);
  invariant(tag !== UNUSED || sets.has(UNUSED_SET, slab), "unused", slab);
  if (sizeClass === 0) return;
  const slot = tag & PARKED ? 0 : tag >> SLOT_SHIFT;
  const pending = books.headers[slab * LINE + REMOTE_GROUPS] !== 0;
  invariant(!pending || sets.has(INBOX_SETS + slot, slab), "inbox", slab);
  if (slot !== 0) invariant(books.threads[slot * LINE + THREAD_ID] !== 0, "owner", slab);
  else if (pending || freeCount(context, slab) > 0) invariant(sets.has(sizeClass, slab), "registry", slab);
}

/** Each block is live, remotely freed, free or cached, and just one of them. Removes those it meets from `cached`. */
function checkBlocks(context: Context, slab: number, cached: Set<number>, idle: boolean): void {
  const { freeBits, headers, states, tags } = context.books;
  const sizeClass = classIn(tags[slab]!);
  const step = context.classes.granules[sizeClass]!;
  const end = context.classes.blocks[sizeClass]! * step;
  const cacheIsHidden = (tags[slab]! & PARKED) === 0 && tags[slab] !== context.mine + sizeClass;
  let free = 0;
  let groups = 0;
  for (let at = 0; at < 1 << SLAB_SHIFT; at++) {
    const granule = (slab << SLAB_SHIFT) + at;
    const state = states[granule]!;
    const isFree = sizeClass === 0 ? 0 : (freeBits[granule >> 5]! >>> granule) & 1;
    if (at >= end || at % step !== 0) {
      invariant(state === 0 && isFree === 0, "block", granule);
      continue;
    }
    const places = isFree + Number(cached.delete(granule)) + Number(state === sizeClass || state === REMOTE);
    invariant(places === 1 || (places === 0 && cacheIsHidden), "block", granule);
    const group = 1 << (at >> GROUP_SHIFT);
    const flagged = (headers[slab * LINE + REMOTE_GROUPS]! & group) !== 0;
    invariant(!idle || state !== REMOTE || flagged, "remote", granule);
    free += isFree;
    groups |= isFree * group;
  }
  const summed = free === freeCount(context, slab) && groups === headers[slab * LINE + FREE_GROUPS];
  invariant(sizeClass === 0 || summed, "header", slab);
}
