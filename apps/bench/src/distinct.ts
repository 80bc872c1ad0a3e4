import { realpath } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { CommandError } from "./output.ts";

/** Where a write to that path would land, whether or not anything is there yet. */
async function placeOf(path: string): Promise<string> {
  const inFolder = (folder: string): string => join(folder, basename(path));
  return realpath(path).catch(() => realpath(dirname(path)).then(inFolder, () => resolve(path)));
}

/** Refuses two paths to one file, since writing one would destroy the other. The keys are what the user calls them. */
export async function requireDistinct(paths: Readonly<Record<string, string | undefined>>): Promise<void> {
  const names = new Map<string, string>();
  for (const [name, path] of Object.entries(paths)) {
    if (path === undefined) continue;
    const place = await placeOf(path);
    if (names.has(place))
      throw new CommandError(`${name} ${path} would replace ${names.get(place)}. Give it another path.`);
    names.set(place, name);
  }
}
