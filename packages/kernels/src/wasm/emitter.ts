// Generates WebAssembly SIMD for expressions.
import { type DType, itemBytes } from "@spillway/core";
import { Emitter } from "../ir/emitter.ts";
import { Expr, select } from "../ir/expr.ts";
import { getBitWidth, isFloat, isInteger, isSigned, type ScalarType } from "../ir/types.ts";
import { FunctionEncoder, ValueType } from "./encoder.ts";
import { CONVERSIONS, EXTRACT_LANE, LANEWISE, SCALAR_ONLY, Scalar, Simd } from "./opcodes.ts";

/** The v128 locals of four lanes: one for a 32-bit type and two for a 64-bit type. A bool is a mask of either width. */
export type Registers = readonly number[];

const getRegisterCount = (type: ScalarType): number => getBitWidth(type) / 32;

/** Each half becomes the low bits of an f64 constant. Only the last addition rounds. */
function convertToDouble(x: Expr): Expr {
  const bias = isSigned(x.type) ? 2 ** 63 : 0;
  const highBits = 0x4530_0000_0000_0000n | BigInt(bias / 2 ** 32);
  const high = x.asUnsigned().shr(32).xor(highBits).bitcast("f64");
  const low = x.asUnsigned().and(0xffff_ffffn).or(0x4330_0000_0000_0000n).bitcast("f64");
  return high.sub(2 ** 84 + 2 ** 52 + bias).add(low);
}

/** An equivalent of a node that WebAssembly has no instruction for. */
function expand({ op, type, args }: Expr): Expr {
  const [a, b] = args as [Expr, Expr];
  if (op === "min") return select(b.lt(a), b, a);
  if (op === "max") return select(a.lt(b), b, a);
  // An f64 quotient of 32-bit integers truncates to the right integer.
  if (op === "div") return a.convert("f64").div(b.convert("f64")).convert(type);
  if (op === "convert") return type === "f64" ? convertToDouble(a) : a.convert("f64").convert(type);
  if (op !== "lt" && op !== "le") throw new Error(`The op ${op} has no WebAssembly form for ${type}.`);
  const toSignedOrder = (x: Expr): Expr => x.xor(1n << 63n).asSigned();
  return toSignedOrder(a)[op](toSignedOrder(b));
}

export class WasmEmitter extends Emitter<Registers> {
  readonly code: FunctionEncoder = new FunctionEncoder();
  /** i32 locals: the address of the current step's first element, and how many elements there are from it on. */
  readonly address: number = this.code.addLocal(ValueType.i32);
  readonly remaining: number = this.code.addLocal(ValueType.i32);
  /** The elements between the starts of a step's vectors. */
  vectorStride = 4;
  readonly #inputDtype: DType;

  constructor(inputDtype: DType) {
    super();
    this.#inputDtype = inputDtype;
  }

  declare(variable: Expr): void {
    const registers = Array.from({ length: getRegisterCount(variable.type) }, () =>
      this.code.addLocal(ValueType.v128),
    );
    this.bind(variable, registers);
  }

