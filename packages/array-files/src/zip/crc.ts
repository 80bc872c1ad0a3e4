import { yieldIfDue } from "@spillway/core";
import table from "crc-32";
import type { Bytes, Verify } from "../byte-source.ts";
import { damaged } from "../errors.ts";
import { inWholeItems } from "../layout/whole-items.ts";
import type { Platform } from "../platform.ts";

const POLYNOMIAL = 0xedb88320 | 0;
/** The polynomials 1 and x^8, with x^0 in the top bit as the CRC has it. */
const ONE = 1 << 31;
const ONE_BYTE = 1 << 23;
const STEP_BYTES = 1 << 20;
/** Shorter reads, and those past the most that are remembered, are read again for the check. */
const MIN_PIECE_BYTES = 4 << 10;
const MAX_PIECES = 1 << 18;

export interface Checked extends Bytes {
  /** Reads whatever has not been read yet, and throws unless the whole has the right CRC. */
  readonly verify: Verify;
}

/** Modulo the CRC's polynomial. */
function multiply(left: number, right: number): number {
  let result = 0;
  for (let bits = left, term = right; bits !== 0; bits <<= 1) {
    if (bits < 0) result ^= term;
    term = (term >>> 1) ^ (term & 1 ? POLYNOMIAL : 0);
  }
  return result;
}

/** The CRC of two pieces end to end: the first one's, moved past the second's bytes, plus the second's. */
function joined(first: number, second: number, secondBytes: number): number {
  let shift = ONE;
  for (let left = secondBytes, power = ONE_BYTE; left > 0; left = Math.floor(left / 2)) {
    if (left % 2) shift = multiply(shift, power);
    power = multiply(power, power);
  }
  return multiply(shift, first) ^ second;
}

export async function crcOf(bytes: Uint8Array, { crc32 = table.buf }: Platform, before = 0): Promise<number> {
  let crc = before;
  for (let at = 0; at < bytes.byteLength; at += STEP_BYTES) {
    crc = crc32(bytes.subarray(at, at + STEP_BYTES), crc >>> 0);
    await yieldIfDue();
  }
  return crc;
}

export function requireCrc(name: string, found: number, expected: number): void {
  if (found >>> 0 !== expected >>> 0) throw damaged(name, "body", "its CRC does not match");
}

/** Sums each read as it passes, in any order, so that checking a scan reads little or nothing twice. */
export function withCrc(
  source: Bytes,
  { name, byteLength, crc32 }: { name: string; byteLength: number; crc32: number },
  platform: Platform,
): Checked {
  const pieces = new Map<number, { end: number; crc: number }>();
  let found: number | undefined;
  const summed = inWholeItems(
    async (position, into, options) => {
      await source.read(position, into, options);
      pieces.set(position, { end: position + into.byteLength, crc: await crcOf(into, platform) });
    },
    1,
    (_, options) => options?.cached === true,
  );
  const sumAll = async (signal: AbortSignal | undefined): Promise<number> => {
    const buffer = new Uint8Array(Math.min(byteLength, Math.max(STEP_BYTES, 4 * source.minReadBytes)));
    let crc = 0;
    let at = 0;
    const readUpTo = async (end: number): Promise<void> => {
      while (at < end) {
        const gap = buffer.subarray(0, end - at);
        await source.read(at, gap, { signal, cached: true });
        crc = await crcOf(gap, platform, crc);
        at += gap.byteLength;
      }
    };
    for (const [start, piece] of [...pieces].sort(([a], [b]) => a - b)) {
      if (start < at) continue;
      await readUpTo(start);
      crc = joined(crc, piece.crc, piece.end - start);
      at = piece.end;
      await yieldIfDue();
    }
    await readUpTo(byteLength);
    return crc;
  };
  return {
    ...source,
    read(position, into, options) {
      const sums = found === undefined && into.byteLength >= MIN_PIECE_BYTES && pieces.size < MAX_PIECES;
      return (sums ? summed : source.read)(position, into, options);
    },
    async verify(signal) {
      found ??= await sumAll(signal);
      pieces.clear();
      requireCrc(name, found, crc32);
    },
  };
}
