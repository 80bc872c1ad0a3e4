import { type AbstractElem, childElems, type ExpressionElem } from "wesl/core";
import { collectNodes, createVariable, Expr, FALSE } from "../ir/expr.ts";
import { getBitWidth } from "../ir/types.ts";
import { Lowering, type Typed, widensTo } from "./lower.ts";
import { createError, type ExpressionSource, parseSyntax, toWgslFunction } from "./source.ts";

/** Keeps a kernel within WebAssembly's limit of 50,000 locals. */
const MAX_NODES = 20_000;

/** Of the names that make a vector, a matrix or an array from scalars. */
const COMPOSITE_PREFIXES = ["vec2", "vec3", "vec4", "mat2", "mat3", "mat4", "array", "unpack"];

export interface ParsedExpression {
  /** False if it uses vectors, matrices or arrays, or has too many operations. Its overflow is then not tracked. */
  readonly hasIrForm: boolean;
  /** Takes a value for each of the source's parameters, in order. */
  apply(...args: Expr[]): Typed;
}

/** Such an expression has no IR form. */
function usesComposites(tree: ExpressionElem): boolean {
  const nodes: AbstractElem[] = [tree];
  for (const node of nodes) {
    nodes.push(...childElems(node));
    const name =
      node.kind === "ref" ? node.ident.originalName : node.kind === "type" ? node.name.originalName : "";
    if (COMPOSITE_PREFIXES.some((prefix) => name.startsWith(prefix))) return true;
  }
  return false;
}

function callAsWgsl(source: ExpressionSource): ParsedExpression {
  const called = toWgslFunction(source);
  return {
    hasIrForm: false,
    apply: (...args) => ({ value: new Expr("wgsl", source.resultType, args, called), overflow: FALSE }),
  };
}

/** Parses and checks an expression. */
export function parseExpression(source: ExpressionSource): ParsedExpression {
  const { resultType } = source;
  const tree = parseSyntax(source);
  if (usesComposites(tree)) return callAsWgsl(source);
  const names = Object.keys(source.parameters);
  const lower = (args: readonly Expr[]): Typed =>
    new Lowering(source, Object.fromEntries(names.map((name, index) => [name, args[index]!]))).lowerRoot(
      tree,
    );

  const { value } = lower(Object.values(source.parameters).map(createVariable));
  if (value.type !== resultType && !widensTo(value.type, resultType)) {
    // Converting the whole of a 32-bit expression would keep its overflow.
    const fix =
      getBitWidth(resultType) > getBitWidth(value.type) && names.length > 0
        ? `Write ${resultType}(${names[0]}) for each ${names[0]}, to compute in ${resultType}`
        : `Convert it with ${resultType}(…)`;
    throw createError(source, 0, `its type is ${value.type}. ${fix}`);
  }
  const nodeCount = collectNodes([value]).length;
  if (nodeCount > MAX_NODES) {
    // A driver has no transcendental functions in 64 bits.
    if (getBitWidth(value.type) === 32) return callAsWgsl(source);
    throw createError(source, 0, `it expands to ${nodeCount} operations, and the limit is ${MAX_NODES}`);
  }
  return {
    hasIrForm: true,
    apply(...args) {
      const result = lower(args);
      return { ...result, value: result.value.convert(resultType) };
    },
  };
}
