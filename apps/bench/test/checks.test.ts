import { expect, test } from "vitest";
import { checkMappedValues, checkStatistics, sampleStatistics, sampleValues } from "../src/sample.ts";

test("the benchmarks' checks catch wrong answers", () => {
  const expected = sampleStatistics(1000);
  checkStatistics(expected, expected);
  for (const wrong of [{ std: expected.std * 1.0001 }, { mean: Number.NaN }, { max: expected.max + 1e-9 }]) {
    expect(() => checkStatistics({ ...expected, ...wrong }, expected)).toThrow(/Wrong answer/);
  }
  const values = new Float32Array(100);
  sampleValues(values, 500);
  const mapped = values.map((x) => x * 2 + 1);
  checkMappedValues(mapped, 500);
  expect(() => checkMappedValues(mapped, 501)).toThrow(/Wrong answer/);
});
