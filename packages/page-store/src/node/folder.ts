import { randomBytes } from "node:crypto";
import { constants } from "node:fs";
import { type FileHandle, mkdir, open, readdir, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { ArrayError } from "@spillway/core";
import { explained } from "@spillway/core/node";
import { type Folder, type LocalFile, missingStore, PAGES_FILE, ROOT_FILES } from "../local/folder.ts";
import { ignore } from "../pages/tasks.ts";
import { damagedRoot } from "../store/root.ts";
import type { StoreOptions } from "../store/types.ts";
import { NodeFile } from "./file.ts";

const HOLD_PREFIX = "spillway.reader-";
/** A sweep removes no file but those that a reader can have made. */
const HOLD_NAME = /^spillway\.reader-[\da-f]{16}$/;
/** Locks on Windows keep others from reading, so the locked byte is one that no file has. */
const LOCKED_BYTE = 2 ** 52;

/** The system's own lock on an open file, which it lifts when the process dies. */
async function tryLock(handle: FileHandle, shared = false): Promise<boolean> {
  return (await import("fs-native-extensions")).tryLock(handle.fd, LOCKED_BYTE, 1, { shared });
}

function unless(...codes: string[]): (error: NodeJS.ErrnoException) => undefined {
  return (error) => {
    if (!codes.includes(error.code!)) throw error;
  };
}

/** Takes the place of a root that nobody will ever open. */
const NOWHERE: LocalFile = {
  read: async () => 0,
  write: async () => {},
  sync: async () => {},
  size: async () => 0,
  truncate: async () => {},
};

/** A nameless file, which is made only once the tiers overflow or something is committed. */
export function temporaryFolder(): Folder {
  const pages = NodeFile.scratch(tmpdir());
  return { name: "the temporary store", pages, roots: [NOWHERE, NOWHERE], close: () => pages.close() };
}

export function openFolder(path: string, options: StoreOptions): Promise<Folder> {
  const { readOnly = false, create = !readOnly, durable = true } = options;
  const folder = resolve(path);
  return explained("open the store", path, async () => {
    const existing = await stat(folder).catch(unless("ENOENT"));
    if (existing && !existing.isDirectory())
      throw new ArrayError(
        "INVALID_ARGUMENT",
        `${path} is a file, and a store is a folder. Give another path.`,
        { path },
      );
    const names = [PAGES_FILE, ...ROOT_FILES];
    const found = await Promise.all(names.map((name) => stat(join(folder, name)).catch(unless("ENOENT"))));
    // A writer makes all the files before it writes to any, so a few empty ones are a store that is not there yet.
    const exists = found.every(Boolean) || found.some((file) => file?.size);
    if (!exists && (readOnly || !create)) throw missingStore(path);
    const firstMade = existing ? undefined : await mkdir(folder, { recursive: true });

    const flags = readOnly ? constants.O_RDONLY : constants.O_RDWR | constants.O_CREAT;
    const handles: (FileHandle | undefined)[] = [];
    try {
      for (const name of names)
        handles.push(await open(join(folder, name), flags).catch(unless(readOnly ? "ENOENT" : "")));
      if (!readOnly && !(await tryLock(handles[1]!))) {
        const message = `Another writer has ${path} open, and a folder takes one at a time. Close that store, or open this one with { readOnly: true }.`;
        throw new ArrayError("LOCKED", message, { path });
      }
      if (!readOnly && durable && !found[2]?.size) await syncFolders(folder, dirname(firstMade ?? folder));
    } catch (error) {
      await Promise.allSettled(handles.map((handle) => handle?.close()));
      throw error;
    }
    const [pages, a, b] = names.map(
      (name, at) => new NodeFile(join(path, name), handles[at] ?? (() => Promise.reject(damagedRoot(path)))),
    );
    return {
      name: path,
      pages: pages!,
      roots: [a!, b!],
      // The lock is on the first root, so that goes last.
      close: () =>
        pages!
          .close()
          .finally(() => b!.close())
          .finally(() => a!.close()),
      hold: (root) => explained("register as a reader of", path, () => hold(folder, root)),
      held: () => explained("list the readers of", path, () => held(folder)),
    };
  });
}

/** Makes the names of new files and folders durable, from a folder up to one of its ancestors. */
async function syncFolders(folder: string, top: string): Promise<void> {
  // Windows cannot sync a folder.
  if (process.platform === "win32") return;
  const handle = await open(folder, "r").catch(unless("EACCES"));
  await handle?.sync().finally(() => handle.close());
  if (folder !== top) await syncFolders(dirname(folder), top);
}

async function hold(folder: string, root: Uint8Array): Promise<() => Promise<void>> {
  for (;;) {
    const path = join(folder, HOLD_PREFIX + randomBytes(8).toString("hex"));
    // A reader that may not write goes without. If a writer then reuses its pages, their checksums fail.
    const handle = await open(path, "wx").catch(unless("EACCES", "EPERM", "EROFS", "ENOSPC"));
    if (!handle) return async () => {};
    const release = (): Promise<void> => rm(path, { force: true }).finally(() => handle.close());
    try {
      // Before it is locked, a writer may take it for a dead reader's and remove it.
      if ((await tryLock(handle)) && (await handle.stat()).nlink > 0) {
        await handle.writeFile(root).catch(unless("ENOSPC"));
        return release;
      }
    } catch (error) {
      await release().catch(ignore);
      throw error;
    }
    await release();
  }
}

async function held(folder: string): Promise<Uint8Array[]> {
  const roots: Uint8Array[] = [];
  for (const name of await readdir(folder)) {
    if (!HOLD_NAME.test(name)) continue;
    const path = join(folder, name);
    const handle = await open(path, "r").catch(unless("ENOENT"));
    try {
      if (handle && (await tryLock(handle, true))) await rm(path, { force: true });
      else if (handle) roots.push(await handle.readFile());
    } finally {
      await handle?.close();
    }
  }
  return roots;
}
