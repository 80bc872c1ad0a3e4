// Each lane reduces one tile, with no barriers, and writes one record.
import { itemBytes } from "@spillway/core";
import type { Expr } from "../ir/expr.ts";
import {
  buildReduceStep,
  chooseVectorCount,
  FULL_TILE_LENGTH,
  getRecordLayout,
  getVariables,
  IS_FULL_TILE,
  MAX_TILE_LENGTH,
  type ReduceStatement,
  SAMPLE_VECTORS,
  type Statement,
  type TileProgram,
} from "../ir/program.ts";
import { getBitWidth } from "../ir/types.ts";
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

/** Few enough records for the host to merge at a link's speed, and enough lanes in a window to hide memory latency. */
const STEPS_PER_TILE = MAX_TILE_LENGTH / VEC4_BYTES;

/** A step is whole vectors and whole vec4u values. */
const getStepLength = ({ inputDtype }: TileProgram): number =>
  Math.max(4, VEC4_BYTES / itemBytes(inputDtype));

function emitReduce(emitter: WgslEmitter, program: TileProgram, statement: ReduceStatement): void {
  const { coverage, targets, combine } = statement;
  const stepLength = getStepLength(program);
  const vectorsPerStep = stepLength / 4;
  const emitSteps = (steps: readonly string[], masked: boolean): void => {
    const loads = steps.flatMap((step) =>
      loadVectors(emitter, "input", program.inputDtype, step, stepLength),
    );
    emitter.step = {
      load: (index) => loads[index]!,
      inBounds: (index) =>
        `(step * ${stepLength}u + ${4 * index}u + vec4u(0u, 1u, 2u, 3u)) < vec4u(params.count)`,
    };
    emitter.assign(targets, buildReduceStep(statement, program.inputDtype, loads.length, masked));
  };
  const emitLoop = (header: string, stepCount: number, masked: boolean): void => {
    const steps = Array.from({ length: stepCount }, (_, index) => `step + ${index * INTERLEAVED_LANES}u`);
    emitter.writeBlock(`for (; ${header}; step += ${stepCount * INTERLEAVED_LANES}u)`, () =>
      emitSteps(steps, masked),
    );
  };

  emitter.assign(targets, statement.identity);
  emitter.write("step = first;");
  if (coverage === "sample") {
    const stepCount = Math.ceil(SAMPLE_VECTORS / vectorsPerStep);
    const stride = (STEPS_PER_TILE * INTERLEAVED_LANES) / stepCount;
    emitSteps(
      Array.from({ length: stepCount }, (_, index) => `first + ${(index + 0.5) * stride}u`),
      false,
    );
  }
  if (coverage === "all" || coverage === "full") {
    const vectorCount = chooseVectorCount(buildReduceStep(statement, program.inputDtype, 1, false));
    const stepCount = Math.ceil(Math.min(4, vectorCount) / vectorsPerStep);
    emitLoop(`step + ${(stepCount - 1) * INTERLEAVED_LANES}u < whole_end`, stepCount, false);
  }
  if (coverage === "all" || coverage === "compact") emitLoop("step < end", 1, true);

  emitter.inScope(() => {
    const swizzle = (fields: readonly Expr[], lanes: string): Expr[] =>
      fields.map((field) => emitter.wrap(field.type, `${emitter.emit(field)}.${lanes}`));
    const pairs = combine(targets, swizzle(targets, "yxwz"));
    emitter.assign(targets, swizzle(combine(pairs, swizzle(pairs, "zwxy")), "xxxx"));
  });
}

function emitStatement(emitter: WgslEmitter, program: TileProgram, statement: Statement): void {
  if (statement.kind === "reduce") emitReduce(emitter, program, statement);
  else if (statement.kind === "assign") emitter.assign([statement.target], [statement.value]);
  else {
    let condition = "";
    emitter.inScope(() => {
      condition = emitter.emit(statement.condition);
    });
    emitter.writeBlock(`if (${condition}.x)`, () => {
      for (const inner of statement.body) emitStatement(emitter, program, inner);
    });
  }
}

function buildKernel(program: TileProgram): GeneratedKernel {
  const emitter = new WgslEmitter();
  const stepLength = getStepLength(program);
  const { byteLength, byteOffsets } = getRecordLayout(program);
  const span = STEPS_PER_TILE * INTERLEAVED_LANES;

  emitter.write(`let end = min(first + ${span}u, (params.count + ${stepLength - 1}u) / ${stepLength}u);`);
  emitter.write(`let whole_end = min(end, params.count / ${stepLength}u);`);
  emitter.write("if (first >= end) { return; }\nvar step = first;");
  for (const variable of getVariables(program)) emitter.declare(variable);
  emitter.write(`${emitter.emit(IS_FULL_TILE)} = vec4(first + ${span - INTERLEAVED_LANES}u < whole_end);`);
  emitter.write(`${emitter.emit(FULL_TILE_LENGTH)} = vec4i(${STEPS_PER_TILE * stepLength});`);
  for (const statement of program.statements) emitStatement(emitter, program, statement);
  for (const [index, output] of program.outputs.entries()) {
    const bits = emitter.emit(output.type === "bool" ? output.convert("u32") : output.asUnsigned());
    const words =
      getBitWidth(output.type) === 64 ? [`u32(${bits}.x)`, `u32(${bits}.x >> 32u)`] : [`${bits}.x`];
    for (const [part, word] of words.entries())
      emitter.write(
        `output[(params.to + lane) * ${byteLength / 4}u + ${byteOffsets[index]! / 4 + part}u] = ${word};`,
      );
  }

  const bindings = `${INPUT_BINDING}\n@group(0) @binding(2) var<storage, read_write> output: array<u32>;`;
  const countLanes = (count: number): number =>
    countActiveLanes(Math.ceil(count / stepLength), STEPS_PER_TILE);
  return {
    ...assembleKernel(emitter, bindings, STEPS_PER_TILE),
    workgroups: (count) => countWorkgroups(countLanes(count)),
    outputBytes: (count) => byteLength * countLanes(count),
  };
}

const kernels = new WeakMap<TileProgram, GeneratedKernel>();

/** Lane `i` writes record `params.to + i` of `output`. */
export function generateTileKernel(program: TileProgram): GeneratedKernel {
  if (!kernels.has(program)) kernels.set(program, buildKernel(program));
  return kernels.get(program)!;
}
