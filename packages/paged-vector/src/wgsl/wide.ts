// WGSL's operators work on each word of a vec2u alone, so `at + 1` moves a wide index on by 2^32 + 1 elements.
// This follows each wide offset back to where it was made, and refuses any such arithmetic on the way.
import { typeToString } from "wesl/core";
import { type Expression, expressionsIn, type Routine, rootOf, type Variable, within } from "./ir.ts";
import type { Scope } from "./scope.ts";

const ARITHMETIC = /^([-+*/%]|<<|>>)=?$/;

const isWide = ({ type }: Expression): boolean =>
  typeToString(type.kind === "ptr" ? type.elem : type) === "vec2<u32>";

export function requireWideArithmetic(scope: Scope, routines: readonly Routine[]): void {
  const bodies = routines.flatMap(({ body }) => body);
  const seen = new Set<Variable | Routine>();
  const isNew = (source: Variable | Routine): boolean => seen.size < seen.add(source).size;
  const refuse = (at: number): never =>
    scope.fail(
      at,
      "this is a wide index, and an operator would change each of its words alone. Use `wideAdd` or `wideMul`.",
    );

  const traceVariable = (variable: Variable): void => {
    for (const statement of within(bodies)) {
      if (statement.kind === "assign" && rootOf(statement.target) === variable && isWide(statement.target)) {
        if (ARITHMETIC.test(statement.operator)) refuse(statement.at);
        trace(statement.value);
      } else if ("variable" in statement && statement.variable === variable) trace(statement.value);
    }
    for (const { callee, operands } of expressionsIn(bodies)) {
      for (const [i, parameter] of callee?.parameters.entries() ?? []) {
        const operand = operands[i]!;
        if (parameter.variable === variable) trace(operand);
        else if (operand.type.kind === "ptr" && rootOf(operand) === variable && isNew(parameter.variable))
          traceVariable(parameter.variable);
      }
    }
  };
  const trace = (expression: Expression | undefined): void => {
    if (!expression || !isWide(expression)) return;
    const { callee, label = "", operands, at } = expression;
    const variable = expression.variable ?? rootOf(expression);
    if (ARITHMETIC.test(label)) refuse(at);
    if (variable && isNew(variable)) traceVariable(variable);
    if (!callee) operands.forEach(trace);
    else if (isNew(callee))
      for (const statement of within(callee.body)) if (statement.kind === "return") trace(statement.value);
  };
  scope.wideOffsets.forEach(trace);
}
