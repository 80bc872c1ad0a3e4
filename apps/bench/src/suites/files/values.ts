import { checkClose } from "../../sample.ts";

/** Noise of 8 bits, which a bf16 holds exactly and which compresses to about a third. */
function valueAt(index: number): number {
  const mixed = Math.imul(index, 0x2c1b3c6d);
  return Math.imul(mixed ^ (mixed >>> 15), 0x297a2d39) >>> 24;
}

/** The same, as a Python function of a count. */
export const PYTHON_VALUES = `
def values(count):
    x = np.arange(count, dtype="u4")
    x *= 0x2c1b3c6d; x ^= x >> 15; x *= 0x297a2d39; x >>= 24
    return x.astype("f4")`;

/** A timed run looks at one element in this many. It is prime, so that no layout hides from it. */
export const SPOT_STEP = 4099;

/** Checks f32 elements that should be the array's from `byteOffset` on. */
export function checkValues(bytes: Uint8Array, byteOffset: number, step: number = SPOT_STEP): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const first = Math.ceil(byteOffset / 4);
  for (let index = first; 4 * index + 4 <= byteOffset + bytes.byteLength; index += step) {
    const value = view.getFloat32(4 * index - byteOffset, true);
    if (value !== valueAt(index)) checkClose(`element ${index}`, value, valueAt(index), 0);
  }
}
