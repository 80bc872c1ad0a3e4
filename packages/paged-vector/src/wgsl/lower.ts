// Functions and statements to the IR.
import {
  type AssignElem,
  type BlockElem,
  boolType,
  type DeclIdent,
  type ExpressionElem,
  type FnElem,
  type ForElem,
  type LoopElem,
  type Statement as StatementElem,
  type WhileElem,
} from "wesl/core";
import { hoistChecks } from "./bounds.ts";
import { type Code, errorAt, join } from "./code.ts";
import {
  compose,
  type Expression,
  expressionsIn,
  hasSite,
  isHold,
  isPointer,
  named,
  type Routine,
  rootOf,
  type Statement,
} from "./ir.ts";
import { lowerCall, lowerExpression, movesOut } from "./lower-expression.ts";
import type { Parsed } from "./parse.ts";
import { printExpression } from "./print.ts";
import { Scope } from "./scope.ts";
import { requireWideArithmetic } from "./wide.ts";

export interface Program {
  readonly scope: Scope;
  /** Each after those that it calls. */
  readonly routines: readonly Routine[];
  readonly main: Routine;
}

const constant = (scope: Scope, node: ExpressionElem): Code =>
  printExpression(lowerExpression(scope, node, []));

function lowerBody(scope: Scope, { body }: BlockElem): Statement[] {
  const out: Statement[] = [];
  for (const node of body) lowerStatement(scope, node, out);
  return out;
}

function breakIf(at: number, value: Expression): Statement {
  return { kind: "if", at, value, body: [{ kind: "break", at }], otherwise: [] };
}

function loopOf(
  scope: Scope,
  at: number,
  body: Statement[],
  continuing: Statement[],
  value?: Expression,
): Statement[] {
  if (!hasSite(continuing)) return [{ kind: "loop", at, body, continuing, value }];
  // A block parks by returning, which WGSL forbids in `continuing`. So that part moves to the top of the next turn.
  const variable = scope.temporary(at, boolType, "var");
  const again = named(variable, at);
  const top: Statement[] = [
    {
      kind: "if",
      at,
      value: again,
      body: [...continuing, ...(value ? [breakIf(value.at, value)] : [])],
      otherwise: [],
    },
    { kind: "assign", at, target: again, operator: "=", value: compose(at, boolType, "true") },
  ];
  return [
    { kind: "declare", at, variable, value: compose(at, boolType, "false") },
    { kind: "loop", at, body: [...top, ...body], continuing: [] },
  ];
}

function lowerLoop(scope: Scope, node: LoopElem | ForElem | WhileElem, out: Statement[]): void {
  const at = node.start;
  const continuing: Statement[] = [];
  if (node.kind === "loop") {
    const body: Statement[] = [];
    let exit: Expression | undefined;
    for (const inner of node.body.body) if (inner.kind !== "continuing") lowerStatement(scope, inner, body);
    for (const inner of node.continuing?.body.body ?? []) {
      if (inner.kind === "break" && inner.condition)
        exit = lowerExpression(scope, inner.condition, continuing);
      else lowerStatement(scope, inner, continuing);
    }
    out.push(...loopOf(scope, at, body, continuing, exit));
    return;
  }
  if (node.kind === "for" && node.init) lowerStatement(scope, node.init, out);
  const test: Statement[] = [];
  const value = node.condition && lowerExpression(scope, node.condition, test);
  const written = lowerBody(scope, node.body);
  if (node.kind === "for" && node.update) lowerStatement(scope, node.update, continuing);
  const { checks, body } =
    value && test.length === 0 ? hoistChecks(value, written, continuing) : { checks: [], body: written };
  if (value)
    test.push({ kind: "if", at: value.at, value, body: [], otherwise: [{ kind: "break", at: value.at }] });
  out.push(...checks, ...loopOf(scope, at, [...test, ...body], continuing));
}

function isInHold({ form, operands: [base] }: Expression): boolean {
  if (form === "pointer") return isInHold(base!);
  return form === "member" && isHold(base!.type.kind === "ptr" ? base!.type.elem : base!.type);
}

/** A `let` may become a `var`, so the driver's compiler would not notice. */
function lowerTarget(scope: Scope, node: ExpressionElem, out: Statement[]): Expression {
  const target = lowerExpression(scope, node, out);
  if (isInHold(target)) scope.fail(node.start, "a Hold cannot be changed. Take a new one.");
  if (rootOf(target) && !isPointer(target)) return target;
  return scope.fail(node.start, "only a `var`, or a part of one, can be assigned to.");
}

function lowerAssignment(scope: Scope, { start: at, lhs, op, rhs }: AssignElem, out: Statement[]): Statement {
  if (lhs.kind === "phony")
    return { kind: "evaluate", at, prefix: "_ = ", value: lowerExpression(scope, rhs, out) };
  const moves = movesOut(scope, rhs);
  const reference = lowerTarget(scope, lhs, out);
  const target = moves ? scope.freezePath(reference, out) : reference;
  if (!moves || op.value === "=")
    return { kind: "assign", at, target, operator: op.value, value: lowerExpression(scope, rhs, out) };
  const old = scope.spill(target, out);
  const value = compose(
    at,
    target.type,
    old,
    ` ${op.value.slice(0, -1)} (`,
    lowerExpression(scope, rhs, out),
    ")",
  );
  return { kind: "assign", at, target, operator: "=", value: { ...value, label: op.value } };
}

