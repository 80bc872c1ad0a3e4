import type { DType } from "@spillway/core";
import type { MapProgram } from "../ir/program.ts";
import { getValueType } from "../ir/storage.ts";
import { parseExpression } from "../parse/expression.ts";

/** Parses a WGSL expression of the element `x`. */
export function createMapProgram(text: string, inputDtype: DType, outputDtype: DType): MapProgram {
  const parameters = { x: getValueType(inputDtype) };
  const parsed = parseExpression({
    label: "the expression",
    text,
    parameters,
    resultType: getValueType(outputDtype),
  });
  return { kind: "map", inputDtype, outputDtype, apply: (x) => parsed.apply(x).value };
}
