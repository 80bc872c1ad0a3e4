import { requireOneOf } from "./errors.ts";
import type { AnyOperation } from "./types.ts";

const CACHE_KINDS = ["invalidateL1", "invalidateL2", "writeBackL2"];

/** Refuses a misspelled step, which would otherwise pass for another. */
export function requireKnown(operation: AnyOperation<unknown>): void {
  requireOneOf("kind", operation.kind, ["flush", "invalidate", "barrier", "wait", ...CACHE_KINDS]);
  const fields: { readonly buffer?: unknown; readonly lines?: string; readonly kind: string } = operation;
  if (CACHE_KINDS.includes(fields.kind)) requireOneOf("lines", fields.lines, ["tagged", "all"]);
  if (fields.kind === "flush" || fields.kind === "invalidate") {
    requireOneOf(`The type of the ${fields.kind}'s buffer`, typeof fields.buffer, ["object", "function"]);
  }
}
