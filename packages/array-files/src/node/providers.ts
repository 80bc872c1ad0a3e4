import { resolve } from "node:path";
import { registerProvider } from "@spillway/core";
import { INPUT_PROVIDER, type InputReference } from "../descriptor.ts";
import { changed } from "../errors.ts";
import { openCopy, reopenWebInput } from "../provider.ts";
import type { Input } from "../recognise.ts";
import { localFolder } from "./folder.ts";
import { type OpenFile, openFile } from "./open-file.ts";
import { NODE } from "./platform.ts";
import { findWorkerProgram } from "./worker-program.ts";
import { BLOCKING_DECOMPRESSORS } from "./zlib.ts";

export const ZARR_DRAFT_PROVIDER = "array-files/zarr-draft";

/** Opens a regular file as an input that other threads can open too. */
export function openInputFile(path: string): OpenFile {
  const file = openFile(path);
  const reference = {
    kind: "file",
    name: path,
    path: resolve(path),
    version: file.getVersion(false),
  } as const;
  return Object.assign(file, { getReference: () => reference });
}

async function reopenInput(reference: InputReference): Promise<Input> {
  if (reference.kind === "folder")
    return localFolder(reference.name, reference.path, structuredClone(reference.watchState));
  if (reference.kind !== "file") return reopenWebInput(reference);
  const file = Object.assign(openFile(reference.path), { name: reference.name });
  if (file.getVersion(false) === reference.version) return file;
  await file.close();
  throw changed(reference.name);
}

let registered = false;

/** Lets this thread, and the pool's workers, open this package's descriptors. */
export function registerNodeProviders(): void {
  if (registered) return;
  registered = true;
  const program = findWorkerProgram();
  const platform = { ...NODE, decompressors: BLOCKING_DECOMPRESSORS, decodeOnThread: undefined };
  registerProvider(INPUT_PROVIDER, {
    program,
    open: (descriptor) => openCopy(descriptor, reopenInput, platform),
  });
  registerProvider(ZARR_DRAFT_PROVIDER, {
    program,
    open: async (descriptor) => (await import("./zarr-chunk-files.ts")).openChunkFiles(descriptor),
  });
}
