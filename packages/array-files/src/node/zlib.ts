import { type Decompress, mostDecodedBytes } from "../platform.ts";

/** Up to this size, work takes less time than a trip to another thread. */
const SHORT_BYTES = 64 << 10;
const INFLATE_BYTES = 1 << 20;

export async function* gunzip(
  input: AsyncIterable<Uint8Array>,
  expectedBytes: number,
): AsyncGenerator<Uint8Array> {
  const [{ createGunzip }, { pipeline }] = await Promise.all([import("node:zlib"), import("node:stream")]);
  // It works a few pieces ahead, on another thread, while the reader is busy with the last ones.
  const options = {
    chunkSize: Math.min(INFLATE_BYTES, expectedBytes + 64),
    readableHighWaterMark: 8 * INFLATE_BYTES,
  };
  yield* pipeline(input, createGunzip(options), () => {});
}

/** Results above `maxBlockingBytes` are decoded on libuv's threads, so several chunks decode at once. */
function decompressor(method: "gunzip" | "inflate" | "zstdDecompress", maxBlockingBytes: number): Decompress {
  return async (bytes, expectedBytes) => {
    const zlib = process.getBuiltinModule("node:zlib");
    // One piece holds the result, so nothing is joined.
    const options = { chunkSize: expectedBytes + 64, maxOutputLength: mostDecodedBytes(expectedBytes) };
    const result =
      expectedBytes <= maxBlockingBytes
        ? zlib[`${method}Sync`](bytes, options)
        : await new Promise<Buffer>((resolve, reject) => {
            (zlib[method] as typeof zlib.gunzip)(bytes, options, (error, output) =>
              error ? reject(error) : resolve(output),
            );
          });
    return new Uint8Array(result.buffer, result.byteOffset, result.byteLength);
  };
}

type Decompressors = Readonly<Record<"gzip" | "zlib" | "zstd", Decompress>>;

function createDecompressors(maxBlockingBytes: number): Decompressors {
  return {
    gzip: decompressor("gunzip", maxBlockingBytes),
    zlib: decompressor("inflate", maxBlockingBytes),
    zstd: decompressor("zstdDecompress", maxBlockingBytes),
  };
}

export const DECOMPRESSORS: Decompressors = createDecompressors(SHORT_BYTES);
/** For a thread that is one of many, which libuv's four would limit. */
export const BLOCKING_DECOMPRESSORS: Decompressors = createDecompressors(Infinity);
