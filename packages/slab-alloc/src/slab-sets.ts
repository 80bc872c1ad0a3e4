import { lowestBit } from "./bits.ts";
import { setLevels, setWords } from "./books.ts";
import type { BitSync } from "./sync.ts";

/**
 * Numbered sets of slabs. Each is a tree of bitmaps, at most four deep, whose leaf words are superslabs.
 * A shared set is a hint: a member may be stale, and the slab's tag decides.
 */
export class SlabSets {
  readonly #words: Int32Array;
  readonly #sync: BitSync;
  readonly #stride: number;
  /** Where each level starts within a set, root first. */
  readonly #starts: number[] = [];
  readonly #leaf: number = 0;

  constructor(words: Int32Array, superslabs: number, sync: BitSync) {
    this.#words = words;
    this.#sync = sync;
    this.#stride = setWords(superslabs);
    let end = 0;
    for (const length of setLevels(superslabs)) {
      this.#leaf = this.#starts.push(end) - 1;
      end += length;
    }
  }

  /** The members in one superslab, by a plain read. */
  within(set: number, superslab: number): number {
    return this.#words[this.#at(set, this.#leaf, superslab)]!;
  }

  /** Adds some slabs of a superslab, and returns all of its members. */
  addAll(set: number, superslab: number, slabs: number): number {
    const members = this.#sync.or(this.#words, this.#at(set, this.#leaf, superslab), slabs) | slabs;
    this.#link(set, this.#leaf, superslab);
    return members;
  }

  add(set: number, slab: number): number {
    return this.addAll(set, slab >> 5, 1 << slab);
  }

  /** One operation: the levels above are tidied by the next search that passes. */
  removeAll(set: number, superslab: number, slabs: number): void {
    this.#sync.and(this.#words, this.#at(set, this.#leaf, superslab), ~slabs);
  }

  remove(set: number, slab: number): void {
    this.removeAll(set, slab >> 5, 1 << slab);
  }

  /** The lowest member, or -1. */
  first(set: number): number {
    for (let level = 0, index = 0; ; ) {
      const word = this.#words[this.#at(set, level, index)]!;
      if (word !== 0) {
        index = index * 32 + lowestBit(word);
        if (level++ === this.#leaf) return index;
      } else if (level === 0) return -1;
      else {
        this.#unlink(set, level--, index);
        index >>= 5;
      }
    }
  }

  /** Removes and returns the lowest member, or -1. Two threads may get the same one. */
  pop(set: number): number {
    const slab = this.first(set);
    if (slab >= 0) this.remove(set, slab);
    return slab;
  }

  /** Whether a search can reach the slab. */
  has(set: number, slab: number): boolean {
    return this.#starts.every((_, level) => {
      const index = slab >> (5 * (this.#leaf - level));
      return (this.#words[this.#at(set, level, index >> 5)]! & (1 << index)) !== 0;
    });
  }

  #at(set: number, level: number, index: number): number {
    return set * this.#stride + this.#starts[level]! + index;
  }

  /** Sets the bits that lead to a word, from the bottom up. */
  #link(set: number, from: number, word: number): void {
    for (let level = from - 1, index = word; level >= 0; level--, index >>= 5) {
      const at = this.#at(set, level, index >> 5);
      if ((this.#sync.load(this.#words, at) & (1 << index)) === 0) this.#sync.or(this.#words, at, 1 << index);
    }
  }

  /** An adder fills the word and then reads the bit. This clears the bit and then reads the word, so one sees the other. */
  #unlink(set: number, level: number, index: number): void {
    this.#sync.and(this.#words, this.#at(set, level - 1, index >> 5), ~(1 << index));
    if (this.#sync.load(this.#words, this.#at(set, level, index)) !== 0) this.#link(set, level, index);
  }
}
