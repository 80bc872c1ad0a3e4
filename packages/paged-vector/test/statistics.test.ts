import { cpuVector } from "@spillway/paged-vector/cpu";
import { gpuVector } from "@spillway/paged-vector/gpu";
import { describe, expect, test } from "vitest";
import { describeGpus, seededRandom } from "#testing";
import { generate, inMemory, SMALL_CACHE } from "./arrays.ts";

const random = seededRandom(7);
const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
const N = 70_001;
const INFINITY = Number.POSITIVE_INFINITY;

const CASES = [
  ["normal", "f32", normal],
  ["far from zero", "f32", () => 1e6 + normal()],
  ["a few ulps apart", "f32", () => 2 ** 30 + 128 * Math.floor(3 * random())],
  ["one ulp apart, rarely", "f32", (i) => (i % 9973 === 5 ? 16777218 : 16777216)],
  ["near 1e30", "f32", () => 1e30 * (1 + 1e-3 * normal())],
  ["across the whole range", "f32", () => 3.4e38 * (2 * random() - 1)],
  ["near 1e-30", "f32", () => 1e-30 * normal()],
  ["subnormal", "f32", () => 1e-42 * normal()],
  ["the least subnormals", "f32", () => 2 ** -149 * Math.floor(2 * random())],
  ["of every magnitude", "f32", () => normal() * 2 ** (240 * random() - 130)],
  ["growing by windows", "f32", (i) => normal() * 10 ** (Math.floor(i / 1000) - 40)],
  ["constant", "f32", () => 0.1],
  ["a ramp far from zero", "f32", (i) => 1e4 + i / 1024],
  ["spikes where lanes start", "f32", (i) => (i % 4096 < 32 ? 1000.1 : 0.3)],
  ["mostly zero", "f32", () => (random() < 0.001 ? 1e5 * random() : 0)],
  ["half NaN", "f32", () => (random() < 0.5 ? Number.NaN : 1e5 + normal())],
  ["nearly all NaN", "f32", () => (random() < 0.999 ? Number.NaN : 1e-40 + 1e-43 * normal())],
  ["all NaN", "f32", () => Number.NaN],
  ["with an infinity", "f32", (i) => (i === 5000 ? -INFINITY : normal())],
  ["with both infinities", "f32", (i) => (i % 30_000 === 1 ? (i - 2) * INFINITY : Number.NaN)],
  ["one NaN among equal values", "f32", (i) => (i === 4099 ? Number.NaN : 2.5)],
  ["one infinity among equal values", "f32", (i) => (i === 4099 ? INFINITY : 2.5)],
  ["timestamps", "i32", () => 1_700_000_000 + 3 * random()],
  ["of any size", "i32", () => 2 ** 32 * (random() - 0.5)],
  ["at both ends", "i32", (i) => (i % 4096 === 0 ? -(2 ** 31) : 2 ** 31 - 1 - (i % 2))],
  ["near the top", "u32", () => 2 ** 32 - 1 - Math.floor(100 * random())],
  ["of any size", "u32", () => 2 ** 32 * random()],
  ["near the top", "u16", () => 65535 - Math.floor(1.01 * random())],
  ["of any size", "i16", () => 65536 * random()],
  ["at both ends", "i16", (i) => (i % 5 ? -32768 : 32767)],
  ["of any size", "u8", () => 256 * random()],
  ["of any size", "i8", () => 256 * random()],
  ["as any byte", "bool", () => (random() < 0.3 ? 256 * random() : 0)],
  ["finite or NaN", "f16", (i) => ((i & 0x7fff) === 0x7c00 ? 0 : i)],
  ["subnormal", "f16", (i) => i % 1024],
].map(([name, dtype, make]) => [dtype, name, inMemory(dtype, generate(N, make)).data]);

function fromHalf(bits) {
  const [sign, exponent, fraction] = [bits & 0x8000 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return fraction ? Number.NaN : sign * INFINITY;
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}

function expectReference(actual, dtype, data) {
  const all = Array.from(data, { f16: fromHalf, bool: Math.sign }[dtype] ?? Number);
  const values = all.filter((value) => !Number.isNaN(value)).sort((a, b) => (a < b ? -1 : +(a > b)));
  const average = (list) => list.reduce((sum, value) => sum + value, 0) / list.length;
  const rough = average(values);
  const mean = Number.isFinite(rough) ? rough + average(values.map((value) => value - rough)) : rough;
  const std = Math.sqrt(average(values.map((value) => (value - mean) ** 2)));
  const { count, nans, min, max } = actual;
  expect([count, nans, min + 0, max + 0]).toEqual([
    all.length,
    all.length - values.length,
    values[0] + 0,
    values.at(-1) + 0,
  ]);
  if (Number.isNaN(std)) return expect([actual.mean, actual.std]).toEqual([mean, std]);
  expect(Math.abs(actual.mean - mean)).toBeLessThanOrEqual(2e-6 * Math.max(Math.abs(mean), std));
  expect(Math.abs(actual.std - std)).toBeLessThanOrEqual(4e-6 * std);
}

function suite(vectorOf) {
  test.each(CASES)("%s data, %s", async (dtype, _, data) => {
    for (const options of [SMALL_CACHE, {}]) {
      await using vector = await vectorOf(inMemory(dtype, data), options);
      expectReference(await vector.statistics(), dtype, data);
    }
  });

  test.each(["f32", "i16", "u8"])("%s data of every awkward length", async (dtype) => {
    for (const length of [0, 1, 2, 3, 5, 15, 17, 33, 4095, 4096, 4097, 16355, 16356, 16383, 16385, 65537]) {
      const array = inMemory(
        dtype,
        generate(length, () => 100 + 20 * random()),
      );
      await using vector = await vectorOf(array, SMALL_CACHE);
      expectReference(await vector.statistics(), dtype, array.data);
    }
  });

  test("f64 data keeps its precision far from zero", async () => {
    const array = inMemory(
      "f64",
      generate(N, () => 1e13 + normal()),
    );
    await using vector = await vectorOf(array);
    expectReference(await vector.statistics(), "f64", array.data);
  });

  test("f64 data near the top of its range has a mean", async () => {
    await using vector = await vectorOf(inMemory("f64", [1e308, -1e308, 0, 5]));
    expect(await vector.statistics()).toMatchObject({ mean: 1.25, std: INFINITY });
  });

  test("the extremes of 64-bit integers are exact", async () => {
    await using signed = await vectorOf(inMemory("i64", [1n - 2n ** 63n, -(2n ** 63n), 2n - 2n ** 63n, 5n]));
    expect(await signed.statistics()).toMatchObject({ min: -(2n ** 63n), max: 5, mean: -0.75 * 2 ** 63 });
    await using unsigned = await vectorOf(inMemory("u64", [2n ** 64n - 2n, 2n ** 64n - 1n, 2n ** 53n + 1n]));
    expect(await unsigned.statistics()).toMatchObject({ min: 2n ** 53n + 1n, max: 2n ** 64n - 1n });
  });
}

await describeGpus((gpus) => suite((array, options) => gpuVector(gpus.gpu, array, options)), "one");
describe("cpu", () => suite(cpuVector));
