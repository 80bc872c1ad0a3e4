// Work on bytes in a browser. `node.ts` has the same exports.
import xxhash from "xxhash-wasm";

export async function loadHash(): Promise<(bytes: Uint8Array) => bigint> {
  return (await xxhash()).h64Raw;
}

export function moveBytes(from: Uint8Array, into: Uint8Array, at = 0): void {
  into.set(from, at);
}
