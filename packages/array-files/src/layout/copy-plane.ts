// biome-ignore-all lint/suspicious/noAssignInExpressions: each line of an unrolled loop takes one step
import { viewOf } from "../byte-source.ts";

/** A transposition works in strips of this many elements, so that the cache lines of one stay loaded. */
const STRIP = 256;

/** The first and third bytes of a word. */
const EVEN = 0x00ff00ff;

export type Words = Uint8Array | Uint16Array | Int32Array | BigInt64Array;

/** A size, and the steps that the source and the target take along it. */
export interface Axis {
  size: number;
  readonly from: number;
  readonly to: number;
}

export function copyRows(
  from: Words,
  fromAt: number,
  to: Words,
  toAt: number,
  along: Axis,
  across: Axis,
): void {
  for (let row = 0; row < across.size; row++) {
    const start = fromAt + row * across.from;
    to.set(from.subarray(start, start + along.size) as never, toAt + row * across.to);
  }
}

// V8 reloads an array's bounds and address on each turn of a loop, so these loops are unrolled. The `| 0` keep it
// on 32-bit integers with no overflow checks.

function copyLine(from: Words, fromAt: number, to: Words, toAt: number, along: Axis, count: number): void {
  const fromStep = along.from | 0;
  const toStep = along.to | 0;
  let f = (fromAt - fromStep) | 0;
  let t = (toAt - toStep) | 0;
  let left = count | 0;
  for (; left >= 8; left = (left - 8) | 0) {
    to[(t = (t + toStep) | 0)] = from[(f = (f + fromStep) | 0)]!;
    to[(t = (t + toStep) | 0)] = from[(f = (f + fromStep) | 0)]!;
    to[(t = (t + toStep) | 0)] = from[(f = (f + fromStep) | 0)]!;
    to[(t = (t + toStep) | 0)] = from[(f = (f + fromStep) | 0)]!;
    to[(t = (t + toStep) | 0)] = from[(f = (f + fromStep) | 0)]!;
    to[(t = (t + toStep) | 0)] = from[(f = (f + fromStep) | 0)]!;
    to[(t = (t + toStep) | 0)] = from[(f = (f + fromStep) | 0)]!;
    to[(t = (t + toStep) | 0)] = from[(f = (f + fromStep) | 0)]!;
  }
  for (; left > 0; left--) to[(t = (t + toStep) | 0)] = from[(f = (f + fromStep) | 0)]!;
}

/** Each visit to a cache line takes four elements, so steps that are powers of two do not thrash. `count` is even. */
function copyFourLines(
  from: Words,
  fromAt: number,
  to: Words,
  toAt: number,
  along: Axis,
  across: Axis,
  count: number,
): void {
  const fromStep = along.from | 0;
  const toStep = along.to | 0;
  const fromLine = across.from | 0;
  const toLine = across.to | 0;
  const fromNext = (fromStep - 3 * fromLine) | 0;
  const toNext = (toStep - 3 * toLine) | 0;
  let f = (fromAt - fromNext) | 0;
  let t = (toAt - toNext) | 0;
  for (let left = count | 0; left > 0; left = (left - 2) | 0) {
    to[(t = (t + toNext) | 0)] = from[(f = (f + fromNext) | 0)]!;
    to[(t = (t + toLine) | 0)] = from[(f = (f + fromLine) | 0)]!;
    to[(t = (t + toLine) | 0)] = from[(f = (f + fromLine) | 0)]!;
    to[(t = (t + toLine) | 0)] = from[(f = (f + fromLine) | 0)]!;
    to[(t = (t + toNext) | 0)] = from[(f = (f + fromNext) | 0)]!;
    to[(t = (t + toLine) | 0)] = from[(f = (f + fromLine) | 0)]!;
    to[(t = (t + toLine) | 0)] = from[(f = (f + fromLine) | 0)]!;
    to[(t = (t + toLine) | 0)] = from[(f = (f + fromLine) | 0)]!;
  }
}

export function copyPlane(
  from: Words,
  fromAt: number,
  to: Words,
  toAt: number,
  along: Axis,
  across: Axis,
): void {
  const strip = across.size < 8 ? 8 * STRIP : STRIP;
  for (let first = 0; first < along.size; first += strip) {
    const count = Math.min(strip, along.size - first);
    const odd = count % 2;
    for (let line = 0; line < across.size; ) {
      const f = fromAt + first * along.from + line * across.from;
      const t = toAt + first * along.to + line * across.to;
      if (line + 4 > across.size) {
        copyLine(from, f, to, t, along, count);
        line++;
      } else {
        if (odd) copyLine(from, f, to, t, across, 4);
        copyFourLines(from, f + odd * along.from, to, t + odd * along.to, along, across, count - odd);
        line += 4;
      }
    }
  }
}

