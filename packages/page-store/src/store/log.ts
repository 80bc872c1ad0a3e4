// The log of a shared store: what each commit wrote. The newest entries are in the root, and older ones in a chain.

import { inLanes } from "@spillway/core";
import { roundUp } from "@spillway/slab-alloc";
import type { Home } from "../pages/home.ts";
import { fromRecord, MAX_BLOCK_BYTES, type RefRecord, toRecord } from "../pages/place.ts";
import { damagedRoot, type LogEntry, type LogPage, type Sharing } from "./root.ts";

const MAX_ROOT_LOG_CHARS = 32 << 10;

/** Adds an entry. When the root's share grows too long, its older part moves to a page of its own. */
export async function extendLog(home: Home, log: LogPage, entry: LogEntry): Promise<LogPage> {
  const entries = [...log.entries, entry];
  const sizes = entries.map((each) => JSON.stringify(each).length);
  let chars = sizes.reduce((sum, size) => sum + size);
  if (chars <= MAX_ROOT_LOG_CHARS) return { ...log, entries };
  let moved = 0;
  while (chars > MAX_ROOT_LOG_CHARS / 2) chars -= sizes[moved++]!;
  const json = new TextEncoder().encode(JSON.stringify({ ...log, entries: entries.slice(0, moved) }));
  const padded = new Uint8Array(roundUp(json.length, MAX_BLOCK_BYTES)).fill(0x20);
  padded.set(json);
  // The log outlives the pages, so it must not share their pack.
  await home.backend.sync();
  return { entries: entries.slice(moved), older: (await home.save(padded, MAX_BLOCK_BYTES)).map(toRecord) };
}

async function loadPage(home: Home, refs: readonly RefRecord[]): Promise<LogPage> {
  const bytes = new Uint8Array(refs.length * MAX_BLOCK_BYTES);
  await inLanes(refs.entries(), 16, async ([at, ref]) => {
    const block = bytes.subarray(at * MAX_BLOCK_BYTES, (at + 1) * MAX_BLOCK_BYTES);
    if ((await home.load([fromRecord(ref)], block)) >= 0) throw damagedRoot(home.backend.name);
  });
  return JSON.parse(new TextDecoder().decode(bytes));
}

/**
 * The entries after commit `since`, oldest first, which must not be before the log's floor. Every root has one
 * entry, so the last is the root's own. `visit` sees each page that is read.
 */
export async function readLog(
  home: Home,
  { log }: Sharing,
  rootSeq: number,
  since: number,
  visit?: (refs: readonly RefRecord[]) => void,
): Promise<LogEntry[]> {
  const pages = [log.entries];
  for (let page = log, count = log.entries.length; page.older && count < rootSeq - since; ) {
    visit?.(page.older);
    page = await loadPage(home, page.older);
    pages.push(page.entries);
    count += page.entries.length;
  }
  return pages
    .reverse()
    .flat()
    .filter(({ seq }) => seq > since);
}
