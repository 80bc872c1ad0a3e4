// WGSL's abstract numbers, which take their type from where they are used.
import { type ExpressionElem, evalConstExpr, newLinkBindings } from "wesl/core";
import { constant, type Expr } from "../ir/expr.ts";
import { getIntegerRange, isFloat, isInteger, type ScalarType } from "../ir/types.ts";

/** An abstract integer is a bigint, and an abstract float a number. */
export type AbstractNumber = bigint | number;

export const NAMED_CONSTANTS: ReadonlyMap<string, number> = new Map([
  ["nan", Number.NaN],
  ["inf", Infinity],
  ["infinity", Infinity],
]);

/** A literal's value, and the type that its suffix names. wesl does not evaluate hexadecimal floats. */
export function parseLiteral(text: string): { value: AbstractNumber; type: string | undefined } {
  const isHex = /^0x/i.test(text);
  const suffix = (isHex && !/p/i.test(text) ? /[iu]$/ : /[iufh]$/).exec(text)?.[0];
  const digits = suffix ? text.slice(0, -1) : text;
  const type = suffix && (suffix === "h" ? "f16" : `${suffix}32`);
  if (!(isHex ? /[.p]/i : /[.e]/i).test(digits)) return { value: BigInt(digits), type };
  if (!isHex) return { value: Number(digits), type };
  const [mantissa, exponent = "0"] = digits.slice(2).split(/p/i);
  const [whole, fraction = ""] = mantissa!.split(".");
  const scale = Number(exponent) - 4 * fraction.length;
  // In two steps, since 2^scale alone may be out of range.
  return {
    value: Number(BigInt(`0x${whole}${fraction}`)) * 2 ** (scale >> 1) * 2 ** (scale - (scale >> 1)),
    type,
  };
}

/** The value of an operation on abstract numbers, if wesl can compute it and it is abstract too. */
export function foldConstant(node: ExpressionElem): AbstractNumber | undefined {
  const result = evalConstExpr(node, { bindings: newLinkBindings() });
  const isAbstract = result?.kind === "scalar" && result.type.scalar.startsWith("abstract");
  return isAbstract ? (result.value as AbstractNumber) : undefined;
}

/** The number as a constant of that type, or undefined if the type cannot represent it. */
export function materialize(value: AbstractNumber, type: ScalarType): Expr | undefined {
  if (isFloat(type)) {
    const overflows =
      type === "f32" && Number.isFinite(Number(value)) && !Number.isFinite(Math.fround(Number(value)));
    return overflows ? undefined : constant(type, value);
  }
  if (!isInteger(type) || typeof value !== "bigint") return undefined;
  const [min, max] = getIntegerRange(type);
  return value >= min && value <= max ? constant(type, value) : undefined;
}
