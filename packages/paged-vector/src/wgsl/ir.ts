// A kernel's functions in a small form that the analyses and the printer share. Every loop is a `loop`, every
// await is a statement of its own, locals have unique names, and no local is a pointer.
import type { Type } from "wesl/core";
import type { Code } from "./code.ts";

export interface Variable {
  readonly name: string;
  /** As the user wrote it. */
  readonly label: string;
  readonly at: number;
  readonly type: Type;
  /** A `uniform` is any module-scope value that kernels cannot change. */
  readonly kind: "let" | "var" | "const" | "parameter" | "uniform" | "private" | "workgroup" | "storage";
}

/**
 * `parts` prints it, with a number standing for that operand. `member`, `index` and `pointer` (`&`, `*` and
 * brackets) lead to the memory of their first operand, if it has any.
 */
export interface Expression {
  readonly form: "name" | "member" | "index" | "pointer" | "logic" | "call" | "value";
  readonly at: number;
  readonly type: Type;
  readonly operands: readonly Expression[];
  readonly parts: readonly (Code | number)[];
  readonly variable?: Variable;
  /** The member, the operator, or what the user called. */
  readonly label?: string;
  readonly callee?: Routine;
  /** For a `get` or a `set`, its function in the runtime. */
  readonly access?: string;
  /** The whole workgroup must make this call, and a verb's operands must agree too. */
  readonly collective?: boolean;
  /** Whether the result differs between lanes, where the operands do not decide that. */
  readonly varies?: boolean;
}

export interface Clause {
  readonly selectors: Code;
  readonly body: readonly Statement[];
}

/** What a block waits for. The verbs before it have said which pages and elements. */
export type Wait = "fetch" | "flush";

export type Statement = { readonly at: number } & (
  | {
      readonly kind: "declare";
      readonly variable: Variable;
      readonly type?: Code;
      readonly value?: Expression;
    }
  | {
      readonly kind: "assign";
      readonly target: Expression;
      readonly operator: string;
      readonly value?: Expression;
    }
  | { readonly kind: "evaluate"; readonly value: Expression; readonly prefix?: string }
  | { readonly kind: "park"; readonly wait: Wait; readonly label: string }
  | { readonly kind: "await"; readonly value: Expression; readonly variable?: Variable }
  | { readonly kind: "block"; readonly body: readonly Statement[] }
  | {
      readonly kind: "if";
      readonly value: Expression;
      readonly body: readonly Statement[];
      readonly otherwise: readonly Statement[];
    }
  | { readonly kind: "switch"; readonly value: Expression; readonly clauses: readonly Clause[] }
  /** `value` is the condition of its `break if`. */
  | {
      readonly kind: "loop";
      readonly body: readonly Statement[];
      readonly continuing: readonly Statement[];
      readonly value?: Expression;
    }
  | { readonly kind: "break" | "continue" }
  | { readonly kind: "return"; readonly value?: Expression }
);

export type StatementOf<Kind> = Statement & { readonly kind: Kind };

export interface Routine {
  readonly name: string;
  readonly at: number;
  readonly attributes: Code;
  readonly parameters: readonly { readonly variable: Variable; readonly type: Code }[];
  readonly returns: Code | undefined;
  readonly body: readonly Statement[];
  readonly awaits: boolean;
  /** It reaches a collective call, and so takes the block's state as a last parameter. */
  readonly collective: boolean;
}

export function bodiesOf(statement: Statement): readonly (readonly Statement[])[] {
  if (statement.kind === "if") return [statement.body, statement.otherwise];
  if (statement.kind === "loop") return [statement.body, statement.continuing];
  if (statement.kind === "switch") return statement.clauses.map(({ body }) => body);
  return statement.kind === "block" ? [statement.body] : [];
}

/** These statements and all inside them, in order. */
export function* within(body: readonly Statement[]): Generator<Statement> {
  for (const statement of body) {
    yield statement;
    for (const inner of bodiesOf(statement)) yield* within(inner);
  }
}

export function* subexpressions(expression: Expression): Generator<Expression> {
  yield expression;
  for (const operand of expression.operands) yield* subexpressions(operand);
}

export function* expressionsIn(body: readonly Statement[]): Generator<Expression> {
  for (const statement of within(body)) {
    if (statement.kind === "assign") yield* subexpressions(statement.target);
    if ("value" in statement && statement.value) yield* subexpressions(statement.value);
  }
}

export const isSite = ({ kind }: Statement): boolean => kind === "park" || kind === "await";

export function hasSite(body: readonly Statement[]): boolean {
  return body.some((statement) => isSite(statement) || bodiesOf(statement).some(hasSite));
}

const isPath = ({ form }: Expression): boolean => form === "member" || form === "index" || form === "pointer";

export const isPointer = ({ type }: Expression | Variable): boolean => type.kind === "ptr";

/** The variable, or pointer parameter, whose memory the expression names. */
export function rootOf(expression: Expression): Variable | undefined {
  if (isPath(expression)) return rootOf(expression.operands[0]!);
  const { variable } = expression;
  const holdsValue = ["let", "const", "parameter"].includes(variable?.kind ?? "");
  return holdsValue && !isPointer(variable!) ? undefined : variable;
}

/** The computed indices on the way from the root. */
export function indicesOf(expression: Expression): Expression[] {
  if (!isPath(expression)) return [];
  return [...indicesOf(expression.operands[0]!), ...expression.operands.slice(1)];
}

export const isHold = (type: Type): boolean => type.kind === "struct" && type.name === "sw_Hold";

export function named(variable: Variable, at: number): Expression {
  return { form: "name", at, type: variable.type, operands: [], parts: [variable.name], variable };
}

/** An expression of generated text and operands. */
export function compose(at: number, type: Type, ...pieces: readonly (string | Expression)[]): Expression {
  const operands = pieces.filter((piece) => typeof piece !== "string");
  let next = 0;
  const parts = pieces.map((piece) => (typeof piece === "string" ? piece : next++));
  return { form: "value", at, type, operands, parts };
}
