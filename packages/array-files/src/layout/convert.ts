// biome-ignore-all lint/suspicious/noAssignInExpressions: each line of an unrolled loop takes one step

import { yieldIfDue } from "@spillway/core";
import { type Bytes, type Reader, viewOf } from "../byte-source.ts";
import type { Platform } from "../platform.ts";
import { rowMajorBlock } from "./boxes.ts";
import { BufferPool } from "./buffer-pool.ts";
import { copyBox, LONG_ROW_BYTES } from "./copy-box.ts";
import { inWholeItems } from "./whole-items.ts";

/** Stays in the processor's cache between the read and the conversion. */
const PIECE_BYTES = 1 << 20;
/** A Blob or a server is best asked for all of a window at once, so that its reads follow each other. */
const FAR_PIECE_BYTES = 8 << 20;
/** From this size, each record is a read of its own. */
const HUGE_RECORD_BYTES = 256 << 10;
/** Records that are copied a word of each at a time go in strips of this size, which stay in the nearest cache. */
const STRIP_BYTES = 16 << 10;

interface Conversion {
  /** From one stored item to the next. */
  readonly strideBytes: number;
  readonly storedBytes: number;
  readonly itemBytes: number;
  /** It writes out of order, which write-combined memory is slow to take. */
  readonly scatters?: boolean;
  /** `from` and `to` may be the same memory. */
  readonly inPlace?: boolean;
  /** Writes all of `to`, and may spoil `from`. */
  convert(from: Uint8Array, to: Uint8Array): void;
}

function converted(source: Bytes, conversion: Conversion): Bytes {
  const { strideBytes, storedBytes, itemBytes, scatters, inPlace, convert } = conversion;
  const { minReadBytes } = source;
  const pool = new BufferPool();
  const pieceItems = Math.ceil(
    (minReadBytes > PIECE_BYTES / 8 ? FAR_PIECE_BYTES : PIECE_BYTES) / strideBytes,
  );
  const read: Reader = async (byteOffset, into, options) => {
    for (let at = 0; at < into.byteLength; at += pieceItems * itemBytes) {
      const to = into.subarray(at, at + pieceItems * itemBytes);
      const through = async (from: Uint8Array): Promise<void> => {
        await source.read(((byteOffset + at) / itemBytes) * strideBytes, from, { ...options, cached: true });
        await yieldIfDue();
        convert(from, to);
      };
      await (inPlace && options?.cached
        ? through(to)
        : pool.lend((to.byteLength / itemBytes - 1) * strideBytes + storedBytes, through));
    }
  };
  return {
    minReadBytes,
    read: inWholeItems(
      read,
      itemBytes,
      (into, options) => into.byteOffset % 4 === 0 && (!scatters || options?.cached === true),
    ),
  };
}

/** Serves big-endian elements as little-endian. */
export function withSwappedBytes(source: Bytes, itemBytes: number, { swapBytes }: Platform): Bytes {
  if (itemBytes === 1) return source;
  const convert: Conversion["convert"] = (from, to) => {
    swapBytes(from, itemBytes);
    if (from !== to) to.set(from);
  };
  return converted(source, {
    strideBytes: itemBytes,
    storedBytes: itemBytes,
    itemBytes,
    inPlace: true,
    convert,
  });
}

function widen(fromBytes: Uint8Array, toBytes: Uint8Array): void {
  const from = new Int32Array(fromBytes.buffer, fromBytes.byteOffset, fromBytes.byteLength >> 2);
  const to = new Int32Array(toBytes.buffer, toBytes.byteOffset, toBytes.byteLength >> 2);
  const whole = to.length & ~7;
  for (let at = 0; at < whole; at = (at + 8) | 0) {
    const pair = at >> 1;
    const a = from[pair]!;
    const b = from[pair | 1]!;
    const c = from[pair | 2]!;
    const d = from[pair | 3]!;
    to[at] = a << 16;
    to[at | 1] = a & ~0xffff;
    to[at | 2] = b << 16;
    to[at | 3] = b & ~0xffff;
    to[at | 4] = c << 16;
    to[at | 5] = c & ~0xffff;
    to[at | 6] = d << 16;
    to[at | 7] = d & ~0xffff;
  }
  for (let at = whole; at < to.length; at++)
    to[at] = (fromBytes[2 * at]! << 16) | (fromBytes[2 * at + 1]! << 24);
}

