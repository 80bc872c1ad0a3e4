// The expression IR. Each node stands for four lanes, and its op is a primitive that both code generators implement.
// Every other operation is composed from these, in ops/.
import { getSignedType, getUnsignedType, isFloat, type ScalarType, toBits } from "./types.ts";

export type Op =
  /** `detail` has the bits. */
  | "constant"
  /** Assigned by a statement or a `loop`. */
  | "variable"
  /** Vector number `detail` of the current step, as stored, extended to at least 32 bits. */
  | "load"
  /** Which lanes of that vector lie inside the array. */
  | "inBounds"
  /** Integers wrap. On floats a GPU may flush subnormals, which suits the intermediate values of an approximation. */
  | "add"
  | "sub"
  | "mul"
  /** IEEE 754 arithmetic, subnormals included. */
  | "exactAdd"
  | "exactMul"
  | "sqrt"
  /** IEEE 754 for floats. An integer quotient is truncated, and must exist. */
  | "div"
  | "floor"
  | "ceil"
  | "trunc"
  /** Ties go to even. */
  | "round"
  /** These return the first operand unless the second compares less, or greater. */
  | "min"
  | "max"
  | "and"
  | "or"
  | "xor"
  | "not"
  /** By `detail` bits. A signed type shifts arithmetically. */
  | "shl"
  | "shr"
  | "eq"
  | "ne"
  | "lt"
  | "le"
  /** Of a condition, the value where it holds, and the value where it does not. */
  | "select"
  /** The same, but the value where it holds is computed only if some lane needs it. */
  | "branch"
  /** Of an initial value, a condition and a step. Lanes take the step while the condition holds for `detail`, a variable. */
  | "loop"
  | "bitcast"
  /** Between numeric types. A float saturates to an integer, and NaN gives 0. */
  | "convert"
  /** A call of `detail`, which is WGSL with no IR form. */
  | "wgsl";

export type Operand = Expr | number | bigint;

export class Expr {
  readonly op: Op;
  readonly type: ScalarType;
  readonly args: readonly Expr[];
  readonly detail: unknown;

  constructor(op: Op, type: ScalarType, args: readonly Expr[] = [], detail?: unknown) {
    this.op = op;
    this.type = type;
    this.args = args;
    this.detail = detail;
  }

  /** The operand, with a literal taking this node's type. */
  coerce(operand: Operand): Expr {
    return operand instanceof Expr ? operand : constant(this.type, operand);
  }

  apply(op: Op, ...operands: Operand[]): Expr {
    return new Expr(op, this.type, [this, ...operands.map((operand) => this.coerce(operand))]);
  }

  add(other: Operand): Expr {
    return this.apply("add", other);
  }

  sub(other: Operand): Expr {
    return this.apply("sub", other);
  }

  mul(other: Operand): Expr {
    return this.apply("mul", other);
  }

  div(other: Operand): Expr {
    return this.apply("div", other);
  }

  min(other: Operand): Expr {
    return this.apply("min", other);
  }

  max(other: Operand): Expr {
    return this.apply("max", other);
  }

  and(other: Operand): Expr {
    if (this === TRUE || other === FALSE) return this.coerce(other);
    return this === FALSE || other === TRUE ? this : this.apply("and", other);
  }

  or(other: Operand): Expr {
    if (this === FALSE || other === TRUE) return this.coerce(other);
    return this === TRUE || other === FALSE ? this : this.apply("or", other);
  }

  xor(other: Operand): Expr {
    return this.apply("xor", other);
  }

  not(): Expr {
    return this === TRUE ? FALSE : this === FALSE ? TRUE : this.apply("not");
  }

  shl(bitCount: number): Expr {
    return bitCount === 0 ? this : new Expr("shl", this.type, [this], bitCount);
  }

  shr(bitCount: number): Expr {
    return bitCount === 0 ? this : new Expr("shr", this.type, [this], bitCount);
  }

  eq(other: Operand): Expr {
    return this.type === "bool" ? this.xor(other).not() : new Expr("eq", "bool", [this, this.coerce(other)]);
  }

