import { describe, expect, test } from "vitest";
import { canEvaluatePython } from "#testing";
import { describeBackends } from "./backends.ts";
import { computeReference, decode, toNumpyType, unpackFloat } from "./reference.ts";

const SAMPLE_COUNT = Number(globalThis.process?.env.SPILLWAY_FLOAT_SAMPLES ?? 400);

// Each row has WGSL, numpy and the error limit in ULPs, which docs/expressions.md states. With 0 the bits must be equal.
const UNARY = [
  ["-x", "-x", 0],
  ["abs(x)", "abs(x)", 0],
  ["length(x)", "abs(x)", 0],
  ["sign(x)", "np.sign(x)", 0],
  ["floor(x)", "np.floor(x)", 0],
  ["ceil(x)", "np.ceil(x)", 0],
  ["trunc(x)", "np.trunc(x)", 0],
  ["round(x)", "np.rint(x)", 0],
  ["fract(x)", "x - np.floor(x)", 0],
  ["modf(x).fract", "np.modf(x)[0]", 0],
  ["modf(x).whole", "np.modf(x)[1]", 0],
  ["frexp(x).fract", "np.frexp(x)[0]", 0],
  ["T(frexp(x).exp)", "np.where(np.isfinite(x), np.frexp(x)[1], 0).astype(T)", 0],
  ["sqrt(x)", "np.sqrt(x)", 0],
  ["inverseSqrt(x)", "1 / np.sqrt(x)", 0],
  ["saturate(x) + 0.0", "np.clip(x, 0, 1) + 0", 0],
  ["clamp(x, -1.5, 3.0)", "np.clip(x, -1.5, 3)", 0],
  ["degrees(x)", "x * T(180 / np.pi)", 0],
  ["radians(x)", "x * T(np.pi / 180)", 0],
  ["x * 2.1 + 1.0", "x * T(2.1) + 1", 0],
  ["(x - x) + x * 0.0 + x / x", "(x - x) + x * 0 + x / x", 0],
  ["(x + 1e10) - 1e10", "(x + T(1e10)) - T(1e10)", 0],
  ["T(x != x) + 2.0 * T(isNan(x)) + 4.0 * T(isInf(x))", "(3 * np.isnan(x) + 4 * np.isinf(x)).astype(T)", 0],
  [
    "select(select(x, nan, x > 1.0), -inf, x == inf)",
    "np.where(x == np.inf, -np.inf, np.where(x > 1, np.nan, x))",
    0,
  ],
  ["T(bool(x))", "(x != 0).astype(T)", 0],
  ["T(quantizeToF16(f32(x)))", "x.astype('f4').astype('f2').astype(T)", 0],
  ["T(f32(x))", "x.astype('f4').astype(T)", 0],
  [
    "T(i32(x))",
    "np.clip(np.trunc(np.nan_to_num(x.astype('f8'))), -(2**31), 2**31 - 1).astype('i4').astype(T)",
    0,
  ],
  ["T(u32(x))", "np.clip(np.trunc(np.nan_to_num(x.astype('f8'))), 0, 2**32 - 1).astype('u4').astype(T)", 0],
  ["smoothstep(1.0, 3.0, x)", "(lambda t: t * t * (3 - 2 * t))(np.clip((x - 1) / 2, 0, 1))", 0],
  ["exp(x)", "np.exp(x)", 1.5],
  ["exp2(x)", "np.exp2(x)", 1.5],
  ["log(x)", "np.log(x)", 1.5],
  ["log2(x)", "np.log2(x)", 2],
  ["sin(x)", "np.sin(x)", 3],
  ["cos(x)", "np.cos(x)", 3],
  ["tan(x)", "np.tan(x)", 4],
  ["asin(x)", "np.arcsin(x)", 4],
  ["acos(x)", "np.arccos(x)", 4],
  ["atan(x)", "np.arctan(x)", 3],
  ["sinh(x)", "np.sinh(x)", 2],
  ["cosh(x)", "np.cosh(x)", 2],
  ["tanh(x)", "np.tanh(x)", 3],
  ["asinh(x)", "np.arcsinh(x)", 3],
  ["acosh(x)", "np.arccosh(x)", 3],
  ["atanh(x)", "np.arctanh(x)", 3],
  ["pow(x, 3.0)", "x ** 3", 2],
  ["pow(x, 4.0)", "x ** 4", 2],
  ["pow(x, -5.0)", "x ** -5", 1.5],
];

