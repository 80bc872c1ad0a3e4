import { type AbstractElem, concretize, type DeclIdent, type Type } from "wesl/core";
import { type Code, errorAt } from "./code.ts";
import {
  type Expression,
  isPointer,
  named,
  type Routine,
  rootOf,
  type Statement,
  subexpressions,
  type Variable,
} from "./ir.ts";
import type { Parsed } from "./parse.ts";

function kindOf({ declElem: node, isGlobal }: DeclIdent): Variable["kind"] | undefined {
  if (node?.kind === "let" || node?.kind === "var") return node.kind;
  if (node?.kind === "param") return "parameter";
  if (node?.kind === "const") return isGlobal ? undefined : "const";
  if (node?.kind !== "gvar") return undefined;
  const [space, access] = node.template?.map(({ name }) => name) ?? [];
  if (space === "private" || space === "workgroup") return space;
  return access === "read_write" ? "storage" : "uniform";
}

/** The names of one kernel while it is lowered. */
export class Scope {
  readonly parsed: Parsed;
  readonly routineOf: (declaration: DeclIdent, at: number) => Routine;
  /** What each `let` of a pointer stands for. */
  readonly pointers: Map<Variable, Expression> = new Map();
  /** The types that are broadcast, each with a function of its own. */
  readonly broadcasts: Type[] = [];
  /** Every vec2u that a verb is given. */
  readonly wideOffsets: Expression[] = [];
  readonly #variables = new Map<DeclIdent, Variable>();
  #count = 0;

  constructor(parsed: Parsed, routineOf: Scope["routineOf"]) {
    this.parsed = parsed;
    this.routineOf = routineOf;
  }

  fail(at: number, reason: string): never {
    throw errorAt(this.parsed.source, at, reason);
  }

  quote(start: number, end: number): Code {
    return { at: start, code: this.parsed.text.slice(start, end), exact: true };
  }

  quoteAll(nodes: readonly AbstractElem[] = []): Code {
    return nodes.map((node) => ("start" in node ? [this.quote(node.start, node.end), " "] : ""));
  }

  /** Nothing for a type, a function or a module-scope constant. */
  variableOf(declaration: DeclIdent): Variable | undefined {
    const kind = kindOf(declaration);
    if (!kind || this.#variables.has(declaration)) return this.#variables.get(declaration);
    const label = declaration.originalName;
    const name = declaration.isGlobal ? label : `${label}_sw${this.#count++}`;
    const type = this.parsed.typeOfVariable(declaration);
    const variable = { name, label, at: declaration.declElem!.start, type, kind };
    this.#variables.set(declaration, variable);
    return variable;
  }

  temporary(at: number, type: Type, kind: "let" | "var" = "let"): Variable {
    return { name: `value_sw${this.#count++}`, label: "this value", at, type: concretize(type), kind };
  }

  /** Evaluates the expression now, and returns one that has that value later. */
  freeze(value: Expression, out: Statement[], type: Type = value.type): Expression {
    if (isPointer(value)) return this.freezePath(value, out);
    const changes = (part: Expression): boolean => part.form === "call" || rootOf(part) !== undefined;
    if (![...subexpressions(value)].some(changes)) return value;
    return this.spill(value, out, type);
  }

  spill(value: Expression, out: Statement[], type: Type = value.type): Expression {
    const variable = this.temporary(value.at, type);
    out.push({ kind: "declare", at: value.at, variable, value });
    return named(variable, value.at);
  }

  /** Evaluates the indices of a reference or pointer now, so that it names the same memory later. */
  freezePath(path: Expression, out: Statement[]): Expression {
    if (!rootOf(path)) return path.type.kind === "ptr" ? path : this.freeze(path, out);
    const operands = path.operands.map((operand, i) =>
      i === 0 ? this.freezePath(operand, out) : this.freeze(operand, out),
    );
    return { ...path, operands };
  }
}
