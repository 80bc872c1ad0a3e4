import fs from "node:fs";
import { join, resolve } from "node:path";
import { ArrayError } from "@spillway/core";
import { explained } from "@spillway/core/node";
import { type Folder, placeOf, readSoonest } from "../byte-source.ts";
import { changeWatch, type Sighting, type WatchState } from "../changes.ts";
import { newPolicies, type OpenFile, openFile } from "./open-file.ts";

function sightingOf({ found }: OpenFile): Sighting {
  const { mtimeMs, size } = found!;
  return { version: `${mtimeMs} ${size}`, modifiedMs: Math.floor(mtimeMs), nowMs: Date.now() };
}

export function localFolder(
  name: string,
  root: string = resolve(name),
  watchState: WatchState = { versions: new Map() },
): Folder {
  const policies = newPolicies();
  const watch = changeWatch(name, watchState);
  const find = (path: string): Promise<OpenFile | undefined> =>
    explained("open", join(name, path), async () => {
      try {
        return openFile(`${root}/${path}`, policies);
      } catch (error) {
        const { code } = error as NodeJS.ErrnoException;
        if (code !== "ENOENT" && code !== "ENOTDIR") throw error;
        if (code === "ENOENT" && fs.lstatSync(`${root}/${path}`, { throwIfNoEntry: false })) {
          const message = `${join(name, path)} is a link to a file that is not there. If git-annex or DataLad keeps it, get it first.`;
          throw new ArrayError("NOT_FOUND", message, { name, path });
        }
        // A missing chunk stands for the fill value, but not if the whole folder has gone.
        fs.statSync(root);
        return undefined;
      }
    });
  const open = async (path: string, inParts = false): Promise<OpenFile | undefined> => {
    const file = await find(path);
    try {
      watch(path, inParts, file && sightingOf(file));
      return file;
    } catch (error) {
      await file?.close();
      throw error;
    }
  };
  return {
    name,
    open,
    getReference: () => ({ kind: "folder", name, path: root, watchState: structuredClone(watchState) }),
    async get(path, part, signal) {
      signal?.throwIfAborted();
      const file = await open(path, part !== undefined);
      if (!file) return undefined;
      try {
        const { start, byteLength } = placeOf(file, part);
        // Not a Buffer, whose `slice` does not copy, as zarrita expects it to.
        const bytes = new Uint8Array(Buffer.allocUnsafeSlow(byteLength).buffer);
        await readSoonest(file, start, bytes);
        return bytes;
      } finally {
        await file.close();
      }
    },
    list: (path) =>
      explained("list", join(name, path), async () => {
        const entries = await fs.promises.readdir(`${root}/${path}`, { withFileTypes: true });
        return entries.filter((entry) => !entry.isFile()).map((entry) => entry.name);
      }),
  };
}
