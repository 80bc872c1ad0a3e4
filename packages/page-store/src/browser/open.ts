import { ArrayError } from "@spillway/core";
import { type Folder, missingStore, PAGES_FILE, ROOT_FILES } from "../local/folder.ts";
import { openLocalStore } from "../local/open.ts";
import { ignore } from "../pages/tasks.ts";
import { checkName } from "../store/arguments.ts";
import type { Store, StoreOptions } from "../store/types.ts";
import { DEFAULT_MEMORY, makeTiers } from "../tiers/tier.ts";
import { explain, openFiles } from "./files.ts";

const STORES = "spillway";
const TEMPORARY = "spillway-temporary";

/**
 * Opens the store of that name in the origin-private file system, or in a folder of it, and makes it if there is
 * none. With no location, it lives in memory and spills to that file system.
 */
export async function openStore(
  location?: string | FileSystemDirectoryHandle,
  options: StoreOptions = {},
): Promise<Store> {
  const tiers = makeTiers(options.tiers ?? [DEFAULT_MEMORY]);
  if (location === undefined) return openLocalStore(temporaryFolder, tiers, options, true);
  const create = options.create !== false && !options.readOnly;
  const name = labelOf(typeof location === "string" ? location : location.name);
  const open = (): Promise<Folder> =>
    explained("open", name, async () => {
      if (typeof location !== "string") return openFolder(name, location, create);
      const stores = await parentFolder(STORES);
      return openFolder(name, await stores.getDirectoryHandle(folderName(location), { create }), create);
    });
  return openLocalStore(open, tiers, options, false);
}

/** Removes the store of that name, which must not be open. There being none is no error. */
export async function deleteStore(name: string): Promise<void> {
  await explained("delete", labelOf(name), async () => {
    await (await parentFolder(STORES))
      .removeEntry(folderName(name), { recursive: true })
      .catch((error: Error) => {
        if (error.name !== "NotFoundError") throw error;
      });
  });
}

function labelOf(name: string): string {
  return `the browser's store ${JSON.stringify(name)}`;
}

/** Any text names a store, and none is a path. */
function folderName(name: string): string {
  checkName(name, "A store");
  return name.replace(/[^\w-]/g, (char) => `%${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

async function explained<T>(verb: string, store: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    throw error.name === "NotFoundError" ? missingStore(store) : explain(error, verb, store);
  }
}

async function parentFolder(name: string): Promise<FileSystemDirectoryHandle> {
  if (!globalThis.navigator?.storage?.getDirectory) {
    const message =
      "There is no origin-private file system here. It needs a browser page from https or localhost; in Node, use @spillway/page-store/node.";
    throw new ArrayError("UNSUPPORTED", message);
  }
  return (await navigator.storage.getDirectory()).getDirectoryHandle(name, { create: true });
}

async function openFolder(name: string, folder: FileSystemDirectoryHandle, create: boolean): Promise<Folder> {
  const handles = await Promise.all(
    [PAGES_FILE, ...ROOT_FILES].map((file) => folder.getFileHandle(file, { create })),
  );
  const { files, close } = await openFiles(name, handles);
  return { name, pages: files[0]!, roots: [files[1]!, files[2]!], close };
}

/** Its folder is guarded by a Web Lock, so that the next temporary store can remove those of pages that died. */
function temporaryFolder(): Promise<Folder> {
  const name = "the temporary store";
  return explained("open", name, async () => {
    const parent = await parentFolder(TEMPORARY);
    const remove = (id: string): Promise<void> => parent.removeEntry(id, { recursive: true }).catch(ignore);
    for await (const id of parent.keys())
      await navigator.locks.request(
        `${TEMPORARY}/${id}`,
        { ifAvailable: true },
        (lock) => lock && remove(id),
      );

    const id = crypto.randomUUID();
    const unlock = await new Promise<() => void>((locked, reject) => {
      navigator.locks.request(`${TEMPORARY}/${id}`, () => new Promise<void>(locked)).catch(reject);
    });
    try {
      const folder = await openFolder(name, await parent.getDirectoryHandle(id, { create: true }), true);
      return {
        ...folder,
        close: () =>
          folder
            .close()
            .then(() => remove(id))
            .finally(unlock),
      };
    } catch (error) {
      unlock();
      throw error;
    }
  });
}
