import { type DType, itemBytes } from "@spillway/core";
import { combinePairwise } from "../ir/expr.ts";
import { buildMapVector, type MapProgram } from "../ir/program.ts";
import { getStoredRange } from "../ir/storage.ts";
import { WgslEmitter } from "./emitter.ts";
import {
  assembleKernel,
  countActiveLanes,
  countWorkgroups,
  type GeneratedKernel,
  INPUT_BINDING,
  INTERLEAVED_LANES,
  loadVectors,
  VEC4_BYTES,
} from "./window.ts";

const STEPS_PER_LANE = 16;

export interface MapKernel extends GeneratedKernel {
  /**
   * The values that an 8- or 16-bit integer output holds. Such a kernel also binds `misfit`, a zeroed word at
   * binding 3, and sets it to `~index` for the first result outside them.
   */
  readonly range: readonly [min: number, max: number] | undefined;
}

/** WGSL for the vec4u values that store these vectors. */
function packVectors(dtype: DType, vectors: readonly string[]): string[] {
  const size = itemBytes(dtype);
  if (size === 4) return vectors.map((vector) => `bitcast<vec4u>(${vector})`);
  if (size === 8) {
    return vectors.flatMap((vector) =>
      ["xxyy", "zzww"].map(
        (lanes) => `vec4u(bitcast<vec4<u64>>(${vector}).${lanes} >> vec4u(0u, 32u, 0u, 32u))`,
      ),
    );
  }
  const perWord = 4 / size;
  return Array.from({ length: vectors.length / perWord }, (_, index) => {
    const getElement = (element: number): string =>
      `${vectors[index * perWord + (element >> 2)]}[${element & 3}]`;
    const fields = Array.from({ length: perWord }, (_, field) => {
      const elements = [0, 1, 2, 3].map((word) => getElement(word * perWord + field));
      return `((bitcast<vec4u>(vec4(${elements.join(", ")})) & vec4u(${256 ** size - 1}u)) << vec4u(${8 * size * field}u))`;
    });
    return fields.join(" | ");
  });
}

function buildKernel(program: MapProgram, inPlace: boolean): MapKernel {
  const { inputDtype, outputDtype } = program;
  const outputSize = itemBytes(outputDtype);
  // A step is whole vectors, and whole vec4u values of both dtypes.
  const stepLength = VEC4_BYTES / Math.min(4, itemBytes(inputDtype), outputSize);
  const vectors = Array.from({ length: stepLength / 4 }, (_, index) => buildMapVector(program, index));
  const range = getStoredRange(outputDtype);
  const emitter = new WgslEmitter();
  const getIndices = (index: number): string =>
    `(step * ${stepLength}u + ${4 * index}u + vec4u(0u, 1u, 2u, 3u))`;

  emitter.write(
    `let end = min(first + ${INTERLEAVED_LANES * STEPS_PER_LANE}u, (params.count + ${stepLength - 1}u) / ${stepLength}u);`,
  );
  emitter.writeBlock(`for (var step = first; step < end; step += ${INTERLEAVED_LANES}u)`, () => {
    const loads = loadVectors(emitter, inPlace ? "output" : "input", inputDtype, "step", stepLength);
    emitter.step = {
      load: (index) => loads[index]!,
      inBounds: (index) => `(${getIndices(index)} < vec4u(params.count))`,
    };
    const stores = packVectors(
      outputDtype,
      vectors.map(({ stored }) => emitter.define(emitter.emit(stored))),
    );
    for (const [index, value] of stores.entries()) {
      const store = `output[step * ${stores.length}u + ${index}u] = ${value};`;
      const firstElement = `step * ${stepLength}u + ${(index * VEC4_BYTES) / outputSize}u`;
      emitter.write(index === 0 ? store : `if (${firstElement} < params.count) { ${store} }`);
    }
    if (!range) return;
    const anyExcess = combinePairwise(
      vectors.map(({ excess }) => excess!),
      (a, b) => a.or(b),
    );
    emitter.writeBlock(`if (any(${emitter.emit(anyExcess.ne(0))}))`, () => {
      for (const [index, { excess }] of vectors.entries()) {
        // The lowest index wins the atomicMax, and zero means that every result fits.
        const isFault = `${emitter.emit(excess!.ne(0))} & ${emitter.step!.inBounds(index)}`;
        const keys = emitter.define(`select(vec4u(), ~${getIndices(index)}, ${isFault})`);
        emitter.write(`atomicMax(&misfit, max(max(${keys}.x, ${keys}.y), max(${keys}.z, ${keys}.w)));`);
      }
    });
  });
  const bindings = `${inPlace ? "" : INPUT_BINDING}
@group(0) @binding(2) var<storage, read_write> output: array<vec4u>;
${range ? "@group(0) @binding(3) var<storage, read_write> misfit: atomic<u32>;" : ""}`;
  return {
    ...assembleKernel(emitter, bindings, STEPS_PER_LANE),
    range,
    workgroups: (count) => countWorkgroups(countActiveLanes(Math.ceil(count / stepLength), STEPS_PER_LANE)),
    outputBytes: (count) => Math.ceil((count * outputSize) / VEC4_BYTES) * VEC4_BYTES,
  };
}

const kernels = {
  separate: new WeakMap<MapProgram, MapKernel>(),
  inPlace: new WeakMap<MapProgram, MapKernel>(),
};

/** With `inPlace` the kernel has no `input`, and reads `output` instead. */
export function generateMapKernel(program: MapProgram, inPlace = false): MapKernel {
  const cache = inPlace ? kernels.inPlace : kernels.separate;
  if (!cache.has(program)) cache.set(program, buildKernel(program, inPlace));
  return cache.get(program)!;
}
