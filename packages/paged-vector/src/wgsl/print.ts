// The IR as WGSL, a statement to a line.
import { type Code, code, join } from "./code.ts";
import type { Expression, Routine, Statement, Variable } from "./ir.ts";

const NONE: ReadonlySet<Variable> = new Set();

export function printCall({ at, operands, callee }: Expression, name: string = callee!.name): Code {
  const list = [...operands.map(printExpression), ...(callee!.collective ? ["sw_state"] : [])];
  return { at, code: code`${name}(${join(list, ", ")})` };
}

export function printExpression(expression: Expression): Code {
  if (expression.callee) return printCall(expression);
  const { at, parts, operands } = expression;
  return {
    at,
    code: parts.map((part) => (typeof part === "number" ? printExpression(operands[part]!) : part)),
  };
}

function unplaced(statement: Statement, hoisted: ReadonlySet<Variable>): Code {
  const block = (body: readonly Statement[]): Code => code`{\n${printBody(body, hoisted)}}`;
  const value = "value" in statement && statement.value ? printExpression(statement.value) : "";
  switch (statement.kind) {
    case "declare": {
      const { variable, type } = statement;
      const initial = value || (type ? code`${type}()` : "");
      if (hoisted.has(variable)) return variable.kind === "const" ? "" : code`${variable.name} = ${initial};`;
      return code`${variable.kind} ${variable.name}${type ? [": ", type] : ""}${initial && [" = ", initial]};`;
    }
    case "assign":
      return code`${printExpression(statement.target)} ${statement.operator} ${value};`;
    case "evaluate":
      return code`${statement.prefix ?? ""}${value};`;
    case "block":
      return block(statement.body);
    case "if": {
      const { body, otherwise } = statement;
      const chained = otherwise.length === 1 && otherwise[0]!.kind === "if";
      const rest = chained ? printBody(otherwise, hoisted) : block(otherwise);
      return code`if ${value} ${block(body)}${otherwise.length > 0 ? [" else ", rest] : ""}`;
    }
    case "switch":
      return code`switch ${value} {\n${statement.clauses.map(({ selectors, body }) => code`case ${selectors}: ${block(body)}\n`)}}`;
    case "loop":
      return printLoop(statement, printBody(statement.body, hoisted), hoisted);
    case "return":
      return code`return ${value};`;
    default:
      return `${statement.kind};`;
  }
}

export function printLoop(
  loop: Statement & { kind: "loop" },
  body: Code,
  hoisted: ReadonlySet<Variable>,
): Code {
  const exit = loop.value ? code`break if ${printExpression(loop.value)};\n` : "";
  return code`loop {\n${body}continuing {\n${printBody(loop.continuing, hoisted)}${exit}}\n}`;
}

/** Variables in `hoisted` are declared at the top of the function. No statement may hold an await. */
export function printBody(body: readonly Statement[], hoisted: ReadonlySet<Variable> = NONE): Code {
  return body.map((statement) => ({ at: statement.at, code: [unplaced(statement, hoisted), "\n"] }));
}

/** `rename` gives the name of a parameter. */
export function printFunction(
  { at, attributes, parameters, collective, returns }: Routine,
  name: string,
  body: Code,
  rename: (parameter: Variable) => string = (parameter) => parameter.name,
): Code {
  const list = parameters.map(({ variable, type }) => code`${rename(variable)}: ${type}`);
  if (collective) list.push("sw_state: ptr<function, sw_State>");
  return {
    at,
    code: code`${attributes}fn ${name}(${join(list, ", ")})${returns ? [" -> ", returns] : ""} {\n${body}}\n`,
  };
}
