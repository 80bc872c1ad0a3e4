// Jobs that repeat an expression get the same program object, and so the same compiled code.
import type { DType } from "@spillway/core";
import QuickLru from "quick-lru";
import type { MapProgram } from "../ir/program.ts";
import { createMapProgram } from "./map.ts";
import { createReducer, type ExpressionReducer, type Reduction } from "./reduce.ts";

let programs: QuickLru<string, unknown> | undefined;

function getCached<T>(keyParts: readonly unknown[], create: () => T): T {
  // `create` refuses what is not text.
  if (keyParts.some((part) => part !== undefined && typeof part !== "string")) return create();
  programs ??= new QuickLru({ maxSize: 64 });
  const key = JSON.stringify(keyParts);
  if (!programs.has(key)) programs.set(key, create());
  return programs.get(key) as T;
}

/** Parses a WGSL expression of the element `x`. Throws an ExpressionError that quotes the text. */
export function parseMap(text: string, inputDtype: DType, outputDtype: DType): MapProgram {
  return getCached([text, inputDtype, outputDtype], () => createMapProgram(text, inputDtype, outputDtype));
}

/** Parses a reduction of elements of that dtype. Throws an ExpressionError that quotes the expression at fault. */
export function parseReduction(reduction: Reduction, dtype: DType): ExpressionReducer {
  const { init, map, combine, type } = reduction ?? {};
  return getCached([init, map, combine, type, dtype], () => createReducer(reduction, dtype));
}
