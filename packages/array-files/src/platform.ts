import type { Reader } from "./byte-source.ts";

/** Bytes that were put in scratch space. */
export interface Stashed {
  readonly read: Reader;
  free(): void;
}

/** Space outside this process's memory, which is given back at `close()`. */
export interface Scratch {
  /** A shorter read takes about as long as one of this size. */
  readonly minReadBytes: number;
  put(bytes: Uint8Array<ArrayBuffer>): Promise<Stashed>;
  close(): Promise<void>;
}

/** `expectedBytes` is about the size of the result. */
export type Decompress = (bytes: Uint8Array, expectedBytes: number) => Promise<Uint8Array>;

/** A filter can widen the elements eightfold. */
export function mostDecodedBytes(expectedBytes: number): number {
  return 8 * expectedBytes + 1024;
}

/** A chunk for one of the codecs that run in JavaScript. */
export interface DecodeJob {
  readonly codec: "blosc" | "lz4";
  readonly chunk: Uint8Array;
  readonly maxBytes: number;
}

/** What Node and browsers do differently, apart from opening files. */
export interface Platform {
  /** It opens one thread's copy of an array, from a descriptor. */
  readonly opensCopies?: boolean;
  scratch(): Scratch;
  /** Reverses each element of 2, 4 or 8 bytes, in place. */
  swapBytes(bytes: Uint8Array, itemBytes: number): void;
  /** A native CRC-32, which goes on from the sum `before`. */
  readonly crc32?: (bytes: Uint8Array, before: number) => number;
  gunzip(input: AsyncIterable<Uint8Array<ArrayBuffer>>, expectedBytes: number): AsyncIterable<Uint8Array>;
  /** By the name of the Zarr codec that each stands in for. */
  readonly decompressors: Readonly<Record<string, Decompress>>;
  /** `here` does the same on the calling thread, which serves until another is ready. */
  decodeOnThread?(job: DecodeJob, here: () => Promise<Uint8Array>): Promise<Uint8Array>;
}
