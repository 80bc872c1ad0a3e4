import { openGpu } from "@spillway/gpu-buffer";
import { attachHeap, createHeap } from "@spillway/slab-alloc";
import { expect, inject, test } from "vitest";

test("the page is isolated only in the project that says so", () => {
  expect(crossOriginIsolated).toBe(inject("isolated"));
  expect("SharedArrayBuffer" in globalThis).toBe(inject("isolated"));
});

test("asking for Vulkan says that it needs Node", async () => {
  await expect(openGpu({ backend: "vulkan" })).rejects.toThrow("Vulkan needs Node");
});

test.skipIf(crossOriginIsolated)("without isolation, a heap says what it needs", () => {
  const error = expect.objectContaining({
    code: "UNSUPPORTED",
    message: expect.stringMatching(/cross-origin isolat/),
  });
  expect(() => createHeap({ maxBytes: 1 << 20 })).toThrow(error);
  expect(() => attachHeap({})).toThrow(error);
});
