import { viewOf } from "../byte-source.ts";
import { rowMajorBlock } from "../layout/boxes.ts";
import { freeNow } from "../layout/buffer-pool.ts";
import { copyBox } from "../layout/copy-box.ts";

/** Puts together elements that were stored as all their first bytes, then all their second, and so on. */
export function unshuffleBytes(from: Uint8Array, to: Uint8Array, itemBytes: number): void {
  const count = Math.floor(from.byteLength / itemBytes);
  const box = { start: [0, 0], size: [count, itemBytes] };
  if (count > 0)
    copyBox(box, { bytes: from, start: box.start, strides: [1, count] }, rowMajorBlock(to, box), 1);
  to.set(from.subarray(count * itemBytes), count * itemBytes);
}

/** Transposes 8 × 8 bits at a time, so that eight rows of bits become the bytes that they were taken from. */
function gatherBits(from: Uint8Array, first: number, rowBytes: number, to: DataView): void {
  for (let f = first, t = first, end = first + rowBytes; f < end; f++, t += 8) {
    const g = f + 4 * rowBytes;
    let low =
      from[f]! |
      (from[f + rowBytes]! << 8) |
      (from[f + 2 * rowBytes]! << 16) |
      (from[f + 3 * rowBytes]! << 24);
    let high =
      from[g]! |
      (from[g + rowBytes]! << 8) |
      (from[g + 2 * rowBytes]! << 16) |
      (from[g + 3 * rowBytes]! << 24);
    // Swaps the corners of squares of 2, 4 and then 8 bits a side.
    let moved = (low ^ (low >>> 7)) & 0x00aa00aa;
    low ^= moved ^ (moved << 7);
    moved = (high ^ (high >>> 7)) & 0x00aa00aa;
    high ^= moved ^ (moved << 7);
    moved = (low ^ (low >>> 14)) & 0xcccc;
    low ^= moved ^ (moved << 14);
    moved = (high ^ (high >>> 14)) & 0xcccc;
    high ^= moved ^ (moved << 14);
    moved = ((low >>> 4) ^ high) & 0x0f0f0f0f;
    to.setInt32(t, low ^ (moved << 4), true);
    to.setInt32(t + 4, high ^ moved, true);
  }
}

/** The same for bits. blosc leaves a block as it is unless its elements are a multiple of eight. */
export function unshuffleBits(from: Uint8Array, to: Uint8Array, itemBytes: number): void {
  const count = Math.floor(from.byteLength / itemBytes);
  if (count % 8 !== 0) {
    to.set(from);
    return;
  }
  // With a byte to spare; see `viewOf`.
  const planes = new Uint8Array(from.byteLength + 1);
  for (let at = 0; at < count * itemBytes; at += count) gatherBits(from, at, count / 8, viewOf(planes));
  planes.set(from.subarray(count * itemBytes), count * itemBytes);
  unshuffleBytes(planes.subarray(0, -1), to, itemBytes);
  freeNow(planes);
}
