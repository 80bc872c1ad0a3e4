import { highestBit, lowestBit, roundUp } from "./bits.ts";
import { invariant } from "./errors.ts";
import {
  ABOVE,
  BELOW,
  BIN_HEADS,
  BIN_NEXT,
  BIN_PREVIOUS,
  FIRST_NODE,
  IN_USE,
  NODE_CELLS,
  NODES_END,
  OFFSET,
  ROW_BITS,
  ROWS,
  SIZE,
  SPARE_NODE,
  TOP_BITS,
  USED_UNITS,
} from "./tlsf-layout.ts";

/** Numbered cells that start at 0: private memory, or a transaction on shared memory. */
export interface Cells {
  get(index: number): number;
  set(index: number, value: number): void;
}

/** Sizes below 64 have a bin each. Above, a bin spans 1/32 of a power of two. */
function binOf(size: number): number {
  if (size < 64) return size;
  const shift = highestBit(size) - 5;
  return shift * 32 + (size < 2 ** 32 ? size >>> shift : Math.floor(size / 2 ** shift));
}

/**
 * Two-level segregated fit over abstract units. No operation follows a list, so each takes bounded time,
 * even on the inconsistent cells that a doomed transaction may read.
 */
export class Tlsf {
  readonly #cells: Cells;

  constructor(cells: Cells) {
    this.#cells = cells;
  }

  /** Turns zeroed cells into one free range. */
  format(capacity: number): void {
    this.#cells.set(NODES_END, FIRST_NODE + NODE_CELLS);
    this.#insert(FIRST_NODE, capacity);
  }

  get usedUnits(): number {
    return this.#cells.get(USED_UNITS);
  }

  /** The largest unaligned request that would succeed. */
  get largestFree(): number {
    const cells = this.#cells;
    const top = cells.get(TOP_BITS + 1) === 0 ? 0 : 1;
    const rows = cells.get(TOP_BITS + top);
    if (rows === 0) return 0;
    const row = top * 32 + highestBit(rows >>> 0);
    return this.sizeOf(cells.get(BIN_HEADS + row * 32 + highestBit(cells.get(ROW_BITS + row) >>> 0)));
  }

  offsetOf(node: number): number {
    return this.#cells.get(node + OFFSET);
  }

  sizeOf(node: number): number {
    return this.#cells.get(node + SIZE);
  }

  /** Returns the new range's node, or 0. Only the head of each bin is tried, from the request's own bin up. */
  alloc(size: number, alignment: number): number {
    for (let bin = this.#filledBinFrom(binOf(size)); bin > 0; bin = this.#filledBinFrom(bin + 1)) {
      const node = this.#cells.get(BIN_HEADS + bin);
      const offset = this.offsetOf(node);
      const padding = alignment === 1 ? 0 : roundUp(offset, alignment) - offset;
      if (this.sizeOf(node) - padding >= size) return this.#carve(node, padding, size);
    }
    return 0;
  }

  free(node: number): void {
    let size = this.sizeOf(node);
    this.#count(-size);
    size += this.#absorbFreeAbove(node);
    const below = this.#cells.get(node + BELOW);
    if (this.#isFree(below)) {
      size += this.#remove(below);
      this.#drop(node);
      this.#insert(below, size);
    } else this.#insert(node, size);
  }

