import { itemBytes } from "@spillway/core";
import { constant } from "../ir/expr.ts";
import {
  buildReduceStep,
  chooseVectorCount,
  FULL_TILE_LENGTH,
  getRecordLayout,
  getVariables,
  IS_FULL_TILE,
  type ReduceStatement,
  SAMPLE_VECTORS,
  type Statement,
  type TileProgram,
} from "../ir/program.ts";
import { getBitWidth } from "../ir/types.ts";
import { increment, Parameter, WasmEmitter } from "./emitter.ts";
import { Scalar, Simd } from "./opcodes.ts";

/** A second pass over a tile finds it in the L1 cache, and a lane adds only 256 partial sums in a row. */
export const TILE_LENGTH = 4096;

/** Combines the tuple's lanes, and leaves the result in all of them. */
function reduceLanes(emitter: WasmEmitter, { targets, combine }: ReduceStatement): void {
  emitter.inScope(() => {
    const pairs = combine(
      targets,
      targets.map((target) => emitter.permute(target, [1, 0, 3, 2])),
    );
    const total = combine(
      pairs,
      pairs.map((pair) => emitter.permute(pair, [2, 3, 0, 1])),
    );
    emitter.assign(
      targets,
      total.map((field) => emitter.permute(field, [0, 0, 0, 0])),
    );
  });
}

function emitReduce(emitter: WasmEmitter, program: TileProgram, statement: ReduceStatement): void {
  const { code, address, remaining } = emitter;
  const { coverage, targets } = statement;
  const size = itemBytes(program.inputDtype);
  const emitLoop = (vectorCount: number, masked: boolean): void =>
    code.whileNonzero(
      () =>
        code
          .get(remaining)
          .i32(masked ? 1 : 4 * vectorCount)
          .op(Scalar.greaterOrEqual),
      () => {
        emitter.assign(targets, buildReduceStep(statement, program.inputDtype, vectorCount, masked));
        increment(code, address, 4 * vectorCount * size);
        increment(code, remaining, -4 * vectorCount);
      },
    );

  emitter.assign(targets, statement.identity);
  code.get(Parameter.inputAddress).set(address);
  code.get(Parameter.count).i32(TILE_LENGTH).get(Parameter.count).i32(TILE_LENGTH).op(Scalar.lessThan);
  code.op(Scalar.select).set(remaining);
  if (coverage === "sample") {
    emitter.vectorStride = TILE_LENGTH / SAMPLE_VECTORS;
    increment(code, address, (emitter.vectorStride / 2) * size);
    emitter.assign(targets, buildReduceStep(statement, program.inputDtype, SAMPLE_VECTORS, false));
    emitter.vectorStride = 4;
  }
  if (coverage === "all" || coverage === "full")
    emitLoop(chooseVectorCount(buildReduceStep(statement, program.inputDtype, 1, false)), false);
  if (coverage === "all" || coverage === "compact") emitLoop(1, true);
  reduceLanes(emitter, statement);
}

function emitStatement(emitter: WasmEmitter, program: TileProgram, statement: Statement): void {
  if (statement.kind === "reduce") emitReduce(emitter, program, statement);
  else if (statement.kind === "assign") emitter.assign([statement.target], [statement.value]);
  else {
    emitter.inScope(() => emitter.pushAnyTrue(statement.condition));
    emitter.code.ifNonzero(() => {
      for (const inner of statement.body) emitStatement(emitter, program, inner);
    });
  }
}

export function encodeTiles(program: TileProgram): Uint8Array<ArrayBuffer> {
  const emitter = new WasmEmitter(program.inputDtype);
  const { code } = emitter;
  const variables = getVariables(program);
  const { byteLength, byteOffsets } = getRecordLayout(program);
  for (const variable of variables) emitter.declare(variable);

  code.whileNonzero(
    () => code.i32(0).get(Parameter.count).op(Scalar.lessThan),
    () => {
      emitter.assign(
        variables,
        variables.map(({ type }) => constant(type, 0)),
      );
      code.i32(0).get(Parameter.count).i32(TILE_LENGTH).op(Scalar.greaterOrEqual).op(Scalar.sub);
      code.simd(Simd.splat32).set(emitter.emit(IS_FULL_TILE)[0]!);
      emitter.assign([FULL_TILE_LENGTH], [constant("i32", TILE_LENGTH)]);
      for (const statement of program.statements) emitStatement(emitter, program, statement);
      for (const [index, output] of program.outputs.entries()) {
        const opcode = getBitWidth(output.type) === 64 ? Simd.store64Lane : Simd.store32Lane;
        code
          .get(Parameter.outputAddress)
          .get(emitter.emit(output)[0]!)
          .simd(opcode, 0, byteOffsets[index]!, 0);
      }
      increment(code, Parameter.inputAddress, TILE_LENGTH * itemBytes(program.inputDtype));
      increment(code, Parameter.outputAddress, byteLength);
      increment(code, Parameter.count, -TILE_LENGTH);
    },
  );
  return code.i32(-1).encode();
}
