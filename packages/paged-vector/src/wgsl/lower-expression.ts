// Expressions to the IR. Each await moves out into a statement, after whatever was to be evaluated before it.
import {
  type AbstractElem,
  type BinaryExpression,
  boolType,
  childElems,
  type ExpressionElem,
  type FunctionCallExpression,
  type RefIdentElem,
} from "wesl/core";
import type { Code } from "./code.ts";
import { compose, type Expression, isPointer, named, type Statement } from "./ir.ts";
import { lowerBroadcast, lowerVerb } from "./lower-verb.ts";
import { calleeOf } from "./parse.ts";
import type { Scope } from "./scope.ts";

/** naga cannot pass a pointer to a part of a variable, so such a part goes through a copy. */
function lendsPart({ parsed }: Scope, argument: ExpressionElem): boolean {
  const type = parsed.typeOf(argument);
  if (type.kind !== "ptr" || type.space !== "function") return false;
  if (argument.kind === "ref") return parsed.declarationOf(argument.ident)?.declElem?.kind !== "param";
  return !(argument.kind === "unary-expression" && argument.expression.kind === "ref");
}

/** Whether a call in the expression has to become a statement of its own. */
export function movesOut(scope: Scope, node: AbstractElem): boolean {
  if (node.kind === "call-expression") {
    const { parsed } = scope;
    const own = parsed.declarationOf(calleeOf(node))?.declElem?.kind === "fn";
    if (
      parsed.awaited.has(node.start) ||
      (own && node.arguments.some((argument) => lendsPart(scope, argument)))
    )
      return true;
  }
  return childElems(node).some((child) => movesOut(scope, child));
}

/** Makes the call a statement, and returns its result. */
function moveOut(
  scope: Scope,
  node: FunctionCallExpression,
  call: Expression,
  out: Statement[],
): Expression | undefined {
  const { at, type, callee } = call;
  const copiesBack: Statement[] = [];
  // A resumed block makes the call again, and must not evaluate the arguments again.
  const operands = call.operands.map((operand, i): Expression => {
    if (!isPointer(operand)) return scope.freeze(operand, out, callee!.parameters[i]!.variable.type);
    const pointer = scope.freezePath(operand, out);
    if (operand.type.kind !== "ptr" || !lendsPart(scope, node.arguments[i]!)) return pointer;
    const part: Expression = { ...compose(at, operand.type.elem, "*(", pointer, ")"), form: "pointer" };
    const variable = scope.temporary(at, part.type, "var");
    out.push({ kind: "declare", at, variable, value: part });
    copiesBack.push({ kind: "assign", at, target: part, operator: "=", value: named(variable, at) });
    return { ...compose(at, operand.type, "&", named(variable, at)), form: "pointer" };
  });
  const value = { ...call, operands };
  const variable = callee!.returns ? scope.temporary(at, type) : undefined;
  if (callee!.awaits) out.push({ kind: "await", at, value, variable });
  else out.push(variable ? { kind: "declare", at, variable, value } : { kind: "evaluate", at, value });
  out.push(...copiesBack);
  return variable && named(variable, at);
}

function lowerOperands(
  scope: Scope,
  nodes: readonly ExpressionElem[],
  out: Statement[],
  firstIsPath = false,
): Expression[] {
  const lastMoved = nodes.findLastIndex((node) => movesOut(scope, node));
  return nodes.map((node, i) => {
    const operand = lowerExpression(scope, node, out);
    if (i >= lastMoved) return operand;
    return i === 0 && firstIsPath ? scope.freezePath(operand, out) : scope.freeze(operand, out);
  });
}

/** The node's own text, around its children. */
function partsOf(scope: Scope, node: ExpressionElem, children: readonly ExpressionElem[]): (Code | number)[] {
  const gap = (i: number): Code =>
    scope.quote(children[i - 1]?.end ?? node.start, children[i]?.start ?? node.end);
  return [...children.flatMap((_, i) => [gap(i), i]), gap(children.length)];
}

function lowerName(scope: Scope, node: RefIdentElem): Expression {
  const { parsed } = scope;
  const declaration = parsed.declarationOf(node.ident);
  const variable = declaration && scope.variableOf(declaration);
  if (variable) return scope.pointers.get(variable) ?? named(variable, node.start);
  return {
    form: "value",
    at: node.start,
    type: parsed.typeOf(node),
    operands: [],
    parts: partsOf(scope, node, []),
  };
}

