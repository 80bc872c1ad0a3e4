import * as api from "@spillway/gpu-buffer";
import { listDevices, openGpu } from "@spillway/gpu-buffer";
import { expect, test } from "vitest";
import { describeGpus, hasBackend, NO_DRIVER, runModule } from "#testing";

test("exports", () => {
  expect(Object.keys(api).sort()).toEqual([
    "BINDING_ALIGNMENT_BYTES",
    "GpuError",
    "ShaderError",
    "listDevices",
    "openGpu",
  ]);
});

test.runIf(process.platform === "linux")("without a driver, the error gives each backend's reason", () => {
  const code = `import { openGpu } from "@spillway/gpu-buffer"; await openGpu().catch((e) => console.log(e.code, e.message));`;
  expect(runModule(import.meta.url, code, NO_DRIVER).stdout).toMatch(
    /^NO_GPU .*\n {2}vulkan: .+\n {2}webgpu: .+/,
  );
});

test.runIf(await hasBackend("vulkan"))(
  "auto takes the best device, and another is chosen by name or number",
  async () => {
    const { devices } = await listDevices();
    await using gpu = await openGpu();
    expect(gpu.info.software).toBe(devices.every((device) => device.software));
    await using named = await openGpu({
      backend: "vulkan",
      adapter: devices[0].name.slice(0, 5).toUpperCase(),
    });
    expect(named.info.name).toBe(devices[0].name);
    await expect(openGpu({ backend: "vulkan", adapter: 99 })).rejects.toThrow(devices[0].name);
    await expect(openGpu({ backend: "cuda" })).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
  },
);

await describeGpus((suite) => {
  const { options } = suite;
  test("a device is chosen by the name that it reports, in any case", async () => {
    await using gpu = await openGpu({ ...options, adapter: suite.gpu.info.name.toUpperCase() });
    expect(gpu.info.name).toBe(suite.gpu.info.name);
  });

  test("an automatic budget is 64 MiB on a software driver, and at most 512", async () => {
    await using gpu = await openGpu({ ...options, budgetBytes: "auto" });
    expect(gpu.budgetBytes).toBeGreaterThanOrEqual(64 << 20);
    expect(gpu.budgetBytes).toBeLessThanOrEqual((gpu.info.software ? 64 : 512) << 20);
    expect(() => gpu.upload(gpu.budgetBytes + 4)).toThrow(expect.objectContaining({ code: "OVER_BUDGET" }));
  });

  const compute = `
    const { openGpu } = await import(${JSON.stringify(import.meta.resolve("@spillway/gpu-buffer"))});
    const gpu = await openGpu(${JSON.stringify(options)});
    const n = gpu.readback(4);
    const kernel = await gpu.kernel("@group(0) @binding(0) var<storage, read_write> n: u32; @compute @workgroup_size(1) fn main() { n = 7; }");
    gc();
    gpu.dispatch(kernel, { n }, 1);
    console.log((await n.read(Uint32Array))[0]);`;
  const inWorker = (code) => `import { Worker } from "node:worker_threads";
    new Worker(new URL("data:text/javascript," + encodeURIComponent(${JSON.stringify(code)})), { execArgv: [] });`;

  test.each([
    ["after closing", `${compute} await gpu.close(); gc();`],
    ["without closing", compute],
    ["in a worker", inWorker(`${compute} await gpu.close(); gc();`)],
  ])("a process computes and exits by itself %s", (_, code) => {
    expect(runModule(import.meta.url, code)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("7"),
    });
  });
}, "one");
