// Generates WGSL for expressions. Each node is a vec4, and a float is held as its bits.
import { Emitter } from "../ir/emitter.ts";
import { Expr, type Op, select } from "../ir/expr.ts";
import { abs, flipSign, fromIntegerBits, getSignBit, isNan } from "../ir/ops/float.ts";
import {
  getBitWidth,
  getIntegerRange,
  getUnsignedType,
  isFloat,
  isSigned,
  type ScalarType,
} from "../ir/types.ts";
import type { WgslFunction } from "../parse/source.ts";
import { getFloatHelpers } from "./float-helpers.ts";

const OPERATORS: Partial<Record<Op, string>> = {
  add: "+",
  sub: "-",
  mul: "*",
  div: "/",
  and: "&",
  or: "|",
  xor: "^",
  eq: "==",
  ne: "!=",
  lt: "<",
  le: "<=",
};

/** The WGSL type that holds four lanes. */
export const getVectorType = (type: ScalarType): string =>
  `vec4<${isFloat(type) ? getUnsignedType(type) : type}>`;

/** The device's own conversion, which is defined only for values in range that are not subnormal. */
const convertNatively = (x: Expr, type: ScalarType): Expr => new Expr("convert", type, [x], "native");

function expandConversion(x: Expr, type: ScalarType): Expr {
  const magnitude = abs(x);
  if (!isFloat(type)) {
    const [min, max] = getIntegerRange(type);
    const converted = convertNatively(x, type);
    return converted
      .replaceIf(x.le(min), min)
      .replaceIf(x.ge(max + 1n), max)
      .replaceIf(isNan(x), 0);
  }
  // An f32 subnormal's bits count multiples of 2^-149.
  const subnormal =
    type === "f64"
      ? fromIntegerBits(magnitude.asUnsigned().convert("u64")).mul(2 ** -149)
      : convertNatively(magnitude.mul(2 ** 149).apply("round"), "u32").bitcast("f32");
  const signBit = getSignBit(x)
    .shr(getBitWidth(x.type) - 1)
    .convert(getUnsignedType(type))
    .shl(getBitWidth(type) - 1);
  return convertNatively(x, type).replaceIf(magnitude.lt(2 ** -126), flipSign(subnormal, signBit));
}

/** An equivalent of a conversion from an integer that some compiler gets wrong. */
function expandIntegerConversion(x: Expr, type: ScalarType): Expr | undefined {
  // SwiftShader rounds twice from 2^31 on. Both halves convert exactly, so only their sum rounds.
  if (x.type === "u32" && type === "f32")
    return x
      .shr(16)
      .asSigned()
      .convert(type)
      .mul(2 ** 16)
      .add(x.and(0xffff).asSigned().convert(type));
  // naga extends by the result's signedness.
  const changesSignedness =
    !isFloat(type) && getBitWidth(type) > getBitWidth(x.type) && isSigned(type) !== isSigned(x.type);
  return changesSignedness ? x.convert(isSigned(x.type) ? "i64" : "u64").bitcast(type) : undefined;
}

/** An equivalent of a float op that has no helper. */
function expandFloatOp({ op, type, args, detail }: Expr): Expr | undefined {
  const [a, b] = args as [Expr, Expr];
  if (op === "min") return select(b.lt(a), b, a);
  if (op === "max") return select(a.lt(b), b, a);
  if (op === "ne" && a !== b) return a.eq(b).not();
  if (op === "convert" && detail !== "native") return expandConversion(a, type);
  if (op !== "floor" && op !== "ceil") return undefined;
  const whole = a.apply("trunc");
  return op === "floor"
    ? whole.replaceIf(a.lt(whole), whole.sub(1))
    : whole.replaceIf(a.gt(whole), whole.add(1));
}

/** How the enclosing kernel gives the vectors of the current step. */
export interface StepAccess {
  load(vectorIndex: number): string;
  inBounds(vectorIndex: number): string;
}

export class WgslEmitter extends Emitter<string> {
  step: StepAccess | undefined;
  /** The user's own functions that the code calls. */
  readonly functions: Set<WgslFunction> = new Set();
  readonly #lines: string[] = [];
  readonly #guarded: boolean;
  #nameCount = 0;

  /** `guarded` code needs the declarations of `getHelpers`. Without it, only exact or integer arithmetic is safe. */
  constructor(guarded = true) {
    super();
    this.#guarded = guarded;
  }

  get body(): string {
    return this.#lines.join("\n");
  }

  /** The module-scope declarations that the body needs. It must start with `INITIALIZE_ZEROS`. */
  getHelpers(): string {
    let used = this.body;
    const declarations: string[] = [];
    for (const [name, text] of Object.entries({
      ...getFloatHelpers("f32"),
      ...getFloatHelpers("f64"),
    }).reverse()) {
      if (!used.includes(`${name}(`)) continue;
      declarations.push(text);
      used += text;
    }
    return ["var<private> zero: vec4u;", "var<private> other_zero: vec4u;", ...declarations].join("\n");
  }

  write(line: string): void {
    this.#lines.push(line);
  }

  /** Writes `header { … }`. */
  writeBlock(header: string, emitBody: () => void): void {
    this.write(`${header} {`);
    this.inScope(emitBody);
    this.write("}");
  }

