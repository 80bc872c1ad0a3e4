import { ArrayError, type IoOptions } from "@spillway/core";
import type { InputReference } from "./descriptor.ts";
import { requireBytes } from "./errors.ts";

/** The most that is ever held in one piece: a Zarr chunk. The limit of blosc, and of the loops that copy it. */
export const MAX_PIECE_BYTES = 2 ** 31 - 1;

const SHORT_READ_BYTES = 256 << 10;

/** Fills all of `into` or rejects, and never reads it. */
export type Reader = (byteOffset: number, into: Uint8Array, options?: IoOptions) => Promise<void>;

/** Throws if what has been read cannot be trusted. */
export type Verify = (signal: AbortSignal | undefined) => Promise<void>;

/** Bytes that can be read at any position. */
export interface Bytes {
  readonly read: Reader;
  /** A shorter read takes about as long as one of this size. */
  readonly minReadBytes: number;
  /** If these are the unchanged bytes of a local file: where they start in it. */
  readonly fileOffset?: number | undefined;
  /** How many passes over it take less time than a trip through scratch space. Default 1. */
  readonly cheapPasses?: () => number;
  /** Reads `runBytes` at each position, end to end, in less time than a `read` for each. */
  gather?(positions: readonly number[], runBytes: number, into: Uint8Array): Promise<void>;
}

/** The bytes of a file, wherever it lives. */
export interface ByteSource extends Bytes {
  /** Names the file in errors. */
  readonly name: string;
  readonly byteLength: number;
  /** For a file whose reads cannot tell that it has changed. */
  verify?(): Promise<void>;
  /** For a file that other threads can open. */
  getReference?(): InputReference;
  close(): Promise<void>;
}

/** Part of a file. A negative `start` counts from the end. */
export interface Part {
  readonly start: number;
  readonly byteLength: number;
}

/** Files under relative paths with forward slashes. A file that does not exist gives undefined. */
export interface Folder {
  readonly name: string;
  /** Each request costs a round trip, so neighbouring ones are worth merging. */
  readonly remote?: boolean;
  get(path: string, part?: Part, signal?: AbortSignal): Promise<Uint8Array | undefined>;
  /** For a folder in which opening a file costs little. */
  open?(path: string): Promise<ByteSource | undefined>;
  /** The folders directly inside one. A web server cannot tell. */
  list?(path: string): Promise<string[]>;
  /** For a folder that other threads can open. Call it once the array's metadata has been read. */
  getReference?(): InputReference;
  close?(): Promise<void>;
}

/** Where a part, or all, of a file is. Throws unless it lies inside, and is small enough to hold. */
export function placeOf(file: Pick<ByteSource, "name" | "byteLength">, part: Part | undefined): Part {
  const { start, byteLength } = part ?? { start: 0, byteLength: file.byteLength };
  requireBytes(file, start < 0 ? -start : start + byteLength, "a part of it");
  if (byteLength > MAX_PIECE_BYTES) {
    const message = `${file.name} has a piece of ${byteLength} bytes; the limit is ${MAX_PIECE_BYTES}.`;
    throw new ArrayError("UNSUPPORTED", message, { name: file.name });
  }
  return { start: start < 0 ? file.byteLength + start : start, byteLength };
}

/** A hot loop should keep off a view's last byte: V8 takes that for an overrun, and never inlines that access again. */
export function viewOf({ buffer, byteOffset, byteLength }: Uint8Array): DataView {
  return new DataView(buffer, byteOffset, byteLength);
}

/** For a short read, `gather` saves a trip to another thread. */
export function readSoonest(
  source: Bytes,
  position: number,
  into: Uint8Array,
  options?: IoOptions,
): Promise<void> {
  const isShort = source.gather && into.byteLength <= SHORT_READ_BYTES;
  return isShort ? source.gather!([position], into.byteLength, into) : source.read(position, into, options);
}

export async function bytesAt(
  source: Bytes,
  position: number,
  byteLength: number,
): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(byteLength);
  await readSoonest(source, position, bytes);
  return bytes;
}

/** `pieces` have `byteLength` bytes in all. */
export async function joinPieces(
  pieces: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  byteLength: number,
): Promise<Uint8Array> {
  const bytes = new Uint8Array(byteLength);
  let at = 0;
  for await (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.byteLength;
  }
  return bytes;
}

/** The same bytes, counted from `start`. */
export function bytesFrom(source: Bytes, start: number): Bytes {
  const gather = source.gather?.bind(source);
  return {
    minReadBytes: source.minReadBytes,
    cheapPasses: source.cheapPasses,
    fileOffset: source.fileOffset === undefined ? undefined : source.fileOffset + start,
    read: (position, into, options) => source.read(start + position, into, options),
    gather:
      gather &&
      ((positions, runBytes, into) =>
        gather(
          positions.map((position) => start + position),
          runBytes,
          into,
        )),
  };
}
