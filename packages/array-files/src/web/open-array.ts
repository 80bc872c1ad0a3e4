import { registerProvider } from "@spillway/core";
import { INPUT_PROVIDER } from "../descriptor.ts";
import type { FileArray, ListedArray, OpenArrayOptions } from "../file-array.ts";
import { listInput, openInput } from "../open.ts";
import { openCopy, reopenWebInput } from "../provider.ts";
import { type WebInput, webInput } from "./input.ts";
import { WEB } from "./platform.ts";

/** Bundlers recognize only this form. The path is relative to the built entry point. */
const startWorker = (): Worker => new Worker(new URL("./web-worker.js", import.meta.url), { type: "module" });

/** Opens an array for reading, in whichever format the content shows. Only its header is read now. */
export async function openArray(input: WebInput, options: OpenArrayOptions = {}): Promise<FileArray> {
  // Node has no Worker of this kind, and its own entry point registers its own program.
  if (typeof Worker === "function")
    registerProvider(INPUT_PROVIDER, {
      program: startWorker,
      open: (descriptor) => openCopy(descriptor, reopenWebInput, WEB),
    });
  return openInput(await webInput(input, options), options, WEB);
}

/** Every array that the input holds. Each name is one that `openArray` takes as `array`. */
export async function listArrays(input: WebInput, options: OpenArrayOptions = {}): Promise<ListedArray[]> {
  return listInput(await webInput(input, options), options, WEB);
}
