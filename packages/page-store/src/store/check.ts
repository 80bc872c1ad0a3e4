import { hasCode, inLanes } from "@spillway/core";
import { Contents } from "../pages/contents.ts";
import { piecesOf } from "../pages/ranges.ts";
import { readBytes } from "../pages/read.ts";
import { createStorage, type Storage } from "../pages/storage.ts";
import type { Root } from "./root.ts";
import type { CheckReport, Damage } from "./types.ts";

const BATCH_BYTES = 4 << 20;

export async function checkRoot({ home }: Storage, root: Root, signal?: AbortSignal): Promise<CheckReport> {
  // Nothing may come from a cache.
  const storage = createStorage(home, []);
  const damage: Damage[] = [];
  let checkedBytes = 0;
  for (const record of root.arrays) {
    const contents = new Contents(storage, record);
    const { blockBytes } = contents;
    const found: Damage[] = [];
    const note = (error: unknown): void => {
      if (!hasCode(error, "CORRUPT")) throw error;
      found.push(error.details as unknown as Damage);
    };
    const verify = async (first: number, end: number): Promise<void> => {
      try {
        await home.scratch.lend((end - first) * blockBytes, (bytes) =>
          readBytes(contents, first * blockBytes, bytes, { cached: true, signal }),
        );
        checkedBytes += Math.min(end * blockBytes, contents.byteLength) - first * blockBytes;
      } catch (error) {
        if (end - first === 1 || !hasCode(error, "CORRUPT")) return note(error);
        for (let page = first; page < end; page++) await verify(page, page + 1);
      }
    };
    const batches = piecesOf(await contents.storedPages(note), Math.floor(BATCH_BYTES / blockBytes));
    await inLanes(batches, home.backend.shared ? 8 : 2, ([first, end]) => verify(first, end));
    for (const each of found.sort((a, b) => a.byteOffset - b.byteOffset)) damage.push(each);
  }
  return { arrays: root.arrays.length, checkedBytes, damage };
}
