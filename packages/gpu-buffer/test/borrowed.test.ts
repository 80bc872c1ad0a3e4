import { openGpu } from "@spillway/gpu-buffer";
import { describe, expect, test } from "vitest";
import { hasBackend, requestDevice } from "#testing";
import { COPY } from "./fixtures.ts";

const [COPY_SRC, COPY_DST, VERTEX, STORAGE] = [4, 8, 32, 128];

describe.runIf(await hasBackend("webgpu"))("a borrowed GPUDevice", () => {
  test("is used with its own limits, and outlives the Gpu", async () => {
    const device = await requestDevice();
    for (const value of [1, 2]) {
      await using gpu = await openGpu({ device });
      expect(gpu.limits.maxBufferBytes).toBe(device.limits.maxBufferSize);
      using buffer = gpu.bidirectional(4);
      buffer.write(Uint32Array.of(value));
      expect(await buffer.read(Uint32Array)).toEqual(Uint32Array.of(value));
    }
    device.destroy();
  });

  test("gives an error, not zeros, once it is lost", async () => {
    const device = await requestDevice();
    await using gpu = await openGpu({ device });
    using buffer = gpu.bidirectional(4);
    await buffer.write(Uint32Array.of(1));
    device.destroy();
    await expect(buffer.read(Uint32Array)).rejects.toMatchObject({ code: "DEVICE_LOST" });
  });

  test("rejects every waiting promise when it is lost", async () => {
    const device = await requestDevice();
    await using gpu = await openGpu({ device, stagingBytes: 256 });
    using buffer = gpu.bidirectional(4096);
    const waiting = [
      buffer.read(Uint8Array),
      buffer.fill(() => {}),
      buffer.view(Uint8Array, () => {}),
      buffer.idle(),
      gpu.idle(),
    ];
    device.destroy();
    const outcomes = await Promise.allSettled(waiting);
    expect(outcomes.map(({ reason }) => reason?.code)).toEqual(waiting.map(() => "DEVICE_LOST"));
  });

  test("can write one of our buffers as soon as it has its binding", async () => {
    const device = await requestDevice();
    await using gpu = await openGpu({ device });
    using ours = gpu.bidirectional(8);
    device.queue.writeBuffer(ours.binding.buffer, ours.binding.offset, Uint32Array.of(3));
    expect(await ours.read(Uint32Array)).toEqual(Uint32Array.of(3, 0));
    expect(() => gpu.wrap(ours.binding.buffer)).toThrow(/own/);
  });

  test("passes data both ways between its own buffers and ours", async () => {
    const device = await requestDevice();
    await using gpu = await openGpu({ device });
    const theirs = device.createBuffer({ size: 8, usage: STORAGE | COPY_DST });
    const copied = device.createBuffer({ size: 8, usage: COPY_SRC | COPY_DST });
    device.queue.writeBuffer(theirs, 0, Uint32Array.of(1, 2));
    using neighbour = gpu.deviceOnly(8);
    using ours = gpu.deviceOnly(8);
    {
      using a = gpu.wrap(theirs);
      expect(a.read).toBeUndefined();
      gpu.dispatch(await gpu.kernel(COPY), { a, b: ours, add: 10 }, 1);
    }
    const { buffer, offset, size } = ours.binding;
    expect([buffer === neighbour.binding.buffer, buffer.usage & VERTEX]).toEqual([false, VERTEX]);
    gpu.submit();
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(buffer, offset, copied, 0, size);
    device.queue.submit([encoder.finish()]);

    const result = gpu.wrap(copied);
    expect(await result.read(Uint32Array)).toEqual(Uint32Array.of(11, 12));
    await expect(async () =>
      gpu.dispatch(await gpu.kernel(COPY), { a: result, b: ours, add: 0 }, 1),
    ).rejects.toThrow(/usage STORAGE/);
    result.free();
    expect(await gpu.wrap(copied).read(Uint32Array)).toEqual(Uint32Array.of(11, 12));
  });
});
