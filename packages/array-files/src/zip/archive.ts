import { ArrayError } from "@spillway/core";
import { type FileEntry, ZipReader } from "@zip.js/zip.js/lib/zip-core-reader.js";
import { type ByteSource, type Bytes, bytesAt, bytesFrom } from "../byte-source.ts";
import { damaged, quoted, requireBytes } from "../errors.ts";
import type { Platform } from "../platform.ts";

const STORED = 0;
const DEFLATED = 8;
const LOCAL_HEADER_BYTES = 30;
const LOCAL_SIGNATURE = 0x04034b50;
const MAX_DIRECTORY_BYTES = 256 << 20;
const INPUT_BYTES = 1 << 20;
const GZIP_HEADER = [0x1f, 0x8b, DEFLATED, 0, 0, 0, 0, 0, 0, 0xff];

export type Entry = Pick<
  FileEntry,
  "filename" | "offset" | "compressedSize" | "uncompressedSize" | "compressionMethod" | "encrypted" | "crc32"
>;

/** A file in a zip: its bytes where they are stored as they are, or else a way to inflate them from the start. */
export type Member = { readonly name: string; readonly byteLength: number; readonly crc32: number } & (
  | { readonly stored: Bytes }
  | { readonly stored?: undefined; inflate(): AsyncIterable<Uint8Array> }
);

/** The files of a zip, by path. */
export async function readEntries(source: ByteSource): Promise<Map<string, Entry>> {
  const { name, byteLength: size } = source;
  const readUint8Array = async (position: number, wantedBytes: number): Promise<Uint8Array> => {
    const byteLength = Math.min(wantedBytes, size - position);
    if (byteLength > MAX_DIRECTORY_BYTES) {
      throw damaged(
        name,
        "zip directory",
        `it claims ${byteLength} bytes; the limit is ${MAX_DIRECTORY_BYTES}`,
      );
    }
    return position >= 0 && byteLength > 0 ? bytesAt(source, position, byteLength) : new Uint8Array();
  };
  const entries = new Map<string, Entry>();
  try {
    // No name is used as a path, and numpy saves under any, such as HDF5's "/layer/kernel".
    const reader = new ZipReader({ size, readUint8Array } as never, { filenameValidation: "tolerant" });
    for await (const entry of reader.getEntriesGenerator()) {
      // macOS adds a shadow of each file.
      if (entry.directory || entry.filename.startsWith("__MACOSX/")) continue;
      const { filename, offset, compressedSize, uncompressedSize, compressionMethod, encrypted, crc32 } =
        entry;
      entries.set(filename, {
        filename,
        offset,
        compressedSize,
        uncompressedSize,
        compressionMethod,
        encrypted,
        crc32,
      });
    }
  } catch (error) {
    if (error instanceof ArrayError) throw error;
    if (!/End of central directory not found|format is not recognized/.test((error as Error).message)) {
      throw damaged(name, "zip directory", error);
    }
    throw new ArrayError(
      "TRUNCATED",
      `${name} is truncated: the zip directory at its end is missing.`,
      { name },
      error,
    );
  }
  return entries;
}

/** Deflated data in a gzip wrapper, so that the decompressor checks its CRC and its length. */
async function* asGzip(data: Bytes, entry: Entry): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  yield Uint8Array.from(GZIP_HEADER);
  const pieceBytes = Math.max(INPUT_BYTES, 4 * data.minReadBytes);
  for (let at = 0; at < entry.compressedSize; at += pieceBytes) {
    yield await bytesAt(data, at, Math.min(pieceBytes, entry.compressedSize - at));
  }
  yield new Uint8Array(Uint32Array.of(entry.crc32 ?? 0, entry.uncompressedSize).buffer);
}

export async function openMember(source: ByteSource, entry: Entry, platform: Platform): Promise<Member> {
  const { offset, compressionMethod, compressedSize, uncompressedSize: byteLength, crc32 = 0 } = entry;
  const name = `${source.name} (member ${quoted(entry.filename)})`;
  if (entry.encrypted || (compressionMethod !== STORED && compressionMethod !== DEFLATED)) {
    const how = entry.encrypted
      ? "encrypted"
      : `compressed by zip method ${compressionMethod}, which is not deflate`;
    throw new ArrayError("UNSUPPORTED", `${name} is ${how}. Unzip it first.`, { name });
  }
  const misplaced = (): ArrayError => damaged(name, "zip header", "it does not agree with the directory");
  if (!(offset >= 0)) throw misplaced();
  requireBytes(source, offset + LOCAL_HEADER_BYTES, quoted(entry.filename));
  // The name and the extra field come between the header and the data, and the directory gives other lengths for them.
  const header = new DataView((await bytesAt(source, offset, LOCAL_HEADER_BYTES)).buffer);
  if (header.getUint32(0, true) !== LOCAL_SIGNATURE) throw misplaced();
  const dataOffset = offset + LOCAL_HEADER_BYTES + header.getUint16(26, true) + header.getUint16(28, true);
  requireBytes(source, dataOffset + compressedSize, quoted(entry.filename));
  const data = bytesFrom(source, dataOffset);
  if (compressionMethod === STORED) {
    if (byteLength !== compressedSize) throw misplaced();
    return { name, byteLength, crc32, stored: data };
  }
  async function* inflate(): AsyncGenerator<Uint8Array> {
    let inflatedBytes = 0;
    try {
      for await (const bytes of platform.gunzip(asGzip(data, entry), byteLength)) {
        inflatedBytes += bytes.byteLength;
        if (inflatedBytes > byteLength) break;
        yield bytes;
      }
    } catch (error) {
      throw error instanceof ArrayError ? error : damaged(name, "deflate stream", error);
    }
    if (inflatedBytes !== byteLength)
      throw damaged(name, "deflate stream", `it does not give ${byteLength} bytes`);
  }
  return { name, byteLength, crc32, inflate };
}
