import { inLanes, limitConcurrency, unlessAborted, yieldIfDue } from "@spillway/core";
import {
  type Block,
  type Box,
  type BoxReader,
  type Grid,
  indexAt,
  indicesOf,
  offsetIn,
  overlap,
  product,
  rowMajorStrides,
  tileAt,
  tilesUnder,
} from "./boxes.ts";
import { BufferPool } from "./buffer-pool.ts";
import { copyBox } from "./copy-box.ts";

/** What an entry costs beside its elements, so that tiny tiles cannot fill the heap. */
const ENTRY_BYTES = 512;

export interface Tile {
  copyTo(box: Box, target: Block): Promise<void> | void;
  free?(): void;
}

/** An array that is at its cheapest when loaded a whole tile at a time. */
export interface TileSource extends Grid {
  load(tile: Box): Promise<Tile>;
  /** How many loads are worth running at once. */
  readonly width: number;
}

interface Entry {
  readonly loading: Promise<Tile>;
  tile?: Tile;
  users: number;
  unserved: number;
}

export function tileInMemory(block: Block, itemBytes: number, free?: () => void): Tile {
  return { copyTo: (box, target) => copyBox(box, block, target, itemBytes), free };
}

/** Larger tiles, put together in memory from whatever `read` draws on. */
export function joinedTiles(
  grid: Grid,
  read: BoxReader,
  closed: AbortSignal,
  stridesOf: (size: readonly number[]) => number[] = rowMajorStrides,
): TileSource {
  const pool = new BufferPool();
  const load = async (tile: Box): Promise<Tile> => {
    const bytes = pool.take(product(tile.size) * grid.itemBytes);
    const block = { bytes, start: tile.start, strides: stridesOf(tile.size) };
    await read(tile, block, closed);
    return tileInMemory(block, grid.itemBytes, () => pool.give(bytes));
  };
  return { ...grid, width: 1, load };
}

export function entryBytes({ tileShape, itemBytes }: Grid): number {
  return product(tileShape) * itemBytes + ENTRY_BYTES;
}

/**
 * Reads boxes from tiles, which reads share. A tile goes once it has served as many elements as it has, so a scan
 * holds only what it will still need, and every load is paid for. Past `capacityBytes` the least recently used goes.
 * While tiles are first asked for in row-major order, up to `ahead` more are loaded before their turn.
 */
export function cachedTiles(source: TileSource, capacityBytes: number, ahead = 0): BoxReader {
  const capacity = Math.max(1, capacityBytes / entryBytes(source));
  const load = limitConcurrency(source.width, source.load);
  const entries = new Map<number, Entry>();
  const counts = tilesUnder(source, { start: source.shape.map(() => 0), size: source.shape }).size;
  const keys = { start: counts.map(() => 0), strides: rowMajorStrides(counts) };
  /** The furthest tile that the current scan has asked for, how many led up to it, and the furthest loaded. */
  const scan = { front: -1, length: 0, loaded: -1 };

  const drop = (key: number, entry: Entry): void => {
    if (entries.get(key) !== entry) return;
    entries.delete(key);
    if (entry.tile) entry.tile.free?.();
    else entry.loading.then((tile) => tile.free?.()).catch(() => {});
  };
  const claim = (key: number, tile: Box): Entry => {
    const known = entries.get(key);
    entries.delete(key);
    if (entries.size >= capacity) {
      for (const [oldKey, old] of entries) {
        if (old.users === 0) drop(oldKey, old);
        if (entries.size < capacity) break;
      }
    }
    const entry = known ?? { loading: load(tile), users: 0, unserved: product(tile.size) };
    entries.set(key, entry);
    // A failure is not kept, so a later read tries again.
    if (!known) entry.loading.catch(() => drop(key, entry));
    return entry;
  };

  const loadAhead = (key: number, wasKnown: boolean): void => {
    if (key > scan.front && key <= scan.front + 1 + ahead) scan.length++;
    else if (wasKnown || (key < scan.front && key >= scan.front - ahead)) return;
    else Object.assign(scan, { length: 0, loaded: key });
    scan.front = key;
    const last = Math.min(key + Math.min(ahead, scan.length >> 1), product(counts) - 1);
    for (let next = Math.max(key, scan.loaded) + 1; next <= last; next++) {
      scan.loaded = next;
      claim(next, tileAt(source, indexAt(counts, next)));
    }
  };

  return (box, target, signal) =>
    inLanes(indicesOf(tilesUnder(source, box)), source.width, async (tileIndex) => {
      signal?.throwIfAborted();
      const key = offsetIn(keys, tileIndex);
      const tile = tileAt(source, tileIndex);
      const part = overlap(box, tile);
      const wasKnown = entries.has(key);
      const entry = claim(key, tile);
      entry.users++;
      if (ahead > 0) loadAhead(key, wasKnown);
      try {
        entry.tile ??= await unlessAborted(entry.loading, signal);
        await yieldIfDue();
        await entry.tile.copyTo(part, target);
        entry.unserved -= product(part.size);
      } finally {
        if (--entry.users === 0 && entry.unserved <= 0) drop(key, entry);
      }
    });
}