  declare(variable: Expr): void {
    const name = `s${this.#nameCount++}`;
    const type = getVectorType(variable.type);
    this.write(`var ${name} = ${type}();`);
    this.bind(variable, name);
  }

  assign(variables: readonly Expr[], values: readonly Expr[]): void {
    this.inScope(() => {
      const sources = values.map((value) => this.define(this.emit(value)));
      for (const [index, variable] of variables.entries())
        this.write(`${this.emit(variable)} = ${sources[index]};`);
    });
  }

  /** A node whose value is that WGSL. */
  wrap(type: ScalarType, wgsl: string): Expr {
    const node = new Expr("variable", type);
    this.bind(node, this.define(wgsl));
    return node;
  }

  define(wgsl: string): string {
    const name = `v${this.#nameCount++}`;
    this.write(`let ${name} = ${wgsl};`);
    return name;
  }

  protected emitNode(node: Expr): string {
    const { op, type, args } = node;
    if (op === "constant") return this.#formatConstant(node);
    if (op === "branch" || op === "loop") return this.emitControlFlow(node);
    const expansion =
      args[0] && isFloat(args[0].type)
        ? expandFloatOp(node)
        : op === "convert" && expandIntegerConversion(args[0]!, type);
    if (expansion) return this.emit(expansion);
    const operands = args.map((arg) => this.emit(arg));
    // WGSL evaluates an operation on constants itself, and rejects one that wraps.
    if (args.length > 0 && args.every((arg) => arg.op === "constant") && type !== "bool")
      operands[0] = args[0]!.type === "bool" ? operands[0]! : this.#hide(args[0]!.type, operands[0]!);
    return this.define(this.#formatOp(node, operands));
  }

  protected emitGuardedBlock(isLoop: boolean, condition: Expr, emitBody: () => void): void {
    this.writeBlock(isLoop ? "loop" : `if (any(${this.emit(condition)}))`, () => {
      if (isLoop) this.write(`if (!any(${this.emit(condition)})) { break; }`);
      emitBody();
    });
  }

  /** The same value, in a form that the compiler cannot simplify. */
  #hide(type: ScalarType, wgsl: string, zero = "zero"): string {
    return this.#guarded ? `(${wgsl} ^ ${getVectorType(type)}(${zero}))` : wgsl;
  }

  #formatConstant({ type, detail }: Expr): string {
    const bits = detail as bigint;
    if (type === "bool") return `vec4(${bits !== 0n})`;
    if (type === "i32") return `vec4i(${BigInt.asIntN(32, bits)})`;
    if (type === "u32") return `vec4u(${bits}u)`;
    const hidden = this.#hide(getUnsignedType(type), `vec4(${bits}${type === "f32" ? "u" : "lu"})`);
    return isSigned(type) ? `bitcast<vec4<i64>>(${hidden})` : hidden;
  }

  #formatOp({ op, type, args, detail }: Expr, operands: readonly string[]): string {
    const [a, b, c] = operands;
    const from = args[0]?.type ?? type;
    const toNative = (wgsl: string, source: ScalarType = from): string =>
      isFloat(source) ? `bitcast<vec4<${source}>>(${wgsl})` : wgsl;
    const fromNative = (wgsl: string): string =>
      isFloat(type) ? this.#hide(type, `bitcast<${getVectorType(type)}>(${wgsl})`) : wgsl;

    if (op === "load" || op === "inBounds") return this.step![op](detail as number);
    if (op === "select") return `select(${c}, ${b}, ${a})`;
    if (op === "bitcast")
      return getVectorType(from) === getVectorType(type) ? a! : `bitcast<${getVectorType(type)}>(${a})`;
    if (op === "convert") return fromNative(`vec4<${type}>(${toNative(a!)})`);
    if (op === "wgsl") {
      const called = detail as WgslFunction;
      this.functions.add(called);
      const natives = operands.map((operand, index) => toNative(operand, args[index]!.type));
      const calls = [..."xyzw"].map(
        (lane) => `${called.name}(${natives.map((each) => `${each}.${lane}`).join(", ")})`,
      );
      return fromNative(`vec4<${type}>(${calls.join(", ")})`);
    }
    if (isFloat(from)) {
      if (op !== "add" && op !== "sub" && op !== "mul")
        return op === "ne"
          ? `is_nan${getBitWidth(from)}(${a})`
          : `${op}${getBitWidth(from)}(${operands.join(", ")})`;
      // Another zero keeps x - x from becoming 0.
      return fromNative(
        `${toNative(a!)} ${OPERATORS[op]} ${toNative(op === "sub" ? this.#hide(type, b!, "other_zero") : b!)}`,
      );
    }
    if (op === "not") return `${type === "bool" ? "!" : "~"}${a}`;
    if (op === "shl" || op === "shr") return `${a} ${op === "shl" ? "<<" : ">>"} vec4u(${detail}u)`;
    if (op === "min" || op === "max") return `${op}(${a}, ${b})`;
    return `(${a}) ${op === "xor" && type === "bool" ? "!=" : OPERATORS[op]} (${b})`;
  }
}

/** Neither `count` nor `to` reaches 2^31, which no compiler can know. */
export const INITIALIZE_ZEROS = "zero = vec4u(params.count >> 31u);\nother_zero = vec4u(params.to >> 31u);";
