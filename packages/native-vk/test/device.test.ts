import { open as openFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as api from "@spillway/native-vk";
import { Commands, listAdapters } from "@spillway/native-vk";
import { describe, expect, test } from "vitest";
import { hasBackend, temporaryFolder } from "#testing";
import { DOUBLE, errorOf, failsWith, open, SLOW, slowGroups, spirv, whole } from "./fixtures.ts";

test("exports", () => {
  expect(Object.keys(api).sort()).toEqual(["Commands", "VulkanError", "listAdapters", "openDevice"]);
});

describe.runIf(await hasBackend("vulkan"))("a device", () => {
  test("lists its heaps and memory types, and gives each kind of buffer a type that suits it", () => {
    const device = open();
    const { heaps, memoryTypes, name } = device.adapter;
    expect(name).toBe(listAdapters()[0].name);
    for (const type of memoryTypes) expect(heaps[type.heap].bytes).toBeGreaterThan(0);
    const typeOf = (memory) => memoryTypes[device.memoryTypeFor({ memory })];
    expect(typeOf("device").deviceLocal).toBe(true);
    expect(typeOf("upload").hostVisible).toBe(true);
    expect(typeOf("readback").hostCached).toBe(true);
    expect(device.createBuffer(4, { memory: "readback" }).memoryType).toEqual(typeOf("readback"));
    expect(device.createBuffer(4, { memory: "device" }).mapped).toBeUndefined();
  });

  test("takes a file through mapped memory, the transfer queue and a kernel", async () => {
    const device = open();
    const values = Uint32Array.from({ length: 1024 }, (_, i) => i * 7);
    const path = join(temporaryFolder(), "values");
    await writeFile(path, values);
    const [upload, local, readback] = ["upload", "device", "readback"].map((memory) =>
      device.createBuffer(4096, { memory }),
    );
    const result = new Uint32Array(readback.mapped);
    await using file = await openFile(path);
    await file.read(new Uint8Array(upload.mapped), 0, 4096, 0);
    upload.flush();

    const pipeline = await device.createPipeline(spirv(DOUBLE));
    expect(pipeline.bindings).toEqual([
      { set: 0, binding: 0, uniform: false },
      { set: 1, binding: 3, uniform: false },
    ]);
    const after = device.transfer.submit(new Commands().copy(whole(upload), local));
    const commands = new Commands()
      .dispatch(pipeline, [whole(local), whole(readback)], [16])
      .barrier(["compute"], ["transfer"])
      .fill({ buffer: readback, byteOffset: 4, byteLength: 4 }, 99)
      .barrier(["compute", "transfer"], ["host"]);
    await device.compute.wait(device.compute.submit(commands, { after }));
    readback.invalidate();
    expect(result).toEqual(values.map((value, i) => (i === 1 ? 99 : 2 * value)));
  });

  test("records more dispatches than one descriptor pool holds", async () => {
    const device = open();
    const counter = device.createBuffer(4, { memory: "readback" });
    const pipeline = await device.createPipeline(
      spirv(
        "@group(2) @binding(0) var<storage, read_write> n: u32; @compute @workgroup_size(1) fn main() { n++; }",
      ),
    );
    for (let round = 0; round < 2; round++) {
      const commands = new Commands().fill(whole(counter)).barrier(["transfer"], ["compute"]);
      for (let i = 0; i < 600; i++)
        commands.dispatch(pipeline, [whole(counter)], [1]).barrier(["compute"], ["compute", "host"]);
      await device.compute.wait(device.compute.submit(commands));
      counter.invalidate();
      expect(new Uint32Array(counter.mapped)[0]).toBe(600);
    }
  });

  test("leaves the event loop free while it waits, settles waits in order, and times the work", async () => {
    const device = open();
    const pipeline = await device.createPipeline(spirv(SLOW));
    const timestamps = device.createTimestamps(3);
    const work = () =>
      new Commands().dispatch(
        pipeline,
        [whole(device.createBuffer(256, { memory: "device" }))],
        slowGroups(device),
      );
    const start = performance.now();
    device.compute.submit(new Commands().timestamp(timestamps, 0));
    const serials = [device.compute.submit(work()), device.compute.submit(work().timestamp(timestamps, 1))];
    const events = [];
    setImmediate(() => events.push("turn"));
    await Promise.all(
      serials.toReversed().map((serial) => device.compute.wait(serial).then(() => events.push(serial))),
    );
    expect(events).toEqual(["turn", ...serials]);
    expect(device.compute.finished()).toBe(serials[1]);
    expect(timestamps.elapsedNs(0, 1)).toBeGreaterThan(0);
    expect(timestamps.elapsedNs(0, 1)).toBeLessThan((performance.now() - start) * 1e6);
    expect(errorOf(() => timestamps.elapsedNs(0, 2))).toMatchObject(failsWith("INVALID_ARGUMENT"));
  });
});
