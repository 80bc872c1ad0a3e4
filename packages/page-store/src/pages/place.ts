import { loadHash } from "#platform";

/** Where a backend keeps some bytes. A folder has one volume; on S3 each writer has its own. */
export interface Place {
  readonly volume: number;
  readonly offset: number;
}

/** A stored page or tree node. Whoever points to it holds its checksum, so a stale or misplaced block fails too. */
export interface Ref extends Place {
  /** Never 0. */
  readonly checksum: number;
}

/** Stands for a page or node whose ref was in a damaged node. It is nowhere, and reads as damaged. */
export const LOST: Ref = { volume: 0, offset: -1, checksum: 1 };

export function isLost({ offset }: Place): boolean {
  return offset === LOST.offset;
}

/** A ref as the root's JSON holds it. */
export type RefRecord = readonly [volume: number, offset: number, checksum: number];

/** The smallest page, and the alignment in a folder, where a torn sector must not reach a neighbour. */
export const SECTOR_BYTES = 4096;
/** The most that one checksum covers. */
export const MAX_BLOCK_BYTES = 64 << 10;

let hash: ((bytes: Uint8Array) => bigint) | undefined;

export async function loadChecksum(): Promise<void> {
  hash ??= await loadHash();
}

/** The top 53 bits of XXH64, with 0 counted as 1. */
export function checksumOf(bytes: Uint8Array): number {
  return Number(hash!(bytes) >> 11n) || 1;
}

export function sameRef(a: Ref | undefined, b: Ref | undefined): boolean {
  return a?.checksum === b?.checksum && a?.offset === b?.offset && a?.volume === b?.volume;
}

/** Nearly unique. Whoever looks a ref up by it must compare the whole ref. */
export function keyOf(place: Place): number {
  return place.volume + place.offset;
}

export function toRecord({ volume, offset, checksum }: Ref): RefRecord {
  return [volume, offset, checksum];
}

export function fromRecord([volume, offset, checksum]: RefRecord): Ref {
  return { volume, offset, checksum };
}
