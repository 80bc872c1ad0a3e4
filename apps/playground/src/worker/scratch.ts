// Samples and results wait in the private file system, in a folder for each open page.
const PARENT = "playground-scratch";

let folder: Promise<FileSystemDirectoryHandle> | undefined;

/** A page holds a Web Lock for as long as it lives, so a folder whose lock is free belongs to none. */
export async function sweepScratch(): Promise<FileSystemDirectoryHandle> {
  const parent = await (await navigator.storage.getDirectory()).getDirectoryHandle(PARENT, { create: true });
  for await (const id of parent.keys()) {
    // Another page may have removed it since it was listed.
    const remove = (): Promise<void> => parent.removeEntry(id, { recursive: true }).catch(() => {});
    await navigator.locks.request(id, { ifAvailable: true }, (lock) => lock && remove());
  }
  return parent;
}

async function claimFolder(): Promise<FileSystemDirectoryHandle> {
  const id = crypto.randomUUID();
  await new Promise((held) => navigator.locks.request(id, () => new Promise(held)));
  return (await sweepScratch()).getDirectoryHandle(id, { create: true });
}

export async function scratchFile(name: string): Promise<FileSystemFileHandle> {
  folder ??= claimFolder();
  return (await folder).getFileHandle(name, { create: true });
}