/** The right side runs only if the left has not settled the result. */
function lowerShortCircuit(scope: Scope, node: BinaryExpression, out: Statement[]): Expression {
  const at = node.start;
  const variable = scope.temporary(at, boolType, "var");
  const result = named(variable, at);
  out.push({ kind: "declare", at, variable, value: lowerExpression(scope, node.left, out) });
  const body: Statement[] = [];
  body.push({
    kind: "assign",
    at,
    target: result,
    operator: "=",
    value: lowerExpression(scope, node.right, body),
  });
  const value = node.operator.value === "&&" ? result : compose(at, boolType, "!", result);
  out.push({ kind: "if", at, value, body, otherwise: [] });
  return compose(at, boolType, result);
}

/** Returns nothing for a call that has no result and is wholly in `out`. */
export function lowerCall(
  scope: Scope,
  node: FunctionCallExpression,
  out: Statement[],
): Expression | undefined {
  const { parsed } = scope;
  const at = node.start;
  const type = parsed.typeOf(node);
  const name = calleeOf(node);
  const verb = parsed.verbOf(node);
  const declaration = verb ? undefined : parsed.declarationOf(name);
  const callee = declaration?.declElem?.kind === "fn" ? scope.routineOf(declaration, at) : undefined;
  const used = parsed.verbs.get(at);
  const label = used ? `${used.vector}.${used.verb}` : name.originalName;
  const parks = verb?.parks ?? callee?.awaits ?? false;
  if (parks && !parsed.awaited.has(at))
    scope.fail(at, `\`${label}\` may park, so write \`await\` before it.`);
  if (!parks && parsed.awaited.has(at)) scope.fail(at, `\`${label}\` never parks, so it takes no \`await\`.`);

  const operands = lowerOperands(scope, node.arguments, out);
  if (verb) return lowerVerb(scope, { at, type, label, verb, operands }, out);
  if (label === "broadcast" && parsed.isUnknown(name)) return lowerBroadcast(scope, at, type, operands);
  if (callee) {
    const { parameters, collective } = callee;
    if (operands.length !== parameters.length)
      scope.fail(at, `\`${label}\` takes ${parameters.length} arguments, not ${operands.length}.`);
    const call: Expression = { form: "call", at, type, operands, parts: [], label, callee, collective };
    const stays = !parks && !node.arguments.some((argument) => lendsPart(scope, argument));
    return stays ? call : moveOut(scope, node, call, out);
  }

  // The type's own operands come last, as they are constants, and may be local ones.
  const types = [node.function, ...(node.templateArgs ?? [])];
  const parts = partsOf(scope, node, [...types, ...node.arguments]).map((part) =>
    typeof part === "number" ? (part + operands.length) % (types.length + operands.length) : part,
  );
  operands.push(...lowerOperands(scope, types, out));
  const builtin = { at, type, operands, parts, label };
  if (declaration) return { ...builtin, form: "value" };
  if (/^(atomic|subgroup|quad)[A-Z]/.test(label)) return { ...builtin, form: "call", varies: true };
  if (label === "workgroupUniformLoad") return { ...builtin, form: "call", varies: false, collective: true };
  if (/^(workgroup|storage)Barrier$/.test(label)) return { ...builtin, form: "call", collective: true };
  return { ...builtin, form: "value", varies: label === "arrayLength" ? false : undefined };
}

function formOf(node: ExpressionElem): Expression["form"] {
  switch (node.kind) {
    case "component-expression":
      return "index";
    case "component-member-expression":
      return "member";
    case "parenthesized-expression":
      return "pointer";
    case "unary-expression":
      return "&*".includes(node.operator.value) ? "pointer" : "value";
    case "binary-expression":
      return node.operator.value === "&&" || node.operator.value === "||" ? "logic" : "value";
    default:
      return "value";
  }
}

export function lowerExpression(scope: Scope, node: ExpressionElem, out: Statement[]): Expression {
  if (node.kind === "ref") return lowerName(scope, node);
  if (node.kind === "call-expression")
    return lowerCall(scope, node, out) ?? scope.fail(node.start, "this call has no result.");
  const form = formOf(node);
  if (node.kind === "binary-expression" && form === "logic" && movesOut(scope, node.right))
    return lowerShortCircuit(scope, node, out);

  const children =
    node.kind === "type"
      ? (node.templateParams ?? [])
      : (childElems(node).filter(({ kind }) => kind !== "name") as ExpressionElem[]);
  return {
    form,
    at: node.start,
    type: scope.parsed.typeOf(node),
    operands: lowerOperands(scope, children, out, form === "index"),
    parts: partsOf(scope, node, children),
    label:
      node.kind === "component-member-expression"
        ? node.access.name
        : node.kind === "binary-expression"
          ? node.operator.value
          : undefined,
  };
}
