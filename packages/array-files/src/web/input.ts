import { ArrayError } from "@spillway/core";
import { quoted } from "../errors.ts";
import type { OpenArrayOptions } from "../file-array.ts";
import type { Input } from "../recognise.ts";
import { blobSource } from "./blob-source.ts";
import { directoryFolder } from "./directory.ts";

/** A File or Blob, a handle to a file or a Zarr folder, or a URL. In a page, a string may be a relative URL. */
export type WebInput = Blob | FileSystemFileHandle | FileSystemDirectoryHandle | URL | string;

export async function webInput(input: WebInput, options: OpenArrayOptions): Promise<Input> {
  if (typeof input === "string" || input instanceof URL) {
    const url = URL.parse(input, globalThis.location?.href);
    if (url && url.protocol !== "file:") return (await import("./url-input.ts")).urlInput(url, options);
    const message = `${quoted(input)} is no web address. To open a path, import "@spillway/array-files/node".`;
    throw new ArrayError("INVALID_ARGUMENT", message);
  }
  if (input instanceof Blob) return blobSource(input);
  if (input?.kind === "file") return blobSource(await input.getFile());
  if (input?.kind === "directory") return directoryFolder(input);
  throw new ArrayError(
    "INVALID_ARGUMENT",
    "Give a File, a Blob or a URL. Wrap bytes with new Blob([bytes]).",
  );
}
