// Opens one thread's copy of an array from its descriptor.
import type { ArrayDescriptor, BlockIo } from "@spillway/core";
import type { InputLocation, InputReference } from "./descriptor.ts";
import { openInput } from "./open.ts";
import type { Platform } from "./platform.ts";
import type { Input } from "./recognise.ts";
import { blobSource } from "./web/blob-source.ts";
import { directoryFolder } from "./web/directory.ts";

export function reopenWebInput(reference: InputReference): Input {
  if (reference.kind === "blob") return blobSource(reference.blob, reference.name);
  if (reference.kind === "directory")
    return directoryFolder(reference.handle, structuredClone(reference.watchState));
  throw new Error(`A browser cannot open the path ${reference.path}.`);
}

export async function openCopy(
  descriptor: ArrayDescriptor,
  reopen: (reference: InputReference) => Input | Promise<Input>,
  platform: Platform,
): Promise<BlockIo> {
  const { reference, options } = descriptor.location as InputLocation;
  const array = await openInput(await reopen(reference), options, { ...platform, opensCopies: true });
  return {
    read: (byteOffset, into) => array.read(byteOffset, into, { cached: true, coresBusy: true }),
    close: array.close,
  };
}
