import type { DType } from "@spillway/core";

/** The name of a dtype in Zarr v3. */
export function zarrType(dtype: DType): string {
  return dtype.replace(/^u/, "uint").replace(/^i/, "int").replace(/^f/, "float");
}

/** Rounds to the nearest f16. Node 22 has no Float16Array. */
function halfBits(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const size = Math.min(Math.abs(value), 2 ** 16);
  const exponent = Math.max(-14, Math.floor(Math.log2(size)));
  const steps = size * 2 ** (10 - exponent);
  const rounded = steps % 2 === 0.5 ? Math.floor(steps) : Math.round(steps);
  return sign | (((exponent + 14) << 10) + rounded);
}

/**
 * A fill value in the form that zarrita takes: 64-bit integers as text, and f16 as the u16 with its bits.
 * Undefined if it is no value of the dtype.
 */
export function parseFill(dtype: DType, fill: unknown): number | string | undefined {
  if (fill === null || fill === undefined || typeof fill === "boolean") return fill ? 1 : 0;
  if (typeof fill !== "number" && typeof fill !== "string") return undefined;
  const text = String(fill);
  if (dtype[0] !== "f") {
    if (!/^-?\d+$/.test(text)) return undefined;
    return dtype.endsWith("64") ? text : Number(text);
  }
  let value = Number(fill);
  if (/^0x[\da-f]{1,16}$/i.test(text)) {
    if (dtype === "f16") return value;
    const { buffer } = BigUint64Array.of(BigInt(text));
    value = new (dtype === "f32" ? Float32Array : Float64Array)(buffer)[0]!;
  } else if (Number.isNaN(value) && text !== "NaN") return undefined;
  return dtype === "f16" ? halfBits(value) : value;
}
