import { overlap, type Span } from "./backend.ts";

/**
 * Spans of one buffer, found by what they overlap. Each lies in the cell where it starts, on a grid whose cells are
 * at least as long as it is. So a search looks at few cells of each grid, however many spans there are.
 */
export class SpanIndex<T extends Span> {
  /** By the length of their cells. */
  readonly #grids = new Map<number, Map<number, Set<T>>>();

  get isEmpty(): boolean {
    return this.#grids.size === 0;
  }

  add(span: T): void {
    const cellBytes = cellBytesFor(span);
    const cell = Math.floor(span.byteOffset / cellBytes);
    const grid = this.#grids.get(cellBytes) ?? new Map<number, Set<T>>();
    this.#grids.set(cellBytes, grid.set(cell, (grid.get(cell) ?? new Set<T>()).add(span)));
  }

  delete(span: T): void {
    const cellBytes = cellBytesFor(span);
    const cell = Math.floor(span.byteOffset / cellBytes);
    const grid = this.#grids.get(cellBytes);
    const spans = grid?.get(cell);
    if (!spans?.delete(span) || spans.size > 0) return;
    grid!.delete(cell);
    if (grid!.size === 0) this.#grids.delete(cellBytes);
  }

  overlapping(wanted: Span): T[] {
    const found: T[] = [];
    const search = (spans: Set<T> | undefined): void => {
      if (spans) for (const span of spans) if (overlap(span, wanted)) found.push(span);
    };
    for (const [cellBytes, grid] of this.#grids) {
      const first = Math.floor(wanted.byteOffset / cellBytes) - 1;
      const last = Math.floor((wanted.byteOffset + wanted.byteLength) / cellBytes);
      if (last - first >= grid.size) grid.forEach(search);
      else for (let cell = first; cell <= last; cell++) search(grid.get(cell));
    }
    return found;
  }
}

function cellBytesFor({ byteLength }: Span): number {
  let cellBytes = 4;
  while (cellBytes < byteLength) cellBytes *= 8;
  return cellBytes;
}
