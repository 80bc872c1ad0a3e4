import { hasCode, inLanes } from "@spillway/core";
import { Contents } from "../pages/contents.ts";
import { isLost, type Place } from "../pages/place.ts";
import type { Mark, Tracer } from "./backend.ts";
import type { Catalog } from "./catalog.ts";
import type { ArrayRecord } from "./root.ts";

/** For one collection. It walks a subtree once, however many snapshots and commits share it. */
export function tracerOf(catalog: Catalog): Tracer {
  const { storage } = catalog;
  const { shared } = storage.home.backend;
  const seen = new Set<string>();
  const damaged: Place[] = [];
  const markPages = ({ tree, blockBytes }: Contents, mark: Mark): Promise<void> =>
    tree.walk({
      node(ref, byteLength) {
        const key = `${ref.volume} ${ref.offset} ${ref.checksum}`;
        if (seen.has(key) || isLost(ref)) return false;
        seen.add(key);
        mark(ref, byteLength);
        return true;
      },
      page(ref) {
        if (!isLost(ref)) mark(ref, blockBytes);
      },
      skipped(error, ref) {
        if (!hasCode(error, "CORRUPT")) throw error;
        damaged.push(ref);
      },
      concurrency: shared ? 8 : 1,
    });
  const arrays = async (records: readonly ArrayRecord[], mark: Mark): Promise<void> => {
    await inLanes(records, shared ? 8 : 1, (record) => markPages(new Contents(storage, record), mark));
  };
  const own = async (mark: Mark): Promise<void> => {
    await arrays(catalog.base.arrays, mark);
    for (const name of catalog.changes.keys()) {
      const entry = catalog.entries.get(name);
      for (const contents of [entry?.contents, entry?.birth?.contents]) {
        await contents?.fold();
        if (contents) await markPages(contents, mark);
      }
    }
  };
  return { home: storage.home, own, arrays, damaged };
}
