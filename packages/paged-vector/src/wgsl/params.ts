// Types for the members of a `params` that the kernel uses and does not declare.

import { ArrayError } from "@spillway/core";
import type { UniformValue } from "@spillway/gpu-buffer";
import {
  type AbstractElem,
  childElems,
  type DeclIdent,
  type ExpressionElem,
  elemScalar,
  type Type,
  u32Type,
} from "wesl/core";
import { errorAt } from "./code.ts";
import { calleeOf, type Parsed } from "./parse.ts";
import { parameterAt } from "./verbs.ts";

export interface ParamsUse {
  readonly at: number;
  /** The scalar type that the code around it asks for. */
  hint?: string | undefined;
}

/** The code does not tell the type, and its result would differ between an integer and a float. */
const MATTERS = "matters";

const HINTS: Readonly<Record<string, string>> = {
  f32: "f32",
  "abstract-float": "f32",
  i32: "i32",
  u32: "u32",
};
const SAME_TYPED = /^(min|max|clamp|abs|mix|fma|pow|step|smoothstep|select)$/;
const ONLY_FLOAT =
  /^(sqrt|inverseSqrt|exp2?|log2?|a?(sin|cos|tan)h?|atan2|floor|ceil|round|fract|pow|mix|fma|vec\df)$/;

/** The types that the place of a child tells of. `outer` is what the node's own place tells. */
function wanted(
  parsed: Parsed,
  node: AbstractElem,
  child: AbstractElem,
  outer: string | undefined,
): (Type | string | undefined)[] {
  const others = (nodes: readonly ExpressionElem[]): Type[] =>
    nodes.filter((other) => other !== child).map(parsed.typeOf);
  switch (node.kind) {
    case "parenthesized-expression":
    case "unary-expression":
      return [outer];
    case "component-member-expression":
    case "component-expression":
      return [child === node.base ? outer : u32Type];
    case "binary-expression":
      if (/<<|>>/.test(node.operator.value)) return [child === node.right ? u32Type : outer];
      if (/[<>=]|&&|\|\|/.test(node.operator.value)) return others([node.left, node.right]);
      return [
        ...others([node.left, node.right]),
        outer,
        /[-/]/.test(node.operator.value) ? MATTERS : undefined,
      ];
    case "assign":
      return node.lhs.kind === "phony" || /<<|>>/.test(node.op.value) ? [] : others([node.lhs]);
    case "let":
    case "var":
      return node.name.typeRef ? others([node.name.typeRef]) : [outer];
    case "call-expression": {
      const index = node.arguments.indexOf(child as ExpressionElem);
      const verb = parsed.verbOf(node);
      if (index < 0) return [];
      if (verb)
        return [
          parameterAt(verb, index) === "element"
            ? parsed.elementOf(parsed.verbs.get(node.start)!.vector)
            : u32Type,
        ];
      const callee = calleeOf(node);
      const declared = parsed.declarationOf(callee)?.declElem;
      const type = declared?.kind === "fn" ? declared.params[index]?.name.typeRef : undefined;
      if (type) return others([type]);
      if (ONLY_FLOAT.test(callee.originalName)) return ["f32"];
      return SAME_TYPED.test(callee.originalName) ? [...others(node.arguments), outer] : [];
    }
    default:
      return [];
  }
}

const best = (hints: readonly (string | undefined)[]): string | undefined =>
  hints.find((hint) => hint && hint !== MATTERS) ?? hints.find(Boolean);

