import { ArrayError } from "@spillway/core";
import type { ByteSource } from "./byte-source.ts";

const MAX_NAMES_SHOWN = 50;

/** Text from a file, made safe to print: quoted, cut short, and with no control characters. */
export function quoted(text: unknown): string {
  const json = JSON.stringify(text) ?? "nothing";
  const shown = json.length > 200 ? `${json.slice(0, 200)}…` : json;
  return shown.replace(/[\x7f-\x9f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`);
}

/** `why` is a clause, or the error that has one. */
export function damaged(name: string, part: string, why: unknown): ArrayError {
  const cause = why instanceof Error ? why : undefined;
  const clause = String(cause?.message ?? why)
    .slice(0, 400)
    .replace(/\.$/, "")
    .replace(/\p{Cc}/gu, " ");
  return new ArrayError("BAD_FORMAT", `${name} has a damaged ${part}: ${clause}.`, { name }, cause);
}

export function changed(name: string): ArrayError {
  return new ArrayError("IO", `${name} changed while it was being read. Open it again.`, { name });
}

/** For an element type that Spillway does not compute on. */
export function notNumbers(name: string, what: string, dtype: unknown): ArrayError {
  const message = `${name} holds ${what} (dtype ${quoted(dtype)}). Save it as an array of real numbers or booleans.`;
  return new ArrayError("UNSUPPORTED", message, { name, dtype });
}

export function requireBytes(
  { name, byteLength }: Pick<ByteSource, "name" | "byteLength">,
  neededBytes: number,
  what: string,
): void {
  if (byteLength >= neededBytes) return;
  const message = `${name} is truncated: it has ${byteLength} bytes, and ${what} needs ${neededBytes}.`;
  throw new ArrayError("TRUNCATED", message, { name, byteLength, neededBytes });
}

/** The error for a file in which `wanted` is not one of `names`. */
export function noChoice(name: string, names: readonly string[], wanted: string | undefined): ArrayError {
  const shown = names.slice(0, MAX_NAMES_SHOWN).map(quoted).join(", ");
  const list = names.length > MAX_NAMES_SHOWN ? `${shown} and ${names.length - MAX_NAMES_SHOWN} more` : shown;
  if (names.length === 0) return new ArrayError("NOT_FOUND", `${name} holds no arrays.`, { name, names });
  if (wanted === undefined) {
    const message = `${name} holds ${names.length} arrays: ${list}. Pick one with --array, or the option "array".`;
    return new ArrayError("AMBIGUOUS", message, { name, names });
  }
  const holds = names[0] === "" ? "one array, which has no name" : list;
  return new ArrayError("NOT_FOUND", `${name} has no array ${quoted(wanted)}. It holds ${holds}.`, {
    name,
    names,
  });
}
