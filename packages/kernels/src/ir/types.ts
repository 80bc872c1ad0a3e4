export type FloatType = "f32" | "f64";
export type IntegerType = "i32" | "u32" | "i64" | "u64";
/** The type of a value in a kernel. Narrower dtypes exist only in memory. */
export type ScalarType = "bool" | FloatType | IntegerType;

export const isFloat = (type: ScalarType): type is FloatType => type[0] === "f";
export const isSigned = (type: ScalarType): boolean => type[0] === "i";
export const isInteger = (type: ScalarType): type is IntegerType => type[0] === "i" || type[0] === "u";
export const getBitWidth = (type: ScalarType): 32 | 64 => (type.endsWith("64") ? 64 : 32);
export const getUnsignedType = (type: ScalarType): IntegerType => `u${getBitWidth(type)}`;
export const getSignedType = (type: ScalarType): IntegerType => `i${getBitWidth(type)}`;

export function getIntegerRange(type: ScalarType): [min: bigint, max: bigint] {
  const size = 1n << BigInt(getBitWidth(type));
  return isSigned(type) ? [-size / 2n, size / 2n - 1n] : [0n, size - 1n];
}

/** An IEEE 754 binary format. */
export interface FloatFormat {
  /** The stored bits of the significand. */
  readonly mantissaBits: number;
  readonly bias: number;
  readonly mantissaMask: bigint;
  readonly signMask: bigint;
}

export function getFloatFormat(type: ScalarType): FloatFormat {
  return type === "f32"
    ? { mantissaBits: 23, bias: 127, mantissaMask: (1n << 23n) - 1n, signMask: 1n << 31n }
    : { mantissaBits: 52, bias: 1023, mantissaMask: (1n << 52n) - 1n, signMask: 1n << 63n };
}

/** The bit pattern of a value, as an unsigned integer. A float is rounded to the type, and an integer wraps. */
export function toBits(type: ScalarType, value: number | bigint | boolean): bigint {
  if (type === "f32") return BigInt(new Uint32Array(Float32Array.of(Number(value)).buffer)[0]!);
  if (type === "f64") return new BigUint64Array(Float64Array.of(Number(value)).buffer)[0]!;
  return BigInt.asUintN(getBitWidth(type), BigInt(value));
}

export type ScalarArray =
  Int32Array | Uint32Array | Float32Array | BigInt64Array | BigUint64Array | Float64Array;

/** A view of aligned bytes as values of the type. A `bool` takes a word, which is nonzero if it is true. */
export function viewScalars(type: ScalarType, { buffer, byteOffset, byteLength }: Uint8Array): ScalarArray {
  const View = {
    bool: Uint32Array,
    i32: Int32Array,
    u32: Uint32Array,
    f32: Float32Array,
    i64: BigInt64Array,
    u64: BigUint64Array,
    f64: Float64Array,
  }[type];
  return new View(buffer as ArrayBuffer, byteOffset, byteLength / View.BYTES_PER_ELEMENT);
}
