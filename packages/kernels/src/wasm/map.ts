import { type DType, itemBytes } from "@spillway/core";
import { combinePairwise, type Expr } from "../ir/expr.ts";
import { buildMapVector, chooseVectorCount, type MapProgram } from "../ir/program.ts";
import { increment, Parameter, WasmEmitter } from "./emitter.ts";
import { ValueType } from "./encoder.ts";
import { Scalar, Simd } from "./opcodes.ts";

function storeVectors(emitter: WasmEmitter, dtype: DType, vectors: readonly Expr[]): void {
  const size = itemBytes(dtype);
  const signedness = dtype[0] === "i" ? 0 : 1;
  let registers = vectors.flatMap((vector) => emitter.emit(vector));
  const narrowings = [Simd.narrow32To16[signedness], Simd.narrow16To8[signedness]].slice(
    0,
    Math.max(0, 2 - (size >> 1)),
  );
  for (const opcode of narrowings) {
    const wide = registers;
    registers = wide.flatMap((first, index) =>
      index % 2 ? [] : [emitter.apply(opcode, first, wide[index + 1] ?? first)],
    );
  }
  const byteLength = 4 * vectors.length * size;
  for (const [index, register] of registers.entries()) {
    const code = emitter.code.get(Parameter.outputAddress).get(register);
    if (byteLength >= 16) code.simd(Simd.store, 0, 16 * index);
    else code.simd(byteLength === 8 ? Simd.store64Lane : Simd.store32Lane, 0, 0, 0);
  }
}

/** Returns from the function with the index of the step's first result that does not fit, if there is one. */
function checkRange(emitter: WasmEmitter, excesses: readonly Expr[], stepStart: number): void {
  const { code } = emitter;
  emitter.pushAnyTrue(combinePairwise(excesses, (a, b) => a.or(b)));
  code.ifNonzero(() => {
    const masks = excesses.map((excess) => emitter.emit(excess.ne(0))[0]!);
    code.i32(0);
    for (const [index, mask] of masks.entries())
      code
        .get(mask)
        .simd(Simd.bitmask32)
        .i32(4 * index)
        .op(Scalar.shl)
        .op(Scalar.or);
    code.op(Scalar.countTrailingZeros).get(stepStart).op(Scalar.add).set(stepStart);
    // An index past the end is padding, so this was the last step.
    code.get(stepStart).i32(-1).get(stepStart).get(Parameter.count).op(Scalar.lessThan).op(Scalar.select);
    code.op(Scalar.return);
  });
}

export function encodeMap(program: MapProgram): Uint8Array<ArrayBuffer> {
  const emitter = new WasmEmitter(program.inputDtype);
  const { code } = emitter;
  const vectorCount = chooseVectorCount([buildMapVector(program, 0).stored]);
  const vectors = Array.from({ length: vectorCount }, (_, index) => buildMapVector(program, index));
  const excesses = vectors.flatMap(({ excess }) => excess ?? []);
  const stepLength = 4 * vectorCount;
  const stepStart = code.addLocal(ValueType.i32);

  code.get(Parameter.inputAddress).set(emitter.address);
  code.whileNonzero(
    () => code.get(stepStart).get(Parameter.count).op(Scalar.lessThan),
    () => {
      storeVectors(
        emitter,
        program.outputDtype,
        vectors.map(({ stored }) => stored),
      );
      if (excesses.length > 0) checkRange(emitter, excesses, stepStart);
      increment(code, stepStart, stepLength);
      increment(code, emitter.address, stepLength * itemBytes(program.inputDtype));
      increment(code, Parameter.outputAddress, stepLength * itemBytes(program.outputDtype));
    },
  );
  return code.i32(-1).encode();
}
