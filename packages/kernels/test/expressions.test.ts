import { runKernel } from "@spillway/core";
import * as api from "@spillway/kernels";
import * as expressionsApi from "@spillway/kernels/expressions";
import * as wgslApi from "@spillway/kernels/wgsl";
import { expect, test } from "vitest";
import { seededRandom } from "#testing";

const { compileWasm, getRequirements } = api;
const { parseMap, parseReduction } = expressionsApi;
const ARRAYS = {
  f32: Float32Array,
  f64: Float64Array,
  i32: Int32Array,
  u32: Uint32Array,
  u64: BigUint64Array,
};

function evaluate(text, dtype, x, outputDtype = dtype) {
  const { output } = runKernel(
    compileWasm(parseMap(text, dtype, outputDtype)),
    1,
    new Uint8Array(ARRAYS[dtype].of(x).buffer),
  );
  return new ARRAYS[outputDtype](output.slice().buffer)[0];
}

test("the exports are the documented ones", () => {
  expect([api, expressionsApi, wgslApi].map((entry) => Object.keys(entry).sort())).toEqual([
    [
      "ExpressionError",
      "compileWasm",
      "createStatisticsReducer",
      "getRequirements",
      "getStoredRange",
      "runTilesOnHost",
    ],
    ["correctPrecedence", "describeExpression", "parseMap", "parseReduction"],
    ["elementReader", "generateMapKernel", "generateTileKernel", "getCodec", "runsOnGpu"],
  ]);
});

test("operators group as in JavaScript, whose precedence WGSL shares (seed 3)", () => {
  const random = seededRandom(3);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const createChain = (createOperand, operators, count = pick([1, 2, 3])) =>
    Array.from({ length: count }, createOperand).reduce((text, next) => `${text} ${pick(operators)} ${next}`);
  const createSum = () => createChain(() => pick(["x", "2", "3", "7", "-x"]), ["+", "-", "*"]);
  const createComparison = () => createChain(createSum, [">", ">=", "==", "!=", "<="], 2);
  for (let round = 0; round < 200; round++) {
    const text = createChain(createComparison, [pick(["&&", "||"])]);
    expect(evaluate(`i32(${text})`, "i32", 3), text).toBe(Number(new Function("x", `return ${text};`)(3)));
  }
});

test.each([
  ["select(x, 0.0, x == -999.9)", "f32", "f64", -999.9, 0],
  ["x * 0.1", "f32", "f64", 3, 3 * 0.1],
  ["(frexp(x)).fract + select(1, 2, true)", "f32", "f64", 3, 2.75],
  ["x * x + u64(0)", "u32", "u64", 100_000, 10_000_000_000n],
  ["(x * x) >> 8", "u32", "u64", 2 ** 20, 2n ** 32n],
  ["countLeadingZeros(x)", "u32", "u64", 1, 31n],
  ["~x", "u32", "u64", 1, 2n ** 32n - 2n],
  ["u32(x * x)", "u32", "u64", 2 ** 16, 0n],
])("%s from %s to %s widens only its arithmetic", (text, from, to, x, expected) => {
  expect(evaluate(text, from, x, to)).toBe(expected);
});

test("a wider result of another kind says to convert x, not the expression", () => {
  expect(() => parseMap("x * x", "i32", "f64")).toThrow("Write f64(x) for each x");
});

test("an expression with too many operations is left to a GPU", () => {
  const program = parseMap(
    Array.from({ length: 24 }, (_, i) => `sin(x * ${i + 2}.0)`).join(" + "),
    "f32",
    "f32",
  );
  expect(getRequirements(program).needsGpu).toBe(true);
  expect(() => compileWasm(program)).toThrow(/over 20,000 operations/);
});

