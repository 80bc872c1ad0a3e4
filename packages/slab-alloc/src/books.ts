import { roundUp } from "./bits.ts";
import { CLASS_LIMIT, GRANULE_BYTES, PAGE_BYTES, SUPERSLAB_BYTES } from "./geometry.ts";
import { INBOX_SETS, LAST_PUBLISHED, LINE, MAX_WRITES } from "./layout.ts";
import { FIRST_NODE, NODE_CELLS } from "./tlsf-layout.ts";

/** What a thread needs to attach. Send it with `postMessage` or `workerData`; its fields are not API. */
export interface HeapHandle {
  readonly buffer: SharedArrayBuffer;
  readonly books: SharedArrayBuffer;
  readonly maxThreads: number;
  readonly poolSuperslabs: number;
  readonly backgroundPool: boolean;
}

/** Words in each level of a slab set, from the root to the leaves (one for each superslab). */
export function setLevels(superslabs: number): number[] {
  return superslabs <= 1 ? [1] : [...setLevels(Math.ceil(superslabs / 32)), superslabs];
}

export function setWords(superslabs: number): number {
  return roundUp(
    setLevels(superslabs).reduce((sum, words) => sum + words),
    LINE,
  );
}

/** A count, then an index, a value and a writer for each cell that any thread may still be writing, or is setting. */
export function logWords(maxThreads: number): number {
  return roundUp(1 + 3 * MAX_WRITES * (maxThreads + 1), LINE);
}

type Region = "control" | "threads" | "tags" | "headers" | "freeBits" | "sets" | "logs" | "cells" | "states";

function regionWords(capacity: number, maxThreads: number): Record<Region, number> {
  const superslabs = Math.ceil(capacity / SUPERSLAB_BYTES);
  const granules = (superslabs * SUPERSLAB_BYTES) / GRANULE_BYTES;
  const pages = capacity / PAGE_BYTES;
  return {
    control: LAST_PUBLISHED + CLASS_LIMIT,
    threads: (maxThreads + 1) * LINE,
    tags: superslabs * 32,
    headers: superslabs * 32 * LINE,
    freeBits: granules / 32,
    sets: (INBOX_SETS + maxThreads + 1) * setWords(superslabs),
    logs: 2 * maxThreads * logWords(maxThreads),
    cells: roundUp(FIRST_NODE + pages * (NODE_CELLS + 1) + superslabs + LINE, LINE),
    states: granules / 4,
  };
}

export function booksBytes(capacity: number, maxThreads: number): number {
  return Object.values(regionWords(capacity, maxThreads)).reduce((sum, words) => sum + 4 * words, 0);
}

/** The bookkeeping buffer, by region. */
export type Books = Readonly<Record<Exclude<Region, "states">, Int32Array> & { states: Uint8Array }>;

export function openBooks({ buffer, books, maxThreads }: HeapHandle): Books {
  let end = 0;
  const views = Object.entries(regionWords(buffer.byteLength, maxThreads)).map(([name, words]) => {
    const start = end;
    end += 4 * words;
    return [
      name,
      name === "states" ? new Uint8Array(books, start, 4 * words) : new Int32Array(books, start, words),
    ];
  });
  return Object.fromEntries(views);
}
