import type { Books, HeapHandle } from "./books.ts";
import { type SizeClasses, SUPERSLAB_BYTES, sizeClasses } from "./geometry.ts";
import { SLOT_SHIFT } from "./layout.ts";
import { Pages } from "./pages.ts";
import { SlabSets } from "./slab-sets.ts";
import type { Sync } from "./sync.ts";
import { createTransactions } from "./transactions.ts";

/** One thread's view of the shared state. */
export interface Context {
  readonly handle: HeapHandle;
  readonly books: Books;
  readonly bytes: Uint8Array;
  readonly capacity: number;
  readonly classes: SizeClasses;
  readonly sync: Sync;
  readonly slot: number;
  /** Plus a class, the tag of a slab that this thread owns. */
  readonly mine: number;
  /** How many superslabs the tables cover. */
  readonly superslabs: number;
  readonly sets: SlabSets;
  readonly pages: Pages;
}

export function createContext(handle: HeapHandle, books: Books, slot: number, sync: Sync): Context {
  const capacity = handle.buffer.byteLength;
  const superslabs = Math.ceil(capacity / SUPERSLAB_BYTES);
  return {
    handle,
    books,
    bytes: new Uint8Array(handle.buffer, 0, capacity),
    capacity,
    classes: sizeClasses(),
    sync,
    slot,
    mine: slot << SLOT_SHIFT,
    superslabs,
    sets: new SlabSets(books.sets, superslabs, sync),
    pages: new Pages(createTransactions(books, sync, slot, handle.maxThreads), capacity),
  };
}
