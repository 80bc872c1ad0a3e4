import { damaged } from "./errors.ts";

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isSizes(value: unknown, least = 0): value is number[] {
  return Array.isArray(value) && value.every((size) => Number.isSafeInteger(size) && size >= least);
}

/** `part` says what the text is, in errors about the file `name`. */
export function parseObject(name: string, part: string, text: string): JsonObject {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw damaged(name, part, error);
  }
  if (!isObject(value)) throw damaged(name, part, "it is no JSON object");
  return value;
}
