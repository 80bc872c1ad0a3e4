import type { Frames } from "./frames.ts";
import type { Pager } from "./pager.ts";

export interface PlannedVector {
  readonly pager: Pager<Frames>;
  readonly rowBytes: number;
  /** Rows added on each side of a window. */
  readonly halo: number;
  /** The halo goes on past the array's ends. */
  readonly periodic: boolean;
}

export interface Pace {
  /** The size to aim for in the widest vector. */
  readonly windowBytes: number;
  /** How many windows to have in flight. */
  readonly depth: number;
}

export interface WindowPlan {
  readonly windowRows: number;
  readonly depth: number;
}

/** The fewest rows that fill whole pages. Pages are powers of two, so this is one too. */
export function seamRows({ pager, rowBytes }: Pick<PlannedVector, "pager" | "rowBytes">): number {
  let rows = 1;
  while ((rows * rowBytes) % pager.pageBytes !== 0) rows *= 2;
  return rows;
}

/** Whether every window starts on a page of this vector, and so can go through its page table. */
export function isPageAligned(vector: PlannedVector, windowRows: number, totalRows: number): boolean {
  if (vector.periodic) return false;
  return windowRows >= totalRows || (vector.halo === 0 && windowRows % seamRows(vector) === 0);
}

/** The pages that the largest window takes in this vector. */
export function runPages(vector: PlannedVector, windowRows: number, totalRows: number): number {
  return vector.pager.pagesFor(runBytes(vector, windowRows, totalRows));
}

function runBytes(
  { rowBytes, halo, periodic }: PlannedVector,
  windowRows: number,
  totalRows: number,
): number {
  return Math.min(periodic ? Infinity : totalRows, windowRows + 2 * halo) * rowBytes;
}

/** Sizes the windows so that several fit every vector's cache. Throws if a single row does not. */
export function planWindows(
  vectors: readonly PlannedVector[],
  totalRows: number,
  pace: Pace,
  maxRows: number,
): WindowPlan {
  let windowRows = Math.min(totalRows, maxRows);
  for (const vector of vectors) {
    const { pager, rowBytes, halo } = vector;
    pager.requireRoom(runBytes(vector, 1, totalRows), halo > 0 ? "one row and its halo" : "one row");
    const share = Math.max(1, Math.floor(pager.cacheBytes / pace.depth / pager.pageBytes)) * pager.pageBytes;
    const preferred =
      Math.floor(Math.min(Math.max(pace.windowBytes, pager.pageBytes), share) / rowBytes) - 2 * halo;
    const possible = Math.floor(pager.maxRunBytes / rowBytes) - 2 * halo;
    // A window at least as tall as its halos reads each row at most twice.
    windowRows = Math.min(windowRows, Math.max(1, Math.min(possible, Math.max(preferred, 2 * halo))));
  }
  if (windowRows < totalRows) {
    const seams = vectors.filter(({ halo }) => halo === 0).map(seamRows);
    windowRows -= windowRows % Math.max(1, ...seams.filter((rows) => rows <= windowRows));
  }
  const fitting = vectors.map((vector) => {
    const { cacheBytes, pageBytes } = vector.pager;
    return Math.floor(cacheBytes / (runPages(vector, windowRows, totalRows) * pageBytes));
  });
  return { windowRows, depth: Math.min(pace.depth, Math.ceil(totalRows / windowRows), ...fitting) };
}
