export const PAGE = 4096;

export function pattern(byteLength, seed) {
  const bytes = new Uint8Array(byteLength);
  for (let at = 0, state = seed + 1; at < byteLength; at++) {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    bytes[at] = state >>> 24;
  }
  return bytes;
}

export function firstDifference(a, b) {
  for (let at = 0; at < Math.max(a.length, b.length); at++) if (a[at] !== b[at]) return at;
  return -1;
}

export async function readAll(array) {
  const bytes = new Uint8Array(array.length).fill(0xee);
  await array.read(0, bytes, { cached: true });
  return bytes;
}

export function bytesOf(pages, pageBytes = PAGE) {
  return { dtype: "u8", shape: [pages * pageBytes], pageBytes };
}
