import { openGpu } from "@spillway/gpu-buffer";
import { expect, test, vi } from "vitest";
import { describeGpus, profile, sameBytes } from "#testing";
import { COPY, MIB } from "./fixtures.ts";

const pattern = (length, seed) => Uint8Array.from({ length }, (_, i) => seed + i);

await describeGpus((suite) => {
  test.each(["cpu", "gpu"])(
    "every offset and length up to 17 moves exactly its bytes (prefer %s)",
    async (prefer) => {
      using buffer = suite.gpu.bidirectional(35, { prefer });
      const model = pattern(35, 100);
      await buffer.write(model);
      for (let at = 0; at <= 17; at++) {
        const checks = [];
        for (let length = 0; length <= 18; length++) {
          const data = pattern(length, at * length);
          const range = buffer.range(at, length);
          const way = (at + length) % 3;
          if (way === 0) range.write(data);
          else if (way === 1) range.fill((view) => view.set(data));
          else range.clear();
          model.set(way === 2 ? data.fill(0) : data, at);
          checks.push([range.read(Uint8Array), data], [buffer.read(Uint8Array), model.slice()]);
        }
        for (const [reading, expected] of checks) expect(await reading).toEqual(expected);
      }
    },
  );

  test("write takes every kind of view, at an offset", async () => {
    using buffer = suite.gpu.bidirectional(16);
    const kinds = [Int8Array, Uint8ClampedArray, Int16Array, Float32Array, Float64Array, BigUint64Array];
    for (const Backing of [ArrayBuffer, SharedArrayBuffer]) {
      const backing = new Backing(32);
      for (const [i, view] of [
        ...kinds.map((Kind) => new Kind(backing, 8, 16 / Kind.BYTES_PER_ELEMENT)),
        new DataView(backing, 8, 16),
      ].entries()) {
        new Uint8Array(backing).set(pattern(32, i));
        await buffer.write(view);
        expect(await buffer.read(Uint8Array)).toEqual(pattern(16, i + 8));
      }
    }
  });

  test("read fills the caller's array, of exactly that size", async () => {
    using buffer = suite.gpu.bidirectional(MIB, { prefer: "gpu" });
    const data = Uint32Array.from({ length: MIB / 4 }, (_, i) => i);
    buffer.write(data);
    const into = new Uint32Array(new SharedArrayBuffer(MIB + 8));
    const [whole, part] = [into.subarray(2), into.subarray(0, 1)];
    expect(await buffer.read(whole)).toBe(whole);
    await buffer.range(28, 4).read(part);
    expect([into[0], into[1], sameBytes(whole, data)]).toEqual([7, 0, true]);
    await expect(buffer.read(into)).rejects.toThrow(/has 1048584 bytes/);
  });

  test("200 reads in one tick cost one submit and one map", async () => {
    const { gpu } = suite;
    const buffers = Array.from({ length: 200 }, () => gpu.bidirectional(64, { prefer: "gpu" }));
    for (const [i, buffer] of buffers.entries()) buffer.write(new Uint32Array(16).fill(i));
    const gpuBufferClass = gpu.device && Object.getPrototypeOf(buffers[0].binding.buffer);
    await gpu.idle();
    gpu.trim();
    const before = gpu.stats().driverAllocations;
    const spies = gpu.device && [vi.spyOn(gpu.device.queue, "submit"), vi.spyOn(gpuBufferClass, "mapAsync")];
    const results = await Promise.all(buffers.map((buffer) => buffer.read(Uint32Array)));
    if (spies) expect(spies.map((spy) => spy.mock.calls.length)).toEqual([1, 1]);
    vi.restoreAllMocks();
    expect(results.map((words) => words[15])).toEqual(buffers.map((_, i) => i));
    expect(gpu.stats().driverAllocations - before).toBeLessThanOrEqual(1);
    for (const buffer of buffers) buffer.free();
  });

  test("frames are all handed to the GPU without waiting for the ones before", async () => {
    const { gpu } = suite;
    const kernel = await gpu.kernel(COPY);
    using a = gpu.upload(4);
    using b = gpu.readback(4);
    const order = [];
    const reads = [1, 2, 3].map((frame) => {
      a.write(Uint32Array.of(frame));
      gpu.dispatch(kernel, { a, b, add: 0 }, 1);
      return b.read(Uint32Array).then(([value]) => order.push(value));
    });
    // This write can be made at once only if no call on `a` is still put off.
    a.write(Uint32Array.of(4)).then(() => order.push("written"));
    await Promise.all(reads);
    expect(order[0]).toBe("written");
    expect(order.slice(1).sort()).toEqual([1, 2, 3]);
  });

  test("a small read of a large buffer keeps staging small, and trim gives it back", async () => {
    await using gpu = await openGpu(suite.options);
    using buffer = gpu.bidirectional(128 * MIB, { prefer: "gpu", uninitialized: true });
    buffer.write(pattern(16, 1), 100 * MIB);
    expect(await buffer.range(100 * MIB, 16).read(Uint8Array)).toEqual(pattern(16, 1));
    expect(gpu.stats().stagingBytes).toBeLessThan(MIB / 8);
    await gpu.idle();
    gpu.trim();
    expect(gpu.stats()).toMatchObject({ stagingBytes: 0, heldBytes: 128 * MIB });
  });

  test("a budget with little room slows transfers, and one with none refuses them and works on", async () => {
    await using gpu = await openGpu({ ...suite.options, budgetBytes: 4 * MIB });
    using buffer = gpu.bidirectional(4 * MIB - 8192, { prefer: "gpu" });
    const data = pattern(MIB / 4 + 1, 3);
    const refusal = await buffer.fill(() => {}).catch((error) => error.code);
    expect([undefined, "OVER_BUDGET"]).toContain(refusal);
    await buffer.write(data, 2);
    expect(sameBytes(await buffer.range(2, data.length).read(Uint8Array), data)).toBe(true);
    await expect(buffer.write(buffer)).rejects.toThrow(/typed array/);
  });

  test("idle waits for an earlier view's callback", async () => {
    using buffer = suite.gpu.bidirectional(16, { prefer: "gpu" });
    let finished = false;
    buffer.view(Uint8Array, async () => {
      await new Promise((resolve) => setTimeout(resolve, 30));
      finished = true;
    });
    await suite.gpu.idle();
    expect(finished).toBe(true);
  });

  // Under a table, eight times round the staging shows as much.
  const rounds = profile ? 16 : 128;

  test(`${16 * rounds} MiB go up through 32 MiB of staging`, async () => {
    await using gpu = await openGpu({ ...suite.options, stagingBytes: 32 * MIB });
    const kernel = await gpu.kernel(COPY);
    using a = gpu.upload(16 * MIB);
    using b = gpu.readback(rounds * 256);
    const data = new Uint32Array(4 * MIB);
    for (let round = 0; round < rounds; round++) {
      data[data.length - 64] = round;
      await a.write(data);
      gpu.dispatch(kernel, { a: a.range(16 * MIB - 256), b: b.range(256 * round, 4), add: 1 }, 1);
    }
    const seen = await b.read(Uint32Array);
    expect(seen.filter((_, i) => i % 64 === 0)).toEqual(
      Uint32Array.from({ length: rounds }, (_, i) => i + 1),
    );
    expect(gpu.stats().peakBytes).toBeLessThanOrEqual((16 + 32 + 2) * MIB);
  });
});
