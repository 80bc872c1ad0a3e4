// The program of the built-in statistics.
//
// A tile's sums are of deviations from a shift near its mean, so data far from zero keeps its precision, and the host
// merges the tiles in f64. The shift comes from a sample. A tile that it does not suit is read again.
import { type DType, itemBytes } from "@spillway/core";
import { constant, createVariable, type Expr, select, TRUE } from "../ir/expr.ts";
import { abs, flipSign, getSignBit } from "../ir/ops/float.ts";
import {
  FULL_TILE_LENGTH,
  IS_FULL_TILE,
  type ReduceStatement,
  SAMPLE_VECTORS,
  type Statement,
  type TileProgram,
} from "../ir/program.ts";
import { getValueType } from "../ir/storage.ts";
import {
  type FloatType,
  getBitWidth,
  getFloatFormat,
  getIntegerRange,
  isFloat,
  type ScalarType,
} from "../ir/types.ts";

/** A CPU has f64, and compares floats natively. A GPU may lack f64, and compares floats by their bits. */
export type Target = "cpu" | "gpu";

const assign = (target: Expr, value: Expr): Statement => ({ kind: "assign", target, value });
const runIf = (condition: Expr, ...body: Statement[]): Statement => ({ kind: "if", condition, body });

/** One field of a reduction. */
interface Field {
  readonly target: Expr;
  readonly op: "add" | "min" | "max";
}

function getIdentity({ target: { type }, op }: Field): Expr {
  const [lowest, highest] = isFloat(type) ? [-Infinity, Infinity] : getIntegerRange(type);
  return constant(type, op === "add" ? 0 : op === "min" ? highest : lowest);
}

function reduce(
  coverage: ReduceStatement["coverage"],
  fields: readonly Field[],
  getTerms: (x: Expr) => Expr[],
): Statement {
  return {
    kind: "reduce",
    coverage,
    targets: fields.map(({ target }) => target),
    identity: fields.map(getIdentity),
    getTerms,
    combine: (a, b) => fields.map(({ op }, index) => a[index]!.apply(op, b[index]!)),
  };
}

const createField = (type: ScalarType, op: Field["op"]): Field => ({ target: createVariable(type), op });

/**
 * For bool and 8- or 16-bit integers, whose sums are exact. Its record is the count, the minimum, the maximum, the sum,
 * the sum of squares modulo 2^32, and the sum of their upper 16 bits.
 */
export function buildIntegerStatistics(dtype: DType): TileProgram {
  const fields = (["add", "min", "max", "add", "add", "add"] as const).map((op) => createField("i32", op));
  // The squares of bytes sum to less than 2^32, so their last field stays 0.
  const reduced = itemBytes(dtype) === 1 ? fields.slice(0, -1) : fields;
  const getTerms = (element: Expr): Expr[] => {
    const x = element.convert("i32");
    const square = dtype === "bool" ? x : x.mul(x);
    return [x.coerce(1), x, x, x, square, square.asUnsigned().shr(16).asSigned()].slice(0, reduced.length);
  };
  const outputs = fields.map(({ target }) => target);
  return { kind: "tiles", inputDtype: dtype, statements: [reduce("all", reduced, getTerms)], outputs };
}

/** A signed integer that sorts as the float does. The function is its own inverse. */
function toOrderKey(bits: Expr): Expr {
  return bits.xor(bits.shr(getBitWidth(bits.type) - 1).and(getIntegerRange(bits.type)[1]));
}

/** x - base. The distance is exact as a u32 even where the difference overflows. */
function subtractBase(x: Expr, base: Expr): Expr {
  const distance = x.max(base).sub(x.min(base)).asUnsigned().convert("f32");
  return distance.replaceIf(x.lt(base), flipSign(distance, getFloatFormat("f32").signMask));
}

/** x × 2^(150 - topExponent). It is scaled as an integer, so subnormals survive and no square overflows. */
function scaleToExponent(x: Expr, topExponent: Expr): Expr {
  const exponent = x.asSigned().shr(23).and(255);
  const fraction = x.asSigned().and(0x7f_ffff);
  const significand = fraction.replaceIf(exponent.gt(0), fraction.or(0x80_0000));
  const scale = exponent.max(1).sub(topExponent).add(127).max(0).min(127).shl(23).bitcast("f32");
  return flipSign(significand.convert("f32").mul(scale), getSignBit(x));
}

/**
 * For floats and wider integers. Its record is the count without NaNs, the minimum, the maximum, a frame, and the shift,
 * sum and sum of squares. On a GPU the frame is a 32-bit integer's base, or the exponent that an f32 was scaled to.
 */
