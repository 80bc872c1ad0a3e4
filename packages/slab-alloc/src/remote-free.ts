import type { Context } from "./context.ts";
import { GROUP_SHIFT, SLAB_SHIFT } from "./geometry.ts";
import {
  CLASS_MASK,
  HELD,
  INBOX_SETS,
  LAST_PUBLISHED,
  LINE,
  PARKED,
  REMOTE,
  REMOTE_GROUPS,
  SLOT_SHIFT,
} from "./layout.ts";

/** The class in a tag, or 0 if the slab holds no blocks. */
export function classIn(tag: number): number {
  const sizeClass = tag & CLASS_MASK;
  return sizeClass === HELD ? 0 : sizeClass;
}

export function isParked(tag: number, sizeClass: number): boolean {
  return (tag & (PARKED | CLASS_MASK)) === PARKED + sizeClass;
}

/**
 * Frees a block in a slab that this thread does not own. False if someone else freed it first.
 *
 * This marks the block and then reads its group's bit. The owner takes the bits and then reads the marks. So either
 * the bit is still set and a later drain sees the mark, or the bit is set again here.
 */
export function freeRemote(context: Context, granule: number, sizeClass: number): boolean {
  const { books, sync } = context;
  if (sync.compareExchange(books.states, granule, sizeClass, REMOTE) !== sizeClass) return false;
  const slab = granule >> SLAB_SHIFT;
  const at = slab * LINE + REMOTE_GROUPS;
  const group = 1 << (granule >> GROUP_SHIFT);
  if ((sync.load(books.headers, at) & group) === 0 && sync.or(books.headers, at, group) === 0)
    announce(context, slab);
  return true;
}

/**
 * Tells whoever should drain the slab. The tag is read after the group bit is set, and every change of owner
 * writes the tag before it reads the group bits, so news sent to a former owner is never the only news.
 */
export function announce(context: Context, slab: number): void {
  const tag = context.sync.load(context.books.tags, slab);
  if (classIn(tag) === 0) return;
  if (tag & PARKED) publish(context, slab, classIn(tag));
  context.sets.add(INBOX_SETS + (tag & PARKED ? 0 : tag >> SLOT_SHIFT), slab);
}

/** Offers a parked slab for adoption. */
export function publish({ books, sets }: Context, slab: number, sizeClass: number): void {
  sets.add(sizeClass, slab);
  books.control[LAST_PUBLISHED + sizeClass] = slab >> 5;
}
