import { limitConcurrency } from "@spillway/core";
import type { Reader } from "../byte-source.ts";
import type { Context } from "../catalog.ts";
import {
  type Box,
  type BoxReader,
  boxesAlong,
  type Grid,
  isStretch,
  product,
  rowMajorBlock,
  rowMajorStrides,
  rowMajorTile,
} from "./boxes.ts";
import { LONG_ROW_BYTES } from "./copy-box.ts";
import { throughScratch } from "./through-scratch.ts";
import { cachedTiles, entryBytes, joinedTiles, type TileSource } from "./tile-cache.ts";
import { inWholeItems } from "./whole-items.ts";

/** What a cache may hold for reads that are no scan, where the budget allows. */
const MIN_CACHE_BYTES = 32 << 20;

const BUNDLE_ROW_BYTES = 128;

export interface Tiles extends TileSource {
  /** The tiles' elements are not in row-major order. */
  readonly permuted: boolean;
  /** How many loads of each tile take less time than a trip through scratch space. */
  readonly cheapLoads: number;
  /** How many tiles a scan should load before it needs them. */
  readonly ahead?: number;
  /** The shape of the tiles was not ours to choose. */
  readonly bundles?: boolean;
}

/** How much a row-major scan holds for each row of tiles, of which two fit the budget, and how often it loads each tile. */
export function planScan(grid: Grid, budgetBytes: number): { heldBytes: number; loads: number } {
  const { shape, tileShape } = grid;
  const counts = shape.map((size, axis) => Math.ceil(size / tileShape[axis]!));
  let loads = 1;
  for (const [axis, size] of tileShape.entries()) {
    const steps = Math.min(size, shape[axis]!);
    if (steps === 1) continue;
    // Each step along this axis visits the same tiles.
    const held = product(counts.slice(axis + 1));
    const rowsHeld = held === product(counts) ? 1 : 2;
    if (held === 1 || rowsHeld * held * entryBytes(grid) <= 1.02 * budgetBytes)
      return { heldBytes: held * entryBytes(grid), loads };
    loads *= steps;
  }
  return { heldBytes: entryBytes(grid), loads };
}

/** Reads a stretch of a box's elements, in row-major order, into memory that is aligned to them. */
export async function readStretch(
  read: BoxReader,
  whole: Box,
  itemBytes: number,
  byteOffset: number,
  into: Uint8Array,
  signal: AbortSignal | undefined,
): Promise<void> {
  let at = 0;
  for (const box of boxesAlong(whole, byteOffset / itemBytes, into.byteLength / itemBytes)) {
    const bytes = into.subarray(at, at + product(box.size) * itemBytes);
    await read(box, rowMajorBlock(bytes, box), signal);
    at += bytes.byteLength;
  }
}

/**
 * Joins thin tiles side by side, column after column. One thin tile would touch every cache line of its rows for
 * a few bytes each, where a bundle fills whole lines.
 */
function bundled(thin: Tiles, { reorderBytes, closed }: Context): Tiles {
  const { shape, tileShape, itemBytes } = thin;
  const [columns, allColumns] = [tileShape.at(-1)!, shape.at(-1)!];
  const count = Math.floor(
    Math.min(BUNDLE_ROW_BYTES / itemBytes / columns, reorderBytes / 8 / entryBytes(thin)),
  );
  if (count < 4 || columns >= allColumns || product(tileShape) === columns) return thin;
  const grid = { shape, itemBytes, tileShape: tileShape.with(-1, Math.min(allColumns, count * columns)) };
  const byColumns = (size: readonly number[]): number[] => [
    ...rowMajorStrides(size.slice(0, -1)),
    product(size.slice(0, -1)),
  ];
  return {
    ...thin,
    ...joinedTiles(grid, cachedTiles(thin, 0), closed, byColumns),
    width: 2,
    ahead: 0,
    permuted: true,
  };
}

/**
 * Builds each band of rows in memory from all the tiles under it, so a scan loads each tile once for each band.
 * Reads that are no scan would build bands without end, so once they have wasted a scan's worth, scratch space
 * takes over.
 */
function inPasses(tiles: Tiles, bands: Grid, context: Context): BoxReader {
  const joined = joinedTiles(bands, cachedTiles(tiles, 0), context.closed);
  const mostItems = product(bands.shape) + 2 * product(bands.tileShape);
  let unservedItems = 0;
  const load: TileSource["load"] = (band) => {
    unservedItems += product(band.size);
    return joined.load(band);
  };
  let read = cachedTiles({ ...joined, load }, 0);
  return (box, target, signal) => {
    if (unservedItems > mostItems) {
      read = throughScratch(tiles, context);
      unservedItems = Number.NEGATIVE_INFINITY;
    }
    unservedItems -= product(box.size);
    return read(box, target, signal);
  };
}

/** Takes the cheapest way that keeps within the budget. With `inTurn`, reads must not overlap in time. */
function chooseRoute(tiles: Tiles, context: Context): { read: BoxReader; inTurn?: boolean } {
  const { shape, tileShape, itemBytes, cheapLoads, ahead = 0 } = tiles;
  const { reorderBytes } = context;
  // Fresh memory costs more than a few loads from the page cache, and a small cache stays in the processor's.
  const holdingNone = planScan(tiles, 0).loads;
  if (holdingNone > 1 && holdingNone <= cheapLoads / 2)
    return { read: cachedTiles(tiles, 4 * entryBytes(tiles)) };

  const { heldBytes, loads } = planScan(tiles, reorderBytes);
  if (loads <= Math.ceil(cheapLoads / 2)) {
    // Reads that straddle two rows of tiles hold both.
    const scanBytes = 2 * heldBytes + (2 + ahead) * entryBytes(tiles);
    return { read: cachedTiles(tiles, Math.max(scanBytes, Math.min(MIN_CACHE_BYTES, reorderBytes)), ahead) };
  }
  const bandShape = rowMajorTile(shape, reorderBytes / itemBytes);
  const passes = product(
    bandShape.map((size, axis) => Math.ceil(Math.min(tileShape[axis]!, shape[axis]!) / size)),
  );
  if (passes > cheapLoads) return { read: throughScratch(tiles, context) };
  // A band is then done with before the next is begun, and they share their memory.
  return { read: inPasses(tiles, { shape, itemBytes, tileShape: bandShape }, context), inTurn: true };
}

/** Serves tiles in row-major order. A scan takes time in step with the array's size, whatever their shape. */
export function inRowMajorOrder(stored: Tiles, context: Context): Reader {
  const tiles = stored.bundles ? bundled(stored, context) : stored;
  const { shape, tileShape, itemBytes } = tiles;
  const route = chooseRoute(tiles, context);
  const whole = { start: shape.map(() => 0), size: shape };
  const read: Reader = (byteOffset, into, options) =>
    readStretch(route.read, whole, itemBytes, byteOffset, into, options?.signal);
  // Write-combined memory is slow to take scattered writes.
  const scatters =
    tiles.permuted || (tileShape.at(-1)! * itemBytes < LONG_ROW_BYTES && !isStretch(tileShape, shape));
  return inWholeItems(
    route.inTurn ? limitConcurrency(1, read) : read,
    itemBytes,
    (into, options) => into.byteOffset % itemBytes === 0 && (!scatters || options?.cached === true),
  );
}
