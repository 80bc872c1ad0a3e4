// The descriptors of opened arrays, from which other threads open the same version.
import { type ArrayDescriptor, FILE_PROVIDER, type FileRange } from "@spillway/core";
import type { Partition } from "./catalog.ts";
import type { WatchState } from "./changes.ts";
import type { OpenArrayOptions } from "./file-array.ts";

/** Names an input at the version that was opened. */
export type InputReference =
  | ({ readonly kind: "file" } & Omit<FileRange, "byteOffset">)
  | { readonly kind: "folder"; readonly name: string; readonly path: string; readonly watchState: WatchState }
  | { readonly kind: "blob"; readonly name: string; readonly blob: Blob }
  | {
      readonly kind: "directory";
      readonly handle: FileSystemDirectoryHandle;
      readonly watchState: WatchState;
    };

export const INPUT_PROVIDER = "array-files";

export interface InputLocation {
  readonly reference: InputReference;
  readonly options: OpenArrayOptions;
}

/** Each range of a Blob is read through a stream, which takes about as long to open as this takes to read. */
const BLOB_BLOCK_BYTES = 4 << 20;
/** What conversions and plain reads hold. */
const DEFAULT_MEMORY_BYTES = 2 << 20;

/** Undefined if `reorderBytes` would not allow two copies. */
export function describeInput(
  reference: InputReference,
  { fileOffset, blockBytes, memoryBytes = DEFAULT_MEMORY_BYTES }: Partition,
  { array, raw, allowTransposed, anyOrder }: OpenArrayOptions,
  reorderBytes: number,
): ArrayDescriptor | undefined {
  if (reference.kind === "file" && fileOffset !== undefined) {
    const { path, name, version } = reference;
    return {
      provider: FILE_PROVIDER,
      location: { path, name, version, byteOffset: fileOffset } satisfies FileRange,
    };
  }
  const maxThreadCount = Math.floor(reorderBytes / memoryBytes);
  if (maxThreadCount < 2) return undefined;
  // A copy plans for two rows of chunks, and a thread's blocks need only one at a time.
  const copyBytes = Math.max(2 * memoryBytes, DEFAULT_MEMORY_BYTES);
  const options = {
    array,
    raw: raw && structuredClone({ ...raw }),
    allowTransposed,
    anyOrder,
    reorderBytes: copyBytes,
  };
  return {
    provider: INPUT_PROVIDER,
    location: { reference, options } satisfies InputLocation,
    blockBytes: blockBytes ?? (reference.kind === "blob" ? BLOB_BLOCK_BYTES : undefined),
    maxThreadCount,
  };
}
