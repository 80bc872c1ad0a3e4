import { lowestBit } from "./bits.ts";
import type { Context } from "./context.ts";
import { CLASS_LIMIT } from "./geometry.ts";
import { LAST_PUBLISHED, UNUSED_SET } from "./layout.ts";
import type { Owner } from "./owner.ts";
import type { Meter, RefillPath } from "./profile.ts";
import { isParked } from "./remote-free.ts";
import { estimateFree, freeCount } from "./slab-blocks.ts";
import { openSuperslab } from "./superslabs.ts";

/** Gives an owned slab of the class that has free blocks, or -1. */
export type FindSlab = (sizeClass: number) => number;

/** Refills of a class that skip the first path after it found nothing. */
const ADOPT_COOLDOWN = 4;

/** The six ways to find a slab when a thread's cache of a class is empty, tried in order. */
export function createSlabFinder(context: Context, owner: Owner, meter: Meter): FindSlab {
  const { books, sets } = context;
  const cooldowns = new Int32Array(CLASS_LIMIT);
  /** By class: the slab that the last refill used. */
  const bound = new Int32Array(CLASS_LIMIT);

  function adoptPublished(sizeClass: number): number {
    if (!owner.sawRemoteFree) return -1;
    if (cooldowns[sizeClass]! > 0) {
      cooldowns[sizeClass]!--;
      return -1;
    }
    const slab = roomiest(books.control[LAST_PUBLISHED + sizeClass]!, sizeClass);
    if (slab >= 0) {
      sets.remove(sizeClass, slab);
      if (adopt(slab, sizeClass)) return slab;
    }
    cooldowns[sizeClass] = ADOPT_COOLDOWN;
    return -1;
  }

  function reuseSlab(sizeClass: number): number {
    const superslab = bound[sizeClass]! >> 5;
    const near = owner.partial.within(sizeClass, superslab);
    return near !== 0 ? superslab * 32 + lowestBit(near) : owner.partial.first(sizeClass);
  }

  function startSlab(sizeClass: number): number {
    while (owner.current >= 0) {
      const unused = sets.within(UNUSED_SET, owner.current);
      if (unused === 0) break;
      const slab = owner.current * 32 + lowestBit(unused);
      sets.remove(UNUSED_SET, slab);
      if (owner.start(slab, sizeClass)) return slab;
    }
    return -1;
  }

  function adoptRegistered(sizeClass: number): number {
    return owner.current < 0 ? adoptAny(sizeClass) : -1;
  }

  /** Remote frees are drained last: the longer they gather, the more each drain yields. */
  function mustAdopt(sizeClass: number): number {
    let slab = startAnywhere(sizeClass);
    if (slab >= 0) return slab;
    owner.readInbox();
    slab = reuseSlab(sizeClass);
    if (slab < 0) slab = adoptAny(sizeClass);
    if (slab >= 0) return slab;
    owner.collectParked(32);
    return startAnywhere(sizeClass);
  }

  function newSuperslab(sizeClass: number): number {
    for (;;) {
      owner.current = openSuperslab(context);
      const slab = startSlab(sizeClass);
      if (slab >= 0 || owner.current < 0) return slab;
    }
  }

  function startAnywhere(sizeClass: number): number {
    for (let unused = sets.first(UNUSED_SET); unused >= 0; unused = sets.first(UNUSED_SET)) {
      owner.current = unused >> 5;
      const slab = startSlab(sizeClass);
      if (slab >= 0) return slab;
    }
    return -1;
  }

  /** Of the slabs published in a superslab, the one with the most free blocks, or -1. */
  function roomiest(superslab: number, sizeClass: number): number {
    let best = -1;
    let most = 0;
    for (let slabs = sets.within(sizeClass, superslab); slabs !== 0; slabs &= slabs - 1) {
      const slab = superslab * 32 + lowestBit(slabs);
      const free = estimateFree(context, slab, sizeClass);
      if (free > most && isParked(books.tags[slab]!, sizeClass)) {
        best = slab;
        most = free;
      }
    }
    return best;
  }

  function adoptAny(sizeClass: number): number {
    for (let slab = sets.pop(sizeClass); slab >= 0; slab = sets.pop(sizeClass)) {
      if (adopt(slab, sizeClass)) return slab;
    }
    return -1;
  }

  /** The count that led here was only a guess, so it is read again once the slab is owned and drained. */
  function adopt(slab: number, sizeClass: number): boolean {
    if (!owner.adopt(slab, sizeClass)) return false;
    const hasFree = freeCount(context, slab) > 0;
    if (!hasFree) owner.leave(slab, sizeClass);
    else if (owner.current < 0) owner.current = slab >> 5;
    return hasFree;
  }

  const named = { adoptPublished, reuseSlab, startSlab, adoptRegistered, mustAdopt, newSuperslab };
  const paths = Object.entries(named).map(([name, path]) => meter(name as RefillPath, path));

  return (sizeClass: number): number => {
    // The cache is empty, so a slab with no free block is all live. Parked, it can be reused while this thread idles.
    const spent = bound[sizeClass]!;
    if (owner.classOwned(spent) === sizeClass && freeCount(context, spent) === 0)
      owner.leave(spent, sizeClass);
    for (let path = 0; path < paths.length; path++) {
      const slab = paths[path]!(sizeClass);
      if (slab < 0) continue;
      bound[sizeClass] = slab;
      return slab;
    }
    return -1;
  };
}
