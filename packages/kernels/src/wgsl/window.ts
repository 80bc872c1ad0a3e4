// What the generated kernels share: their bindings, and how lanes divide a window. Eight neighbouring lanes interleave
// over one block, so a GPU sees coalesced 128-byte loads and a software driver's 8-wide SIMD reads memory in sequence.
import { type DType, itemBytes } from "@spillway/core";
import { getStoredType } from "../ir/storage.ts";
import type { WgslFunction } from "../parse/source.ts";
import { getVectorType, INITIALIZE_ZEROS, type WgslEmitter } from "./emitter.ts";

/**
 * A kernel over one window of elements. It binds, in group 0:
 *
 * 0. `params`, a uniform `{ count: u32, to: u32 }`: the number of elements, and zero.
 * 1. `input`, read-only storage, padded to a multiple of 16 bytes.
 * 2. `output`, writable storage of `outputBytes(count)`.
 */
export interface WindowKernel {
  readonly wgsl: string;
  workgroups(count: number): number;
  outputBytes(count: number): number;
}

export interface GeneratedKernel extends WindowKernel {
  /** The user's expressions that have no IR form. `wgsl` starts with their `declaration`s, in this order. */
  readonly functions: readonly WgslFunction[];
}

export const INTERLEAVED_LANES = 8;
const WORKGROUP_LANES = 64;
export const VEC4_BYTES = 16;

/** The lanes that get at least one step. They are the first so many. */
export function countActiveLanes(stepCount: number, stepsPerLane: number): number {
  const blockSteps = INTERLEAVED_LANES * stepsPerLane;
  return (
    Math.floor(stepCount / blockSteps) * INTERLEAVED_LANES +
    Math.min(INTERLEAVED_LANES, stepCount % blockSteps)
  );
}

export const countWorkgroups = (laneCount: number): number => Math.ceil(laneCount / WORKGROUP_LANES);

/** Loads `length` elements from the start of step `step`, and returns WGSL for each vector of them. */
export function loadVectors(
  emitter: WgslEmitter,
  buffer: string,
  dtype: DType,
  step: string,
  length: number,
): string[] {
  const size = itemBytes(dtype);
  const vec4Count = (length * size) / VEC4_BYTES;
  const loads = Array.from({ length: vec4Count }, (_, index) =>
    emitter.define(`${buffer}[(${step}) * ${vec4Count}u + ${index}u]`),
  );
  const type = getVectorType(getStoredType(dtype));
  return Array.from({ length: length / 4 }, (_, index) => {
    const words = loads[Math.floor((index * size) / 4)];
    if (size === 4) return `bitcast<${type}>(${words})`;
    if (size === 8) {
      const widen = (halves: string): string =>
        `vec4<u64>(vec4u(${words}.${halves}, ${loads[2 * index + 1]}.${halves}))`;
      return `bitcast<${type}>(${widen("xz")} | (${widen("yw")} << vec4u(32u)))`;
    }
    const swizzle = size === 1 ? "xyzw"[index % 4]!.repeat(4) : ["xxyy", "zzww"][index % 2];
    const toTop = size === 1 ? "24u, 16u, 8u, 0u" : "16u, 0u, 16u, 0u";
    return `bitcast<${type}>(${words}.${swizzle} << vec4u(${toTop})) >> vec4u(${32 - 8 * size}u)`;
  });
}

/** The whole module. In the emitter's body, `lane` is the lane's number and `first` is its first step. */
export function assembleKernel(
  emitter: WgslEmitter,
  bindings: string,
  stepsPerLane: number,
): Pick<GeneratedKernel, "wgsl" | "functions"> {
  const functions = [...emitter.functions];
  const wgsl = `${functions.map(({ declaration }) => declaration).join("")}
struct Params { count: u32, to: u32 }
@group(0) @binding(0) var<uniform> params: Params;
${bindings}
${functions.length > 0 ? SPECIAL_VALUE_FUNCTIONS : ""}
${emitter.getHelpers()}
@compute @workgroup_size(${WORKGROUP_LANES})
fn main(@builtin(global_invocation_id) id: vec3u) {
${INITIALIZE_ZEROS}
${functions.length > 0 ? INITIALIZE_SPECIAL_VALUES : ""}
let lane = id.x;
let first = (lane / ${INTERLEAVED_LANES}u) * ${INTERLEAVED_LANES * stepsPerLane}u + lane % ${INTERLEAVED_LANES}u;
${emitter.body}
}`;
  return { wgsl, functions };
}

export const INPUT_BINDING = "@group(0) @binding(1) var<storage, read> input: array<vec4u>;";

/** For expressions that have no IR form. */
const SPECIAL_VALUE_FUNCTIONS = `var<private> nan: f32;
var<private> inf: f32;
fn isNan(x: f32) -> bool { return ((bitcast<u32>(x) ^ zero.x) & 0x7fffffffu) > 0x7f800000u; }
fn isInf(x: f32) -> bool { return ((bitcast<u32>(x) ^ zero.x) & 0x7fffffffu) == 0x7f800000u; }`;
const INITIALIZE_SPECIAL_VALUES =
  "nan = bitcast<f32>(0x7fc00000u ^ zero.x);\ninf = bitcast<f32>(0x7f800000u ^ zero.x);";
