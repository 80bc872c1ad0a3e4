// Opcodes from the WebAssembly specification.
import type { Op } from "../ir/expr.ts";
import type { ScalarType } from "../ir/types.ts";

export const Scalar = {
  return: 0x0f,
  select: 0x1b,
  lessThan: 0x48,
  greaterOrEqual: 0x4e,
  countTrailingZeros: 0x68,
  add: 0x6a,
  sub: 0x6b,
  mul: 0x6c,
  or: 0x72,
  shl: 0x74,
} as const;

/** Those that follow the SIMD prefix. A pair is the signed form, then the unsigned one. */
export const Simd = {
  load: 0,
  load8x8: [1, 2],
  load16x4: [3, 4],
  store: 11,
  shuffle: 13,
  splat32: 17,
  not: 77,
  bitselect: 82,
  anyTrue: 83,
  store32Lane: 90,
  store64Lane: 91,
  narrow16To8: [101, 102],
  narrow32To16: [133, 134],
  bitmask32: 164,
  extendLow16To32: [167, 169],
  extendLow32To64: [199, 201],
  extendHigh32To64: [200, 202],
} as const;

/** `replace_lane` is the next opcode. */
export const EXTRACT_LANE: Readonly<Record<string, number>> = { i64: 29, u64: 29, f32: 31, f64: 33 };

type OpcodeTable = Readonly<Partial<Record<Op, number>>>;

const BITWISE = { not: Simd.not, and: 78, or: 80, xor: 81 };
const INT32 = { ...BITWISE, eq: 55, ne: 56, shl: 171, add: 174, sub: 177, mul: 181 };
const INT64 = { ...BITWISE, eq: 214, ne: 215, shl: 203, add: 206, sub: 209, mul: 213 };
const FLOAT32 = { add: 228, exactAdd: 228, sub: 229, mul: 230, exactMul: 230, div: 231, sqrt: 227 };
const FLOAT64 = { add: 240, exactAdd: 240, sub: 241, mul: 242, exactMul: 242, div: 243, sqrt: 239 };

/** The ops that are one instruction, by the type of their operands. */
export const LANEWISE: Readonly<Record<ScalarType, OpcodeTable>> = {
  bool: BITWISE,
  i32: { ...INT32, lt: 57, le: 61, shr: 172, min: 182, max: 184 },
  u32: { ...INT32, lt: 58, le: 62, shr: 173, min: 183, max: 185 },
  i64: { ...INT64, lt: 216, le: 218, shr: 204 },
  u64: { ...INT64, shr: 205 },
  f32: {
    ...FLOAT32,
    eq: 65,
    ne: 66,
    lt: 67,
    le: 69,
    ceil: 103,
    floor: 104,
    trunc: 105,
    round: 106,
    min: 234,
    max: 235,
  },
  f64: {
    ...FLOAT64,
    eq: 71,
    ne: 72,
    lt: 73,
    le: 75,
    ceil: 116,
    floor: 117,
    trunc: 122,
    round: 148,
    min: 246,
    max: 247,
  },
};

/** Vector conversions, by "from to". Between widths they use the low two lanes of the 32-bit side. */
export const CONVERSIONS: Readonly<Record<string, number>> = {
  "f32 i32": 248,
  "f32 u32": 249,
  "i32 f32": 250,
  "u32 f32": 251,
  "f64 f32": 94,
  "f64 i32": 252,
  "f64 u32": 253,
  "f32 f64": 95,
  "i32 f64": 254,
  "u32 f64": 255,
};

/** What has no vector instruction and goes lane by lane: conversions by "from to", and division by "type div". */
export const SCALAR_ONLY: Readonly<Record<string, readonly [opcode: number, ...suffix: number[]]>> = {
  "i64 div": [0x7f],
  "u64 div": [0x80],
  "i64 f32": [0xb4],
  "u64 f32": [0xb5],
  "f64 i64": [0xfc, 6],
  "f64 u64": [0xfc, 7],
};
