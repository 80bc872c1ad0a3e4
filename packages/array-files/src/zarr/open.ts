import { elementCount, inLanes, itemBytes as itemBytesOf } from "@spillway/core";
import type { Folder, Reader } from "../byte-source.ts";
import type { Contents, Context, Partition } from "../catalog.ts";
import { damaged, quoted } from "../errors.ts";
import { isStretch, product, rowMajorStrides, type Segment, segmentsOf } from "../layout/boxes.ts";
import { freeNow } from "../layout/buffer-pool.ts";
import { inRowMajorOrder, readStretch, type Tiles } from "../layout/row-major.ts";
import { cachedTiles, tileInMemory } from "../layout/tile-cache.ts";
import { inWholeItems } from "../layout/whole-items.ts";
import type { ZarrNode } from "./catalog.ts";
import { type ChunkReader, chunkReader, requireUnchanged, type ZarrArray } from "./chunks.ts";
import { parseLayout } from "./metadata.ts";

/** From this size, a plain chunk is read straight into the caller's memory. */
const DIRECT_BYTES = 128 << 10;
const MIN_BLOCK_BYTES = 1 << 20;
const LOADS_AT_ONCE = { local: 6, remote: 32 };

/** The chunks as tiles of the array with its axes in the order given. */
function tilesOf(
  { folder, layout }: ZarrArray,
  axes: readonly number[],
  read: ChunkReader,
  context: Context,
): Tiles {
  const { chunkShape, order } = layout;
  const itemBytes = itemBytesOf(layout.dtype);
  // A scalar is one element along one axis.
  const arranged = (sizes: readonly number[]): number[] =>
    axes.length ? axes.map((axis) => sizes[axis]!) : [1];
  const storedStrides = rowMajorStrides(order.map((axis) => chunkShape[axis]!));
  const strides = arranged(chunkShape.map((_, axis) => storedStrides[order.indexOf(axis)]!));
  const affordable = Math.floor(context.reorderBytes / 2 / (product(chunkShape) * itemBytes));
  const width = Math.min(affordable + 1, LOADS_AT_ONCE[folder.remote ? "remote" : "local"]);
  return {
    shape: arranged(layout.shape),
    tileShape: arranged(chunkShape),
    itemBytes,
    width,
    ahead: context.isCopy ? 0 : Math.min(affordable, width),
    permuted: order.some((axis, place) => axis !== axes[place]),
    cheapLoads: 1,
    bundles: true,
    async load({ start }) {
      const bytes = await read(chunkShape.map((size, axis) => start[axes.indexOf(axis)]! / size));
      return tileInMemory({ bytes, start, strides }, itemBytes, () => freeNow(bytes));
    },
  };
}

/** Serves one chunk after another, each in the order that it is stored in. */
function chunkByChunk(array: ZarrArray, tiles: Tiles, context: Context): Reader {
  const { name, folder, prefix, layout } = array;
  const { tileShape, itemBytes, width } = tiles;
  const chunkBytes = product(tileShape) * itemBytes;
  const openPlain = layout.plain && chunkBytes >= DIRECT_BYTES ? folder.open : undefined;
  const readBox = cachedTiles(tiles, context.reorderBytes, openPlain ? 0 : tiles.ahead);

  const read: Reader = (start, into, options) =>
    inLanes(segmentsOf(tiles, start, into), width, async (segment: Segment) => {
      const { tileIndex, tile, byteOffset, bytes } = segment;
      if (openPlain && isStretch(tile.size, tileShape)) {
        const index = layout.order.map((_, axis) => tileIndex[layout.order.indexOf(axis)]!);
        const file = await openPlain(prefix + layout.chunkKey(index));
        try {
          if (file?.byteLength === chunkBytes) return await file.read(byteOffset, bytes, options);
          if (file)
            throw damaged(name, `chunk [${index}]`, `it holds ${file.byteLength} bytes, not ${chunkBytes}`);
        } finally {
          await file?.close();
        }
      }
      await readStretch(readBox, tile, itemBytes, byteOffset, bytes, options?.signal);
    });
  return inWholeItems(read, itemBytes, (into) => into.byteOffset % itemBytes === 0);
}

/** Threads take whole chunks or, where a row-major scan interleaves chunks, whole rows of them. */
function getPartition({ shape, tileShape, itemBytes }: Tiles, inOrder: boolean): Partition {
  const chunkBytes = product(tileShape) * itemBytes;
  const chunkSize = tileShape.map((size, axis) => Math.min(size, shape[axis]!));
  const servedBytes = product(inOrder ? chunkSize : shape.with(0, chunkSize[0]!)) * itemBytes;
  // Chunks cut by the array's edge move the boundaries, and a chunk that two blocks share is decoded twice.
  const isRegular = !inOrder || chunkSize.every((size, axis) => axis === 0 || shape[axis]! % size === 0);
  const blockBytes = servedBytes * Math.max(isRegular ? 1 : 4, Math.ceil(MIN_BLOCK_BYTES / servedBytes));
  const bandChunks = chunkSize.map((size, axis) =>
    inOrder || axis === 0 ? 1 : Math.ceil(shape[axis]! / size),
  );
  // One chunk more is being decoded, from another.
  return { blockBytes, memoryBytes: (product(bandChunks) + 2) * chunkBytes };
}

export async function openZarr(
  folder: Folder,
  prefix: string,
  node: ZarrNode,
  context: Context,
): Promise<Contents> {
  const name = prefix === "" ? folder.name : `${folder.name} (array ${quoted(prefix.slice(0, -1))})`;
  const layout = parseLayout(name, node);
  const { dtype, shape, order } = layout;
  if (elementCount(layout) === 0) return { dtype, shape, read: async () => {} };
  const array = { name, folder, prefix, node, layout };
  const readChunk = await chunkReader(array, context);

  const tiles = tilesOf(array, context.options.anyOrder ? order : [...shape.keys()], readChunk, context);
  const chunkSize = tiles.tileShape.map((size, axis) => Math.min(size, tiles.shape[axis]!));
  const inOrder = context.options.anyOrder || (!tiles.permuted && isStretch(chunkSize, tiles.shape));
  return {
    dtype,
    shape,
    read: inOrder ? chunkByChunk(array, tiles, context) : inRowMajorOrder(tiles, context),
    verify: (signal) => requireUnchanged(array, signal),
    partition: getPartition(tiles, inOrder),
  };
}
