import type { IoOptions } from "@spillway/core";
import type { Reader } from "./byte-source.ts";

/** Reading and writing a gap of this size takes about as long as one more call. */
const MAX_GAP_BYTES = 32 << 10;
const MAX_SPAN_BYTES = 4 << 20;
/** From this size, one call that copies a part beats a loop. */
const LONG_PART_BYTES = 64;

/** Writes parts that lie close as one span, round what was between them. No other write may run meanwhile. */
export async function writeMerged(
  file: { readonly read: Reader; readonly write: Reader },
  byteOffset: number,
  from: Uint8Array,
  parts: readonly number[],
  options: IoOptions | undefined,
): Promise<void> {
  for (let first = 0, next = 2; first < parts.length; first = next, next += 2) {
    const start = parts[first]!;
    while (
      next < parts.length &&
      parts[next]! - parts[next - 1]! <= MAX_GAP_BYTES &&
      parts[next + 1]! - start <= MAX_SPAN_BYTES
    )
      next += 2;
    let span = from.subarray(start, parts[next - 1]);
    if (next - first > 2) {
      span = new Uint8Array(span.byteLength);
      await file.read(byteOffset + start, span, { ...options, cached: true });
      for (let part = first; part < next; part += 2) {
        const low = parts[part]!;
        const high = parts[part + 1]!;
        if (high - low >= LONG_PART_BYTES) span.set(from.subarray(low, high), low - start);
        else for (let at = low; at < high; at++) span[at - start] = from[at]!;
      }
    }
    await file.write(byteOffset + start, span, options);
  }
}
