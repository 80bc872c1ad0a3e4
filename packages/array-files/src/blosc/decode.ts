// blosc is decoded here because the WebAssembly build of it drops its errors: for a damaged chunk it gives whatever
// its memory held, which is often the chunk before.

import { yieldIfDue } from "@spillway/core";
import { viewOf } from "../byte-source.ts";
import { freeNow } from "../layout/buffer-pool.ts";
import type { Decompress } from "../platform.ts";
import { blosclz, type Expand, lz4, snappy } from "./lz.ts";
import { unshuffleBits, unshuffleBytes } from "./shuffle.ts";

// A chunk is a header, then where each block starts, then the blocks. A block is one stream, or one for each byte
// of an element, and a stream starts with its length. Numbers have 32 bits.
//
//   0 version   1 codec's version   2 flags   3 element size   4 decoded size   8 block size   12 stored size
const HEADER_BYTES = 16;
const VERSION = 2;
const FLAGS = { byteShuffle: 1, stored: 2, bitShuffle: 4, unsplit: 16 };
/** By the top three bits of the flags. */
const COMPRESSORS: readonly (Expand | "zlib" | "zstd")[] = [blosclz, lz4, snappy, "zlib", "zstd"];
const MAX_STREAMS = 16;
const MIN_STREAM_BYTES = 128;

export type Inflaters = Readonly<Record<"zlib" | "zstd", Decompress>>;

/** Refuses to give more than `maxBytes`. */
type Decode = (chunk: Uint8Array, maxBytes: number, inflaters: Inflaters) => Promise<Uint8Array>;

function resultOf(byteLength: number, maxBytes: number): Uint8Array {
  if (byteLength > maxBytes) throw new Error(`its header claims ${byteLength} bytes`);
  return new Uint8Array(byteLength);
}

const blosc: Decode = async (chunk, maxBytes, inflaters) => {
  const view = viewOf(chunk);
  const partAt = (start: number, byteLength: number): Uint8Array => {
    if (start + byteLength > chunk.byteLength) throw new Error("it is shorter than its blosc header says");
    return chunk.subarray(start, start + byteLength);
  };
  const numberAt = (start: number): number =>
    view.getUint32(partAt(start, 4).byteOffset - chunk.byteOffset, true);
  partAt(0, numberAt(12));
  const [version, , flags = 0, itemBytes = 0] = chunk;
  const blockBytes = numberAt(8);
  const compressor = COMPRESSORS[flags >> 5];
  if (version !== VERSION || !compressor || itemBytes === 0 || blockBytes === 0)
    throw new Error("it has no header of blosc 1");
  const result = resultOf(numberAt(4), maxBytes);
  if (flags & FLAGS.stored) {
    result.set(partAt(HEADER_BYTES, result.byteLength));
    return result;
  }

  const unshuffle =
    flags & FLAGS.byteShuffle && itemBytes > 1
      ? unshuffleBytes
      : flags & FLAGS.bitShuffle
        ? unshuffleBits
        : undefined;
  const shuffled = new Uint8Array(unshuffle ? Math.min(blockBytes, result.byteLength) : 0);
  const splits =
    !(flags & FLAGS.unsplit) && itemBytes <= MAX_STREAMS && blockBytes >= itemBytes * MIN_STREAM_BYTES;
  if (splits && blockBytes % itemBytes !== 0) throw new Error("its blocks cut an element");
  for (let index = 0; index * blockBytes < result.byteLength; index++) {
    const block = result.subarray(index * blockBytes, (index + 1) * blockBytes);
    const plain = unshuffle ? shuffled.subarray(0, block.byteLength) : block;
    const streamBytes = splits && block.byteLength === blockBytes ? blockBytes / itemBytes : block.byteLength;
    let at = numberAt(HEADER_BYTES + 4 * index);
    if (at < HEADER_BYTES) throw new Error("one of its blocks starts in its header");
    for (let done = 0; done < block.byteLength; done += streamBytes) {
      const stream = partAt(at + 4, numberAt(at));
      at += 4 + stream.byteLength;
      if (stream.byteLength === streamBytes) plain.set(stream, done);
      else if (typeof compressor === "function") compressor(stream, plain.subarray(done, done + streamBytes));
      else {
        const inflated = await inflaters[compressor](stream, streamBytes);
        if (inflated.byteLength !== streamBytes) throw new Error("one of its blocks has the wrong size");
        plain.set(inflated, done);
        freeNow(inflated);
      }
    }
    unshuffle?.(plain, block, itemBytes);
    await yieldIfDue();
  }
  freeNow(shuffled);
  return result;
};

/** The Zarr codecs that run in JavaScript. numcodecs' LZ4 is a block after its decoded size. */
export const DECODERS: Readonly<Record<"blosc" | "lz4", Decode>> = {
  blosc,
  async lz4(chunk, maxBytes) {
    const result = resultOf(viewOf(chunk).getUint32(0, true), maxBytes);
    lz4(chunk.subarray(4), result);
    return result;
  },
};
