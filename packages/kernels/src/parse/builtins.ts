// WGSL's scalar operators and built-in functions: their signatures, and their meaning in the IR.
import { type Expr, FALSE, select } from "../ir/expr.ts";
import * as exponential from "../ir/ops/exponential.ts";
import * as float from "../ir/ops/float.ts";
import * as integer from "../ir/ops/integer.ts";
import { pow } from "../ir/ops/power.ts";
import * as trigonometric from "../ir/ops/trigonometric.ts";
import { decodeHalf, encodeHalf } from "../ir/storage.ts";
import { isFloat, isInteger, isSigned, type ScalarType } from "../ir/types.ts";

/** The types that a signature's `T` may be. */
export const TYPE_CLASSES = {
  any: () => true,
  numeric: (type) => type !== "bool",
  signed: (type) => isFloat(type) || isSigned(type),
  float: isFloat,
  integer: isInteger,
  bitwise: (type) => !isFloat(type),
} satisfies Record<string, (type: ScalarType) => boolean>;

export interface Builtin {
  readonly typeClass: keyof typeof TYPE_CLASSES;
  /** All the `T` parameters have one type. */
  readonly parameters: readonly ("T" | ScalarType)[];
  apply(...args: Expr[]): Expr;
  /** For integer operands: where the result differs from the mathematical one. */
  overflows?(result: Expr, ...args: Expr[]): Expr;
}

type Apply = Builtin["apply"];

function define(
  typeClass: Builtin["typeClass"],
  parameters: string,
  apply: Apply,
  overflows?: Apply,
): Builtin {
  return { typeClass, parameters: parameters.split(" ") as Builtin["parameters"], apply, overflows };
}

function byKind(ofFloats: Apply, ofIntegers: Apply): Apply {
  return (...args) => (isFloat(args[0]!.type) ? ofFloats : ofIntegers)(...args);
}

const { exactAdd, exactSub, exactMul } = float;
const min = byKind(
  (a, b) => float.getExtreme("min", a, b),
  (a, b) => a.min(b),
);
const max = byKind(
  (a, b) => float.getExtreme("max", a, b),
  (a, b) => a.max(b),
);
const clamp: Apply = (x, low, high) => min(max(x, low), high);
const saturate: Apply = (x) => clamp(x, x.coerce(0), x.coerce(1));
const getIntegerSign: Apply = (x) => x.min(1).max(-1);

function smoothstep(low: Expr, high: Expr, x: Expr): Expr {
  const t = saturate(exactSub(x, low).div(exactSub(high, low)));
  return exactMul(exactMul(t, t), t.coerce(3).sub(t.mul(2)));
}

export const BINARY_OPERATORS: Readonly<Record<string, Builtin>> = {
  "+": define(
    "numeric",
    "T T",
    byKind(exactAdd, (a, b) => a.add(b)),
    (sum, a, b) => integer.sumOverflows(a, b, sum),
  ),
  "-": define(
    "numeric",
    "T T",
    byKind(exactSub, (a, b) => a.sub(b)),
    (difference, a, b) => integer.differenceOverflows(a, b, difference),
  ),
  "*": define(
    "numeric",
    "T T",
    byKind(exactMul, (a, b) => a.mul(b)),
    (product, a, b) => integer.productOverflows(a, b, product),
  ),
  "/": define(
    "numeric",
    "T T",
    byKind((a, b) => a.div(b), integer.divideIntegers),
    (_, a, b) => integer.quotientOverflows(a, b),
  ),
  "%": define("numeric", "T T", byKind(float.remainder, integer.getIntegerRemainder)),
  "==": define("any", "T T", (a, b) => a.eq(b)),
  "!=": define("any", "T T", (a, b) => a.ne(b)),
  "<": define("numeric", "T T", (a, b) => a.lt(b)),
  "<=": define("numeric", "T T", (a, b) => a.le(b)),
  ">": define("numeric", "T T", (a, b) => a.gt(b)),
  ">=": define("numeric", "T T", (a, b) => a.ge(b)),
  "&&": define("any", "bool bool", (a, b) => a.and(b)),
  "||": define("any", "bool bool", (a, b) => a.or(b)),
  "&": define("bitwise", "T T", (a, b) => a.and(b)),
  "|": define("bitwise", "T T", (a, b) => a.or(b)),
  "^": define("integer", "T T", (a, b) => a.xor(b)),
  "<<": define(
    "integer",
    "T u32",
    (x, count) => integer.shift("shl", x, count),
    (shifted, x, count) =>
      integer
        .shift("shr", shifted, count)
        .ne(x)
        .or(count.ge(Number(x.type.slice(1))).and(x.ne(0))),
  ),
  ">>": define("integer", "T u32", (x, count) => integer.shift("shr", x, count)),
};