/** Serves bf16 as f32, of which it is the upper half. */
export function withWidenedBf16(source: Bytes): Bytes {
  return converted(source, { strideBytes: 2, storedBytes: 2, itemBytes: 4, convert: widen });
}

/** Copies four bytes, at any alignment, from each of `count` records. */
function packWord(
  from: DataView,
  fromAt: number,
  stride: number,
  to: DataView,
  toAt: number,
  record: number,
  count: number,
): void {
  let f = (fromAt - stride) | 0;
  let t = (toAt - record) | 0;
  let left = count | 0;
  for (; left > 4; left = (left - 4) | 0) {
    to.setInt32((t = (t + record) | 0), from.getInt32((f = (f + stride) | 0), true), true);
    to.setInt32((t = (t + record) | 0), from.getInt32((f = (f + stride) | 0), true), true);
    to.setInt32((t = (t + record) | 0), from.getInt32((f = (f + stride) | 0), true), true);
    to.setInt32((t = (t + record) | 0), from.getInt32((f = (f + stride) | 0), true), true);
  }
  for (; left > 0; left--)
    to.setInt32((t = (t + record) | 0), from.getInt32((f = (f + stride) | 0), true), true);
}

function pack(from: Uint8Array, to: Uint8Array, recordBytes: number, strideBytes: number): void {
  const records = to.byteLength / recordBytes;
  const wordBytes = [4, 2, 1].find((size) => recordBytes % size === 0 && strideBytes % size === 0)!;
  if (wordBytes === 4 || recordBytes < 4 || recordBytes >= LONG_ROW_BYTES) {
    const box = { start: [0, 0], size: [records, recordBytes / wordBytes] };
    const source = { bytes: from, start: box.start, strides: [strideBytes / wordBytes, 1] };
    copyBox(box, source, rowMajorBlock(to, box), wordBytes);
    return;
  }
  const [source, target] = [viewOf(from), viewOf(to)];
  const strip = Math.max(16, Math.floor(STRIP_BYTES / strideBytes));
  for (let first = 0; first < records; first += strip) {
    for (let word = 0; word < recordBytes; word += 4) {
      // The last word may overlap the one before.
      const at = Math.min(word, recordBytes - 4);
      packWord(
        source,
        first * strideBytes + at,
        strideBytes,
        target,
        first * recordBytes + at,
        recordBytes,
        Math.min(strip, records - first),
      );
    }
  }
}

/** Serves the first `recordBytes` of every `strideBytes`, end to end. */
export function withoutGaps(source: Bytes, recordBytes: number, strideBytes: number): Bytes {
  if (recordBytes === strideBytes || recordBytes === 0) return source;
  if (recordBytes < HUGE_RECORD_BYTES) {
    return converted(source, {
      strideBytes,
      storedBytes: recordBytes,
      itemBytes: recordBytes,
      scatters: recordBytes !== 1 && recordBytes !== 4 && recordBytes < LONG_ROW_BYTES,
      convert: (from, to) => pack(from, to, recordBytes, strideBytes),
    });
  }
  return {
    minReadBytes: source.minReadBytes,
    async read(byteOffset, into, options) {
      for (let at = 0; at < into.byteLength; ) {
        const within = (byteOffset + at) % recordBytes;
        const part = into.subarray(at, at + recordBytes - within);
        await source.read(((byteOffset + at - within) / recordBytes) * strideBytes + within, part, options);
        at += part.byteLength;
      }
    },
  };
}
