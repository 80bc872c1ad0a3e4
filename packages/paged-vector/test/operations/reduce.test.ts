import { expect, test } from "vitest";
import { seededRandom } from "#testing";
import { generate, SMALL_CACHE, TYPED } from "../arrays.ts";
import { describeBackends } from "./backends.ts";

const SUM = { init: "0", combine: "a + b" };
const sumExactly = (values) => [...values].reduce((sum, value) => sum + BigInt(value), 0n);
const OUT_OF_RANGE = { code: "OUT_OF_RANGE", message: expect.stringContaining("`type`") };

await describeBackends(({ reduce, openVector, map }) => {
  test("an integer sum passes 32 bits, unless its type says to wrap", async () => {
    const values = new Uint16Array(90_000).fill(60_000);
    expect(await reduce("u16", values, SUM)).toBe(5_400_000_000);
    expect(await reduce("u16", values, { ...SUM, type: "u64" })).toBe(5_400_000_000n);
    expect(await reduce("u16", values, { ...SUM, type: "i64" })).toBe(5_400_000_000n);
    expect(await reduce("u16", values, { ...SUM, type: "f64" })).toBe(5_400_000_000);
    expect(await reduce("u16", values, { ...SUM, type: "u32" })).toBe(1_105_032_704);
    expect(await reduce("u16", values, { ...SUM, map: "x * x" })).toBe(90_000 * 60_000 ** 2);
    expect(await reduce("u16", values, { ...SUM, map: "x * x * x", type: "i64" })).toBe(
      BigInt.asIntN(64, 90_000n * 60_000n ** 3n),
    );
  });

  test.each(["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64"])(
    "the sum of any %s values is exact",
    async (dtype) => {
      const random = seededRandom(3);
      const bytes = Uint8Array.from({ length: 8 * 30_011 }, () => 256 * random());
      for (const length of [0, 1, 7, 4097, 30_011]) {
        const values = new TYPED[dtype](bytes.buffer, 0, length);
        const expected = sumExactly(values) + 5n;
        const actual = await reduce(dtype, values, { ...SUM, init: "5" }, length > 7 ? SMALL_CACHE : {});
        expect(actual).toBe(dtype.endsWith("64") ? expected : Number(expected));
      }
    },
  );

  test("a sum that a number cannot hold is an error that has the value", async () => {
    const values = new Uint32Array(2 ** 21 + 1).fill(2 ** 32 - 1);
    const value = (2n ** 21n + 1n) * (2n ** 32n - 1n);
    await expect(reduce("u32", values, SUM)).rejects.toMatchObject({ ...OUT_OF_RANGE, details: { value } });
    expect(await reduce("u32", values, { ...SUM, type: "u64" })).toBe(value);
  });

  test.each([
    ["i32", [46_340], [46_341], { ...SUM, map: "x * x" }, 46_340 ** 2],
    ["u8", [5], [4], { ...SUM, map: "x - 5" }, 0],
    ["i32", [2 ** 31 - 2], [2 ** 31 - 1], { ...SUM, map: "x + 1" }, 2 ** 31 - 1],
    ["i32", [1 - 2 ** 31], [-(2 ** 31)], { ...SUM, map: "abs(x)" }, 2 ** 31 - 1],
    ["u32", [255], [256], { ...SUM, map: "x << 24" }, 255 * 2 ** 24],
    [
      "u8",
      generate(12, (i) => i + 1),
      generate(13, (i) => i + 1),
      { init: "1", combine: "a * b" },
      479_001_600,
    ],
    ["u32", [65_535], [65_536], { init: "65536", combine: "a * b" }, 65_535 * 65_536],
    ["i64", [2n ** 31n, -(2n ** 32n)], [2n ** 31n, 2n ** 32n], { init: "1", combine: "a * b" }, -(2n ** 63n)],
    ["u32", [2 ** 31, 2 ** 31 - 3], [2 ** 31, 2 ** 31], { init: "0", combine: "a + b + 1" }, 2 ** 32 - 1],
  ])(
    "%s: %s is exact, and the next value up is an error",
    async (dtype, fitting, overflowing, reduction, expected) => {
      expect(await reduce(dtype, fitting, reduction)).toBe(expected);
      await expect(reduce(dtype, overflowing, reduction)).rejects.toMatchObject(OUT_OF_RANGE);
    },
  );

  test("an overflow in a branch that is not taken is no error", async () => {
    const values = generate(5001, (i) => i % 10);
    expect(await reduce("u8", values, { ...SUM, map: "select(0, x - 5, x > 5)" })).toBe(5000);
    expect(await reduce("u8", values, { ...SUM, map: "u32(x > 5 && x - 5 > 2)" })).toBe(1000);
  });

  test("counts, in 32 or 64 bits", async () => {
    const values = generate(10_001, (i) => (i % 4 === 0 ? Number.NaN : i));
    expect(await reduce("f32", values, { ...SUM, map: "u32(isNan(x))", type: "u32" })).toBe(2501);
    expect(await reduce("f32", values, { ...SUM, map: "u64(x != x)", type: "u64" })).toBe(2501n);
    expect(await reduce("f32", values, { ...SUM, map: "select(2, -1, isNan(x))", type: "i64" })).toBe(
      12_499n,
    );
  });

  test.each(["f32", "f64"])("%s: NaN and infinity propagate as in numpy", async (dtype) => {
    const withValue = (value) => generate(20_003, (i) => (i === 12_345 ? value : (i % 7) - 3));
    const [max, min] = [
      { init: "-inf", combine: "max(a, b)" },
      { init: "inf", combine: "min(a, b)" },
    ];
    for (const reduction of [SUM, max, min])
      expect(await reduce(dtype, withValue(Number.NaN), reduction)).toBeNaN();
    expect(await reduce(dtype, withValue(Number.NaN), { ...max, map: "select(x, -inf, isNan(x))" })).toBe(3);
    expect(await reduce(dtype, withValue(-Infinity), SUM)).toBe(-Infinity);
    expect(await reduce(dtype, withValue(-Infinity), min)).toBe(-Infinity);
    expect(await reduce(dtype, withValue(-Infinity), { ...SUM, init: "inf" })).toBeNaN();
    expect(await reduce(dtype, withValue(1), { ...SUM, map: "log(x)" })).toBeNaN();
    expect(await reduce(dtype, [], max)).toBe(-Infinity);
    expect(await reduce(dtype, new Array(9001).fill(2 ** -149), SUM)).toBe(9001 * 2 ** -149);
  });

  test("f32 data is summed in f64 when the type says so", async () => {
    const values = [2 ** 30, ...new Array(9001).fill(1), -(2 ** 30)];
    expect(await reduce("f32", values, { ...SUM, type: "f64" })).toBe(9001);
    expect(await reduce("f32", [4097], { ...SUM, map: "x * x", type: "f64" })).toBe(4097 ** 2);
  });

  test("any combine sees each element once, and init once, over more partial results than one batch", async () => {
    const length = 2 ** 27 + 2 ** 16 + 5;
    const ones = {
      dtype: "u8",
      shape: [length],
      length,
      read: async (_, into) => void into.fill(1),
      close: async () => {},
    };
    await using vector = await openVector(ones);
    expect(await vector.reduce({ init: "7", combine: "a + b + 1" })).toBe(2 * length + 7);
  });

  test("WGSL with no IR form runs on a GPU, and is refused by name on the CPU", async ({ task }) => {
    const length = {
      init: "0.0",
      map: "dot(vec2(x, 1.0), vec2(select(1.0, 0.0, isNan(x))))",
      combine: "dot(vec2(a, b), vec2(1.0))",
    };
    const run = () =>
      Promise.all([
        reduce("f32", new Array(10_001).fill(2), length),
        map("u32", [0x0102], "u32", "vec2(x, x >> 8).y"),
      ]);
    if (task.suite.name === "cpu")
      await expect(run()).rejects.toMatchObject({
        code: "UNSUPPORTED",
        message: expect.stringContaining("vectors"),
      });
    else expect(await run()).toEqual([30_003, Uint32Array.of(1)]);
    await expect(reduce("u32", [1], { ...SUM, map: "vec2(x).y" })).rejects.toThrow(/Set `type`/);
  });
});
