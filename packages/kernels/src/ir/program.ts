// What the code generators compile: an elementwise map, or reductions over the tiles of an array.
import type { DType } from "@spillway/core";
import { collectNodes, combinePairwise, createVariable, Expr, getEagerArgs, select } from "./expr.ts";
import { encodeElement, getStoredRange, loadElements } from "./storage.ts";
import { getBitWidth, type ScalarType } from "./types.ts";

export interface MapProgram {
  readonly kind: "map";
  readonly inputDtype: DType;
  readonly outputDtype: DType;
  /** Returns a value of the output's value type. */
  apply(x: Expr): Expr;
}

/** Reduces a tile to a tuple, which it assigns to `targets` in all lanes. */
export interface ReduceStatement {
  readonly kind: "reduce";
  /**
   * `all` reads any tile. `full` is generated for whole tiles only, and `compact` trades speed for code size. `sample`
   * reads a few vectors spread over a whole tile.
   */
  readonly coverage: "all" | "full" | "compact" | "sample";
  readonly targets: readonly Expr[];
  readonly identity: readonly Expr[];
  getTerms(x: Expr): Expr[];
  /** Associative and commutative. */
  combine(a: readonly Expr[], b: readonly Expr[]): Expr[];
}

/** Outside a reduction's terms, every value is the same in all lanes. */
export type Statement =
  | ReduceStatement
  | { readonly kind: "assign"; readonly target: Expr; readonly value: Expr }
  | { readonly kind: "if"; readonly condition: Expr; readonly body: readonly Statement[] };

/** Runs once for each tile, with its variables starting at zero, and leaves a record of `outputs`. */
export interface TileProgram {
  readonly kind: "tiles";
  readonly inputDtype: DType;
  readonly statements: readonly Statement[];
  readonly outputs: readonly Expr[];
}

export type Program = MapProgram | TileProgram;

/** Set by the code generator: whether the tile has all its elements, as every tile but the last does. */
export const IS_FULL_TILE: Expr = createVariable("bool");
/** Set by the code generator: the number of elements in a full tile, as an i32. */
export const FULL_TILE_LENGTH: Expr = createVariable("i32");
/** The vectors that a `sample` reads. */
export const SAMPLE_VECTORS = 4;
/** No generator's tile is longer, so 16-bit values can be summed in 32 bits. */
export const MAX_TILE_LENGTH = 8192;

export interface RecordLayout {
  readonly byteLength: number;
  /** Of each output, which is aligned to its size. */
  readonly byteOffsets: readonly number[];
}

export function getRecordLayout({ outputs }: Pick<TileProgram, "outputs">): RecordLayout {
  const sizes = outputs.map(({ type }) => getBitWidth(type) / 8);
  const alignUp = (offset: number, size: number): number => Math.ceil(offset / size) * size;
  let end = 0;
  const byteOffsets = sizes.map((size) => {
    end = alignUp(end, size) + size;
    return end - size;
  });
  return { byteLength: alignUp(end, Math.max(...sizes)), byteOffsets };
}

/** The targets' next values after one step of `vectorCount` vectors. */
export function buildReduceStep(
  statement: ReduceStatement,
  dtype: DType,
  vectorCount: number,
  masked: boolean,
): Expr[] {
  const tuples = Array.from({ length: vectorCount }, (_, index) => {
    const terms = statement.getTerms(loadElements(dtype, index));
    const inBounds = new Expr("inBounds", "bool", [], index);
    return masked ? terms.map((term, field) => select(inBounds, term, statement.identity[field]!)) : terms;
  });
  return statement.combine(statement.targets, combinePairwise(tuples, statement.combine));
}

export interface MapVector {
  readonly stored: Expr;
  /** For an 8- or 16-bit integer output: a u32 that is nonzero where the result does not fit. */
  readonly excess: Expr | undefined;
}

export function buildMapVector(program: MapProgram, vectorIndex: number): MapVector {
  const value = program.apply(loadElements(program.inputDtype, vectorIndex));
  const [min, max] = getStoredRange(program.outputDtype) ?? [];
  const excess =
    max === undefined ? undefined : (min ? value.sub(min) : value).asUnsigned().and(~(max - min!));
  return { stored: encodeElement(program.outputDtype, value), excess };
}

function flattenStatements(statements: readonly Statement[]): Statement[] {
  return statements.flatMap((each) =>
    each.kind === "if" ? [each, ...flattenStatements(each.body)] : [each],
  );
}

/** The expressions of a program, with one vector for each loop. */
function getRoots(program: Program): Expr[][] {
  if (program.kind === "map") return [[buildMapVector(program, 0).stored]];
  return flattenStatements(program.statements).map((statement) => {
    if (statement.kind === "reduce") return buildReduceStep(statement, program.inputDtype, 1, false);
    return [statement.kind === "if" ? statement.condition : statement.value];
  });
}

/** The variables that a program assigns or outputs. */
export function getVariables(program: TileProgram): Expr[] {
  const targets = flattenStatements(program.statements).flatMap((statement) =>
    statement.kind === "reduce" ? statement.targets : statement.kind === "assign" ? [statement.target] : [],
  );
  return [...new Set([IS_FULL_TILE, FULL_TILE_LENGTH, ...targets, ...program.outputs])];
}

export interface Requirements {
  /** It uses f64 or 64-bit integers, which WebGPU lacks. */
  readonly needs64Bit: boolean;
  /** It calls WGSL that has no IR form, which only a GPU can run. */
  readonly needsGpu: boolean;
  /** An estimate of the arithmetic for each element, on one CPU core. */
  readonly elementNs: number;
}

const is64Bit = (type: ScalarType): boolean => getBitWidth(type) === 64;

/** About how many 128-bit instructions the expressions take, without their rare branches. */
function countInstructions(roots: readonly Expr[]): number {
  const computed = collectNodes(roots, getEagerArgs).filter(
    ({ op, args }) => args.length > 0 && op !== "bitcast",
  );
  const getWeight = ({ op }: Expr): number => (op === "loop" ? 30 : op === "div" || op === "sqrt" ? 6 : 1);
  return computed.reduce((sum, node) => sum + getWeight(node) * (is64Bit(node.args.at(-1)!.type) ? 2 : 1), 0);
}

/** For each of a vector's four elements. */
const INSTRUCTION_NS = 0.05;

function analyze(program: Program): Requirements {
  const roots = getRoots(program);
  const nodes = collectNodes(roots.flat());
  // The passes of the statistics are alternatives, and the first is the usual one.
  const usual =
    program.kind === "map"
      ? 0
      : flattenStatements(program.statements).findIndex(
          (each) => each.kind === "reduce" && each.coverage !== "sample",
        );
  return {
    needs64Bit: nodes.some(({ type }) => is64Bit(type)),
    needsGpu: nodes.some(({ op }) => op === "wgsl"),
    elementNs: INSTRUCTION_NS * countInstructions(roots[usual]!),
  };
}

const requirements = new WeakMap<Program, Requirements>();

export function getRequirements(program: Program): Requirements {
  if (!requirements.has(program)) requirements.set(program, analyze(program));
  return requirements.get(program)!;
}

/** How many vectors a step should have. Unrolling pays only while the body is short. */
export function chooseVectorCount(rootsOfOneVector: readonly Expr[]): number {
  const instructionCount = countInstructions(rootsOfOneVector);
  return instructionCount <= 32 ? 4 : instructionCount <= 64 ? 2 : 1;
}
