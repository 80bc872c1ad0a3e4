import { countBits, lowestBit } from "./bits.ts";
import type { Context } from "./context.ts";
import { GROUP_SHIFT, SLAB_SHIFT } from "./geometry.ts";
import { FREE_COUNT, FREE_GROUPS, LINE, REMOTE, REMOTE_GROUPS } from "./layout.ts";

// The free blocks inside one slab: a bit in `freeBits` at the first granule of each. Only the owner writes these.

export function freeCount({ books }: Context, slab: number): number {
  return books.headers[slab * LINE + FREE_COUNT]!;
}

/** The free blocks, plus a guess at those not yet drained. By plain reads, for choosing between slabs. */
export function estimateFree(context: Context, slab: number, sizeClass: number): number {
  const groups = countBits(context.books.headers[slab * LINE + REMOTE_GROUPS]!);
  return freeCount(context, slab) + groups * (context.classes.blocks[sizeClass]! >> 5 || 1);
}

/** Returns the slab's new free count. */
export function putBlock({ books }: Context, granule: number): number {
  const header = (granule >> SLAB_SHIFT) * LINE;
  books.freeBits[granule >> 5]! |= 1 << granule;
  books.headers[header + FREE_GROUPS]! |= 1 << (granule >> GROUP_SHIFT);
  return ++books.headers[header + FREE_COUNT]!;
}

/** Moves `count` free blocks to `stack[top]` and downwards, so that they pop in order of address. */
export function takeBlocks(
  { books }: Context,
  slab: number,
  count: number,
  stack: Int32Array,
  top: number,
): void {
  const { freeBits, headers } = books;
  let groups = headers[slab * LINE + FREE_GROUPS]!;
  for (let at = top, end = top - count; at > end; ) {
    const first = (slab << (SLAB_SHIFT - 5)) + 2 * lowestBit(groups);
    const word = freeBits[first] === 0 ? first + 1 : first;
    let bits = freeBits[word]!;
    for (; bits !== 0 && at > end; bits &= bits - 1) stack[at--] = (word << 5) + lowestBit(bits);
    freeBits[word] = bits;
    if (bits === 0 && freeBits[first + 1] === 0) groups &= groups - 1;
  }
  headers[slab * LINE + FREE_GROUPS] = groups;
  headers[slab * LINE + FREE_COUNT]! -= count;
}

/** Collects the blocks that other threads freed. One exchange says which groups to look in. */
export function drain(context: Context, slab: number, sizeClass: number): void {
  const { headers, states } = context.books;
  const step = context.classes.granules[sizeClass]!;
  const base = slab << SLAB_SHIFT;
  for (
    let groups = context.sync.exchange(headers, slab * LINE + REMOTE_GROUPS, 0);
    groups !== 0;
    groups &= groups - 1
  ) {
    const start = lowestBit(groups) << GROUP_SHIFT;
    for (let at = (((start + step - 1) / step) | 0) * step; at < start + (1 << GROUP_SHIFT); at += step) {
      if (states[base + at] !== REMOTE) continue;
      states[base + at] = 0;
      putBlock(context, base + at);
    }
  }
}

/** Derives the free blocks from the state bytes alone: for an unused slab, or one whose owner died. */
export function rebuild(context: Context, slab: number, sizeClass: number): void {
  const { freeBits, headers, states } = context.books;
  const step = context.classes.granules[sizeClass]!;
  const base = slab << SLAB_SHIFT;
  const end = context.classes.blocks[sizeClass]! * step;
  let count = 0;
  let groups = 0;
  for (let word = 0, at = 0; word < 1 << (SLAB_SHIFT - 5); word++) {
    let bits = 0;
    for (const stop = Math.min(end, word * 32 + 32); at < stop; at += step) {
      if (states[base + at] !== 0) continue;
      bits |= 1 << at;
      count++;
    }
    freeBits[(base >> 5) + word] = bits;
    if (bits !== 0) groups |= 1 << (word >> 1);
  }
  headers[slab * LINE + FREE_GROUPS] = groups;
  headers[slab * LINE + FREE_COUNT] = count;
}
