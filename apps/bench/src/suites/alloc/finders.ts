import { strictEqual } from "node:assert";
import { below, xorshift } from "./random.ts";

// Ways to find a slab that has free blocks, as models on one thread. The heap uses the bitmap.

interface Finder {
  /** A slab that had no free blocks has some now. */
  add(slab: number): void;
  /** Returns some slab that has free blocks, and forgets it. */
  take(): number;
}

const lowestBit = (word: number): number => 31 - Math.clz32(word & -word);

function bitmap(slabs: number): Finder {
  const leaves = new Int32Array(slabs >> 5);
  const middle = new Int32Array(32);
  let root = 0;
  return {
    add(slab: number): void {
      leaves[slab >> 5]! |= 1 << slab;
      middle[slab >> 10]! |= 1 << (slab >> 5);
      root |= 1 << (slab >> 10);
    },
    take(): number {
      const group = lowestBit(root);
      const superslab = group * 32 + lowestBit(middle[group]!);
      const slab = superslab * 32 + lowestBit(leaves[superslab]!);
      leaves[superslab]! ^= 1 << slab;
      if (leaves[superslab] === 0) middle[group]! ^= 1 << superslab;
      if (middle[group] === 0) root ^= 1 << group;
      return slab;
    },
  };
}

/** Scans from slab 0, or from the one that last gained free blocks or was found. */
function scan(slabs: number, remember: boolean): Finder {
  const hasFree = new Uint8Array(slabs);
  let lastGood = 0;
  return {
    add(slab: number): void {
      hasFree[slab] = 1;
      lastGood = slab;
    },
    take(): number {
      let slab = remember ? lastGood : 0;
      while (hasFree[slab] === 0) slab = slab + 1 === slabs ? 0 : slab + 1;
      hasFree[slab] = 0;
      lastGood = slab;
      return slab;
    },
  };
}

/** Doubly linked, since a slab that becomes empty must leave from the middle. The last link is the list's head. */
function list(slabs: number): Finder {
  const next = new Int32Array(slabs + 1).fill(slabs);
  const previous = next.slice();
  const link = (first: number, second: number): void => {
    next[first] = second;
    previous[second] = first;
  };
  return {
    add(slab: number): void {
      link(slab, next[slabs]!);
      link(slabs, slab);
    },
    take(): number {
      const slab = next[slabs]!;
      link(slabs, next[slab]!);
      return slab;
    },
  };
}

export const FINDERS: Readonly<Record<string, (slabs: number) => Finder>> = {
  bitmap,
  "linear scan": (slabs: number): Finder => scan(slabs, false),
  "last-known-good index": (slabs: number): Finder => scan(slabs, true),
  "intrusive list": list,
};

/** Nanoseconds to add a slab and find one, when slabs gain free blocks eight at a time. */
export function timeFinder(name: string, superslabs: number, budgetMs: number): number {
  const slabs = superslabs * 32;
  const { add, take } = FINDERS[name]!(slabs);
  let random = 1;
  let balance = 0;
  function burst(): void {
    for (let batch = 0; batch < 128; batch++) {
      // Each has another remainder modulo 8, so none is added twice.
      for (let remainder = 0; remainder < 8; remainder++) {
        random = xorshift(random);
        const slab = below(random, slabs >> 3) * 8 + remainder;
        add(slab);
        balance += slab;
      }
      for (let left = 8; left > 0; left--) balance -= take();
    }
  }
  function nanoseconds(): number {
    const start = performance.now();
    let bursts = 0;
    for (; performance.now() - start < budgetMs; bursts++) burst();
    return ((performance.now() - start) * 1e6) / (bursts * 1024);
  }
  nanoseconds();
  const figure = nanoseconds();
  strictEqual(balance, 0, `The ${name} lost a slab`);
  return figure;
}
