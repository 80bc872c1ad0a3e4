// Element access for hand-written WGSL, which has no 64-bit numbers.
import { ArrayError, type DType, itemBytes } from "@spillway/core";
import type { Expr } from "../ir/expr.ts";
import { decodeElement, encodeElement, getStoredRange, getStoredType, getValueType } from "../ir/storage.ts";
import { WgslEmitter } from "./emitter.ts";

export type WgslScalar = "f32" | "i32" | "u32" | "bool";

/** How a dtype is read from and written to 32-bit words, each of which packs `perWord` elements. */
export interface Codec {
  /** What an element is in WGSL. */
  readonly type: WgslScalar;
  readonly bits: number;
  readonly perWord: number;
  /** Declares `decode(words: vec4u, group: u32) -> vec4<type>`, which gives element `group` of each word. */
  readonly decode: string;
  /** Declares `encode(values: vec4<type>) -> vec4u`, which leaves each element in the low bits. */
  readonly encode: string;
  /** For 8- and 16-bit integers, the values that fit. */
  readonly range: readonly [min: number, max: number] | undefined;
}

/** Whether WGSL of your own can compute on the dtype as it is. */
export function runsOnGpu(dtype: DType): boolean {
  return itemBytes(dtype) <= 4;
}

function generateBody(resultType: string, build: (emitter: WgslEmitter) => Expr): string {
  const emitter = new WgslEmitter(false);
  const result = emitter.emit(build(emitter));
  return `{\n${emitter.body}\nreturn ${resultType === "bool" ? result : `bitcast<vec4<${resultType}>>(${result})`};\n}`;
}

const codecs = new Map<DType, Codec>();

function buildCodec(dtype: DType): Codec {
  const bits = 8 * itemBytes(dtype);
  const type = getValueType(dtype) as WgslScalar;
  const decode = generateBody(type, (emitter) => {
    const field = emitter.wrap("u32", `words << vec4u(${32 - bits}u - group * ${bits}u)`);
    return decodeElement(dtype, field.bitcast(getStoredType(dtype)).shr(32 - bits));
  });
  const encode = generateBody("u32", (emitter) => {
    const values = emitter.wrap(type, type === "f32" ? "bitcast<vec4u>(values)" : "values");
    return encodeElement(dtype, values)
      .asUnsigned()
      .and(2 ** bits - 1);
  });
  return {
    type,
    bits,
    perWord: 32 / bits,
    decode: `fn decode(words: vec4u, group: u32) -> vec4<${type}> ${decode}`,
    encode: `fn encode(values: vec4<${type}>) -> vec4u ${encode}`,
    range: getStoredRange(dtype),
  };
}

export function getCodec(dtype: DType): Codec {
  if (!runsOnGpu(dtype)) {
    const message = `WGSL has no 64-bit numbers, and Spillway will not narrow ${dtype} data. Use the CPU, or convert it.`;
    throw new ArrayError("UNSUPPORTED", message, { dtype });
  }
  if (!codecs.has(dtype)) codecs.set(dtype, buildCodec(dtype));
  return codecs.get(dtype)!;
}

/**
 * WGSL that declares `fn element(index: u32)` over `words`, an `array<u32>` that holds data of this dtype. Its
 * result is what `x` is in an expression. It declares `decode` too.
 */
export function elementReader(dtype: DType, words: string): string {
  const { decode, type, perWord } = getCodec(dtype);
  return `${decode}
fn element(index: u32) -> ${type} { return decode(vec4u(${words}[index / ${perWord}u]), index % ${perWord}u).x; }`;
}
