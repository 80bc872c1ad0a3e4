import { roundUp } from "@spillway/slab-alloc";
import { SECTOR_BYTES } from "../pages/place.ts";
import { normalize, pairs, type Ranges } from "../pages/ranges.ts";
import type { SpaceRecord } from "../store/root.ts";

/** A sweep reads every tree, so it waits until an eighth of the file may be garbage. */
const SWEEP_FRACTION = 1 / 8;
const MIN_SWEEP_BYTES = 256 << 10;
const MAX_RECORDED_RANGES = 128;

/** The sectors that a sweep has found in use, a bit each. */
export class Marks {
  readonly #bits: Uint8Array;

  constructor(endBytes: number) {
    this.#bits = new Uint8Array(Math.ceil(endBytes / SECTOR_BYTES / 8));
  }

  add(offset: number, byteLength: number): void {
    for (let sector = offset / SECTOR_BYTES; sector * SECTOR_BYTES < offset + byteLength; sector++)
      this.#bits[Math.floor(sector / 8)]! |= 1 << (sector % 8);
  }

  /** The unmarked ranges, and then the end of the last mark. */
  edges(): number[] {
    const edges: number[] = this.#bits[0]! & 1 ? [] : [0];
    for (let index = 0; index < this.#bits.length; index++) {
      const byte = this.#bits[index]!;
      if (byte === (edges.length % 2 ? 0 : 255)) continue;
      for (let bit = 0; bit < 8; bit++)
        if (((byte >> bit) & 1) === edges.length % 2) edges.push((index * 8 + bit) * SECTOR_BYTES);
    }
    if (edges.length % 2 === 0) edges.push(this.#bits.length * 8 * SECTOR_BYTES);
    return edges;
  }
}

/** Hands out the page file's space, lowest first. Nothing is ever given back to it: a sweep finds what is free. */
export class FreeSpace {
  endBytes: number;
  /** As `Ranges`, but those that have been used up are empty. */
  #free: number[];
  #freeBytes: number;
  /** For each block size, where in the list the first range that holds one may be. */
  readonly #cursors = new Map<number, number>();
  /**
   * The file may have grown since the last sweep, perhaps because what is free is in pieces that are too small.
   * A record does not say, and a short opening may end before it finds out.
   */
  #grown = true;
  /** Handed out or abandoned since the last sweep. */
  unsweptBytes: number;

  constructor({ endBytes, free, unsweptBytes }: SpaceRecord = { endBytes: 0, free: [], unsweptBytes: 0 }) {
    this.endBytes = endBytes;
    this.#free = [...free];
    this.#freeBytes = totalOf(free);
    this.unsweptBytes = unsweptBytes;
  }

  static from(marks: Marks): FreeSpace {
    const free = marks.edges();
    const space = new FreeSpace({ endBytes: free.pop()!, free, unsweptBytes: 0 });
    space.#grown = false;
    return space;
  }

  get usedBytes(): number {
    return this.endBytes - this.#freeBytes;
  }

  /** Whether that many more bytes would make the file grow, though much of it may be garbage. */
  wantsSweep(byteLength: number, fileBytes: number): boolean {
    if (this.unsweptBytes < Math.max(MIN_SWEEP_BYTES, this.endBytes * SWEEP_FRACTION)) return false;
    return this.#grown || byteLength > this.#freeBytes + fileBytes - this.endBytes;
  }

  /** An offset for each block, or undefined if the file would pass its capacity. */
  take(blockBytes: number, count: number, capacityBytes: number, fileBytes: number): number[] | undefined {
    const size = roundUp(blockBytes, SECTOR_BYTES);
    const free = this.#free;
    const offsets: number[] = [];
    const takenFrom: number[] = [];
    let at = this.#cursors.get(size) ?? 0;
    while (offsets.length < count && at < free.length) {
      if (free[at + 1]! - free[at]! < size) at += 2;
      else {
        offsets.push(free[at]!);
        takenFrom.push(at);
        free[at]! += size;
      }
    }
    const growth = (count - offsets.length) * size;
    if (growth > 0 && this.endBytes + growth > capacityBytes) {
      for (const index of takenFrom) free[index]! -= size;
      return undefined;
    }
    this.#cursors.set(size, at);
    this.#freeBytes -= offsets.length * size;
    this.unsweptBytes += count * size;
    for (; offsets.length < count; this.endBytes += size) offsets.push(this.endBytes);
    this.#grown ||= growth > 0 && this.endBytes > fileBytes;
    return offsets;
  }

  /** The free ranges that are too small to record count as unswept. */
  toRecord(): SpaceRecord {
    const largest = [...pairs(this.#free)]
      .sort((a, b) => b[1] - b[0] - (a[1] - a[0]))
      .slice(0, MAX_RECORDED_RANGES);
    const free = normalize(largest.flat());
    return {
      endBytes: this.endBytes,
      free,
      unsweptBytes: this.unsweptBytes + this.#freeBytes - totalOf(free),
    };
  }
}

function totalOf(ranges: Ranges): number {
  return ranges.reduce((sum, edge, at) => (at % 2 ? sum + edge : sum - edge), 0);
}
