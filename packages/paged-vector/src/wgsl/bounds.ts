// Takes the check of each element out of the usual loop over a hold, `for (…; k < h.run; …) { … v.get(h, k) … }`.
// The loop's own condition bounds `k`, and what is left to check is the same on every turn, so it is done once.
import { voidType } from "wesl/core";
import {
  compose,
  type Expression,
  expressionsIn,
  hasSite,
  isHold,
  isPointer,
  rootOf,
  type Statement,
  type Variable,
  within,
} from "./ir.ts";

/** Through the conversion that a verb puts around a number. */
function variableOf({ variable, operands, parts }: Expression): Variable | undefined {
  return parts[0] === "u32(" ? operands[0]!.variable : variable;
}

function mayChange(body: readonly Statement[], variable: Variable): boolean {
  if (!["let", "var", "parameter"].includes(variable.kind) || isPointer(variable)) return true;
  const assigned = [...within(body)].some(
    (statement) => statement.kind === "assign" && rootOf(statement.target) === variable,
  );
  return assigned || [...expressionsIn(body)].some((part) => isPointer(part) && rootOf(part) === variable);
}

/** Returns the checks to put before the loop, and its body without them. `update` ends each turn. */
export function hoistChecks(
  condition: Expression,
  body: readonly Statement[],
  update: readonly Statement[],
): { checks: Statement[]; body: readonly Statement[] } {
  const [left, right] = condition.operands;
  const index = left?.variable;
  const hold = right?.form === "member" && right.label === "run" ? right.operands[0]!.variable : undefined;
  const all = [...body, ...update];
  if (
    condition.label !== "<" ||
    !index ||
    !hold ||
    !isHold(hold.type) ||
    hasSite(all) ||
    mayChange(all, hold)
  )
    return { checks: [], body };

  const checks: Statement[] = [];
  const rewrite = (expression: Expression): Expression => {
    if (expression.form === "logic") return expression;
    const { at, access, parts } = expression;
    const operands = expression.operands.map(rewrite);
    if (!access || operands[0]!.variable !== hold || variableOf(operands[1]!) !== index)
      return { ...expression, operands };
    checks.push({ kind: "evaluate", at, value: compose(at, voidType, `${access}Check(`, operands[0]!, ")") });
    return { ...expression, operands, parts: [`${access}Within(`, ...parts.slice(1)] };
  };
  // Only an access that the first turn is sure to make may fault before the loop.
  let sure = true;
  const rewritten = body.map((statement): Statement => {
    sure &&= ["declare", "assign", "evaluate"].includes(statement.kind) && !mayChange([statement], index);
    return sure && "value" in statement && statement.value
      ? { ...statement, value: rewrite(statement.value) }
      : statement;
  });
  const { at } = condition;
  return {
    checks: checks.length === 0 ? [] : [{ kind: "if", at, value: condition, body: checks, otherwise: [] }],
    body: rewritten,
  };
}