  assign(variables: readonly Expr[], values: readonly Expr[]): void {
    this.inScope(() => {
      const sources = values.flatMap((value) => this.emitAs(value, getRegisterCount(value.type)));
      this.#copy(
        sources,
        variables.flatMap((variable) => this.emit(variable)),
      );
    });
  }

  /** Emits a node, and resizes a mask to that many registers. */
  emitAs(node: Expr, registerCount: number): Registers {
    const registers = this.emit(node);
    if (registers.length === registerCount) return registers;
    return registerCount === 1 ? this.#narrow(registers) : this.#extend(registers[0]!, true);
  }

  /** Leaves an i32 on the stack that is nonzero if any lane of the node is. */
  pushAnyTrue(node: Expr): void {
    const [first, second] = this.emit(node);
    this.code.get(first!);
    if (second !== undefined) this.code.get(second).simd(LANEWISE.bool.or!);
    this.code.simd(Simd.anyTrue);
  }

  /** A node whose lane `i` is lane `order[i]` of `node`. */
  permute(node: Expr, order: readonly number[]): Expr {
    const [low, high = low] = this.emitAs(node, getRegisterCount(node.type)) as [number, number?];
    const words = low === high ? order : order.flatMap((lane) => [2 * lane, 2 * lane + 1]);
    const parts = low === high ? [words] : [words.slice(0, 4), words.slice(4)];
    const permuted = new Expr("variable", node.type);
    this.bind(
      permuted,
      parts.map((part) => this.#shuffleWords(low, high, part)),
    );
    return permuted;
  }

  /** Applies an instruction to locals, and returns the local of its result. */
  apply(opcode: number, ...operands: number[]): number {
    for (const operand of operands) this.code.get(operand);
    return this.#pop(this.code.simd(opcode));
  }

  protected emitNode(node: Expr): Registers {
    const { op, type, args, detail } = node;
    const { code } = this;
    if (op === "constant") {
      const lane = detail as bigint;
      const half = getBitWidth(type) === 64 ? lane : lane | (lane << 32n);
      return new Array(getRegisterCount(type)).fill(this.#pop(code.v128(half | (half << 64n))));
    }
    if (op === "load") return this.#load(detail as number);
    if (op === "inBounds") {
      code.v128((3n << 96n) | (2n << 64n) | (1n << 32n));
      code
        .get(this.remaining)
        .i32(4 * (detail as number))
        .op(Scalar.sub)
        .simd(Simd.splat32);
      return [this.#pop(code.simd(LANEWISE.i32.lt!))];
    }
    if (op === "bitcast") return this.emit(args[0]!);
    if (op === "select") return this.#select(args[0]!, args[1]!, args[2]!);
    if (op === "branch" || op === "loop") return this.emitControlFlow(node);

    const operandType = args[0]!.type;
    const scalarOpcode = SCALAR_ONLY[`${operandType} ${op === "convert" ? type : op}`];
    if (scalarOpcode) return this.#applyToEachLane(node, scalarOpcode);
    if (op === "convert") return this.#convert(node);
    const opcode = LANEWISE[operandType][op];
    if (opcode === undefined) return this.emit(expand(node));
    const registerCount = Math.min(...args.map((arg) => this.emit(arg).length));
    const operands = args.map((arg) => this.emitAs(arg, registerCount));
    return operands[0]!.map((first, part) => {
      if (op === "shl" || op === "shr")
        return this.#pop(
          code
            .get(first)
            .i32(detail as number)
            .simd(opcode),
        );
      return this.apply(opcode, ...operands.map((registers) => registers[part]!));
    });
  }

  protected emitGuardedBlock(isLoop: boolean, condition: Expr, emitBody: () => void): void {
    this.inScope(() => {
      if (isLoop) return this.code.whileNonzero(() => this.pushAnyTrue(condition), emitBody);
      this.pushAnyTrue(condition);
      this.code.ifNonzero(emitBody);
    });
  }

  /** Moves the v128 on the stack to a new local. */
  #pop(code: FunctionEncoder): number {
    const local = code.addLocal(ValueType.v128);
    code.set(local);
    return local;
  }

  #copy(sources: Registers, targets: Registers): void {
    for (const source of sources) this.code.get(source);
    for (const target of targets.toReversed()) this.code.set(target);
  }

  #load(vectorIndex: number): Registers {
    const size = itemBytes(this.#inputDtype);
    const offset = vectorIndex * this.vectorStride * size;
    const signedness = this.#inputDtype[0] === "i" ? 0 : 1;
    const load = (opcode: number, extraOffset = 0): number =>
      this.#pop(this.code.get(this.address).simd(opcode, 0, offset + extraOffset));
    if (size === 1) return [this.apply(Simd.extendLow16To32[signedness], load(Simd.load8x8[signedness]))];
    if (size === 2) return [load(Simd.load16x4[signedness])];
    return size === 4 ? [load(Simd.load)] : [load(Simd.load), load(Simd.load, 16)];
  }

  /** `words` picks four of the eight 32-bit words in two registers. */
  #shuffleWords(low: number, high: number, words: readonly number[]): number {
    const bytes = words.flatMap((word) => [0, 1, 2, 3].map((byte) => 4 * word + byte));
    return this.#pop(
      this.code
        .get(low)
        .get(high)
        .simd(Simd.shuffle, ...bytes),
    );
  }

  #narrow([low, high]: Registers): Registers {
    return [this.#shuffleWords(low!, high!, [0, 2, 4, 6])];
  }

  #extend(register: number, signed: boolean): Registers {
    return [Simd.extendLow32To64, Simd.extendHigh32To64].map((opcodes) =>
      this.apply(opcodes[signed ? 0 : 1], register),
    );
  }

  #select(condition: Expr, ifTrue: Expr, ifFalse: Expr): Registers {
    const [chosen, other] = [this.emit(ifTrue), this.emit(ifFalse)];
    const masks = this.emitAs(condition, chosen.length);
    return masks.map((mask, part) => {
      // A bitselect takes three instructions on x86.
      if (ifFalse.op === "constant" && ifFalse.detail === 0n)
        return this.apply(LANEWISE.bool.and!, chosen[part]!, mask);
      return this.apply(Simd.bitselect, chosen[part]!, other[part]!, mask);
    });
  }

  #convert(node: Expr): Registers {
    const source = node.args[0]!;
    const registers = this.emit(source);
    const [low, high] = registers as [number, number?];
    if (isInteger(node.type) && !isFloat(source.type))
      return high === undefined ? this.#extend(low, isSigned(source.type)) : this.#narrow(registers);
    const opcode = CONVERSIONS[`${source.type} ${node.type}`];
    if (opcode === undefined) return this.emit(expand(node));
    if (high !== undefined)
      return [this.#shuffleWords(this.apply(opcode, low), this.apply(opcode, high), [0, 1, 4, 5])];
    if (getRegisterCount(node.type) === 1) return [this.apply(opcode, low)];
    return [this.apply(opcode, low), this.apply(opcode, this.#shuffleWords(low, low, [2, 3, 2, 3]))];
  }

  /** The operands have 64 bits. */
  #applyToEachLane({ type, args }: Expr, opcode: readonly [number, ...number[]]): Registers {
    const { code } = this;
    const operands = args.map((arg) => this.emit(arg));
    const laneCount = 4 / getRegisterCount(type);
    return Array.from({ length: getRegisterCount(type) }, (_, part) => {
      code.get(operands[0]![part]!);
      for (let lane = 0; lane < laneCount; lane++) {
        const index = part * laneCount + lane;
        for (const registers of operands)
          code.get(registers[index >> 1]!).simd(EXTRACT_LANE[args[0]!.type]!, index & 1);
        code.op(...opcode).simd(EXTRACT_LANE[type]! + 1, lane);
      }
      return this.#pop(code);
    });
  }
}

/** The parameters of `run`, as locals. */
export const Parameter = { inputAddress: 0, outputAddress: 1, count: 2 } as const;

/** Adds a constant to an i32 local. */
export function increment(code: FunctionEncoder, local: number, amount: number): void {
  code.get(local).i32(amount).op(Scalar.add).set(local);
}
