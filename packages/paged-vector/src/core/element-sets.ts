import type { Allocate } from "./page-table.ts";

/** Elements `start` up to `end` of a page. */
export type Extent = [start: number, end: number];

/** Some of the frame's bits may be set. */
const SOME = 1;
/** The whole page, whatever the bits say. Whole-page writers never touch the bits, or their memory. */
const ALL = 2;

/** The bits of a word that fall in `start` up to `end`. */
function maskOf(word: number, start: number, end: number): number {
  const low = Math.max(0, start - 32 * word);
  const high = Math.min(32, end - 32 * word);
  return (-1 >>> (32 - high + low)) << low;
}

/** Appends the set bits of a word to a list of extents. */
export function appendBits(extents: Extent[], word: number, bits: number): void {
  for (let rest = bits; rest !== 0; ) {
    const low = 31 - Math.clz32(rest & -rest);
    const above = ~rest & (-1 << low);
    const high = above === 0 ? 32 : 31 - Math.clz32(above & -above);
    const last = extents.at(-1);
    if (last?.[1] === 32 * word + low) last[1] = 32 * word + high;
    else extents.push([32 * word + low, 32 * word + high]);
    rest = high === 32 ? 0 : rest & (-1 << high);
  }
}

/** The parts of `start` up to `end` that none of the extents covers. */
export function gapsIn(extents: readonly Extent[], start: number, end: number): Extent[] {
  const gaps: Extent[] = [];
  let at = start;
  for (const [from, to] of extents.toSorted((a, b) => a[0] - b[0])) {
    if (from > at) gaps.push([at, from]);
    at = Math.max(at, to);
  }
  if (at < end) gaps.push([at, end]);
  return gaps;
}

/** For each frame, an exact set of its elements, at a bit each. Any thread may `add` and `remove`. */
export class ElementSets {
  readonly #pageLength: number;
  readonly #summary: Int32Array;
  readonly #words: Int32Array;

  /** `pageLength` is a multiple of 32. */
  constructor(frameCount: number, pageLength: number, allocate: Allocate) {
    this.#pageLength = pageLength;
    this.#summary = new Int32Array(allocate(4 * frameCount));
    this.#words = new Int32Array(allocate((frameCount * pageLength) / 8));
  }

  /** False only if the set is empty. It may stay true after removals, until the whole page is taken. */
  any(frame: number): boolean {
    return Atomics.load(this.#summary, frame) !== 0;
  }

  add(frame: number, start: number, end: number): void {
    const whole = end - start === this.#pageLength;
    if (!whole) this.#write(frame, start, end, -1);
    // After the bits, so that whoever clears the summary and then the bits misses nothing.
    Atomics.or(this.#summary, frame, whole ? ALL : SOME);
  }

  /** Undoes an `add` of the same extent. */
  remove(frame: number, start: number, end: number): void {
    if (end - start === this.#pageLength) Atomics.and(this.#summary, frame, ~ALL);
    else this.#write(frame, start, end, 0);
  }

  /** The members within an extent. */
  list(frame: number, start: number, end: number): Extent[] {
    const summary = Atomics.load(this.#summary, frame);
    if (summary & ALL) return [[start, end]];
    return summary === 0 ? [] : this.#scan(frame, start, end, false);
  }

  /** Removes the members within an extent, and returns them. For one thread only. */
  take(frame: number, start: number, end: number): Extent[] {
    const whole = end - start === this.#pageLength;
    const summary = Atomics.and(this.#summary, frame, whole ? 0 : ~ALL);
    const extents = summary & SOME ? this.#scan(frame, start, end, true) : [];
    if (!(summary & ALL)) {
      if (!whole && summary !== 0) this.#summarize(frame);
      return extents;
    }
    for (const [from, to] of gapsIn([[start, end]], 0, this.#pageLength)) this.add(frame, from, to);
    return [[start, end]];
  }

  clear(frame: number): void {
    if (this.any(frame)) this.take(frame, 0, this.#pageLength);
  }

  /** Clears the summary before it looks, since an `add` sets it after its bits. */
  #summarize(frame: number): void {
    Atomics.and(this.#summary, frame, ~SOME);
    const words = this.#words;
    const end = ((frame + 1) * this.#pageLength) / 32;
    let at = end - this.#pageLength / 32;
    while (at < end && words[at] === 0) at++;
    if (at < end) Atomics.or(this.#summary, frame, SOME);
  }

  /** Only the two end words can be shared with another thread's extent, so only they need atomics. */
  #write(frame: number, start: number, end: number, fill: 0 | -1): void {
    const words = this.#words;
    const base = (frame * this.#pageLength) / 32;
    const first = start >>> 5;
    const last = (end - 1) >>> 5;
    for (let word = first + 1; word < last; word++) words[base + word] = fill;
    for (let word = first; word <= last; word += Math.max(1, last - first)) {
      if (fill) Atomics.or(words, base + word, maskOf(word, start, end));
      else Atomics.and(words, base + word, ~maskOf(word, start, end));
    }
  }

  #scan(frame: number, start: number, end: number, take: boolean): Extent[] {
    const words = this.#words;
    const base = (frame * this.#pageLength) / 32;
    const extents: Extent[] = [];
    for (let word = start >>> 5; 32 * word < end; word++) {
      const seen = words[base + word]!;
      if (seen === 0) continue;
      const mask = maskOf(word, start, end);
      appendBits(extents, word, (take ? Atomics.and(words, base + word, ~mask) : seen) & mask);
    }
    return extents;
  }
}
