import { openFileRange } from "#thread";
import {
  type ArrayDescriptor,
  type BlockIo,
  FILE_PROVIDER,
  type FileRange,
  findProvider,
} from "./descriptor.ts";

/** Rejects if this thread lacks the provider, or that version of the array no longer exists. */
export async function openDescriptor(descriptor: ArrayDescriptor): Promise<BlockIo> {
  if (descriptor.provider === FILE_PROVIDER)
    return openFileRange(descriptor.location as FileRange, descriptor.writable === true);
  const provider = findProvider(descriptor);
  if (!provider) throw new Error(`No provider named ${descriptor.provider} is registered on this thread.`);
  return provider.open(descriptor);
}
