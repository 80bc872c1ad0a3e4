// The root, as docs/store-format.md describes it.

import type { ArrayLayout } from "@spillway/core";
import { ArrayError } from "@spillway/core";
import { checksumOf, type RefRecord } from "../pages/place.ts";
import type { Ranges } from "../pages/ranges.ts";
import type { Stamp } from "../pages/stamps.ts";

const FORMAT_VERSION = 1;

/** A JSON object. */
export type Meta = Readonly<Record<string, unknown>>;

export interface StoredLayout extends ArrayLayout {
  readonly pageBytes: number;
}

export interface ArrayRecord extends StoredLayout {
  readonly name: string;
  /** Absent while no page has been written. */
  readonly tree?: RefRecord | undefined;
  readonly stamps: readonly Stamp[];
}

/** What one commit to a shared store did. */
export interface LogEntry {
  readonly seq: number;
  readonly writer: number;
  /** Counts that writer's attempts. */
  readonly attempt: number;
  readonly writes: readonly (readonly [name: string, ranges: Ranges])[];
  readonly metaKeys: readonly string[];
  /** The arrays as they were before, which processes that have not caught up still read. */
  readonly replaced: readonly ArrayRecord[];
}

export interface LogPage {
  /** Oldest first. */
  readonly entries: readonly LogEntry[];
  /** The page before, in blocks of 64 KiB. */
  readonly older?: readonly RefRecord[] | undefined;
}

export interface Sharing {
  /** Counts the garbage collections. */
  readonly epoch: number;
  /** Roots before this one may have lost objects. */
  readonly floor: number;
  /** Writers whose uploads the last collection kept, and the epoch since which every collection has. */
  readonly spared: readonly (readonly [writer: number, sinceEpoch: number])[];
  readonly log: LogPage;
  /** Log pages that end before this commit may be gone. */
  readonly logFloor: number;
}

/** What a folder knows of its page file without reading the trees. */
export interface SpaceRecord {
  readonly endBytes: number;
  readonly free: Ranges;
  readonly unsweptBytes: number;
}

export interface Root {
  /** Counts the roots, from 0 for an empty store. */
  readonly seq: number;
  readonly meta: Meta;
  readonly arrays: readonly ArrayRecord[];
  readonly space?: SpaceRecord;
  readonly sharing?: Sharing;
}

export const EMPTY_ROOT: Root = { seq: 0, meta: {}, arrays: [] };

export function encodeRoot(root: Root): Uint8Array {
  const text = JSON.stringify(root);
  const body = new TextEncoder().encode(text);
  return new TextEncoder().encode(
    `spillway-store ${FORMAT_VERSION} ${body.length} ${checksumOf(body)}\n${text}`,
  );
}

function firstLine(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes.subarray(0, 80));
}

/** Undefined if it is torn, damaged or in another format. Bytes after its end are ignored. */
export function decodeRoot(bytes: Uint8Array): Root | undefined {
  const header = /^spillway-store (\d+) (\d+) (\d+)\n/.exec(firstLine(bytes));
  if (!header || Number(header[1]) !== FORMAT_VERSION) return undefined;
  const body = bytes.subarray(header[0].length, header[0].length + Number(header[2]));
  return checksumOf(body) === Number(header[3]) ? JSON.parse(new TextDecoder().decode(body)) : undefined;
}

/** For a root that could not be decoded: throws if that is because a later release wrote it. */
export function refuseLaterFormat(bytes: Uint8Array, storeName: string): void {
  const version = Number(/^spillway-store (\d+)\s/.exec(firstLine(bytes))?.[1]);
  if (!(version > FORMAT_VERSION)) return;
  throw new ArrayError(
    "UNSUPPORTED",
    `${storeName} is in store format ${version}, and this release reads format ${FORMAT_VERSION}. Upgrade @spillway/page-store.`,
    { version },
  );
}

export function damagedRoot(storeName: string): ArrayError {
  return new ArrayError(
    "CORRUPT",
    `The root of ${storeName} is damaged or missing, so its arrays cannot be found. Restore the store from a backup.`,
    { store: storeName },
  );
}

export function sameLayout(a: StoredLayout, b: StoredLayout): boolean {
  return a.dtype === b.dtype && a.pageBytes === b.pageBytes && String(a.shape) === String(b.shape);
}

/** Whether every collection since that epoch has kept what that process uses. */
export function isSpared(sharing: Sharing, writer: number, epoch: number): boolean {
  return (
    sharing.epoch === epoch || sharing.spared.some(([each, since]) => each === writer && since <= epoch + 1)
  );
}