/** Returns the statement that follows what it adds to `out`, if there is one. */
function lowered(scope: Scope, node: StatementElem, out: Statement[]): Statement | undefined {
  const at = node.start;
  const lower = (expression: ExpressionElem): Expression => lowerExpression(scope, expression, out);
  switch (node.kind) {
    case "let":
    case "var":
    case "const": {
      const variable = scope.variableOf(node.name.decl.ident)!;
      const value = node.init && lower(node.init);
      if (!value || node.kind !== "let" || !isPointer(variable))
        return {
          kind: "declare",
          at,
          variable,
          value,
          type: node.name.typeRef && constant(scope, node.name.typeRef),
        };
      scope.pointers.set(variable, {
        ...compose(at, variable.type, "(", scope.freezePath(value, out), ")"),
        form: "pointer",
      });
      return undefined;
    }
    case "assign":
      return lowerAssignment(scope, node, out);
    case "increment":
    case "decrement":
      return {
        kind: "assign",
        at,
        target: lowerTarget(scope, node.target, out),
        operator: node.kind === "increment" ? "++" : "--",
      };
    case "call": {
      const value = lowerCall(scope, node.call, out);
      return value && value.form !== "name" ? { kind: "evaluate", at, value } : undefined;
    }
    case "assert":
      return { kind: "evaluate", at, prefix: "const_assert ", value: lower(node.expression) };
    case "block":
      return { kind: "block", at, body: lowerBody(scope, node) };
    case "if": {
      const value = lower(node.condition);
      const body = lowerBody(scope, node.body);
      const otherwise = node.else?.kind === "block" ? lowerBody(scope, node.else) : [];
      if (node.else?.kind === "if") lowerStatement(scope, node.else, otherwise);
      return { kind: "if", at, value, body, otherwise };
    }
    case "switch": {
      const value = lower(node.selector);
      const clauses = node.clauses.map(({ selectors, body }) => ({
        selectors: join(
          selectors.map((selector) => (selector === "default" ? selector : constant(scope, selector))),
          ", ",
        ),
        body: lowerBody(scope, body),
      }));
      return { kind: "switch", at, value, clauses };
    }
    case "loop":
    case "for":
    case "while":
      return void lowerLoop(scope, node, out);
    case "return":
      return { kind: "return", at, value: node.value && lower(node.value) };
    case "break":
      return node.condition
        ? scope.fail(at, "`break if` can only end a `continuing` block.")
        : { kind: "break", at };
    case "continue":
      return { kind: "continue", at };
    case "empty":
      return undefined;
    default:
      return scope.fail(at, `\`${node.kind}\` cannot be used here.`);
  }
}

function lowerStatement(scope: Scope, node: StatementElem, out: Statement[]): void {
  const statement = lowered(scope, node, out);
  if (statement) out.push(statement);
}

function lowerFunction(scope: Scope, node: FnElem): Routine {
  const parameters = node.params.map(({ name, start }) => ({
    variable: scope.variableOf(name.decl.ident)!,
    type: constant(scope, name.typeRef ?? scope.fail(start, "a parameter needs a type.")),
  }));
  const body = lowerBody(scope, node.body);
  const awaits = hasSite(body);
  return {
    name: node.name.ident.originalName,
    at: node.name.start,
    attributes: scope.quoteAll(node.attributes),
    parameters,
    returns: node.returnType && constant(scope, node.returnType),
    body,
    awaits,
    collective: awaits || [...expressionsIn(body)].some(({ collective }) => collective),
  };
}

export function lower(parsed: Parsed): Program {
  const routines = new Map<DeclIdent, Routine>();
  const started = new Set<DeclIdent>();
  const scope: Scope = new Scope(parsed, (declaration, at) => {
    if (!routines.has(declaration)) {
      if (started.has(declaration))
        scope.fail(at, `\`${declaration.originalName}\` calls itself, which WGSL forbids.`);
      started.add(declaration);
      routines.set(declaration, lowerFunction(scope, declaration.declElem as FnElem));
    }
    return routines.get(declaration)!;
  });
  for (const node of parsed.declarations) {
    if (node.kind !== "fn") continue;
    if (
      node.attributes?.some(
        ({ attribute }) => attribute.kind === "@attribute" && attribute.name !== "must_use",
      )
    )
      scope.fail(
        node.start,
        "a paged kernel starts at a plain `fn main(block: u32, lane: u32)`, and `workgroupSize` is an option.",
      );
    scope.routineOf(node.name.ident, node.start);
  }
  const main = [...routines.values()].find(({ name }) => name === "main");
  if (!main) throw errorAt(parsed.source, undefined, "there is no `fn main(block: u32, lane: u32)`.");
  const isU32 = ({ variable: { type } }: Routine["parameters"][0]): boolean =>
    type.kind === "scalar" && type.scalar === "u32";
  if (main.returns || main.parameters.length > 2 || !main.parameters.every(isU32))
    scope.fail(main.at, "write this as `fn main(block: u32, lane: u32)`.");
  requireWideArithmetic(scope, [...routines.values()]);
  return { scope, routines: [...routines.values()], main };
}
