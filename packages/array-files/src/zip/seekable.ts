import { limitConcurrency, yieldIfDue } from "@spillway/core";
import type { Bytes } from "../byte-source.ts";
import type { Context } from "../catalog.ts";
import { BufferPool } from "../layout/buffer-pool.ts";
import type { Stashed } from "../platform.ts";
import type { Checked } from "./crc.ts";

const MAX_BLOCK_BYTES = 1 << 20;
/** What a scan in strict order keeps behind it. A few blocks stay warm, where a full window is all fresh memory. */
const TRAILING_BLOCKS = 4;

/**
 * Reads at any position of a stream that can only be made from its start. A scan, even a little out of order, is
 * served from the latest blocks. The first read from behind them starts the stream again, and from then on old
 * blocks go to scratch space, so no pattern of reads makes the stream more than twice.
 */
export function seekable(
  open: () => AsyncIterable<Uint8Array>,
  byteLength: number,
  context: Context,
): Checked {
  const { scratch, reorderBytes, closed } = context;
  const blockBytes = Math.min(MAX_BLOCK_BYTES, Math.floor(reorderBytes / 16));
  const windowBlocks = reorderBytes / 2 / blockBytes;
  const pool = new BufferPool();
  const recent = new Map<number, Uint8Array<ArrayBuffer>>();
  const stashed = new Map<number, Stashed>();
  let keepsAll = false;
  let ended = false;
  let stream: AsyncIterator<Uint8Array> | undefined;
  let unused: Uint8Array = new Uint8Array();
  let nextBlock = 0;
  /** Every byte before this has been read. */
  let scannedBytes = 0;
  const inTurn = limitConcurrency(1, async (work: () => Promise<void> | void) => work());

  const rewind = (): void => {
    stream?.return?.().catch(() => {});
    stream = undefined;
    unused = new Uint8Array();
    nextBlock = 0;
    scannedBytes = 0;
    recent.clear();
  };
  closed.addEventListener("abort", () => inTurn(rewind));

  const advance = async (): Promise<void> => {
    const isPassed =
      !keepsAll && (nextBlock - recent.size + TRAILING_BLOCKS + 1) * blockBytes <= scannedBytes;
    if (recent.size >= windowBlocks || isPassed) {
      const [index, bytes] = recent.entries().next().value!;
      if (keepsAll && !stashed.has(index)) stashed.set(index, await scratch.put(bytes));
      recent.delete(index);
      pool.give(bytes);
    }
    stream ??= open()[Symbol.asyncIterator]();
    const block = pool.take(Math.min(blockBytes, byteLength - nextBlock * blockBytes));
    for (let at = 0; at < block.byteLength; ) {
      if (unused.byteLength === 0) unused = (await stream.next()).value;
      const part = unused.subarray(0, block.byteLength - at);
      block.set(part, at);
      at += part.byteLength;
      unused = unused.subarray(part.byteLength);
    }
    // The checksum comes after the last byte.
    if ((nextBlock + 1) * blockBytes >= byteLength) {
      await stream.next();
      ended = true;
    }
    recent.set(nextBlock++, block);
  };

  const read: Bytes["read"] = async (position, into, options) => {
    for (let at = 0; at < into.byteLength; ) {
      const index = Math.floor((position + at) / blockBytes);
      while (!recent.has(index) && !stashed.has(index)) {
        closed.throwIfAborted();
        options?.signal?.throwIfAborted();
        if (index < nextBlock) {
          rewind();
          keepsAll = true;
        }
        await advance().catch((error) => {
          rewind();
          throw error;
        });
        await yieldIfDue();
      }
      const within = position + at - index * blockBytes;
      const part = into.subarray(at, at + blockBytes - within);
      const block = recent.get(index);
      if (block) part.set(block.subarray(within, within + part.byteLength));
      else await stashed.get(index)!.read(within, part, options);
      at += part.byteLength;
      if (position <= scannedBytes) scannedBytes = Math.max(scannedBytes, position + at);
    }
  };

  return {
    minReadBytes: 16 << 10,
    read: (...range) => inTurn(() => read(...range)),
    // The scan of a field can stop short of the end.
    verify: async (signal) =>
      ended ? undefined : inTurn(() => read(byteLength - 1, new Uint8Array(1), { signal })),
  };
}
