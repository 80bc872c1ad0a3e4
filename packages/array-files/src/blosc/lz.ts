// The three byte-oriented compressors inside blosc. Each is a list of literals and of matches in what came before.
import { viewOf } from "../byte-source.ts";

/** Fills exactly all of `to` from exactly all of `from`, or throws. */
export type Expand = (from: Uint8Array, to: Uint8Array) => void;

/** From this length, one call beats a loop. */
const LONG_BYTES = 48;
/** blosclz's distances from here up take two more bytes. */
const FAR = 8192;

const invalid = (): Error => new Error("its compressed data is not valid");

// The checks are written so that they also fail on NaN, which is what a read past the end leads to. A short copy
// goes four bytes at a time where there is room, and may spill over bytes that have yet to be written.

function copyLiterals(
  from: Uint8Array,
  source: DataView,
  at: number,
  to: Uint8Array,
  target: DataView,
  done: number,
  count: number,
): void {
  if (count <= 8 && at + 8 < from.length && done + 8 < to.length) {
    target.setInt32(done, source.getInt32(at, true), true);
    target.setInt32(done + 4, source.getInt32(at + 4, true), true);
  } else if (!(at + count <= from.length && done + count <= to.length)) throw invalid();
  else if (count >= LONG_BYTES) to.set(from.subarray(at, at + count), done);
  else for (let i = 0; i < count; i++) to[done + i] = from[at + i]!;
}

/** A match may overlap itself, and then repeats its first `distance` bytes. */
function copyMatch(to: Uint8Array, target: DataView, done: number, distance: number, count: number): void {
  const start = done - distance;
  if (!(distance > 0 && start >= 0 && done + count <= to.length)) throw invalid();
  if (count >= LONG_BYTES) {
    for (let copied = 0; copied < count; copied += distance + copied) {
      to.copyWithin(done + copied, start, start + Math.min(distance + copied, count - copied));
    }
  } else if (distance >= 4 && done + count + 8 <= to.length) {
    let i = 0;
    do {
      target.setInt32(done + i, target.getInt32(start + i, true), true);
      target.setInt32(done + i + 4, target.getInt32(start + i + 4, true), true);
      i += 8;
    } while (i < count);
  } else for (let i = 0; i < count; i++) to[done + i] = to[start + i]!;
}

/** An LZ4 block. */
export const lz4: Expand = (from, to) => {
  const source = viewOf(from);
  const target = viewOf(to);
  let at = 0;
  let done = 0;
  for (;;) {
    const token = from[at++]!;
    let count = token >> 4;
    if (count === 15) {
      do count += from[at]!;
      while (from[at++] === 255);
    }
    copyLiterals(from, source, at, to, target, done, count);
    at += count;
    done += count;
    if (at >= from.length) break;
    const distance = from[at]! + 256 * from[at + 1]!;
    at += 2;
    count = (token & 15) + 4;
    if (count === 19) {
      do count += from[at]!;
      while (from[at++] === 255);
    }
    copyMatch(to, target, done, distance, count);
    done += count;
  }
  if (done !== to.length) throw invalid();
};

export const blosclz: Expand = (from, to) => {
  const source = viewOf(from);
  const target = viewOf(to);
  let done = 0;
  for (let at = 0; at < from.length; ) {
    // The top of the first byte names the compression level.
    const token = from[at]! & (at++ === 0 ? 31 : 255);
    let count = token < 32 ? token + 1 : (token >> 5) + 2;
    if (token < 32) {
      copyLiterals(from, source, at, to, target, done, count);
      at += count;
    } else {
      if (count === 9) {
        do count += from[at]!;
        while (from[at++] === 255);
      }
      let distance = 256 * (token & 31) + from[at++]! + 1;
      if (distance === FAR) distance += 256 * from[at++]! + from[at++]!;
      copyMatch(to, target, done, distance, count);
    }
    done += count;
  }
  if (done !== to.length) throw invalid();
};

export const snappy: Expand = (from, to) => {
  const source = viewOf(from);
  const target = viewOf(to);
  // It starts with its length, in seven bits a byte.
  let at = from.findIndex((byte) => byte < 128) + 1;
  const littleEndian = (bytes: number): number => {
    let value = 0;
    for (let scale = 1, end = at + bytes; at < end; scale *= 256) value += scale * from[at++]!;
    return value;
  };
  let done = 0;
  while (at < from.length) {
    const token = from[at++]!;
    const kind = token & 3;
    let count = kind === 1 ? ((token >> 2) & 7) + 4 : (token >> 2) + 1;
    if (kind === 0) {
      if (count > 60) count = littleEndian(count - 60) + 1;
      copyLiterals(from, source, at, to, target, done, count);
      at += count;
    } else {
      const distance = kind === 1 ? 256 * (token >> 5) + littleEndian(1) : littleEndian(2 * kind - 2);
      copyMatch(to, target, done, distance, count);
    }
    done += count;
  }
  if (done !== to.length) throw invalid();
};