/** Turns over `count` squares of 4 × 4 bytes that lie along `along`, a word at a time. */
function turnSquares(
  from: DataView,
  fromAt: number,
  to: DataView,
  toAt: number,
  along: Axis,
  across: Axis,
  count: number,
): void {
  // Of each pair of steps, one is 1.
  const fromRow = (along.from * across.from) | 0;
  const toRow = (along.to * across.to) | 0;
  const fromStep = along.from << 2;
  const toStep = along.to << 2;
  for (
    let f = fromAt | 0, t = toAt | 0, left = count | 0;
    left > 0;
    left--, f = (f + fromStep) | 0, t = (t + toStep) | 0
  ) {
    let at = f;
    const a = from.getInt32(at, true);
    const b = from.getInt32((at = (at + fromRow) | 0), true);
    const c = from.getInt32((at = (at + fromRow) | 0), true);
    const d = from.getInt32((at + fromRow) | 0, true);
    const abEven = (a & EVEN) | ((b & EVEN) << 8);
    const abOdd = ((a >> 8) & EVEN) | (b & ~EVEN);
    const cdEven = (c & EVEN) | ((d & EVEN) << 8);
    const cdOdd = ((c >> 8) & EVEN) | (d & ~EVEN);
    to.setInt32((at = t), (abEven & 0xffff) | (cdEven << 16), true);
    to.setInt32((at = (at + toRow) | 0), (abOdd & 0xffff) | (cdOdd << 16), true);
    to.setInt32((at = (at + toRow) | 0), (abEven >>> 16) | (cdEven & ~0xffff), true);
    to.setInt32((at + toRow) | 0, (abOdd >>> 16) | (cdOdd & ~0xffff), true);
  }
}

/** Interleaves two lines of bytes, four of each at a time. */
function zipLines(
  from: DataView,
  fromAt: number,
  fromLine: number,
  to: DataView,
  toAt: number,
  count: number,
): void {
  for (
    let f = fromAt | 0, t = toAt | 0, left = count | 0;
    left > 0;
    left--, f = (f + 4) | 0, t = (t + 8) | 0
  ) {
    const a = from.getInt32(f, true);
    const b = from.getInt32((f + fromLine) | 0, true);
    const even = (a & EVEN) | ((b & EVEN) << 8);
    const odd = ((a >> 8) & EVEN) | (b & ~EVEN);
    to.setInt32(t, (even & 0xffff) | (odd << 16), true);
    to.setInt32((t + 4) | 0, (even >>> 16) | (odd & ~0xffff), true);
  }
}

/** As `copyPlane`, for bytes whose source is packed along one axis and whose target is along the other. */
export function turnPlane(
  from: Words,
  fromAt: number,
  to: Words,
  toAt: number,
  along: Axis,
  across: Axis,
): void {
  const [source, target] = [viewOf(from as Uint8Array), viewOf(to as Uint8Array)];
  const steps = (along.size - 1) & ~3;
  const zips = across.size === 2 && across.to === 1 && along.to === 2;
  const lines = zips ? 2 : across.size & ~3;
  if (zips) zipLines(source, fromAt, across.from, target, toAt, steps / 4);
  else {
    const strip = lines === 4 ? steps : STRIP;
    for (let first = 0; first < steps; first += strip) {
      for (let line = 0; line < lines; line += 4) {
        const f = fromAt + first * along.from + line * across.from;
        const t = toAt + first * along.to + line * across.to;
        turnSquares(source, f, target, t, along, across, Math.min(strip, steps - first) / 4);
      }
    }
  }
  // Not by `copyPlane`, whose loops slow down for good once they have seen a second type of array.
  for (let step = steps; step < along.size; step++) {
    for (let line = 0; line < lines; line++) {
      to[toAt + step * along.to + line * across.to] = from[fromAt + step * along.from + line * across.from]!;
    }
  }
  copyPlane(from, fromAt + lines * across.from, to, toAt + lines * across.to, along, {
    ...across,
    size: across.size - lines,
  });
}
