import { type ByteSource, bytesAt } from "../byte-source.ts";

const SHORT_BYTES = 4 << 10;
const BLOCK_BYTES = 16 << 10;
const MAX_BLOCKS = 32;

/** Serves short reads from a few kept blocks. A member's headers take three, and each would be a round trip. */
export function withShortReadsShared(source: ByteSource): ByteSource {
  if (source.minReadBytes < BLOCK_BYTES) return source;
  const blocks = new Map<number, Promise<Uint8Array>>();
  const blockAt = (start: number): Promise<Uint8Array> => {
    let block = blocks.get(start);
    if (!block) {
      block = bytesAt(source, start, Math.min(BLOCK_BYTES + SHORT_BYTES, source.byteLength - start));
      block.catch(() => blocks.delete(start));
      blocks.set(start, block);
      if (blocks.size > MAX_BLOCKS) blocks.delete(blocks.keys().next().value!);
    }
    return block;
  };
  return {
    ...source,
    async read(position, into, options) {
      // Whoever gives options is reading elements, and may want to stop.
      if (options || into.byteLength > SHORT_BYTES) return source.read(position, into, options);
      const within = position % BLOCK_BYTES;
      into.set((await blockAt(position - within)).subarray(within, within + into.byteLength));
    },
  };
}