function collect(parsed: Parsed, uses: Map<string, ParamsUse>): void {
  const hintOf = (type: Type | string | undefined): string | undefined =>
    typeof type === "object" ? HINTS[elemScalar(type)?.scalar ?? ""] : type;
  /** What the uses of a local tell of it. Statements are visited last first, so they come before its declaration. */
  const locals = new Map<DeclIdent | undefined, string | undefined>();
  const visit = (node: AbstractElem, given: string | undefined, returned: string | undefined): void => {
    const hint = node.kind === "let" || node.kind === "var" ? locals.get(node.name.decl.ident) : given;
    if (node.kind === "ref") {
      const declaration = parsed.declarationOf(node.ident);
      locals.set(declaration, best([locals.get(declaration), hint]));
    }
    if (node.kind === "component-member-expression" && node.base.kind === "ref") {
      const { ident } = node.base;
      const isSupplied =
        (parsed.declarationOf(ident)?.declElem?.start ?? Number.POSITIVE_INFINITY) >= parsed.source.length;
      if (ident.originalName === "params" && isSupplied)
        uses.set(node.access.name, { at: node.start, hint: best([uses.get(node.access.name)?.hint, hint]) });
    }
    const result = node.kind === "fn" ? hintOf(node.returnType && parsed.typeOf(node.returnType)) : returned;
    for (const child of childElems(node).toReversed())
      visit(
        child,
        node.kind === "return" ? result : best(wanted(parsed, node, child, hint).map(hintOf)),
        result,
      );
  };
  for (const declaration of parsed.declarations) visit(declaration, undefined, undefined);
}

/** By member. Each type that is learned may tell of others, so the kernel is parsed again with those so far. */
export function paramsUses(parseWith: (members: string) => Parsed): Map<string, ParamsUse> {
  const uses = new Map<string, ParamsUse>();
  for (let members = ""; ; ) {
    const parsed = parseWith(members);
    collect(parsed, uses);
    const known = [...uses]
      .flatMap(([name, { hint }]) => (hint && hint !== MATTERS ? `${name}: ${hint}` : []))
      .join(", ");
    if (known !== members) {
      members = known;
      continue;
    }
    const [name, unsure] = [...uses].findLast(([, { hint }]) => hint === MATTERS) ?? [];
    if (!unsure) return uses;
    const reason = `the code does not say whether \`params.${name}\` is an integer or a float, and the result depends on that. Declare \`struct Params\`.`;
    throw errorAt(parsed.source, unsure.at, reason);
  }
}

function typeOfValue(name: string, value: unknown, hint: string | undefined): string {
  const list =
    typeof value === "object" && value !== null ? Array.from(value as ArrayLike<unknown>) : [value];
  const numbers = list.filter((item) => typeof item === "number" || typeof item === "boolean").map(Number);
  if (numbers.length < list.length || list.length < (typeof value === "object" ? 2 : 1) || list.length > 4) {
    const found =
      value === undefined
        ? "was not given"
        : "is neither a number nor a list of 2 to 4. Declare `struct Params`";
    throw new ArrayError("INVALID_ARGUMENT", `The kernel uses params.${name}, which ${found}.`, { name });
  }
  const whole = numbers.every(Number.isInteger);
  const scalar = hint ?? (whole ? (numbers.some((number) => number < 0) ? "i32" : "u32") : "f32");
  if (list.length > 1) return `vec${list.length}<${scalar}>`;
  return scalar === "u32" && Number.isSafeInteger(value) && numbers[0]! >= 2 ** 32 ? "vec2u" : scalar;
}

/** The members of the struct, and their values. A whole number from 2^32 up becomes a wide index. */
export function typeParams(
  uses: ReadonlyMap<string, ParamsUse>,
  params: unknown,
): { members: string; values: UniformValue } {
  const members = [...uses].map(([name, { hint }]) => {
    const value = (params as Record<string, number> | undefined)?.[name];
    const type = typeOfValue(name, value, hint);
    return {
      name,
      type,
      value: type === "vec2u" ? [value! % 2 ** 32, Math.floor(value! / 2 ** 32)] : value!,
    };
  });
  return {
    members: members.map(({ name, type }) => `${name}: ${type}`).join(", "),
    values: Object.fromEntries(members.map(({ name, value }) => [name, value])),
  };
}
