import { openGpu } from "@spillway/gpu-buffer";
import { expect, test, vi } from "vitest";
import { describeGpus, seededRandom } from "#testing";
import { COPY, MIB } from "./fixtures.ts";

await describeGpus((suite) => {
  test("small buffers of every class are carved from a few large ones, and work in one dispatch", async () => {
    await using gpu = await openGpu(suite.options);
    const kernel = await gpu.kernel(COPY);
    const classes = [
      "bidirectional",
      "control",
      "control",
      "deviceOnly",
      "deviceOnly",
      "readback",
      "readback",
    ];
    const chain = [
      gpu.upload(4),
      ...classes.flatMap((name) => Array.from({ length: 10 }, () => gpu[name](4))),
    ];
    expect(gpu.stats().driverAllocations).toBe(5);
    chain[0].write(Uint32Array.of(5));
    for (let i = 1; i < chain.length; i++) gpu.dispatch(kernel, { a: chain[i - 1], b: chain[i], add: 1 }, 1);
    expect(await chain.at(-1).read(Uint32Array)).toEqual(Uint32Array.of(75));
    expect(gpu.stats()).toMatchObject({ requestedBytes: 4 * 71 });
    for (const buffer of chain) buffer.free();
  });

  test("scratch serves each workgroup, and control words go both ways", async () => {
    const { gpu } = suite;
    const kernel = await gpu.kernel(`
      @group(0) @binding(0) var<storage, read_write> work: array<u32>;
      @group(0) @binding(1) var<storage, read_write> flags: array<atomic<u32>, 2>;
      @compute @workgroup_size(2) fn main(@builtin(global_invocation_id) id: vec3u) {
        work[id.x] = id.x * atomicLoad(&flags[0]);
        storageBarrier();
        atomicAdd(&flags[1], work[id.x ^ 1]);
      }`);
    using work = gpu.scratch(32);
    using flags = gpu.control(8);
    for (const scale of [1, 10]) {
      flags.write(Uint32Array.of(scale));
      gpu.dispatch(kernel, { work, flags }, 4);
    }
    expect(await flags.read(Uint32Array)).toEqual(Uint32Array.of(10, 28 * 11));
    expect([work.read, work.write]).toEqual([undefined, undefined]);
  });

  test.each([1, 2])(
    "buffers freed and made again under running work keep their own bytes (seed %i)",
    async (seed) => {
      await using gpu = await openGpu(suite.options);
      const kernel = await gpu.kernel(COPY);
      const random = seededRandom(seed);
      const checks = [];
      for (let step = 1; step <= 300; step++) {
        const length = [1, 1, 64, 1000, 20_000][Math.floor(random() * 5)];
        using a = random() < 0.5 ? gpu.upload(4 * length) : gpu.bidirectional(4 * length);
        using b = gpu.bidirectional(4 * length + 4, { prefer: random() < 0.5 ? "cpu" : "gpu" });
        const filled = random() < 0.7 ? step : 0;
        if (filled) a.write(new Uint32Array(length).fill(step));
        gpu.dispatch(kernel, { a, b: b.range(0, 4 * length), add: 1 }, Math.ceil(length / 64));
        checks.push(
          b
            .read(Uint32Array)
            .then((words) =>
              expect([words[0], words[length - 1], words[length]]).toEqual([filled + 1, filled + 1, 0]),
            ),
        );
        if (random() < 0.1) await checks.at(-1);
      }
      await Promise.all(checks);
      await gpu.idle();
      gpu.trim();
      expect(gpu.stats()).toMatchObject({ heldBytes: 0, requestedBytes: 0 });
    },
  );

  test("the second run of a job creates no buffer", async () => {
    await using gpu = await openGpu(suite.options);
    const kernel = await gpu.kernel(COPY);
    const job = async () => {
      for (const size of [400, 3 * MIB + 4, 70_000]) {
        using a = gpu.upload(size);
        using b = gpu.readback(size);
        await a.write(new Uint8Array(size).fill(1));
        gpu.dispatch(kernel, { a, b, add: 0 }, 1);
        expect((await b.read(Uint8Array))[0]).toBe(1);
        expect(gpu.stats().requestedBytes).toBe(2 * size);
        await gpu.idle();
      }
      return gpu.stats();
    };
    const first = await job();
    expect(await job()).toEqual(first);
    expect(first.pooledBytes).toBe(2 * (3 * MIB + 4 + 70_000));
  });

  test("pooled memory stays under its limit, and makes way for the budget", async () => {
    await using gpu = await openGpu({ ...suite.options, budgetBytes: 8 * MIB, poolBytes: 5 * MIB });
    for (const buffer of [1, 2, 3].map((size) => gpu.deviceOnly(size * MIB))) buffer.free();
    expect(gpu.stats()).toMatchObject({ pooledBytes: 5 * MIB, heldBytes: 5 * MIB });
    gpu.upload(8).free();
    gpu.deviceOnly(8 * MIB).free();
    expect(gpu.stats()).toMatchObject({ heldBytes: 0, peakBytes: 8 * MIB });
  });

  test("closing names the buffers that were never freed", async () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    const gpu = await openGpu(suite.options);
    gpu.upload(12, { label: "weights" });
    gpu.readback(4, { label: "loss" }).free();
    await Promise.all([gpu.close(), gpu.close()]);
    const { calls } = warn.mock;
    warn.mockRestore();
    expect(calls).toEqual([[expect.stringMatching(/never freed: weights \(12 bytes\)\.$/)]]);
  });

  test("a binding up to the limit is whole, and one word more is an error", async ({ skip }) => {
    const { gpu } = suite;
    const maxBytes = gpu.limits.maxStorageBindingBytes - (gpu.limits.maxStorageBindingBytes % 4);
    skip(maxBytes + 4 > gpu.limits.maxBufferBytes, "no buffer can pass the binding limit on this device");
    const kernel = await gpu.kernel(`
      @group(0) @binding(0) var<storage> a: array<u32>;
      @group(0) @binding(1) var<storage, read_write> b: u32;
      @compute @workgroup_size(1) fn main() { b += a[arrayLength(&a) - 1]; }`);
    using a = gpu.upload(maxBytes + 4, { uninitialized: true });
    using b = gpu.readback(4);
    a.write(Uint32Array.of(1, 20, 300), maxBytes - 8);
    for (const byteLength of [maxBytes - 4, maxBytes])
      gpu.dispatch(kernel, { a: a.range(0, byteLength), b }, 1);
    expect(() => gpu.dispatch(kernel, { a, b }, 1)).toThrow(expect.objectContaining({ code: "LIMIT" }));
    expect(await b.read(Uint32Array)).toEqual(Uint32Array.of(21));
  });
});
