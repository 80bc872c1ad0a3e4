import { openGpu } from "@spillway/gpu-buffer";
import { gpuVector } from "@spillway/paged-vector/gpu";
import { describe, expect, test } from "vitest";
import { hasBackend, requestDevice } from "#testing";
import { firstDifference, inMemory, output } from "./arrays.ts";

describe.runIf(await hasBackend("webgpu"))("on a borrowed device", () => {
  test.each([
    ["with WebGPU's default limits", undefined, 34_000_000],
    ["whose binding limit is no multiple of 256", 100_004, 150_001],
  ])("%s, a vector pages past the binding limit", async (_, bindingBytes, length) => {
    const device = await requestDevice();
    // No device can be asked for less than the default, so the lower limit is injected.
    if (bindingBytes) {
      const limits = new Proxy(device.limits, {
        get: (real, name) => (name === "maxStorageBufferBindingSize" ? bindingBytes : real[name]),
      });
      Object.defineProperty(device, "limits", { value: limits });
    }
    await using gpu = await openGpu({ device });
    expect(4 * length).toBeGreaterThan(gpu.limits.maxStorageBindingBytes);
    const source = inMemory(
      "u32",
      new Uint32Array(length).map((_, i) => i),
    );
    const target = output("u32", length);
    await using input = await gpuVector(gpu, source, { cacheBytes: 256 << 20 });
    await using result = await gpuVector(gpu, target, { cacheBytes: 256 << 20 });
    await input.map(result, "x ^ 1");
    expect(await result.statistics()).toMatchObject({ min: 0, max: length - ((length + 1) % 2) });
    await result.close();
    expect(
      firstDifference(
        target.data,
        source.data.map((x) => x ^ 1),
      ),
    ).toBe(-1);
  });
});
