import { expect, test } from "vitest";
import { placeMemory } from "../src/vulkan/placement.ts";

const GIB = 2 ** 30;
const type = (heap, flags) => ({ heap, deviceLocal: flags.includes("L"), hostVisible: flags.includes("V") });
const heap = (bytes, deviceLocal) => ({ bytes, deviceLocal });
const discrete = (heaps, bar) => ({
  kind: "discrete",
  heaps,
  memoryTypes: [type(0, "L"), type(1, "V"), ...bar],
});

test("a discrete GPU whose whole memory is visible is written directly, and never read that way", () => {
  const { uploadRoute, memory } = placeMemory(
    discrete([heap(8 * GIB, true), heap(32 * GIB, false)], [type(0, "LV")]),
  );
  expect(uploadRoute).toBe("direct");
  expect(memory).toMatchObject({
    upload: { memory: "upload", memoryTypes: [2] },
    resident: { memory: "device" },
  });
});

test.each([
  [
    "a small window",
    discrete([heap(8 * GIB, true), heap(32 * GIB, false), heap(GIB / 4, true)], [type(2, "LV")]),
  ],
  ["no window", discrete([heap(8 * GIB, true), heap(32 * GIB, false)], [])],
])("a discrete GPU with %s is staged", (_, table) => {
  expect(placeMemory(table)).toMatchObject({
    uploadRoute: "staged",
    memory: { upload: { memory: "device" } },
  });
});

test("an integrated GPU is direct both ways, whatever its heaps", () => {
  const table = { ...discrete([heap(GIB / 4, true), heap(8 * GIB, false)], []), kind: "integrated" };
  expect(placeMemory(table)).toMatchObject({
    uploadRoute: "direct",
    memory: { upload: { memory: "upload", memoryTypes: undefined }, resident: { memory: "readback" } },
  });
});
