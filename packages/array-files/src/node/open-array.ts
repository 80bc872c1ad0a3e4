import { statSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { ArrayError } from "@spillway/core";
import { explained } from "@spillway/core/node";
import type { FileArray, ListedArray, OpenArrayOptions } from "../file-array.ts";
import { listInput, openInput } from "../open.ts";
import type { Input } from "../recognise.ts";
import { webInput } from "../web/input.ts";
import { ZARR_METADATA } from "../zarr/files.ts";
import { localFolder } from "./folder.ts";
import { NODE } from "./platform.ts";
import { openInputFile, registerNodeProviders } from "./providers.ts";

/** The path of a file or a Zarr folder, a `file:`, `http:` or `https:` URL, or a File or Blob. */
export type NodeInput = string | URL | Blob;

async function nodeInput(input: NodeInput, options: OpenArrayOptions): Promise<Input> {
  if (typeof input !== "string" && !(input instanceof URL)) return webInput(input, options);
  const scheme = /^([a-z][a-z\d+.-]+):\/\//i.exec(String(input))?.[1]?.toLowerCase();
  if (scheme === "http" || scheme === "https") return webInput(input, options);
  if (scheme !== undefined && scheme !== "file") {
    const message = `Could not open an address that starts with ${scheme}://. Give a path, or an http or https URL.`;
    throw new ArrayError("UNSUPPORTED", message, { scheme });
  }
  const path = scheme ? fileURLToPath(input) : String(input);
  return explained("open", path, async () => {
    if (statSync(path).isDirectory()) return localFolder(path);
    return ZARR_METADATA.test(path) && !options.raw ? localFolder(dirname(path)) : openInputFile(path);
  });
}

/** Opens an array for reading, in whichever format the content shows. Only its header is read now. */
export async function openArray(input: NodeInput, options: OpenArrayOptions = {}): Promise<FileArray> {
  registerNodeProviders();
  return openInput(await nodeInput(input, options), options, NODE);
}

/** Every array that the input holds. Each name is one that `openArray` takes as `array`. */
export async function listArrays(input: NodeInput, options: OpenArrayOptions = {}): Promise<ListedArray[]> {
  return listInput(await nodeInput(input, options), options, NODE);
}
