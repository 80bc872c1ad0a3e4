// Work on bytes in Node. `browser.ts` has the same exports.
import { Buffer } from "node:buffer";

/** XXH64 with seed 0. The native one reads bytes where they lie, and WebAssembly's would copy them first. */
export async function loadHash(): Promise<(bytes: Uint8Array) => bigint> {
  return (await import("@node-rs/xxhash")).xxh64;
}

/**
 * V8's own `set` moves shared memory a word at a time, at less than half the speed of `memmove`. Node calls that for a
 * part of a buffer, so the first byte goes alone.
 */
export function moveBytes(from: Uint8Array, into: Uint8Array, at = 0): void {
  if (from.length === 0) return;
  into[at] = from[0]!;
  Buffer.prototype.copy.call(from, new Uint8Array(into.buffer, into.byteOffset + at, from.length), 1, 1);
}