  /** Shrinks a range, or grows it into the free range above. False if that has too little. */
  resize(node: number, size: number): boolean {
    const old = this.sizeOf(node);
    const above = this.#cells.get(node + ABOVE);
    if (size > old + (this.#isFree(above) ? this.sizeOf(above) : 0)) return false;
    this.#count(size - old);
    this.#keep(node, size, old + this.#absorbFreeAbove(node));
    return true;
  }

  /** Verifies every invariant, and returns the nodes in use, by offset. */
  check(capacity: number): number[] {
    const cells = this.#cells;
    const used: number[] = [];
    const free = new Set<number>();
    let end = 0;
    let usedUnits = 0;
    for (let below = 0, node = FIRST_NODE; node !== 0; below = node, node = cells.get(node + ABOVE)) {
      const size = this.sizeOf(node);
      invariant(this.offsetOf(node) === end && size > 0 && cells.get(node + BELOW) === below, "range", end);
      if (this.#isFree(node)) {
        invariant(!free.has(below), "merge", end);
        free.add(node);
      } else {
        used.push(node);
        usedUnits += size;
      }
      end += size;
    }
    invariant(end === capacity && usedUnits === this.usedUnits, "totals", end);
    for (let bin = 1; bin < ROWS * 32; bin++) {
      let node = cells.get(BIN_HEADS + bin);
      invariant((this.#filledBinFrom(bin) === bin) === (node !== 0), "bitmap", bin);
      for (let previous = 0; node !== 0; previous = node, node = cells.get(node + BIN_NEXT)) {
        const linked = free.delete(node) && cells.get(node + BIN_PREVIOUS) === previous;
        invariant(linked && binOf(this.sizeOf(node)) === bin, "bin", bin);
      }
    }
    invariant(free.size === 0, "bin", free.size);
    return used;
  }

  #isFree(node: number): boolean {
    return node !== 0 && this.#cells.get(node + BIN_PREVIOUS) !== IN_USE;
  }

  #count(units: number): void {
    this.#cells.set(USED_UNITS, this.usedUnits + units);
  }

  /** The first bin at or above `bin` that is not empty, or 0. */
  #filledBinFrom(bin: number): number {
    const cells = this.#cells;
    let row = bin >> 5;
    if (row >= ROWS) return 0;
    const near = cells.get(ROW_BITS + row) & (-1 << bin);
    if (near !== 0) return row * 32 + lowestBit(near);
    for (row++; row < ROWS; row = (row | 31) + 1) {
      const rows = cells.get(TOP_BITS + (row >> 5)) & (-1 << row);
      if (rows === 0) continue;
      row = (row & 32) + lowestBit(rows);
      const bins = cells.get(ROW_BITS + row);
      return bins === 0 ? 0 : row * 32 + lowestBit(bins);
    }
    return 0;
  }

  #carve(free: number, padding: number, size: number): number {
    const span = this.#remove(free);
    let node = free;
    if (padding > 0) {
      node = this.#split(free, padding);
      this.#insert(free, padding);
    }
    this.#cells.set(node + BIN_PREVIOUS, IN_USE);
    this.#count(size);
    this.#keep(node, size, span - padding);
    return node;
  }

  /** Keeps `size` of the `span` units at a node, and frees the rest. */
  #keep(node: number, size: number, span: number): void {
    this.#cells.set(node + SIZE, size);
    if (span > size) this.#insert(this.#split(node, size), span - size);
  }

  /** Links a new node, `distance` units above this one. */
  #split(node: number, distance: number): number {
    const cells = this.#cells;
    let added = cells.get(SPARE_NODE);
    if (added !== 0) cells.set(SPARE_NODE, cells.get(added + BIN_NEXT));
    else {
      added = cells.get(NODES_END);
      cells.set(NODES_END, added + NODE_CELLS);
    }
    cells.set(added + OFFSET, this.offsetOf(node) + distance);
    this.#join(added, cells.get(node + ABOVE));
    this.#join(node, added);
    return added;
  }

  #join(below: number, above: number): void {
    this.#cells.set(below + ABOVE, above);
    if (above !== 0) this.#cells.set(above + BELOW, below);
  }

  #drop(node: number): void {
    const cells = this.#cells;
    this.#join(cells.get(node + BELOW), cells.get(node + ABOVE));
    cells.set(node + BIN_NEXT, cells.get(SPARE_NODE));
    cells.set(SPARE_NODE, node);
  }

  /** Returns the units gained. */
  #absorbFreeAbove(node: number): number {
    const above = this.#cells.get(node + ABOVE);
    if (!this.#isFree(above)) return 0;
    const size = this.#remove(above);
    this.#drop(above);
    return size;
  }

  #insert(node: number, size: number): void {
    const cells = this.#cells;
    const bin = binOf(size);
    const next = cells.get(BIN_HEADS + bin);
    cells.set(node + SIZE, size);
    cells.set(node + BIN_PREVIOUS, 0);
    cells.set(node + BIN_NEXT, next);
    cells.set(BIN_HEADS + bin, node);
    if (next !== 0) cells.set(next + BIN_PREVIOUS, node);
    else this.#flip(bin);
  }

  /** Takes a node out of its bin, and returns its size. */
  #remove(node: number): number {
    const cells = this.#cells;
    const size = this.sizeOf(node);
    const previous = cells.get(node + BIN_PREVIOUS);
    const next = cells.get(node + BIN_NEXT);
    if (next !== 0) cells.set(next + BIN_PREVIOUS, previous);
    if (previous !== 0) cells.set(previous + BIN_NEXT, next);
    else {
      const bin = binOf(size);
      cells.set(BIN_HEADS + bin, next);
      if (next === 0) this.#flip(bin);
    }
    return size;
  }

  /** Records that a bin went from empty to filled, or back. */
  #flip(bin: number): void {
    const cells = this.#cells;
    const row = bin >> 5;
    const before = cells.get(ROW_BITS + row);
    const after = before ^ (1 << bin);
    cells.set(ROW_BITS + row, after);
    const top = TOP_BITS + (row >> 5);
    if (before === 0 || after === 0) cells.set(top, cells.get(top) ^ (1 << row));
  }
}
