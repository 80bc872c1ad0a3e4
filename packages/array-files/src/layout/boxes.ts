/** A rectangular part of an array, in elements along each axis. */
export interface Box {
  readonly start: readonly number[];
  readonly size: readonly number[];
}

/** Elements in memory, aligned to their size. The first is the array's element at `start`; strides count elements. */
export interface Block {
  readonly bytes: Uint8Array;
  readonly start: readonly number[];
  readonly strides: readonly number[];
}

/** Writes a box of an array into a block that covers it. */
export type BoxReader = (box: Box, target: Block, signal: AbortSignal | undefined) => Promise<void>;

/** An array of at least one axis and one element, cut into tiles. Those at the far edges are cut short. */
export interface Grid {
  readonly shape: readonly number[];
  readonly tileShape: readonly number[];
  readonly itemBytes: number;
}

export function product(sizes: readonly number[]): number {
  return sizes.reduce((all, size) => all * size, 1);
}

export function rowMajorStrides(shape: readonly number[]): number[] {
  const strides = shape.map(() => 1);
  for (let axis = shape.length - 2; axis >= 0; axis--) strides[axis] = strides[axis + 1]! * shape[axis + 1]!;
  return strides;
}

export function rowMajorBlock(bytes: Uint8Array, { start, size }: Box): Block {
  return { bytes, start, strides: rowMajorStrides(size) };
}

/** How many elements into a block the array's element at `index` is. */
export function offsetIn({ start, strides }: Omit<Block, "bytes">, index: readonly number[]): number {
  let offset = 0;
  for (let axis = 0; axis < index.length; axis++) offset += (index[axis]! - start[axis]!) * strides[axis]!;
  return offset;
}

/** The index of the element that is `offset` into a shape's row-major order. */
export function indexAt(shape: readonly number[], offset: number): number[] {
  return rowMajorStrides(shape).map((stride, axis) => Math.floor(offset / stride) % shape[axis]!);
}

export function overlap(a: Box, b: Box): Box {
  const start = a.start.map((first, axis) => Math.max(first, b.start[axis]!));
  const size = start.map(
    (first, axis) => Math.min(a.start[axis]! + a.size[axis]!, b.start[axis]! + b.size[axis]!) - first,
  );
  return { start, size };
}

/** Every index of a box, in row-major order. */
export function* indicesOf({ start, size }: Box): Generator<number[]> {
  const index = [...start];
  for (let axis = 0; axis >= 0; ) {
    yield [...index];
    for (axis = index.length - 1; axis >= 0 && ++index[axis]! === start[axis]! + size[axis]!; axis--) {
      index[axis] = start[axis]!;
    }
  }
}

/** The tiles that a box touches, as a box that counts tiles. */
export function tilesUnder({ tileShape }: Grid, box: Box): Box {
  const start = box.start.map((first, axis) => Math.floor(first / tileShape[axis]!));
  const size = start.map(
    (first, axis) => Math.ceil((box.start[axis]! + box.size[axis]!) / tileShape[axis]!) - first,
  );
  return { start, size };
}

export function tileAt({ shape, tileShape }: Grid, tileIndex: readonly number[]): Box {
  const start = tileIndex.map((index, axis) => index * tileShape[axis]!);
  return { start, size: start.map((first, axis) => Math.min(tileShape[axis]!, shape[axis]! - first)) };
}

/** Cuts a stretch of a box's elements, in row-major order, into at most two boxes for each axis. */
export function* boxesAlong(whole: Box, first: number, count: number): Generator<Box> {
  const strides = rowMajorStrides(whole.size);
  for (let at = first, end = first + count; at < end; ) {
    const outer = strides.findIndex((stride) => at % stride === 0 && stride <= end - at);
    const index = indexAt(whole.size, at);
    const steps = Math.min(whole.size[outer]! - index[outer]!, Math.floor((end - at) / strides[outer]!));
    yield {
      start: index.map((within, axis) => whole.start[axis]! + within),
      size: whole.size.map((size, axis) => (axis < outer ? 1 : axis === outer ? steps : size)),
    };
    at += steps * strides[outer]!;
  }
}

/** The largest multiple of a tile that has at most `maxItems`, taking the axes in the order given. */
export function grownTile(
  { shape, tileShape }: Omit<Grid, "itemBytes">,
  maxItems: number,
  axes: readonly number[] = [...shape.keys()].reverse(),
): number[] {
  const grown = tileShape.map((size, axis) => Math.min(size, shape[axis]!));
  for (const axis of axes) {
    const times = Math.max(1, Math.floor(maxItems / product(grown)));
    grown[axis] = Math.min(shape[axis]!, grown[axis]! * times);
    if (grown[axis] < shape[axis]!) break;
  }
  return grown;
}

/** Cuts the row-major order into as few stretches as have at most `maxItems`, and as even as they can be. */
export function rowMajorTile(shape: readonly number[], maxItems: number): number[] {
  return grownTile({ shape, tileShape: shape.map(() => 1) }, maxItems).map((most, axis) =>
    Math.ceil(shape[axis]! / Math.ceil(shape[axis]! / most)),
  );
}

/** Whether a box of this size, inside one of that shape, is one stretch of its row-major order. */
export function isStretch(size: readonly number[], shape: readonly number[]): boolean {
  const outer = size.findIndex((steps) => steps > 1);
  return outer < 0 || size.every((steps, axis) => axis <= outer || steps === shape[axis]);
}

export interface Segment {
  readonly tileIndex: number[];
  readonly tile: Box;
  /** Where it starts among the tile's own elements, in row-major order. */
  readonly byteOffset: number;
  readonly bytes: Uint8Array;
}

/** Cuts a range of the order that goes tile by tile. Where tiles are stretches, that is the row-major order. */
export function* segmentsOf(grid: Grid, byteOffset: number, bytes: Uint8Array): Generator<Segment> {
  const { shape, tileShape, itemBytes } = grid;
  const strides = rowMajorStrides(shape);
  for (let at = 0; at < bytes.byteLength; ) {
    let within = byteOffset + at;
    let tileBytes = itemBytes;
    const tileIndex = tileShape.map((size, axis) => {
      const stepBytes = tileBytes * size * strides[axis]!;
      const index = Math.floor(within / stepBytes);
      within -= index * stepBytes;
      tileBytes *= Math.min(size, shape[axis]! - index * size);
      return index;
    });
    const part = bytes.subarray(at, at + tileBytes - within);
    yield { tileIndex, tile: tileAt(grid, tileIndex), byteOffset: within, bytes: part };
    at += part.byteLength;
  }
}
