import type { IoOptions } from "@spillway/core";
import type { Reader } from "../byte-source.ts";
import { BufferPool } from "./buffer-pool.ts";

const PIECE_BYTES = 4 << 20;

/**
 * Serves any range from a reader that takes only whole items. A range that cuts an item, has 2 GiB or more, or whose target
 * `suits` turns down, goes through aligned, cached memory.
 */
export function inWholeItems(
  read: Reader,
  itemBytes: number,
  suits: (into: Uint8Array, options: IoOptions | undefined) => boolean = () => true,
): Reader {
  const pool = new BufferPool();
  const pieceBytes = Math.ceil(PIECE_BYTES / itemBytes) * itemBytes;
  return async (byteOffset, into, options) => {
    const whole = byteOffset % itemBytes === 0 && into.byteLength % itemBytes === 0;
    if (whole && into.byteLength < 2 ** 31 && suits(into, options)) {
      return read(byteOffset, into, options);
    }
    const end = byteOffset + into.byteLength;
    for (let at = byteOffset - (byteOffset % itemBytes); at < end; at += pieceBytes) {
      await pool.lend(Math.min(pieceBytes, Math.ceil((end - at) / itemBytes) * itemBytes), async (piece) => {
        await read(at, piece, { ...options, cached: true });
        into.set(piece.subarray(Math.max(0, byteOffset - at), end - at), Math.max(0, at - byteOffset));
      });
    }
  };
}
