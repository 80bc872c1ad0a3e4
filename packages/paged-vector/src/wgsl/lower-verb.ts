// Verbs to calls of the runtime. One that may park becomes calls that say what it needs, and then a `park`.
import { i32Type, sameType, type Type, typeToString, u32Type, vecType, voidType } from "wesl/core";
import { compose, type Expression, isHold, type Statement, type Wait } from "./ir.ts";
import { PIN, REQUEST_KIND } from "./layout.ts";
import type { Scope } from "./scope.ts";
import { arityProblem, type Parameter, parameterAt, VERBS, type Verb } from "./verbs.ts";

export interface VerbUse {
  readonly at: number;
  readonly type: Type;
  readonly label: string;
  readonly verb: Verb;
  readonly operands: readonly Expression[];
}

const WIDE = vecType(2, u32Type);
const WANTED = { offset: "a u32 or a vec2u", number: "a u32", hold: "a Hold" };

/** Like an array's index, a number may be an i32. */
function convert(scope: Scope, label: string, parameter: Parameter, operand: Expression): Expression {
  const { at, type } = operand;
  if (parameter === "element") return operand;
  if (parameter === "offset" && type.kind === "vector" && type.size === 2) {
    scope.wideOffsets.push(operand);
    return operand;
  }
  const integer = type.kind === "scalar" && ["u32", "i32", "abstract-int"].includes(type.scalar);
  if (type.kind !== "unknown" && !(parameter === "hold" ? isHold(type) : integer))
    scope.fail(at, `\`${label}\` takes ${WANTED[parameter]} here, not ${typeToString(type)}.`);
  if (parameter === "hold") return operand;
  if (parameter === "offset" && sameType(type, i32Type)) return compose(at, WIDE, "sw_signed(", operand, ")");
  const number = type.kind === "unknown" ? operand : compose(at, u32Type, "u32(", operand, ")");
  return parameter === "offset" ? compose(at, WIDE, "vec2u(", number, ", 0u)") : number;
}

export function lowerVerb(scope: Scope, use: VerbUse, out: Statement[]): Expression | undefined {
  const { at, type, label, verb } = use;
  const problem = arityProblem(verb, use.operands.length);
  if (problem) scope.fail(at, `\`${label}\` ${problem}.`);
  let operands = use.operands.map((operand, i) => convert(scope, label, parameterAt(verb, i), operand));
  const { vector, verb: name } = scope.parsed.verbs.get(at) ?? {};

  const call = (target: string, result: Type, ...values: readonly (Expression | string)[]): Expression => {
    const list = [...values, ...(verb.collective ? ["sw_state"] : [])];
    const pieces = list.flatMap((value, i) => (i === 0 ? [value] : [", ", value]));
    const composed = compose(at, result, `sw_${vector ? `${vector}_` : ""}${target}(`, ...pieces, ")");
    const access = target === "get" || target === "set" ? `sw_${vector}_${target}` : undefined;
    return { ...composed, form: "call", label, access, collective: verb.collective };
  };
  const run = (target: string, ...values: readonly (Expression | string)[]): void =>
    void out.push({ kind: "evaluate", at, value: call(target, voidType, ...values) });
  const eachRange = (visit: (offset: Expression, count: Expression) => void): void => {
    for (let i = operands.length % 2; i < operands.length; i += 2) visit(operands[i]!, operands[i + 1]!);
  };
  const pin = (begun = 0): void => eachRange((offset, count) => run("pin", offset, count, `${begun}u`));
  const request = (kind: keyof typeof REQUEST_KIND): void => {
    if (operands.length === 0) run("flushAll");
    const generation = kind === "flush" ? "0u" : operands[0]!;
    eachRange((offset, count) => run("request", `${REQUEST_KIND[kind]}u`, offset, count, generation));
  };
  const park = (wait: Wait): undefined => void out.push({ kind: "park", at, wait, label });

  // These use an argument twice.
  if (name?.endsWith("Generation") || name?.endsWith("Range"))
    operands = operands.map((operand) => scope.freeze(operand, out));
  switch (name) {
    case "fetchGeneration":
      request(name);
      pin();
      return park("fetch");
    case "fetch":
      pin();
      return park("fetch");
    case "beginFetch":
      return void pin(PIN.begun);
    case "awaitFetch":
      run("awaitFetch");
      return park("fetch");
    case "readRange":
    case "updateRange":
      pin();
      park("fetch");
      return scope.spill(call(name === "readRange" ? "holdRead" : "holdWrite", type, ...operands), out);
    case "unpin":
      return void eachRange((offset, count) => run("unpin", offset, count));
    case "flush":
    case "flushGeneration":
      request(name);
      return park("flush");
    case "beginFlush":
      return void request("flush");
    case "endFlush":
      return park("flush");
    case "get":
    case "load": {
      // Another lane or block may write the element between two lanes' reads.
      const written = [...scope.parsed.verbs.values()].some(
        (other) => other.vector === vector && VERBS[other.verb].writes,
      );
      return { ...call(name, type, ...operands), varies: written || undefined };
    }
    case "pageStart":
      return compose(at, type, call(name, WIDE, ...operands), type.kind === "vector" ? "" : ".x");
    default:
      return call(name ?? label, type, ...operands);
  }
}

export function lowerBroadcast(
  scope: Scope,
  at: number,
  type: Type,
  operands: readonly Expression[],
): Expression {
  if (operands.length !== 1 || type.kind === "ptr") scope.fail(at, "`broadcast` takes one value.");
  const known = scope.broadcasts.findIndex((other) => sameType(other, type));
  const index = known < 0 ? scope.broadcasts.push(type) - 1 : known;
  const composed = compose(at, type, `sw_broadcast${index}(`, operands[0]!, ")");
  return { ...composed, form: "call", label: "broadcast", collective: true, varies: false };
}