test.each(
  [
    ["x * (1 / 2)", "f32", 3, 0],
    ["x * (1.0 / 3.0)", "f64", 1, 1 / 3],
    ["x + sqrt(2.0)", "f64", 0, Math.SQRT2],
    ["x + exp(1)", "f64", 0, expect.closeTo(Math.E, 15)],
    ["x + 0x1.8p1 + 0x10 + 1e1 + 2f + .5", "f32", 0, 31.5],
    ["x + 0x1p-149f", "f32", 0, 2 ** -149],
    ["x + 0x1f", "u32", 0, 31],
    ["x + (1 << 20)", "i32", 0, 2 ** 20],
    ["x - -2147483648", "i32", -1, 2 ** 31 - 1],
    ["x + 18446744073709551615", "u64", 0n, 2n ** 64n - 1n],
    ["1u << x", "u32", 3, 8],
    ["x + u32(2.9) + u32() + u32(true)", "u32", 0, 3],
    ["bitcast<f32>(0x3f800000) + x", "f32", 1, 2],
    ["select(0, 1, x > 2)", "u32", 3, 1],
    ["x + 1.0 / 0.0", "f32", 0, Infinity],
    ["x + log(-1.0)", "f64", 0, Number.NaN],
    ["min(x, -Infinity)", "f32", 0, -Infinity],
    ["x + NaN", "f32", 0, Number.NaN],
    ["/* a /* nested */ comment */ x // ; {", "f32", 4, 4],
    ["pow(x, 5.0) + pow(2.0, -x)", "f64", 10, 100_000 + 2 ** -10],
    ["log2(x) + exp2(x)", "f32", 8, 259],
    [`x${" + 1.0".repeat(2000)}`, "f32", 0, 2000],
    [`${"abs(".repeat(127)}x${")".repeat(127)}`, "f32", -2, 2],
  ].map(([text, ...rest]) => [text.slice(0, 50), text, ...rest]),
)("%s follows WGSL", (_, text, dtype, x, expected) => {
  expect(evaluate(text, dtype, x)).toEqual(expected);
});

test.each(
  [
    ["x * 0.5", "i32", 1, /expected i32; got a float, 0.5/],
    ["x + 1u", "i32", 1, /expected i32; got u32/],
    ["x + -1", "u32", 1, /-1 does not fit u32/],
    ["x * 1e39", "f32", 1, /does not fit f32/],
    ["x * 1e999", "f64", 5, /does not fit f64/],
    ["2 * sqrt(x)", "i32", 5, /`sqrt` needs a float type; got i32/],
    ["-x", "u32", 1, /needs a signed type/],
    ["1.0 + sine(x)", "f32", 7, /`sine` is not a scalar function/],
    ["constructor(x)", "f32", 1, /`constructor` is not a scalar function/],
    ["max(x)", "f32", 1, /takes 2 argument\(s\); got 1/],
    ["frexp(x)", "f32", 1, /frexp/],
    ["x.y", "f32", 1, /no member `y`/],
    ["bitcast<u64>(x)", "u32", 1, /needs a number of 64 bits/],
    ["x * 2h", "f32", 5, /quantizeToF16/],
    ["x) + (x", "f32", 2, /closes nothing/],
    ["x +", "f32", 4, /./],
    ["x, x", "f32", 2, /./],
    [`${"(".repeat(129)}x${")".repeat(129)}`, "f32", 129, /128 levels/],
    [`x${"+x".repeat(3000)}`, "f32", 4097, /4096 tokens/],
    [`x${"+sin(x)".repeat(200)}`, "f64", 1, /the limit is 20000/],
  ].map(([text, ...rest]) => [text.slice(0, 30), text, ...rest]),
)("%s is an error at its column", (_, text, dtype, column, reason) => {
  expect(() => parseMap(text, dtype, dtype)).toThrow(
    expect.objectContaining({
      name: "ArrayError",
      code: "SHADER",
      line: 1,
      column,
      reason: expect.stringMatching(reason),
    }),
  );
});

test("arguments of the wrong kind are refused", () => {
  const invalid = expect.objectContaining({ code: "INVALID_ARGUMENT" });
  expect(() => parseMap((x) => x, "f32", "f32")).toThrow(invalid);
  expect(() => parseReduction(undefined, "f32")).toThrow(invalid);
  expect(() => parseReduction({ init: 0, combine: "a + b" }, "f32")).toThrow(invalid);
  expect(() => parseReduction({ init: "0", combine: "a + b", type: "u8" }, "f32")).toThrow(invalid);
});

test("requirements say where a program can run, and a 64-bit sum of 32-bit terms runs on any GPU", () => {
  const sum = (map, type) =>
    getRequirements(parseReduction({ init: "0", map, combine: "a + b", type }, "u16").program);
  expect(sum("x", "u64")).toMatchObject({ needs64Bit: false, needsGpu: false });
  expect(sum("u64(x > 3)", "u64")).toMatchObject({ needs64Bit: false });
  expect(sum("x * x", "u64")).toMatchObject({ needs64Bit: true });
  expect(sum("vec2(x).y", "u32")).toMatchObject({ needsGpu: true });
  expect(sum("pow(f32(x), 1.5)", "f32").elementNs).toBeGreaterThan(10 * sum("x", "u32").elementNs);
});
