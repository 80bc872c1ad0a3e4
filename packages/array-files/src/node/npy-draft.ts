import fs from "node:fs";
import { dirname } from "node:path";
import { ArrayError, elementCount, FILE_PROVIDER, type FileRange, itemBytes } from "@spillway/core";
import type { OutputLayout } from "../file-array.ts";
import { encodeHeader } from "../npy/header.ts";
import type { Draft } from "../output-array.ts";
import { createFile, type OpenFile } from "./open-file.ts";
import { dropTemporary, findTarget, releaseTemporary, syncFolder, temporaryBeside } from "./unpublished.ts";

/** The disk starts on each stretch while later ones are computed, so the last sync has little left to do. */
const SYNC_EVERY_BYTES = 64 << 20;

/** An npy under a temporary name beside its target, whose permissions it takes. */
export async function npyDraft(path: string, layout: OutputLayout, durable: boolean): Promise<Draft> {
  const dataBytes = elementCount(layout) * itemBytes(layout.dtype);
  const header = encodeHeader(layout);
  const { target, existing } = await findTarget(path);
  if (existing && !existing.isFile()) {
    const what = existing.isDirectory() ? "a folder" : "not a regular file";
    throw new ArrayError("INVALID_ARGUMENT", `Could not create ${path}: it is ${what}.`, { path });
  }
  const temporary = temporaryBeside(target);
  let file: OpenFile;
  const remove = async (): Promise<void> => {
    await file?.close().catch(() => {});
    await dropTemporary(temporary);
  };
  try {
    file = createFile(temporary, path, header.byteLength + dataBytes, existing && existing.mode & 0o777);
    await file.write(0, header);
  } catch (error) {
    await remove();
    throw error;
  }

  /** A failed one stays here for good: the system reports it once, and the next succeeds with the data lost. */
  let syncing: Promise<void> | undefined;
  let unsyncedBytes = 0;
  const recordWrite = (byteLength: number): void => {
    unsyncedBytes += byteLength;
    if (!durable || syncing || unsyncedBytes < SYNC_EVERY_BYTES) return;
    unsyncedBytes = 0;
    syncing = file.sync().then(() => {
      syncing = undefined;
    });
    syncing.catch(() => {});
  };
  const location: FileRange = {
    path: temporary,
    name: path,
    byteOffset: header.byteLength,
    version: file.getVersion(true),
  };
  return {
    descriptor: { provider: FILE_PROVIDER, location, writable: true },
    recordWrite,
    read: (byteOffset, into, options) => file.read(header.byteLength + byteOffset, into, options),
    async write(byteOffset, from, options) {
      await file.write(header.byteLength + byteOffset, from, options);
      recordWrite(from.byteLength);
    },
    async publish(signal) {
      await syncing;
      if (durable) await file.sync();
      await file.close();
      signal?.throwIfAborted();
      await fs.promises.rename(temporary, target);
      releaseTemporary(temporary);
      if (durable) await syncFolder(dirname(target));
    },
    remove,
  };
}
