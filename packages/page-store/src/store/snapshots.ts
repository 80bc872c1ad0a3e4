import type { CopyOptions } from "@spillway/core";
import { ArrayError } from "@spillway/core";
import { type Contents, homeOf } from "../pages/contents.ts";
import { sameRef } from "../pages/place.ts";
import { pagesUnder, pairs, piecesOf, RangeLog, type Ranges } from "../pages/ranges.ts";
import { checkName } from "./arguments.ts";
import type { Catalog, Entry } from "./catalog.ts";
import type { Engine } from "./engine.ts";
import { copyBytes, toBytes } from "./merge.ts";
import { sameLayout } from "./root.ts";

export function alreadyExists(name: string, fix: string): ArrayError {
  return new ArrayError("EXISTS", `The store already has an array ${JSON.stringify(name)}. ${fix}`, {
    array: name,
  });
}

/** Makes `name` a copy of the contents that `source` gives at the cut. */
export function copyArray(
  engine: Engine,
  source: () => Contents,
  name: string,
  options?: CopyOptions,
): Promise<Entry> {
  const { catalog } = engine;
  const check = (): Contents => {
    const contents = source();
    if (contents.name === name) {
      const message = `Array ${JSON.stringify(name)} cannot be copied onto itself. Give another name.`;
      throw new ArrayError("INVALID_ARGUMENT", message, { array: name });
    }
    if (catalog.entries.has(name) && !options?.replace)
      throw alreadyExists(name, "Pass { replace: true }, or another name.");
    return contents;
  };
  checkName(name);
  const { byteLength } = check();
  if (options?.sync) engine.tidy(byteLength);
  return engine.changeAtCut(options, async () => {
    const copy = check().clone(name);
    try {
      if (options?.sync) await copyBytes(copy, copy, toBytes(await copy.storedPages(), copy.blockBytes));
    } catch (error) {
      copy.release();
      throw error;
    }
    catalog.replace(name, copy, "replaced by an array of another layout");
    return catalog.require(name);
  });
}

/** Rewrites the pages that another array has too, and returns how many of the array's own pages that was. */
export async function materialize(
  catalog: Catalog,
  contents: Contents,
  noteWritten: (start: number, end: number) => void,
): Promise<number> {
  const shared = toBytes(await sharedPages(catalog, contents), contents.blockBytes);
  for (const [start, end] of pairs(shared)) noteWritten(start, Math.min(end, contents.byteLength));
  await copyBytes(contents, contents, shared);
  let count = 0;
  for (const [first, end] of pairs(pagesUnder(shared, contents.layout.pageBytes))) count += end - first;
  return count;
}

/** Only copies share pages, so they have the same layout and the page has the same number in both. */
async function sharedPages(catalog: Catalog, contents: Contents): Promise<Ranges> {
  const shared = new RangeLog();
  const stored = await contents.storedPages();
  for (const { contents: other } of catalog.entries.values()) {
    if (other === contents || !sameLayout(other.layout, contents.layout)) continue;
    for (const [first, end] of piecesOf(stored, 4096)) {
      const theirs = await other.locate(first, end);
      for (const [at, mine] of (await contents.locate(first, end)).entries()) {
        const home = homeOf(mine);
        if (mine === theirs[at] || (home && sameRef(home, homeOf(theirs[at]))))
          shared.add(first + at, first + at + 1);
      }
    }
  }
  return shared.ranges;
}
