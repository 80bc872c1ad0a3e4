// Carries one writer's changes over to a newer root.
import { ArrayError, inLanes } from "@spillway/core";
import { Contents } from "../pages/contents.ts";
import {
  EVERYTHING,
  intersect,
  isEverything,
  normalize,
  pagesUnder,
  piecesOf,
  type Ranges,
  subtract,
} from "../pages/ranges.ts";
import { readBytes } from "../pages/read.ts";
import { writeBytes } from "../pages/write.ts";
import type { Catalog } from "./catalog.ts";
import { readLog } from "./log.ts";
import { type ArrayRecord, isSpared, type LogEntry, type Root, sameLayout } from "./root.ts";

const COPY_BYTES = 4 << 20;

/** Writes bytes of one version to another, or over themselves, so that they get pages of their own. */
export async function copyBytes(target: Contents, source: Contents, ranges: Ranges): Promise<void> {
  for (const [start, end] of piecesOf(intersect(ranges, [0, source.byteLength]), COPY_BYTES)) {
    await source.storage.home.scratch.lend(end - start, async (bytes) => {
      await readBytes(source, start, bytes, { cached: true }, false);
      await writeBytes(target, { byteOffset: start, from: bytes, ranges: [start, end] });
    });
  }
}

/**
 * Gives `target` those bytes of `source`. The two must agree outside them and the `contested` bytes. Pages that
 * have no contested byte are shared, and the rest are put together anew.
 */
export async function transplant(
  target: Contents,
  source: Contents,
  ranges: Ranges,
  contested: Ranges,
): Promise<void> {
  const { blockBytes, byteLength } = source;
  const pages = pagesUnder(intersect(ranges, [0, byteLength]), blockBytes);
  const mixed = intersect(pages, pagesUnder(intersect(contested, [0, byteLength]), blockBytes));
  await target.graft(source, subtract(pages, mixed));
  // Side by side, since each waits for a page from far away.
  const parts = splitByPage(intersect(ranges, toBytes(mixed, blockBytes)), blockBytes);
  await inLanes(parts, 16, (part) => copyBytes(target, source, part));
  target.stamps.takeFrom(source.stamps, ranges);
}

function splitByPage(ranges: Ranges, blockBytes: number): Iterable<Ranges> {
  const parts = new Map<number, number[]>();
  for (let at = 0; at < ranges.length; at += 2) {
    for (let start = ranges[at]!; start < ranges[at + 1]!; ) {
      const page = Math.floor(start / blockBytes);
      const end = Math.min(ranges[at + 1]!, (page + 1) * blockBytes);
      if (!parts.has(page)) parts.set(page, []);
      parts.get(page)!.push(start, end);
      start = end;
    }
  }
  return parts.values();
}

export function toBytes(pages: Ranges, blockBytes: number): Ranges {
  return pages.map((page) => page * blockBytes);
}

export function conflict(what: string, details: Record<string, unknown>): ArrayError {
  return new ArrayError(
    "CONFLICT",
    `${what} Nothing of this commit was published. Discard these changes, and make them again on the store as it is now.`,
    details,
  );
}

/** What was committed between the catalog's base and a newer root of a shared store. */
export function missedEntries({ storage, base }: Catalog, newest: Root): Promise<LogEntry[]> {
  if (base.seq >= newest.sharing!.logFloor)
    return readLog(storage.home, newest.sharing!, newest.seq, base.seq);
  throw new ArrayError(
    "EXPIRED",
    `This process's lease on ${storage.home.backend.name} ran out, and the commits since its last one are no longer on record. Open the store again, and repeat the writes.`,
    { seq: base.seq },
  );
}

/** Moves the catalog to a newer root and keeps its changes, or rejects and leaves it as it was. */
export async function rebase(catalog: Catalog, newest: Root, known?: readonly LogEntry[]): Promise<void> {
  const { storage, base, changes } = catalog;
  const { backend } = storage.home;
  const needsLog = newest.sharing && (changes.size > 0 || base.seq >= newest.sharing.logFloor);
  const missed = known ?? (needsLog ? await missedEntries(catalog, newest) : []);
  const theirs = new Map(newest.arrays.map((record) => [record.name, record]));
  const next = new Map<string, Contents | undefined>();
  if (!missed.some(({ writer }) => writer === backend.writer)) catalog.doubted = undefined;
  const mine = changesSince(catalog, missed, theirs);
  try {
    for (const name of new Set([...theirs.keys(), ...catalog.committed.keys(), ...mine.keys()])) {
      const record = theirs.get(name);
      const untouched = JSON.stringify(record) === JSON.stringify(catalog.committed.get(name));
      if (!mine.has(name)) {
        if (!untouched) next.set(name, record && new Contents(storage, record));
        continue;
      }
      const safe = isSpared(newest.sharing!, backend.writer, base.sharing!.epoch);
      await mergeArray(catalog, name, mine.get(name)!, record, missed, safe, next);
    }
  } catch (error) {
    for (const contents of next.values()) contents?.release();
    throw error;
  }
  for (const [name, ranges] of mine) catalog.changed(name).reset(ranges);
  for (const [name, contents] of next) catalog.adopt(name, contents);
  for (const { writer, metaKeys, seq } of missed)
    if (writer !== backend.writer) for (const key of metaKeys) catalog.foreignMeta.set(key, seq);
  catalog.base = newest;
  backend.adopt(newest, changes.size === 0);
}

