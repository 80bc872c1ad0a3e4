import * as api from "@spillway/page-store";
import { checkByteRange, elementCount } from "@spillway/page-store";
import { expect, test } from "vitest";

test("exports", () => {
  expect(Object.keys(api).sort()).toEqual([
    "ArrayError",
    "DTYPES",
    "checkByteRange",
    "checkParts",
    "elementCount",
    "itemBytes",
  ]);
});

test("a layout holds under 2^53 bytes", () => {
  expect(elementCount({ dtype: "f32", shape: [] })).toBe(1);
  expect(elementCount({ dtype: "f32", shape: [2 ** 50, 2 ** 50, 0] })).toBe(0);
  expect(elementCount({ dtype: "f32", shape: [2 ** 51 - 1] })).toBe(2 ** 51 - 1);
  expect(() => elementCount({ dtype: "f32", shape: [2 ** 51] })).toThrow(/2\^53/);
  for (const shape of [[-1], [1.5], [Number.NaN], ["2"], 3])
    expect(() => elementCount({ dtype: "u8", shape })).toThrow(/shape/);
  expect(() => elementCount({ dtype: "float32", shape: [1] })).toThrow(/Unknown dtype float32/);
});

test("a byte range lies inside its array", () => {
  const array = { dtype: "i16", length: 5 };
  expect(() => checkByteRange(array, 7, 3)).not.toThrow();
  for (const byteOffset of [8, -1, 0.5, Number.NaN])
    expect(() => checkByteRange(array, byteOffset, 3)).toThrow(/outside/);
});