const BINARY = [
  ["A + B", "a + b", 0],
  ["A - B", "a - b", 0],
  ["A * B", "a * b", 0],
  ["A / B", "a / b", 0],
  ["A % B", "np.fmod(a, b)", 0],
  // numpy leaves the sign of a zero open.
  ["min(A, B) + 0.0", "np.minimum(a, b) + 0", 0],
  ["max(A, B) + 0.0", "np.maximum(a, b) + 0", 0],
  ["clamp(1.0, A, B) + 0.0", "np.clip(T(1), a, b) + 0", 0],
  ["distance(A, B)", "abs(a - b)", 0],
  ["step(A, B)", "(a <= b).astype(T)", 0],
  ["fma(A, B, 0.1)", "a * b + T(0.1)", 0],
  ["mix(A, 3.0, B)", "a * (1 - b) + 3 * b", 0],
  [
    "ldexp(A, i32(B) * 37)",
    "np.ldexp(a, np.clip(np.nan_to_num(b.astype('f8')), -(2**31), 2**31 - 1).astype('i4') * np.int32(37))",
    0,
  ],
  [
    "T(u32(A < B) + 2 * u32(A <= B) + 4 * u32(A > B) + 8 * u32(A >= B) + 16 * u32(A == B) + 32 * u32(A != B))",
    "((a < b) + 2 * (a <= b) + 4 * (a > b) + 8 * (a >= b) + 16 * (a == b) + 32 * (a != b)).astype(T)",
    0,
  ],
  ["atan2(A, B)", "np.arctan2(a, b)", 3],
  ["pow(A, B)", "np.power(a, b)", 1.5],
];

async function loadCases(dtype) {
  const describeAll = (rows, names) =>
    rows.map(([, code, limit]) => {
      const apply = (convert) => `(lambda ${names}: ${code})(${names.map(convert)})`;
      return `describe(${apply((name) => name)}${limit > 0 ? `, ${apply((name) => `${name}.astype(Wide)`)}` : ""})`;
    });
  const { x, words, results } = await computeReference(`
T, Wide = ${toNumpyType(dtype)}, ${dtype === "f32" ? "np.float64" : "np.longdouble"}
x, words = make_floats(T, ${SAMPLE_COUNT}), make_pairs(T, ${SAMPLE_COUNT})
a, b = unpack(words, T, 0), unpack(words, T, 4 * words.itemsize)
result = dict(x=encode(x), words=encode(words), results=[${[...describeAll(UNARY, ["x"]), ...describeAll(BINARY, ["a", "b"])]}])`);
  const wordDtype = dtype.replace("f", "u");
  return [...UNARY, ...BINARY].map(([wgsl, , limit], index) => ({
    wgsl,
    limit,
    input: index < UNARY.length ? [dtype, decode(dtype, x)] : [wordDtype, decode(wordDtype, words)],
    expression: wgsl.replace(/\b[ABT]\b/g, (name) =>
      name === "T" ? dtype : unpackFloat(dtype, "AB".indexOf(name)),
    ),
    reference: results[index],
  }));
}

/** NaN, an infinity and the sign of a zero must be as expected whatever the limit. */
function findLargestError(dtype, actual, { expected, units, errors }) {
  const rounded = decode(dtype, expected);
  const [unitSizes, roundingErrors] = units ? [decode(dtype, units), decode("f32", errors)] : [];
  let worst = { error: 0 };
  for (const [index, value] of actual.entries()) {
    const isApproximate = units && Number.isFinite(rounded[index]) && (value !== 0 || rounded[index] !== 0);
    const error = isApproximate
      ? Math.abs((value - rounded[index]) / unitSizes[index] - roundingErrors[index])
      : Object.is(value, rounded[index])
        ? 0
        : Infinity;
    if (!(error <= worst.error))
      worst = {
        error: Number.isNaN(error) ? Infinity : error,
        index,
        actual: value,
        expected: rounded[index],
      };
  }
  return worst;
}

const canRun = canEvaluatePython();
const cases = canRun
  ? { f32: await loadCases("f32"), f64: await loadCases("f64") }
  : { f32: [{}], f64: [{}] };

await describeBackends((backend) => {
  describe.runIf(canRun).each(backend.hasWideNumbers ? ["f32", "f64"] : ["f32"])("%s", (dtype) => {
    test.each(cases[dtype])(
      "$wgsl is within $limit ULP of numpy",
      async ({ input, expression, reference, limit }) => {
        const actual = await backend.map(...input, dtype, expression);
        const worst = findLargestError(dtype, actual, reference);
        expect(
          worst.error,
          `For ${input[1][worst.index]}: ${worst.actual}, not ${worst.expected}`,
        ).toBeLessThanOrEqual(limit);
      },
    );
  });
});