function writesTo(name: string, entries: readonly LogEntry[]): Ranges {
  return normalize(entries.flatMap(({ writes }) => writes.find(([each]) => each === name)?.[1] ?? []));
}

/**
 * The bytes in which this writer's arrays are newer than the log's. An entry of its own is a commit whose reply never
 * came, so what that wrote counts too, even if it has been reverted here since, unless another has written over it.
 */
function changesSince(
  catalog: Catalog,
  missed: readonly LogEntry[],
  theirs: ReadonlyMap<string, ArrayRecord>,
): Map<string, Ranges> {
  const { writer } = catalog.storage.home.backend;
  const foreign = missed.filter((entry) => entry.writer !== writer);
  const changes = new Map([...catalog.changes].map(([name, { ranges }]) => [name, ranges]));
  for (const [name, written] of missed.flatMap((entry) => (entry.writer === writer ? entry.writes : []))) {
    const layout = catalog.entries.get(name)?.contents.layout;
    const ranges = layout && sameLayout(layout, theirs.get(name) ?? layout) ? written : EVERYTHING;
    if (intersect(ranges, writesTo(name, foreign)).length === 0)
      changes.set(name, normalize([...(changes.get(name) ?? []), ...ranges]));
  }
  return changes;
}

async function mergeArray(
  catalog: Catalog,
  name: string,
  ranges: Ranges,
  theirs: ArrayRecord | undefined,
  missed: readonly LogEntry[],
  safe: boolean,
  next: Map<string, Contents | undefined>,
): Promise<void> {
  const { storage } = catalog;
  const mine = catalog.entries.get(name)?.contents;
  if (!mine && !theirs) return;
  const foreign = missed.filter(({ writer }) => writer !== storage.home.backend.writer);
  const [start, end] = intersect(ranges, writesTo(name, foreign));
  const label = `array ${JSON.stringify(name)}`;
  if (start !== undefined) {
    const byteLength = Math.min(end!, (mine ?? new Contents(storage, theirs!)).byteLength) - start;
    throw conflict(`Another process has also changed bytes ${start} to ${start + byteLength} of ${label}.`, {
      array: name,
      byteOffset: start,
      byteLength,
    });
  }
  if (!mine) return;
  const whole = isEverything(ranges);
  // Writers that each create an empty array of one layout have made the same array.
  if (theirs && (whole ? madeBy(foreign, name) : !sameLayout(theirs, mine.layout)))
    throw conflict(`Another process has made a different ${label}.`, { array: name });

  const contested = writesTo(name, missed);
  if (safe && (whole || contested.length === 0)) return;
  const merged = new Contents(storage, (!whole && theirs) || { name, ...mine.layout, stamps: [] });
  next.set(name, merged);
  if (safe) return transplant(merged, mine, ranges, contested);
  // The collection may delete what was uploaded at any moment, so it is written again, from a tier if one has it.
  await rewrite(merged, mine, ranges);
  const { birth } = catalog.require(name);
  if (!birth?.isCopy) return;
  const reborn = new Contents(storage, { name, ...mine.layout, stamps: [] });
  try {
    await rewrite(reborn, birth.contents, EVERYTHING);
    birth.contents.release();
    birth.contents = reborn.clone();
  } finally {
    reborn.release();
  }
}

async function rewrite(target: Contents, source: Contents, ranges: Ranges): Promise<void> {
  await copyBytes(
    target,
    source,
    isEverything(ranges) ? toBytes(await source.storedPages(), source.blockBytes) : ranges,
  );
  target.stamps.takeFrom(source.stamps, ranges);
}

function madeBy(entries: readonly LogEntry[], name: string): boolean {
  return entries.some(({ writes }) => writes.some(([each]) => each === name));
}
