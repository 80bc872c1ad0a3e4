import { inLanes } from "@spillway/core";
import type { Bytes } from "../byte-source.ts";
import type { Context } from "../catalog.ts";
import { type Box, type Grid, grownTile, offsetIn, product, rowMajorStrides } from "../layout/boxes.ts";
import { BufferPool } from "../layout/buffer-pool.ts";
import { inRowMajorOrder, planScan } from "../layout/row-major.ts";
import { type Tile, tileInMemory } from "../layout/tile-cache.ts";

const TILE_BYTES = 1 << 20;
const READS_AT_ONCE = 8;
/** A run of this many times the shortest read leaves little to gain from a longer one. */
const LONG_RUN = 4;

/**
 * Serves a Fortran-order array in row-major order. `innerShape` is that of each element, for a field that is an
 * array itself: those axes come last in both orders.
 */
export function fromFortranOrder(
  source: Bytes,
  outerShape: readonly number[],
  innerShape: readonly number[],
  itemBytes: number,
  context: Context,
): Bytes {
  const shape = [...outerShape, ...innerShape];
  const axes = [...shape.keys()];
  /** Between the array's order of axes and the file's, either way. */
  const flipped = <T>(values: readonly T[]): T[] => [
    ...values.slice(0, outerShape.length).reverse(),
    ...values.slice(outerShape.length),
  ];
  const fastestFirst = flipped(axes).reverse();
  const file = { start: axes.map(() => 0), strides: rowMajorStrides(flipped(shape)) };

  // A tile is a number of runs of the file, side by side. Longer runs read faster, and make a scan hold more.
  const gridFor = (runBytes: number): Grid => {
    const run = grownTile({ shape, tileShape: axes.map(() => 1) }, runBytes / itemBytes, fastestFirst);
    const tileBytes = Math.min(TILE_BYTES, context.reorderBytes / 8);
    return { shape, itemBytes, tileShape: grownTile({ shape, tileShape: run }, tileBytes / itemBytes) };
  };
  const shortestBytes = Math.min(source.minReadBytes, context.reorderBytes / 8);
  const grids = [LONG_RUN, 2, 1].map((times) => gridFor(times * shortestBytes));
  const grid = grids.find((tried) => planScan(tried, context.reorderBytes).loads === 1) ?? grids[0]!;

  const pool = new BufferPool();
  const load = async (tile: Box): Promise<Tile> => {
    const size = flipped(tile.size);
    const storedShape = flipped(shape);
    const runAxis = Math.max(
      0,
      size.findLastIndex((steps, axis) => steps < storedShape[axis]!),
    );
    const runBytes = product(size.slice(runAxis)) * itemBytes;
    let positions = [offsetIn(file, flipped(tile.start)) * itemBytes];
    for (let axis = 0; axis < runAxis; axis++) {
      const outer = positions;
      const stepBytes = file.strides[axis]! * itemBytes;
      positions = [];
      for (const first of outer)
        for (let step = 0; step < size[axis]!; step++) positions.push(first + step * stepBytes);
    }
    const bytes = pool.take(positions.length * runBytes);
    if (source.gather && positions.length > 1) await source.gather(positions, runBytes, bytes);
    else {
      await inLanes(positions.entries(), READS_AT_ONCE, ([run, position]) =>
        source.read(position, bytes.subarray(run * runBytes, (run + 1) * runBytes), {
          cached: true,
          signal: context.closed,
        }),
      );
    }
    const block = { bytes, start: tile.start, strides: flipped(rowMajorStrides(size)) };
    return tileInMemory(block, itemBytes, () => pool.give(bytes));
  };

  const tiles = { ...grid, load, width: 4, permuted: true, cheapLoads: source.cheapPasses?.() ?? 1 };
  return { minReadBytes: source.minReadBytes, read: inRowMajorOrder(tiles, context) };
}