export const UNARY_OPERATORS: Readonly<Record<string, Builtin>> = {
  "-": define("signed", "T", byKind(float.negate, integer.negateInteger), (_, x) =>
    integer.isMostNegative(x),
  ),
  "!": define("any", "bool", (x) => x.not()),
  "~": define("integer", "T", (x) => x.not()),
};

function defineEach(
  typeClass: Builtin["typeClass"],
  functions: Record<string, Apply>,
): Record<string, Builtin> {
  const entries = Object.entries(functions);
  return Object.fromEntries(entries.map(([name, apply]) => [name, define(typeClass, "T", apply)]));
}

/** A function that returns a structure is listed once for each member. */
export const FUNCTIONS: Readonly<Record<string, Builtin>> = {
  ...defineEach("float", {
    acos: trigonometric.acos,
    acosh: exponential.acosh,
    asin: trigonometric.asin,
    asinh: exponential.asinh,
    atan: trigonometric.atan,
    atanh: exponential.atanh,
    ceil: (x) => x.apply("ceil"),
    cos: trigonometric.cos,
    cosh: exponential.cosh,
    degrees: (x) => exactMul(x, 180 / Math.PI),
    exp: exponential.exp,
    exp2: exponential.exp2,
    floor: (x) => x.apply("floor"),
    fract: (x) => exactSub(x, x.apply("floor")),
    "frexp.exp": (x) => float.frexp(x).exp,
    "frexp.fract": (x) => float.frexp(x).fract,
    inverseSqrt: (x) => x.coerce(1).div(x.apply("sqrt")),
    length: float.abs,
    log: exponential.log,
    log2: exponential.log2,
    "modf.fract": (x) => float.modf(x).fract,
    "modf.whole": (x) => float.modf(x).whole,
    radians: (x) => exactMul(x, Math.PI / 180),
    round: (x) => x.apply("round"),
    saturate,
    sin: trigonometric.sin,
    sinh: exponential.sinh,
    sqrt: (x) => x.apply("sqrt"),
    tan: trigonometric.tan,
    tanh: exponential.tanh,
    trunc: (x) => x.apply("trunc"),
  }),
  ...defineEach("integer", {
    countLeadingZeros: integer.countLeadingZeros,
    countOneBits: integer.countOneBits,
    countTrailingZeros: integer.countTrailingZeros,
    firstLeadingBit: integer.firstLeadingBit,
    firstTrailingBit: integer.firstTrailingBit,
    reverseBits: integer.reverseBits,
  }),
  ...defineEach("numeric", {
    isInf: byKind(float.isInf, () => FALSE),
    isNan: byKind(float.isNan, () => FALSE),
  }),
  abs: define("numeric", "T", byKind(float.abs, integer.absInteger), (_, x) => integer.isMostNegative(x)),
  all: define("any", "bool", (x) => x),
  any: define("any", "bool", (x) => x),
  atan2: define("float", "T T", trigonometric.atan2),
  clamp: define("numeric", "T T T", clamp),
  distance: define("float", "T T", (a, b) => float.abs(exactSub(a, b))),
  dot4I8Packed: define("any", "u32 u32", (a, b) => integer.dotPackedBytes("i32", a, b)),
  dot4U8Packed: define("any", "u32 u32", (a, b) => integer.dotPackedBytes("u32", a, b)),
  extractBits: define("integer", "T u32 u32", integer.extractBits),
  fma: define("float", "T T T", (a, b, c) => exactAdd(exactMul(a, b), c)),
  insertBits: define("integer", "T T u32 u32", integer.insertBits),
  ldexp: define("float", "T i32", float.ldexp),
  max: define("numeric", "T T", max),
  min: define("numeric", "T T", min),
  mix: define("float", "T T T", (a, b, t) => exactAdd(exactMul(a, t.coerce(1).sub(t)), exactMul(b, t))),
  pow: define("float", "T T", pow),
  quantizeToF16: define("any", "f32", (x) => decodeHalf(encodeHalf(x))),
  select: define("any", "T T bool", (ifFalse, ifTrue, condition) => select(condition, ifTrue, ifFalse)),
  sign: define("signed", "T", byKind(float.sign, getIntegerSign)),
  smoothstep: define("float", "T T T", smoothstep),
  step: define("float", "T T", (edge, x) => edge.le(x).convert(x.type)),
};
