import { ArrayError } from "@spillway/core";
import { bytesAt, type Folder, placeOf } from "../byte-source.ts";
import { changeWatch, type WatchState } from "../changes.ts";
import { blobSource } from "./blob-source.ts";

type Listable = FileSystemDirectoryHandle & { values(): AsyncIterable<FileSystemHandle> };

export function directoryFolder(
  root: FileSystemDirectoryHandle,
  watchState: WatchState = { versions: new Map() },
): Folder {
  const { name } = root;
  const watch = changeWatch(name, watchState);
  /** Takes the folder that holds the path's last step. */
  const find = async <T>(
    path: string,
    use: (parent: Listable, last: string) => Promise<T>,
  ): Promise<T | undefined> => {
    const steps = path.split("/");
    try {
      let parent = root;
      for (const step of steps.slice(0, -1)) parent = await parent.getDirectoryHandle(step);
      return await use(parent as Listable, steps.at(-1)!);
    } catch (error) {
      if (["NotFoundError", "TypeMismatchError"].includes((error as Error).name)) return undefined;
      throw new ArrayError(
        "IO",
        `Could not read ${name}/${path}: ${(error as Error).message}`,
        { name },
        error,
      );
    }
  };
  return {
    name,
    getReference: () => ({ kind: "directory", handle: root, watchState: structuredClone(watchState) }),
    async get(path, part) {
      const file = await find(path, async (parent, last) => (await parent.getFileHandle(last)).getFile());
      const sighting = file && {
        version: `${file.lastModified} ${file.size}`,
        modifiedMs: file.lastModified,
      };
      watch(path, part !== undefined, sighting && { ...sighting, nowMs: Date.now() });
      if (!file) return undefined;
      const source = blobSource(file, `${name}/${path}`);
      const { start, byteLength } = placeOf(source, part);
      return bytesAt(source, start, byteLength);
    },
    async list(path) {
      const names: string[] = [];
      await find(path, async (parent) => {
        for await (const child of parent.values()) if (child.kind === "directory") names.push(child.name);
      });
      return names;
    },
  };
}
