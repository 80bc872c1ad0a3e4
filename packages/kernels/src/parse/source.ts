// An expression's text, its syntax tree, and errors that quote it.
import { ArrayError } from "@spillway/core";
import { type ExpressionElem, firstError, ParseError, parseSrcModule, WeslStream } from "wesl/core";
import type { ScalarType } from "../ir/types.ts";
import { ExpressionError } from "./expression-error.ts";
import { correctPrecedence } from "./precedence.ts";

/** The parser and the type checker recurse once or more for each level of nesting. */
const MAX_TOKENS = 4096;
const MAX_NESTING = 128;

export interface ExpressionSource {
  /** What the user calls it, for errors. */
  readonly label: string;
  readonly text: string;
  readonly parameters: Readonly<Record<string, ScalarType>>;
  readonly resultType: ScalarType;
}

/** An expression that has no IR form, as a WGSL function. Its text starts on the second line of `declaration`. */
export interface WgslFunction extends ExpressionSource {
  readonly name: string;
  readonly declaration: string;
}

/** The label with the types, as errors give it. */
export function describeExpression({ label, parameters, resultType }: ExpressionSource): string {
  const types = Object.entries(parameters).map(([name, type]) => `${name} is ${type}`);
  return `${label} (${[...types, `the result must be ${resultType}`].join(", ")})`;
}

export function createError(source: ExpressionSource, offset: number, reason: string): ExpressionError {
  const index = Math.max(0, Math.min(offset, source.text.length));
  return new ExpressionError(describeExpression(source), source.text, index, reason);
}

/** Rejects text that is more than one expression, so that none of it can end the code around it. */
function checkTokens(source: ExpressionSource): void {
  const stream = new WeslStream(source.text, false);
  let [count, depth] = [0, 0];
  let unmatchedOffset: number | undefined;
  try {
    for (let token = stream.nextToken(); token; token = stream.nextToken()) {
      const { text, start } = token;
      depth += +(text === "(" || text === "[") - +(text === ")" || text === "]");
      if ([";", "{", "}", "@"].includes(text))
        throw createError(source, start, `a single expression cannot contain \`${text}\` here`);
      if (depth < 0) unmatchedOffset ??= start;
      if (++count > MAX_TOKENS || depth > MAX_NESTING)
        throw createError(
          source,
          start,
          `the limits are ${MAX_TOKENS} tokens and ${MAX_NESTING} levels of brackets`,
        );
    }
  } catch (error) {
    throw error instanceof ParseError ? createError(source, error.span[0], error.message) : error;
  }
  if (count === 0) throw createError(source, 0, "it is empty");
  if (unmatchedOffset !== undefined)
    throw createError(source, unmatchedOffset, "this bracket closes nothing");
  if (depth > 0) throw createError(source, source.text.length, "a bracket is not closed");
}

const PREFIX = "const value = (";

/** Subtract this from a node's `start` to get its offset in the text. */
export const TREE_OFFSET: number = PREFIX.length;

export function parseSyntax(source: ExpressionSource): ExpressionElem {
  const { text, label } = source;
  if (typeof text !== "string")
    throw new ArrayError("INVALID_ARGUMENT", `\`${label}\` must be a string of WGSL; got ${String(text)}.`);
  checkTokens(source);
  const tree = parseSrcModule({
    modulePath: "package::expression",
    debugFilePath: label,
    src: `${PREFIX}${text}\n);`,
  });
  const error = firstError(tree.diagnostics);
  if (error) throw createError(source, error.start - TREE_OFFSET, error.message);
  const [declaration] = tree.moduleElem.decls as { init?: ExpressionElem }[];
  correctPrecedence(declaration!.init!);
  return declaration!.init!;
}

export function toWgslFunction(source: ExpressionSource): WgslFunction {
  const name = `user_${source.label.replace(/\W/g, "_")}`;
  const parameters = Object.entries(source.parameters).map((pair) => pair.join(": "));
  const declaration = `fn ${name}(${parameters.join(", ")}) -> ${source.resultType} { return (\n${source.text}\n); }\n`;
  return { ...source, name, declaration };
}