export function buildShiftedStatistics(dtype: DType, target: Target): TileProgram {
  const type = getValueType(dtype);
  const hasNans = isFloat(type);
  const wideType: FloatType = target === "cpu" || getBitWidth(type) === 64 ? "f64" : "f32";
  const usualType: FloatType = hasNans ? type : wideType;
  const usesKeys = hasNans && target === "gpu";
  const toKey = (x: Expr): Expr => (usesKeys ? toOrderKey(x.asSigned()) : x);
  const fromKey = (key: Expr): Expr => (usesKeys ? toOrderKey(key).bitcast(type) : key);
  const isNumber = (x: Expr): Expr => (usesKeys ? x.ne(x).not() : hasNans ? x.eq(x) : TRUE);

  const count = createField("i32", "add");
  const lowest = createField(toKey(createVariable(type)).type, "min");
  const highest = createField(lowest.target.type, "max");
  const [min, max] = [createVariable(type), createVariable(type)];
  const hasBase = !hasNans && wideType === "f32";
  const frame = createField(hasBase ? type : "i32", "min");
  const getUsualValue = (x: Expr): Expr => (hasBase ? subtractBase(x, frame.target) : x.convert(usualType));

  const createSums = (sumType: FloatType) => {
    const [shift, sum, squares] = [
      createVariable(sumType),
      createField(sumType, "add"),
      createField(sumType, "add"),
    ];
    const mean = sum.target.div(count.target.max(1).convert(sumType));
    return {
      variables: [shift, sum.target, squares.target] as const,
      mean,
      // The shift is within two standard deviations of the mean, so taking the mean out costs under three bits.
      isCentered: sum.target.mul(mean).le(squares.target.mul(0.8)),
      createPass: (coverage: ReduceStatement["coverage"], getValue: (x: Expr) => Expr, skipsNans: boolean) =>
        reduce(coverage, [lowest, highest, sum, squares, ...(skipsNans ? [count] : [])], (x) => {
          const valid = skipsNans ? isNumber(x) : TRUE;
          const deviation = select(valid, getValue(x).sub(shift), shift.coerce(0));
          const extremes = [lowest, highest].map((field) => select(valid, toKey(x), getIdentity(field)));
          return [
            ...extremes,
            deviation,
            deviation.mul(deviation),
            ...(skipsNans ? [valid.convert("i32")] : []),
          ];
        }),
    };
  };
  const usual = createSums(usualType);
  const careful = wideType === usualType ? usual : createSums(wideType);
  const [shift, sum, squares] = usual.variables;
  const [carefulShift] = careful.variables;

  // A CPU first assumes that a tile has no NaN, which saves a third of the work. A NaN then shows in the sum.
  const triesUnmasked = target === "cpu" || !hasNans;
  const hasRange = createVariable("bool");
  const usualPasses = [
    ...(hasBase ? [reduce("sample", [frame], (x) => [x])] : []),
    reduce("sample", [count, { target: sum, op: "add" }], (x) => [
      isNumber(x).convert("i32"),
      select(isNumber(x), getUsualValue(x), shift.coerce(0)),
    ]),
    assign(shift, usual.mean),
    ...(triesUnmasked
      ? [
          runIf(
            count.target.eq(4 * SAMPLE_VECTORS),
            usual.createPass("full", getUsualValue, false),
            assign(count.target, FULL_TILE_LENGTH),
            assign(hasRange, sum.eq(sum)),
          ),
        ]
      : []),
    ...(hasNans
      ? [runIf(hasRange.not(), usual.createPass("full", getUsualValue, true), assign(hasRange, TRUE))]
      : []),
  ];

  // An f32 square that was flushed or has overflowed shows in the total.
  const isInRange =
    usualType === "f32" ? squares.gt(2 ** -90).and(squares.lt(2 ** 120)) : abs(sum).lt(Infinity);
  const isAccurate = hasRange.and(min.ge(max).or(count.target.eq(0)).or(isInRange.and(usual.isCentered)));
  const isScaled = hasNans && wideType === "f32";
  const getCarefulValue = (x: Expr): Expr =>
    isScaled
      ? scaleToExponent(x, frame.target)
      : hasBase
        ? subtractBase(x, frame.target)
        : x.convert(wideType);
  const topExponent = (): Expr => abs(min).asSigned().max(abs(max).asSigned()).shr(23).max(1);
  const carefulPass = careful.createPass("compact", getCarefulValue, true);
  const readRange = [assign(min, fromKey(lowest.target)), assign(max, fromKey(highest.target))];
  const firstShift = getCarefulValue(min);
  const carefulPasses = [
    runIf(hasRange.not(), carefulPass, ...readRange),
    ...(isScaled || hasBase ? [assign(frame.target, isScaled ? topExponent() : min)] : []),
    // Near the top of f64, a difference could overflow where the plain sum does not.
    assign(
      carefulShift,
      wideType === "f64" ? firstShift.replaceIf(abs(firstShift).gt(1e300), 0) : firstShift,
    ),
    carefulPass,
    runIf(careful.isCentered.not(), assign(carefulShift, carefulShift.add(careful.mean)), carefulPass),
  ];

  const widenSums =
    careful === usual
      ? []
      : careful.variables.map((each, i) => assign(each, usual.variables[i]!.convert(wideType)));
  return {
    kind: "tiles",
    inputDtype: dtype,
    statements: [
      runIf(IS_FULL_TILE, ...usualPasses, ...readRange, ...widenSums),
      runIf(isAccurate.not(), ...carefulPasses),
    ],
    outputs: [count.target, min, max, frame.target, ...careful.variables],
  };
}