  ne(other: Operand): Expr {
    return this.type === "bool" ? this.xor(other) : new Expr("ne", "bool", [this, this.coerce(other)]);
  }

  lt(other: Operand): Expr {
    return new Expr("lt", "bool", [this, this.coerce(other)]);
  }

  le(other: Operand): Expr {
    return new Expr("le", "bool", [this, this.coerce(other)]);
  }

  gt(other: Operand): Expr {
    return this.coerce(other).lt(this);
  }

  ge(other: Operand): Expr {
    return this.coerce(other).le(this);
  }

  /** This value, but `replacement` in the lanes where the condition holds. */
  replaceIf(condition: Expr, replacement: Operand): Expr {
    return select(condition, this.coerce(replacement), this);
  }

  bitcast(type: ScalarType): Expr {
    if (type === this.type) return this;
    if (this.op === "constant") return new Expr("constant", type, [], this.detail);
    return this.op === "bitcast" ? this.args[0]!.bitcast(type) : new Expr("bitcast", type, [this]);
  }

  asUnsigned(): Expr {
    return this.bitcast(getUnsignedType(this.type));
  }

  asSigned(): Expr {
    return this.bitcast(getSignedType(this.type));
  }

  convert(type: ScalarType): Expr {
    if (type === this.type) return this;
    if (type === "bool") return this.ne(0);
    if (this.type === "bool") return select(this, constant(type, 1), constant(type, 0));
    const sameBits =
      !isFloat(type) && !isFloat(this.type) && getSignedType(type) === getSignedType(this.type);
    return sameBits ? this.bitcast(type) : new Expr("convert", type, [this]);
  }
}

export const TRUE: Expr = new Expr("constant", "bool", [], 0xffff_ffffn);
export const FALSE: Expr = new Expr("constant", "bool", [], 0n);

export function constant(type: ScalarType, value: number | bigint | boolean): Expr {
  if (type === "bool") return value ? TRUE : FALSE;
  return new Expr("constant", type, [], toBits(type, value));
}

export function isConstant(node: Expr, value: number): boolean {
  return node.op === "constant" && node.detail === toBits(node.type, value);
}

export function createVariable(type: ScalarType): Expr {
  return new Expr("variable", type);
}

export function select(condition: Expr, ifTrue: Expr, ifFalse: Expr): Expr {
  if (condition === TRUE || ifTrue === ifFalse) return ifTrue;
  if (condition === FALSE) return ifFalse;
  if (ifTrue.type === "bool") return condition.and(ifTrue).or(condition.not().and(ifFalse));
  return new Expr("select", ifTrue.type, [condition, ifTrue, ifFalse]);
}

/** A `select` whose `rare` value is expensive. */
export function branch(condition: Expr, rare: Expr, common: Expr): Expr {
  return new Expr("branch", common.type, [condition, rare, common]);
}

/** Applies `step` in each lane for as long as `condition` holds there. */
export function iterate(initial: Expr, condition: (value: Expr) => Expr, step: (value: Expr) => Expr): Expr {
  const value = createVariable(initial.type);
  return new Expr("loop", initial.type, [initial, condition(value), step(value)], value);
}

/** The operands that are computed before the node, and not under its control. */
export function getEagerArgs({ op, args }: Expr): readonly Expr[] {
  return op === "branch" ? [args[0]!, args[2]!] : op === "loop" ? [args[0]!] : args;
}

/** Every node under the roots, once each. */
export function collectNodes(
  roots: readonly Expr[],
  getArgs = (node: Expr): readonly Expr[] => node.args,
): Expr[] {
  const nodes = new Set(roots);
  for (const node of nodes) for (const arg of getArgs(node)) nodes.add(arg);
  return [...nodes];
}

/** Combines items as a balanced tree, which keeps rounding errors and dependency chains short. */
export function combinePairwise<T>(items: readonly T[], combine: (a: T, b: T) => T): T {
  const half = items.length >> 1;
  if (half === 0) return items[0]!;
  return combine(combinePairwise(items.slice(0, half), combine), combinePairwise(items.slice(half), combine));
}
