import { viewOf } from "../byte-source.ts";
import type { Platform, Scratch } from "../platform.ts";
import { BLOB_READ_BYTES, blobSource } from "./blob-source.ts";

/** A browser moves large Blobs to disk, and frees them with the page if nothing does so sooner. */
function blobScratch(): Scratch {
  return {
    minReadBytes: BLOB_READ_BYTES,
    async put(bytes) {
      let blob: Blob | undefined = new Blob([bytes]);
      return {
        // A source that lasted would keep streams open on each of many Blobs.
        read: (position, into, options) => blobSource(blob!, "scratch space").read(position, into, options),
        free() {
          blob = undefined;
        },
      };
    },
    close: async () => {},
  };
}

/** Small enough that inflating one does not hold the thread, even at deflate's best ratio of a thousand to one. */
const INFLATE_STEP_BYTES = 32 << 10;

async function* gunzip(input: AsyncIterable<Uint8Array<ArrayBuffer>>): AsyncGenerator<Uint8Array> {
  const { writable, readable } = new DecompressionStream("gzip");
  const writer = writable.getWriter();
  const feed = async (): Promise<void> => {
    for await (const bytes of input) {
      for (let at = 0; at < bytes.byteLength; at += INFLATE_STEP_BYTES) {
        await writer.write(bytes.subarray(at, at + INFLATE_STEP_BYTES));
      }
    }
    await writer.close();
  };
  // The reader hears of any failure.
  feed()
    .catch((error) => writer.abort(error))
    .catch(() => {});
  const reader = readable.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    reader.cancel().catch(() => {});
  }
}

function swapBytes(bytes: Uint8Array, itemBytes: number): void {
  const view = viewOf(bytes);
  for (let at = 0, end = bytes.byteLength | 0, step = itemBytes | 0; at < end; at += step) {
    if (step === 2) view.setInt16(at, view.getInt16(at), true);
    else {
      const first = view.getInt32(at);
      view.setInt32(at, view.getInt32(at + step - 4), true);
      view.setInt32(at + step - 4, first, true);
    }
  }
}

export const WEB: Platform = { swapBytes, scratch: blobScratch, gunzip, decompressors: {} };
