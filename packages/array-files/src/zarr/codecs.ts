import { registry } from "zarrita";
import { DECODERS } from "../blosc/decode.ts";
import { unshuffleBytes } from "../blosc/shuffle.ts";
import { quoted } from "../errors.ts";
import type { JsonObject } from "../json.ts";
import { freeNow } from "../layout/buffer-pool.ts";
import { type DecodeJob, type Decompress, mostDecodedBytes, type Platform } from "../platform.ts";
import { type Codec, unsupported } from "./metadata.ts";

/** zarrita's registry is the whole program's, so ours go in under names that no file has. */
const OURS = "spillway.";
const CHECKSUM_BYTES = 4;
const COMPRESSORS = ["blosc", "lz4", "gzip", "zlib", "zstd"];
/** A smaller chunk takes less time than a trip to another thread. */
const MIN_THREAD_BYTES = 128 << 10;

interface BytesCodec {
  decode(bytes: Uint8Array): Promise<Uint8Array>;
  computeEncodedSize?(byteLength: number): number;
}

/** zarrita's own drops the checksum unchecked. */
const CRC32C: BytesCodec = {
  computeEncodedSize: (byteLength) => byteLength + CHECKSUM_BYTES,
  async decode(bytes) {
    const { default: crc32c } = await import("crc-32/crc32c.js");
    const data = bytes.subarray(0, -CHECKSUM_BYTES);
    const stored = new DataView(bytes.buffer, bytes.byteOffset).getInt32(data.byteLength, true);
    if (crc32c.buf(data) !== stored) throw new Error("its CRC-32C does not match");
    return data;
  },
};

function register(name: string, make: (configuration: JsonObject) => BytesCodec): string {
  const fromConfig = (configuration: JsonObject) => {
    const codec = make(configuration);
    const decode = async (bytes: Uint8Array): Promise<Uint8Array> => {
      const decoded = await codec.decode(bytes);
      if (decoded.buffer !== bytes.buffer) freeNow(bytes);
      return decoded;
    };
    return { kind: "bytes_to_bytes", ...codec, decode };
  };
  registry.set(`numcodecs.${OURS}${name}`, async () => ({ fromConfig }) as never);
  return OURS + name;
}

/** Given the array, zarrita's takes the dtype's size for the element size, whatever the file says. */
function shuffle({ elementsize: itemBytes = 4 }: JsonObject): BytesCodec {
  return {
    async decode(bytes) {
      if ((itemBytes as number) <= 1) return bytes;
      if (bytes.byteLength % (itemBytes as number) !== 0)
        throw new Error("it ends inside a shuffled element");
      const result = new Uint8Array(bytes.byteLength);
      unshuffleBytes(bytes, result, itemBytes as number);
      return result;
    },
  };
}

/** The platform's, or else zarrita's. */
function decompressor(name: string, { decompressors }: Platform): Decompress {
  let codec: Promise<BytesCodec> | undefined;
  const load = async (): Promise<BytesCodec> => {
    const Codec = await registry.get(`numcodecs.${name}`)!();
    return Codec.fromConfig({}, undefined as never) as unknown as BytesCodec;
  };
  return (
    decompressors[name] ??
    (async (bytes) => {
      codec ??= load();
      return (await codec).decode(bytes);
    })
  );
}

function inJavaScript(codec: DecodeJob["codec"], platform: Platform): Decompress {
  const inflaters = { zlib: decompressor("zlib", platform), zstd: decompressor("zstd", platform) };
  return (chunk, chunkBytes) => {
    const maxBytes = mostDecodedBytes(chunkBytes);
    const here = (): Promise<Uint8Array> => DECODERS[codec](chunk, maxBytes, inflaters);
    if (chunkBytes < MIN_THREAD_BYTES || !platform.decodeOnThread) return here();
    return platform.decodeOnThread({ codec, chunk, maxBytes }, here);
  };
}

/** The codec that zarrita should run in a file's codec's place, by its name in v2. */
export function chooseCodec(file: string, codec: Codec, chunkBytes: number, platform: Platform): Codec {
  const { name, configuration } = codec;
  if (name === "crc32c") {
    if ((configuration.location ?? "end") !== "end") throw unsupported(file, "a checksum before the data");
    return { name: register(name, () => CRC32C), configuration };
  }
  if (name === "shuffle") return { name: register(name, shuffle), configuration };
  if (!COMPRESSORS.includes(name)) return codec;
  const ours = register(name, (given) => {
    const decompress =
      name === "blosc" || name === "lz4" ? inJavaScript(name, platform) : decompressor(name, platform);
    return { decode: (bytes) => decompress(bytes, given.chunkBytes as number) };
  });
  return { name: ours, configuration: { chunkBytes } };
}

/** The name under which zarrita knows a codec. */
export function registeredName(file: string, name: string, prefixes: readonly string[]): string {
  const known = prefixes.map((prefix) => prefix + name).find((full) => registry.has(full));
  if (known && !/vlen|json/.test(name)) return known;
  throw unsupported(file, name === "sharding_indexed" ? "shards inside shards" : `the codec ${quoted(name)}`);
}
