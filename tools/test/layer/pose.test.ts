// The layer itself, seen through native-vk.
import { Commands, listAdapters, openDevice } from "@spillway/native-vk";
import { describe, expect, test } from "vitest";
import { hasBackend, profile, runModule } from "#testing";
import { watchDevice } from "../../src/layer/faults.ts";
import { CACHED, COHERENT, typesWith, VISIBLE } from "./support.ts";

const whole = (buffer) => ({ buffer, byteOffset: 0, byteLength: buffer.byteLength });

describe.runIf(await hasBackend("vulkan"))("the software driver", () => {
  test("is the only device, and shows the table", () => {
    const kinds = { DISCRETE_GPU: "discrete", INTEGRATED_GPU: "integrated", CPU: "software" };
    for (const adapter of listAdapters()) {
      expect(adapter).toMatchObject({
        driver: expect.stringContaining("llvmpipe"),
        kind: kinds[profile.deviceType] ?? expect.stringMatching(/other|virtual/),
        limits: {
          atomBytes: profile.nonCoherentAtomSize,
          storageAlignmentBytes: profile.minStorageBufferOffsetAlignment,
        },
        heaps: profile.heaps.map(({ size }) => ({ bytes: size })),
        memoryTypes: profile.types.map(({ heapIndex, propertyFlags }) => ({
          heap: heapIndex,
          hostCoherent: (propertyFlags & COHERENT) !== 0,
          hostCached: (propertyFlags & CACHED) !== 0,
        })),
        transferFamily: (profile.transferQueue ?? adapter.kind === "discrete") ? 1 : undefined,
      });
    }
  });

  test("runs each queue's work on its own family", async () => {
    const watch = watchDevice();
    await using device = await watch.apply(openDevice);
    const buffer = device.createBuffer(4, { memory: "readback" });
    const after = device.transfer.submit(new Commands().fill(whole(buffer), 1));
    const commands = new Commands().fill(whole(buffer), 2).barrier(["transfer"], ["host"]);
    await device.compute.wait(device.compute.submit(commands, { after }));
    buffer.invalidate();
    expect(new Uint32Array(buffer.mapped)[0]).toBe(2);
    expect(watch.events("submit").map(({ family }) => family)).toEqual([
      device.adapter.transferFamily ?? 0,
      0,
    ]);
  });

  describe.each(typesWith(VISIBLE))("memory type $index", ({ index, propertyFlags }) => {
    const coherent = (propertyFlags & COHERENT) !== 0;
    const bufferOf = (device) => device.createBuffer(1024, { memory: "readback", memoryTypes: [index] });
    const run = (device, commands) =>
      device.compute.wait(device.compute.submit(commands.barrier(["transfer"], ["host", "transfer"])));

    test(`${coherent ? "forgives" : "shows"} an omitted flush`, async () => {
      await using device = openDevice();
      const [source, target] = [bufferOf(device), bufferOf(device)];
      const seenByGpu = async () => {
        await run(device, new Commands().copy(whole(source), target));
        target.invalidate();
        const words = new Uint32Array(target.mapped);
        return [words[0], words.at(-1)];
      };
      new Uint32Array(source.mapped).fill(1);
      source.flush();
      new Uint32Array(source.mapped).fill(2);
      expect(await seenByGpu()).toEqual(coherent ? [2, 2] : [1, 1]);
      source.flush(0, 4);
      expect(await seenByGpu()).toEqual(coherent ? [2, 2] : [2, 1]);
    });

    test(`${coherent ? "forgives" : "shows"} an omitted invalidate`, async () => {
      await using device = openDevice();
      const buffer = bufferOf(device);
      const words = new Uint32Array(buffer.mapped);
      const seenByCpu = () => [words[0], words.at(-1)];
      await run(device, new Commands().fill(whole(buffer), 7));
      expect(seenByCpu()).toEqual(coherent ? [7, 7] : [0xcdcdcdcd, 0xcdcdcdcd]);
      buffer.invalidate(1020, 4);
      expect(seenByCpu()).toEqual(coherent ? [7, 7] : [0xcdcdcdcd, 7]);
    });

    test("lets a flush reach the rest of its atom, if it is not coherent", async () => {
      await using device = openDevice();
      const buffer = bufferOf(device);
      const words = new Uint32Array(buffer.mapped).fill(1);
      buffer.flush();
      await run(device, new Commands().fill(whole(buffer), 7));
      buffer.flush(0, 4);
      buffer.invalidate();
      const atomWords = Math.max(1, profile.nonCoherentAtomSize / 4);
      expect(words.indexOf(7)).toBe(coherent ? 0 : atomWords);
    });
  });

  test.each([0, 20])("is lost at the chosen submission, and admits it after %i ms", async (lossDelayMs) => {
    const watch = watchDevice({ loseAtSubmit: 2, lossDelayMs });
    await using device = await watch.apply(openDevice);
    const buffer = device.createBuffer(4, { memory: "readback" });
    const fill = (word) =>
      device.compute.submit(
        new Commands().fill(whole(buffer), word).barrier(["transfer"], ["host", "transfer"]),
      );
    await device.compute.wait(fill(1));
    await expect(async () => device.compute.wait(fill(2))).rejects.toMatchObject({ code: "DEVICE_LOST" });
    expect(() => device.compute.finished()).toThrow(/lost/);
    buffer.invalidate();
    expect([new Uint32Array(buffer.mapped)[0], watch.events("submit").length]).toEqual([1, 1]);
  });

  test("fails the chosen allocations, and no others", async () => {
    const watch = watchDevice({ failAllocation: 2, failureCount: 2 });
    await using device = await watch.apply(openDevice);
    const options = { memory: "device", memoryTypes: [device.memoryTypeFor({ memory: "device" })] };
    const allocate = async () => device.createBuffer(1 << 20, options).byteLength;
    const outcomes = await Promise.all([1, 2, 3, 4].map(() => allocate().catch(({ code }) => code)));
    expect(outcomes).toEqual([1 << 20, "OUT_OF_MEMORY", "OUT_OF_MEMORY", 1 << 20]);
  });

  const inChild = (code, env) =>
    runModule(import.meta.url, `import { Commands, openDevice } from "@spillway/native-vk"; ${code}`, env);

  test("is under the validation layer, which sees the table's queues", () => {
    const { stdout, signal } = inChild(`
      const device = openDevice();
      const range = { buffer: device.createBuffer(4, { memory: "device" }), byteOffset: 0, byteLength: 4 };
      device.transfer.submit(new Commands().barrier(["transfer"], ["transfer"]).fill(range));
      device.compute.submit(new Commands().barrier(["transfer"], ["transfer"]).fill(range));
      await device.close();`);
    // A barrier orders two writes on one queue, and does nothing between two queues.
    const twoQueues = listAdapters()[0].transferFamily !== undefined;
    expect([stdout.includes("SYNC-HAZARD"), signal]).toEqual(twoQueues ? [true, "SIGTRAP"] : [false, null]);
  });

  test.each([
    ["ATOM", "48"],
    ["HEAPS", "1024"],
    ["TYPES", "15:1"],
    ["LOSE_AT_SUBMIT", "-1"],
  ])("refuses %s=%s by name", (name, value) => {
    const { status, stderr } = inChild("openDevice();", { [`SPILLWAY_LAYER_${name}`]: value });
    expect([status, stderr]).toEqual([1, expect.stringContaining(`SPILLWAY_LAYER_${name} must be`)]);
  });

  test("holds a heap to its size, and has the room back after a free", () => {
    const code = `
      const device = openDevice();
      const take = () => { try { return device.createBuffer(1 << 20, { memory: "device" }); } catch (e) { return e; } };
      const buffers = [take(), take(), take(), take()];
      buffers[0].free();
      console.log([...buffers, take(), take()].map(({ code = "ok" }) => code).join());`;
    const env = { SPILLWAY_LAYER_HEAPS: `${3 << 20}:1`, SPILLWAY_LAYER_TYPES: "0:15" };
    expect(inChild(code, env).stdout).toBe("ok,ok,ok,OUT_OF_MEMORY,ok,OUT_OF_MEMORY\n");
  });
});
