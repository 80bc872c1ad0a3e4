import type { Context } from "../catalog.ts";
import {
  type Box,
  type BoxReader,
  grownTile,
  offsetIn,
  product,
  rowMajorBlock,
  rowMajorStrides,
  rowMajorTile,
  tilesUnder,
} from "./boxes.ts";
import { BufferPool } from "./buffer-pool.ts";
import { copyBox } from "./copy-box.ts";
import { cachedTiles, joinedTiles, type Tile, type TileSource } from "./tile-cache.ts";

/** A read from scratch space of this many times the shortest costs little more than its copy. */
const LONG_PIECE = 4;
/** A short read across the edge of a group should not load a whole band. */
const FEW_PIECES = 2;
/** How much of a long box's size still counts at the next box. */
const FADE = 0.9;

/**
 * For a scan that would have to hold more tiles than fit. Groups of them are put in scratch space in row-major
 * order, where any stretch of the array is one piece of each group. Bands of rows are built from those pieces.
 */
export function throughScratch(source: TileSource, { scratch, reorderBytes, closed }: Context): BoxReader {
  const { shape, itemBytes } = source;
  const maxItems = reorderBytes / 8 / itemBytes;
  const readTiles = cachedTiles(source, 0);
  const [groupPool, piecePool] = [new BufferPool(), new BufferPool()];

  const loadGroup = (group: Box): Promise<Tile> =>
    groupPool.lend(product(group.size) * itemBytes, async (bytes) => {
      await readTiles(group, rowMajorBlock(bytes, group), closed);
      const stashed = await scratch.put(bytes);
      const place = { start: group.start, strides: rowMajorStrides(group.size) };
      return {
        free: stashed.free,
        copyTo(box, target) {
          const [position, byteLength] = [
            offsetIn(place, box.start) * itemBytes,
            product(box.size) * itemBytes,
          ];
          if (product(box.size) === box.size.at(-1)) {
            const at = offsetIn(target, box.start) * itemBytes;
            return stashed.read(position, target.bytes.subarray(at, at + byteLength));
          }
          return piecePool.lend(byteLength, async (piece) => {
            await stashed.read(position, piece);
            copyBox(box, rowMajorBlock(piece, box), target, itemBytes);
          });
        },
      };
    });
  const groups = { shape, itemBytes, tileShape: grownTile(source, maxItems), width: 2, load: loadGroup };
  const readGroups = cachedTiles(groups, Number.POSITIVE_INFINITY);

  const readBands = cachedTiles(
    joinedTiles({ shape, itemBytes, tileShape: rowMajorTile(shape, maxItems) }, readGroups, closed),
    reorderBytes / 2,
  );

  // A band costs a copy, and much more than a read of a few elements. The short ends of long reads go the way of
  // the rest: a group that served the same elements both ways would be dropped early, and be made again.
  let recentBytes = 0;
  let direct = false;
  return (box, target, signal) => {
    recentBytes = Math.max(product(box.size) * itemBytes, FADE * recentBytes);
    const pieces = product(tilesUnder(groups, box).size);
    // It takes much less to stay direct than to become so, or reads near the line would keep crossing it.
    if (pieces > FEW_PIECES)
      direct = recentBytes >= (pieces * LONG_PIECE * scratch.minReadBytes) / (direct ? 4 : 1);
    return (direct || pieces <= FEW_PIECES ? readGroups : readBands)(box, target, signal);
  };
}
