// A kernel's syntax tree, from wesl, with its names resolved and its types inferred.
import { correctPrecedence } from "@spillway/kernels/expressions";
import {
  type AbstractElem,
  boolType,
  childElems,
  concretize,
  type DeclIdent,
  type ExpressionElem,
  type FunctionCallExpression,
  firstError,
  parseSrcModule,
  type RefIdent,
  refDecl,
  refTarget,
  type ScalarKind,
  scalarType,
  type Type,
  typeOfDecl,
  typeOfExpr,
  u32Type,
  unknownType,
  vecType,
  voidType,
} from "wesl/core";
import { errorAt } from "./code.ts";
import { HOLD_STRUCT } from "./layout.ts";
import { nameOf, resolveNames } from "./names.ts";
import type { Masked } from "./tokens.ts";
import { HELPERS, VERBS, type Verb } from "./verbs.ts";

export interface Parsed extends Masked {
  /** The kernel's own, then those that were added to `text` for it. */
  readonly declarations: readonly AbstractElem[];
  declarationOf(name: RefIdent): DeclIdent | undefined;
  isUnknown(name: RefIdent): boolean;
  typeOf(expression: ExpressionElem): Type;
  typeOfVariable(declaration: DeclIdent): Type;
  /** The type of a vector's elements, where the job has said. */
  elementOf(vector: string): Type;
  /** The verb or helper that this calls, if it is one. */
  verbOf(call: FunctionCallExpression): Verb | undefined;
}

export const calleeOf = ({ function: callee }: FunctionCallExpression): RefIdent =>
  callee.kind === "type" ? callee.name : callee.ident;

function treeOf(source: string, text: string): ReturnType<typeof parseSrcModule> {
  const tree = parseSrcModule({ modulePath: "package::kernel", debugFilePath: "kernel", src: text });
  const error = firstError(tree.diagnostics);
  if (error) throw errorAt(source, error.start, error.message);
  correctPrecedence(tree.moduleElem);
  return tree;
}

/** `paramsMembers` are those of a `params` that the kernel does not declare. */
export function parse(masked: Masked, elements: ReadonlyMap<string, string>, paramsMembers = ""): Parsed {
  const declared = new Set(treeOf(masked.source, masked.text).moduleElem.decls.map(nameOf));
  const paramsType = declared.has("Params") ? "Params" : paramsMembers && "sw_Params";
  const text = [
    masked.text,
    HOLD_STRUCT,
    declared.has("Hold") ? "" : "alias Hold = sw_Hold;",
    paramsType === "sw_Params" ? `struct sw_Params { ${paramsMembers} }` : "",
    paramsType && !declared.has("params") ? `var<uniform> params: ${paramsType};` : "",
  ].join(" ");
  const declarations = treeOf(masked.source, text).moduleElem.decls;
  const bindings = resolveNames(declarations, (at, name) => {
    throw errorAt(masked.source, at, `\`${name}\` is declared twice.`);
  });
  const context = { bindings };
  const hold = declarations.find((declaration) => nameOf(declaration) === "sw_Hold")!;
  const holdType = hold.kind === "struct" ? typeOfDecl(hold.name.ident, context) : unknownType;

  const parsed: Parsed = {
    ...masked,
    text,
    declarations,
    declarationOf: (name) => refDecl(name, bindings),
    isUnknown: (name) => refTarget(name, bindings) === "unbound",
    typeOf: (expression) => typeOfExpr(expression, context),
    typeOfVariable: (declaration) => typeOfDecl(declaration, context),
    elementOf: (vector) =>
      elements.has(vector) ? scalarType(elements.get(vector) as ScalarKind) : unknownType,
    verbOf(call) {
      const used = masked.verbs.get(call.start);
      if (used) return VERBS[used.verb];
      const callee = calleeOf(call);
      const name = callee.originalName;
      return parsed.isUnknown(callee) && Object.hasOwn(HELPERS, name) ? HELPERS[name] : undefined;
    },
  };

  const resultOf = (call: FunctionCallExpression): Type | undefined => {
    const first = (): Type =>
      call.arguments[0] ? concretize(parsed.typeOf(call.arguments[0])) : unknownType;
    const verb = parsed.verbOf(call);
    const callee = calleeOf(call);
    if (!verb) return parsed.isUnknown(callee) && callee.originalName === "broadcast" ? first() : undefined;
    if (verb.returns === "element") return parsed.elementOf(masked.verbs.get(call.start)!.vector);
    const wide = vecType(2, u32Type);
    if (verb.returns === "offset") return first().kind === "vector" ? wide : u32Type;
    return verb.returns ? { hold: holdType, number: u32Type, wide, bool: boolType }[verb.returns] : voidType;
  };
  // wesl looks in its table before it infers, and an expression's type depends only on those before it.
  const supplyTypes = (node: AbstractElem): void => {
    childElems(node).forEach(supplyTypes);
    // Before a job names the dtypes, it must still be known what is a pointer.
    if (
      node.kind === "unary-expression" &&
      node.operator.value === "&" &&
      parsed.typeOf(node).kind === "unknown"
    )
      bindings.expressionTypes.set(node, { kind: "ptr", space: "function", elem: unknownType });
    if (node.kind !== "call-expression") return;
    const type = resultOf(node);
    if (type) bindings.expressionTypes.set(node, type);
  };
  declarations.forEach(supplyTypes);
  return parsed;
}
