import { ArrayError, elementCount, itemBytes } from "@spillway/core";
import type { OutputArray, OutputLayout } from "../file-array.ts";
import { encodeHeader } from "../npy/header.ts";
import { outputArray } from "../output-array.ts";

/**
 * Starts an npy file of zeros, on a handle from `showSaveFilePicker` or the private file system. The browser keeps
 * the handle's old contents until `close()`. Once written to, the array cannot be read until it is opened again.
 */
export async function createArray(file: FileSystemFileHandle, layout: OutputLayout): Promise<OutputArray> {
  const { name } = file;
  const explain = (cause: Error): never => {
    const code = cause.name === "QuotaExceededError" ? "NO_SPACE" : "IO";
    throw new ArrayError(code, `Could not write ${name}: ${cause.message}`, { name }, cause);
  };
  const dataBytes = elementCount(layout) * itemBytes(layout.dtype);
  const header = encodeHeader(layout);
  const stream = await file.createWritable().catch(explain);
  // A stream that has failed has dropped its data already.
  const remove = (): Promise<void> => stream.abort().catch(() => {});
  try {
    await stream.write(header);
    await stream.truncate(header.byteLength + dataBytes);
  } catch (error) {
    await remove();
    explain(error as Error);
  }
  let written = false;
  return outputArray(name, layout, {
    async read(_, into) {
      if (written)
        throw new ArrayError("UNSUPPORTED", `A browser cannot read ${name} back until it is closed.`);
      into.fill(0);
    },
    async write(byteOffset, from, options) {
      options?.signal?.throwIfAborted();
      written = true;
      // The stream takes no views of shared memory.
      const data = from.buffer instanceof ArrayBuffer ? (from as Uint8Array<ArrayBuffer>) : from.slice();
      await stream.write({ type: "write", position: header.byteLength + byteOffset, data }).catch(explain);
    },
    publish: () => stream.close().catch(explain),
    remove,
  });
}
