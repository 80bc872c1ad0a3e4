import { ArrayError, type DType } from "@spillway/core";
import { getFloat16Polyfill } from "#platform";

export type NumberElements =
  Uint8Array | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array | Float32Array | Float64Array;

/** A typed array of a vector's dtype. `bool` has a Uint8Array, and `f16` a Float16Array. */
export type Elements = NumberElements | BigInt64Array | BigUint64Array;

/** A value, or several, for a vector to store. */
export type Value = number | bigint | boolean;

export interface ElementsType<T extends Elements = Elements> {
  new (length: number): T;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): T;
  readonly name: string;
}

const TYPE_NAMES: Record<DType, string> = {
  bool: "Uint8Array",
  u8: "Uint8Array",
  i8: "Int8Array",
  u16: "Uint16Array",
  i16: "Int16Array",
  f16: "Float16Array",
  u32: "Uint32Array",
  i32: "Int32Array",
  f32: "Float32Array",
  u64: "BigUint64Array",
  i64: "BigInt64Array",
  f64: "Float64Array",
};

/** The constructor of a dtype's typed array. */
export function elementsType<T extends Elements>(dtype: DType): ElementsType<T> {
  // Only Node 22 lacks one of them.
  return Reflect.get(globalThis, TYPE_NAMES[dtype]) ?? getFloat16Polyfill();
}

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** By tag, since an array may come from another realm. */
function isElementsOf(dtype: DType, values: unknown): values is Elements {
  return (values as Elements | undefined)?.[Symbol.toStringTag] === TYPE_NAMES[dtype];
}

export function requireElements(dtype: DType, target: unknown): Elements {
  if (isElementsOf(dtype, target)) return target;
  throw new ArrayError("INVALID_ARGUMENT", `${dtype} data needs a ${TYPE_NAMES[dtype]}.`, { dtype });
}

/** The values as the dtype's typed array. Floats are rounded to it, and an integer that does not fit is an error. */
export function toElements(dtype: DType, values: ArrayLike<Value>): Elements {
  if (isElementsOf(dtype, values)) return values;
  if (typeof values !== "object" || !Number.isSafeInteger(values?.length))
    throw new ArrayError(
      "INVALID_ARGUMENT",
      `Expected a number, or an array of them, not ${String(values)}.`,
    );
  const elements = new (elementsType(dtype))(values.length);
  const isBig = dtype === "i64" || dtype === "u64";
  for (let index = 0; index < values.length; index++) {
    const given = values[index]!;
    const value = typeof given === "boolean" ? Number(given) : given;
    const isNumeric = typeof value === "number" || typeof value === "bigint";
    if (isNumeric && !isBig) elements[index] = Number(value);
    else if (typeof value === "bigint" || Number.isSafeInteger(value)) elements[index] = BigInt(value);
    const stored = elements[index]!;
    const exact = stored >= value && stored <= value && (dtype !== "bool" || stored <= 1);
    if (isNumeric && (dtype[0] === "f" || exact)) continue;
    throw new ArrayError("OUT_OF_RANGE", `Value ${index}, ${String(given)}, does not fit ${dtype}.`, {
      index,
      dtype,
    });
  }
  return elements;
}
