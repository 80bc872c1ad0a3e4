// How elements of each dtype become values, and back.
import { type DType, itemBytes } from "@spillway/core";
import { Expr } from "./expr.ts";
import type { ScalarType } from "./types.ts";

/** The type that kernels compute in for a dtype. */
export function getValueType(dtype: DType): ScalarType {
  return dtype === "bool" ? dtype : (`${dtype[0]}${Math.max(32, 8 * itemBytes(dtype))}` as ScalarType);
}

/** The type of an element as it is loaded and stored. */
export function getStoredType(dtype: DType): ScalarType {
  return dtype === "bool" || dtype === "f16" ? "u32" : getValueType(dtype);
}

/** For an 8- or 16-bit integer dtype, the values that fit. */
export function getStoredRange(dtype: DType): readonly [min: number, max: number] | undefined {
  const size = 256 ** itemBytes(dtype);
  if (size > 65536 || dtype === "bool" || dtype === "f16") return undefined;
  return dtype[0] === "u" ? [0, size - 1] : [-size / 2, size / 2 - 1];
}

/** By bits, since WGSL's own conversions may flush subnormals, and leave rounding and overflow open. */
export function decodeHalf(half: Expr): Expr {
  const magnitude = half.and(0x7fff).asSigned();
  const rebias = magnitude.coerce(0x3800_0000).replaceIf(magnitude.gt(0x7bff), 0x7000_0000);
  const subnormal = magnitude.convert("f32").mul(2 ** -24);
  const unsigned = magnitude.shl(13).add(rebias).replaceIf(magnitude.lt(0x400), subnormal.asSigned());
  return unsigned.asUnsigned().or(half.shr(15).shl(31)).bitcast("f32");
}

/** Rounds to nearest, ties to even, and overflows to infinity, as numpy does. */
export function encodeHalf(value: Expr): Expr {
  const magnitude = value.asSigned().and(0x7fff_ffff);
  const normal = magnitude
    .add(0xfff - 0x3800_0000)
    .add(magnitude.shr(13).and(1))
    .shr(13)
    .min(0x7c00);
  // The unit in the last place of 0.5 is that of a subnormal half, so the addition rounds to it.
  const subnormal = magnitude.bitcast("f32").add(0.5).asSigned().sub(0x3f00_0000);
  const unsigned = normal
    .replaceIf(magnitude.lt(0x3880_0000), subnormal)
    .replaceIf(magnitude.gt(0x7f80_0000), 0x7e00);
  return unsigned.asUnsigned().or(value.asUnsigned().shr(31).shl(15));
}

export function decodeElement(dtype: DType, stored: Expr): Expr {
  return dtype === "f16" ? decodeHalf(stored) : stored.convert(getValueType(dtype));
}

/** An 8- or 16-bit integer must be in range. */
export function encodeElement(dtype: DType, value: Expr): Expr {
  return dtype === "f16" ? encodeHalf(value) : value.convert(getStoredType(dtype));
}

/** The values of one vector of the current step. */
export function loadElements(dtype: DType, vectorIndex: number): Expr {
  return decodeElement(dtype, new Expr("load", getStoredType(dtype), [], vectorIndex));
}
