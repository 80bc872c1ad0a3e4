import { ArrayError } from "@spillway/core";
import { type Extent, gapsIn } from "../core/element-sets.ts";
import type { Range } from "../core/geometry.ts";
import { NONE } from "../core/page-table.ts";
import type { Thread } from "./thread.ts";

/** The result of a fetch. Disposing it gives back whatever `unpin` has not. */
export interface Fetch extends Disposable {
  unpin(): void;
}

function fetchResult(unpin: () => void): Fetch {
  return { unpin, [Symbol.dispose]: unpin };
}

/** Ends several fetches as one. */
export function joinFetches(fetches: readonly Fetch[]): Fetch {
  return fetchResult(() => {
    for (const fetch of fetches) fetch.unpin();
  });
}

/** Makes a hold that takes the fetch with it when disposed. If that fails, the fetch is given back. */
export function holdFetched<H>(fetch: Fetch, hold: (onDispose: () => void) => H): H {
  try {
    return hold(fetch.unpin);
  } catch (error) {
    fetch.unpin();
    throw error;
  }
}

interface Claim {
  readonly start: number;
  readonly end: number;
  readonly fetch: Fetch;
}

/** Takes one layer off the claims over an extent, from the newest first. */
function subtract(claims: readonly Claim[], start: number, end: number): Claim[] | undefined {
  let owed: Extent[] = [[start, end]];
  const rest = claims.toReversed().flatMap((claim) => {
    const paid = owed
      .map(([from, to]): Extent => [Math.max(from, claim.start), Math.min(to, claim.end)])
      .filter(([from, to]) => from < to);
    owed = owed.flatMap(([from, to]) =>
      gapsIn(
        paid.filter(([at]) => at >= from && at < to),
        from,
        to,
      ),
    );
    return gapsIn(paid, claim.start, claim.end).map(([from, to]) => ({ ...claim, start: from, end: to }));
  });
  return owed.length === 0 ? rest.reverse() : undefined;
}

/** The same for many extents. Those that match a claim, as nearly all do, take that claim, and in linear time. */
function subtractAll(claims: readonly Claim[], extents: readonly Extent[]): Claim[] | undefined {
  const alike = Map.groupBy(claims, ({ start, end }) => `${start} ${end}`);
  const matched = new Set<Claim>();
  const others = extents.filter(([start, end]) => {
    const claim = alike.get(`${start} ${end}`)?.pop();
    return !(claim && matched.add(claim));
  });
  let rest: Claim[] | undefined = claims.filter((claim) => !matched.has(claim));
  for (const [start, end] of others) rest &&= subtract(rest, start, end);
  return rest;
}

/** The ranges that one thread has fetched, counted element by element. Each page with any keeps one pin. */
export class Fetched {
  readonly #thread: Thread;
  readonly #pages = new Map<number, { frame: number; claims: Claim[] }>();

  constructor(thread: Thread) {
    this.#thread = thread;
  }

  get pageCount(): number {
    return this.#pages.size;
  }

  /** The page was fetched, and its frame has lost it. */
  isStale(page: number): boolean {
    const entry = this.#pages.get(page);
    return entry !== undefined && this.#thread.table.pages.pageOf(entry.frame) !== page;
  }

  /** Takes over the pins on the pages under the ranges. */
  add(ranges: readonly Range[], pages: readonly number[], frames: readonly number[]): Fetch {
    const fetch = fetchResult(() => {
      for (const page of pages) {
        const claims = this.#pages.get(page)?.claims;
        if (claims)
          this.#set(
            page,
            claims.filter((claim) => claim.fetch !== fetch),
          );
      }
    });
    for (const [i, page] of pages.entries()) {
      const earlier = this.#pages.get(page);
      if (earlier) this.#thread.unpin([earlier.frame]);
      this.#pages.set(page, { frame: frames[i]!, claims: earlier?.claims ?? [] });
    }
    for (const range of ranges) {
      this.#thread.geometry.eachPart(range, (page, start, end) => {
        this.#pages.get(page)!.claims.push({ start, end, fetch });
      });
    }
    return fetch;
  }

  /** Gives back all of the ranges or, if any element has no fetch left, none. */
  remove(ranges: readonly Range[]): void {
    const extents = new Map<number, Extent[]>();
    for (const range of ranges) {
      this.#thread.geometry.eachPart(range, (page, start, end) => {
        if (!this.#pages.has(page)) throw this.#surplus(page);
        (extents.get(page) ?? extents.set(page, []).get(page)!).push([start, end]);
      });
    }
    const changed = [...extents].map(([page, owed]) => {
      const rest = subtractAll(this.#pages.get(page)!.claims, owed);
      if (!rest) throw this.#surplus(page);
      return [page, rest] as const;
    });
    for (const [page, claims] of changed) this.#set(page, claims);
  }

  /** The frame that has this extent of the page, or NONE if it has not all been fetched. */
  frameOf(page: number, start: number, end: number): number {
    const entry = this.#pages.get(page);
    if (!entry || this.isStale(page)) return NONE;
    if (entry.claims.some((claim) => claim.start <= start && claim.end >= end)) return entry.frame;
    const overlapping = entry.claims.filter((claim) => claim.start < end && claim.end > start);
    const extents = overlapping.map((claim): Extent => [claim.start, claim.end]);
    return gapsIn(extents, start, end).length === 0 ? entry.frame : NONE;
  }

  clear(): void {
    for (const page of [...this.#pages.keys()]) this.#set(page, []);
  }

  #surplus(page: number): ArrayError {
    const message = `Cannot unpin those elements of page ${page}: this thread has not fetched them all, or has unpinned them already.`;
    return new ArrayError("NOT_PINNED", message, { page });
  }

  #set(page: number, claims: Claim[]): void {
    const entry = this.#pages.get(page)!;
    entry.claims = claims;
    if (claims.length > 0) return;
    this.#pages.delete(page);
    this.#thread.unpin([entry.frame]);
  }
}
