// `fs.promises` loads on first use, which spares a short command that only reads.
import fs from "node:fs";
import { dirname, join, resolve } from "node:path";

const unpublished = new Set<string>();

function removeUnpublished(): void {
  for (const temporary of unpublished) fs.rmSync(temporary, { force: true, recursive: true });
}

/** A new name beside a target. Whatever has it when the process exits is removed. */
export function temporaryBeside(target: string): string {
  const temporary = join(dirname(target), `.spillway-${crypto.randomUUID().slice(-12)}.partial`);
  if (unpublished.size === 0) process.on("exit", removeUnpublished);
  unpublished.add(temporary);
  return temporary;
}

/** Removes whatever still has the name. */
export async function dropTemporary(temporary: string): Promise<void> {
  await fs.promises.rm(temporary, { force: true, recursive: true });
  releaseTemporary(temporary);
}

/** For a name that nothing has any more. */
export function releaseTemporary(temporary: string): void {
  unpublished.delete(temporary);
  if (unpublished.size === 0) process.off("exit", removeUnpublished);
}

/** What a path stands for, through any links, and what is there now. That must be writable. */
export async function findTarget(path: string): Promise<{ target: string; existing?: fs.Stats }> {
  // The usual case takes one call, and no error is built for it.
  const namesFile = !/[/\\]$|^$/.test(path);
  if (namesFile && !fs.lstatSync(path, { throwIfNoEntry: false })) return { target: resolve(path) };
  const existing = await fs.promises.stat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT" || !namesFile) throw error;
  });
  if (!existing) {
    const dangling = await fs.promises.readlink(path).catch(() => undefined);
    return dangling
      ? findTarget(resolve(await fs.promises.realpath(dirname(path)), dangling))
      : { target: resolve(path) };
  }
  await fs.promises.access(path, fs.constants.W_OK);
  return { target: await fs.promises.realpath(path), existing };
}

export async function syncFolder(path: string): Promise<void> {
  // Windows cannot sync a folder.
  if (process.platform === "win32") return;
  const folder = await fs.promises.open(path, "r");
  await folder.sync().finally(() => folder.close());
}
