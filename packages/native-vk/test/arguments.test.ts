import { Commands, openDevice, VulkanError } from "@spillway/native-vk";
import { describe, expect, test } from "vitest";
import { hasBackend, seededRandom } from "#testing";
import { DOUBLE, errorOf, failsWith, open, spirv, whole } from "./fixtures.ts";

describe.runIf(await hasBackend("vulkan"))("bad arguments", () => {
  test("are refused by name, and run nothing", async () => {
    const device = open();
    const { limits } = device.adapter;
    const [a, b] = [1, 2].map(() => device.createBuffer(1024, { memory: "readback" }));
    const foreign = open().createBuffer(1024, { memory: "device" });
    const pipeline = await device.createPipeline(spirv(DOUBLE));
    const range = (byteOffset, byteLength) => ({ buffer: a, byteOffset, byteLength });
    const submit =
      (add, queue = device.compute) =>
      () =>
        queue.submit(add(new Commands().fill(whole(b), 7)));
    const cases = [
      ["INVALID_ARGUMENT", () => device.createBuffer(0, { memory: "upload" })],
      ["INVALID_ARGUMENT", () => device.createBuffer(4, { memory: "fast" })],
      ["OUT_OF_MEMORY", () => device.createBuffer(2 ** 50, { memory: "device" })],
      ["INVALID_ARGUMENT", () => a.flush(1020, 5)],
      ["INVALID_ARGUMENT", () => a.invalidate(-1, 4)],
      ["INVALID_ARGUMENT", () => foreign.flush()],
      ["INVALID_ARGUMENT", submit((c) => c.fill(range(2, 4)))],
      ["INVALID_ARGUMENT", submit((c) => c.copy(range(0, 8), a, 4))],
      ["INVALID_ARGUMENT", submit((c) => c.copy(range(0, 8), b, 1020))],
      ["INVALID_ARGUMENT", submit((c) => c.barrier([], ["host"]))],
      ["INVALID_ARGUMENT", submit((c) => c.dispatch(pipeline, [whole(a)], [1]))],
      ["INVALID_ARGUMENT", submit((c) => c.dispatch(pipeline, [range(1, 8), whole(b)], [1]))],
      [
        "INVALID_ARGUMENT",
        submit((c) => c.dispatch(pipeline, [whole(a), whole(b)], [1, limits.maxWorkgroups[1] + 1])),
      ],
      ["INVALID_ARGUMENT", submit((c) => c.dispatch(pipeline, [whole(a), whole(b)], [1]), device.transfer)],
      ["INVALID_ARGUMENT", () => device.compute.submit(new Commands(), { after: 1 })],
      ["FREED", submit((c) => c.fill(whole(foreign)))],
      ["FREED", submit((c) => c.dispatch(a, [], [1]))],
    ];
    for (const [code, call] of cases) expect(errorOf(call), `${call}`).toMatchObject(failsWith(code));
    await expect(device.compute.wait(1)).rejects.toMatchObject(failsWith("INVALID_ARGUMENT"));
    expect(device.compute.submit(new Commands())).toBe(1);
  });

  test("of any type throw and leave the device working", async () => {
    const device = open();
    const buffer = device.createBuffer(64, { memory: "readback" });
    const timestamps = device.createTimestamps(2);
    const junk = [
      null,
      Number.NaN,
      -1,
      0.5,
      2 ** 64,
      Number.POSITIVE_INFINITY,
      "x",
      1n,
      Symbol(),
      {},
      () => {},
    ];
    const calls = [
      (x) => openDevice(x),
      (x) => openDevice({ ...device.adapter, id: x }),
      (x) => openDevice({ ...device.adapter, transferFamily: x }),
      (x) => device.createBuffer(x, { memory: "upload" }),
      (x) => device.createBuffer(4, x),
      (x) => device.createTimestamps(x),
      (x) => device.createPipeline(x),
      (x) => device.compute.submit(x),
      (x) => device.compute.submit({ encode: () => x }),
      (x) => device.compute.submit(new Commands().fill({ buffer, byteOffset: 0, byteLength: x })),
      (x) => device.compute.submit(new Commands().timestamp(x, 0)),
      (x) => buffer.flush(x, 4),
      (x) => buffer.flush.call(x),
      (x) => timestamps.elapsedNs(x, x),
    ];
    for (const call of calls) {
      for (const value of junk)
        await expect(async () => call(value), `${call} with ${String(value)}`).rejects.toThrow();
    }
    await device.compute.wait(
      device.compute.submit(new Commands().fill(whole(buffer), 5).barrier(["transfer"], ["host"])),
    );
    buffer.invalidate();
    expect(new Uint32Array(buffer.mapped)[15]).toBe(5);
  });

  test("in a damaged command list are caught (seed 1)", async () => {
    const random = seededRandom(1);
    const device = open();
    const [a, b] = [1, 2].map(() => device.createBuffer(256, { memory: "device" }));
    const pipeline = await device.createPipeline(spirv(DOUBLE));
    const lists = [
      new Commands().dispatch(pipeline, [whole(a), whole(b)], [1]),
      new Commands().copy(whole(a), b),
      new Commands().fill(whole(a)),
    ];
    let refused = 0;
    for (let round = 0; round < 600; round++) {
      const words = lists[round % 3].encode();
      words[Math.floor(random() * words.length)] = Math.floor(2 ** (random() * 12)) - 1;
      const error = errorOf(() =>
        device.compute.submit({ encode: () => words.subarray(0, random() < 0.2 ? -1 : undefined) }),
      );
      if (error) expect(error).toBeInstanceOf(VulkanError);
      refused += error ? 1 : 0;
      await device.compute.wait();
    }
    expect(refused).toBeGreaterThan(300);
  });
});
