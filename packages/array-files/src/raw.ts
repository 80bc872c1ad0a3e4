import { ArrayError, DTYPES, elementCount, itemBytes } from "@spillway/core";
import { type ByteSource, bytesFrom } from "./byte-source.ts";
import type { Contents, Context } from "./catalog.ts";
import { quoted, requireBytes } from "./errors.ts";
import type { RawLayout } from "./file-array.ts";
import { withoutGaps, withSwappedBytes, withWidenedBf16 } from "./layout/convert.ts";

/** Elements at a place in a file. Where the shape has a -1, the records must fill the rest of the file. */
export function openRaw(source: ByteSource, layout: RawLayout, { platform }: Context): Contents {
  const { name, byteLength } = source;
  const invalid = (why: string): ArrayError =>
    new ArrayError("INVALID_ARGUMENT", `Could not read ${name} as raw binary: ${why}.`, { name, layout });
  const { shape: asked = [-1], offsetBytes = 0 } = layout;
  const widens = layout.dtype === "bf16";
  const stored = widens ? "u16" : layout.dtype;
  if (!DTYPES.includes(stored)) throw invalid(`${quoted(stored)} is none of ${DTYPES.join(", ")} and bf16`);
  if (!Number.isSafeInteger(offsetBytes) || offsetBytes < 0)
    throw invalid("the offset is no whole number of bytes");
  requireBytes(source, offsetBytes, "the offset");

  const open = asked.indexOf(-1);
  const known = asked.map((size, axis) => (axis === open ? 1 : size));
  const bytesOf = (shape: readonly number[]): number =>
    elementCount({ dtype: stored, shape }) * itemBytes(stored);
  const { strideBytes } = layout;
  if (strideBytes !== undefined) {
    const recordBytes = bytesOf(known.slice(1));
    if (open > 0) throw invalid("with a stride, only the first size can be -1");
    if (!Number.isSafeInteger(strideBytes) || strideBytes < recordBytes) {
      throw invalid(`the stride must be a whole number of bytes, and at least a record's ${recordBytes}`);
    }
  }
  if (open >= 0) {
    const usedBytes = bytesOf(known);
    if (usedBytes === 0) throw invalid("a shape cannot have both -1 and 0");
    const stepBytes = strideBytes ?? usedBytes;
    // The offset may point into the first record, and then the last step is that much shorter.
    const spareBytes = (byteLength - offsetBytes) % stepBytes;
    if (spareBytes > 0 && spareBytes < usedBytes) {
      const message = `${name} ends ${spareBytes} bytes into a record of ${usedBytes}. It is truncated, or the dtype, shape, offset or stride is wrong.`;
      throw new ArrayError("TRUNCATED", message, { name, byteLength, spareBytes });
    }
    known[open] = Math.ceil((byteLength - offsetBytes) / stepBytes);
  }

  const [records = 1] = known;
  const recordBytes = bytesOf(known.slice(1));
  const stepBytes = strideBytes ?? recordBytes;
  const spanBytes = bytesOf(known) && (records - 1) * stepBytes + recordBytes;
  requireBytes(source, offsetBytes + spanBytes, `${layout.dtype} of shape [${known}]`);
  // With an offset or a stride, the caller knows that the file holds more.
  if (layout.offsetBytes === undefined && strideBytes === undefined && spanBytes < byteLength) {
    throw invalid(
      `it has ${byteLength} bytes, and ${layout.dtype} of shape [${known}] has ${spanBytes}. To read only a part, give an offset, which may be 0`,
    );
  }
  let bytes = withoutGaps(bytesFrom(source, offsetBytes), recordBytes, stepBytes);
  if (layout.bigEndian) bytes = withSwappedBytes(bytes, itemBytes(stored), platform);
  if (widens) bytes = withWidenedBf16(bytes);
  return {
    dtype: widens ? "f32" : stored,
    shape: known,
    read: bytes.read,
    partition: { fileOffset: bytes.fileOffset },
  };
}
