import { ArrayError, checkParts, elementCount } from "@spillway/core";
import { MAX_BLOCK_BYTES, SECTOR_BYTES } from "../pages/place.ts";
import type { Ranges } from "../pages/ranges.ts";
import type { Meta, StoredLayout } from "./root.ts";
import type { CreateOptions } from "./types.ts";

const MAX_NAME_CHARS = 1024;
const MAX_PAGE_BYTES = 1 << 30;
const MAX_META_CHARS = 16 << 20;

export function checkName(name: string, owner = "An array"): void {
  if (typeof name === "string" && name.length > 0 && name.length <= MAX_NAME_CHARS) return;
  const given = typeof name === "string" ? `${name.length} characters` : typeof name;
  const message = `${owner}'s name is text of 1 to ${MAX_NAME_CHARS} characters, not ${given}.`;
  throw new ArrayError("INVALID_ARGUMENT", message, { name });
}

export function toLayout(options: CreateOptions): StoredLayout {
  const { dtype, shape, pageBytes = MAX_BLOCK_BYTES } = options ?? {};
  elementCount({ dtype, shape });
  const isPowerOfTwo = typeof pageBytes === "number" && 2 ** Math.round(Math.log2(pageBytes)) === pageBytes;
  if (isPowerOfTwo && pageBytes >= SECTOR_BYTES && pageBytes <= MAX_PAGE_BYTES)
    return { dtype, shape: [...shape], pageBytes };
  throw new ArrayError(
    "INVALID_ARGUMENT",
    `A stored array's pageBytes is a power of two from ${SECTOR_BYTES} to ${MAX_PAGE_BYTES}, not ${pageBytes}.`,
    { pageBytes },
  );
}

/** Turns the parts of a write into the array's own byte ranges, in groups that leave out no block. */
export function groupParts(
  parts: readonly number[],
  byteOffset: number,
  byteLength: number,
  blockBytes: number,
): Ranges[] {
  checkParts(parts, byteLength);
  const groups: number[][] = [];
  for (let at = 0, endBlock = -1; at < parts.length; at += 2) {
    const start = byteOffset + parts[at]!;
    const end = byteOffset + parts[at + 1]!;
    if (start === end) continue;
    if (Math.floor(start / blockBytes) > endBlock) groups.push([]);
    const group = groups.at(-1)!;
    if (group.at(-1) === start) group[group.length - 1] = end;
    else group.push(start, end);
    endBlock = Math.ceil(end / blockBytes);
  }
  return groups;
}

/** A copy as JSON holds it. Refuses what would not come back the same. */
export function toMeta(meta: Meta): Meta {
  const refuse = (what: string, cause?: unknown): ArrayError =>
    new ArrayError("INVALID_ARGUMENT", `A store's meta is a JSON object, but ${what}.`, {}, cause);
  const isPlain = (value: unknown): boolean => Object.prototype.toString.call(value) === "[object Object]";
  if (!isPlain(meta)) throw refuse("this is no object");
  let text: string;
  try {
    text = JSON.stringify(meta, function (this: Meta, key) {
      // The replacer's own argument has been through `toJSON`, which makes text of a Date.
      const value = this[key];
      const isScalar =
        value === null || ["string", "boolean"].includes(typeof value) || Number.isFinite(value);
      const isAbsent = value === undefined && !Array.isArray(this);
      if (isScalar || isAbsent || Array.isArray(value) || isPlain(value)) return value;
      const kind =
        typeof value === "number" || value === undefined ? value : `a ${(value as object).constructor.name}`;
      throw refuse(`${JSON.stringify(key)} is ${kind}, which JSON cannot hold`);
    });
  } catch (error) {
    throw error instanceof ArrayError ? error : refuse("it refers to itself or nests too deep", error);
  }
  if (text.length > MAX_META_CHARS)
    throw refuse(`this one passes ${MAX_META_CHARS} characters. Put bulk data in an array`);
  return JSON.parse(text);
}
