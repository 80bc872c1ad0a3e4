import { Commands, openDevice } from "@spillway/native-vk";
import { describe, expect, test } from "vitest";
import { hasBackend, NO_DRIVER, profile, runModule } from "#testing";
import { errorOf, failsWith, open, SLOW, slowGroups, spirv, whole } from "./fixtures.ts";

const MIB = 1 << 20;

describe.runIf(await hasBackend("vulkan"))("memory", () => {
  test("freeing or closing detaches the views", async () => {
    const device = openDevice();
    const [first, second] = [1, 2].map(() => device.createBuffer(MIB, { memory: "upload" }));
    const views = [first, second].map(({ mapped }) => new Uint8Array(mapped));
    first.free();
    first.free();
    expect(views.map(({ length }) => length)).toEqual([0, MIB]);
    expect(device.allocatedBytes()).toBe(MIB);
    expect(errorOf(() => first.flush())).toMatchObject(failsWith("FREED"));
    await device.close();
    expect(views[1].length).toBe(0);
    expect(errorOf(() => second.flush())).toMatchObject(failsWith("CLOSED"));
    second.free();
  });

  test("stays until the job that uses it has ended", async () => {
    const device = open();
    const [scratch, result] = [
      device.createBuffer(MIB, { memory: "device" }),
      device.createBuffer(MIB, { memory: "readback" }),
    ];
    const pipeline = await device.createPipeline(spirv(SLOW));
    const commands = new Commands()
      .dispatch(pipeline, [whole(scratch)], slowGroups(device))
      .barrier(["compute"], ["transfer"])
      .copy(whole(scratch), result)
      .barrier(["transfer"], ["host"]);
    device.compute.submit(commands);
    scratch.free();
    pipeline.free();
    await device.compute.wait();
    result.invalidate();
    expect(new Uint32Array(result.mapped, 0, 64).every((word) => word % 2 === 1)).toBe(true);
    expect(device.allocatedBytes()).toBe(MIB);
  });

  test("is a copy, kept in step by flush and invalidate, where external ArrayBuffers are refused", async () => {
    await using device = openDevice(undefined, { externalBuffers: false });
    const [a, b] = ["upload", "readback"].map((memory) => device.createBuffer(8, { memory }));
    new Uint32Array(a.mapped).set([1, 2]);
    a.flush();
    await device.compute.wait(
      device.compute.submit(new Commands().copy(whole(a), b).barrier(["transfer"], ["host"])),
    );
    b.invalidate(4, 4);
    expect([b.coherent, ...new Uint32Array(b.mapped)]).toEqual([false, 0, 2]);
    a.mapped.transfer();
    expect(errorOf(() => a.flush())).toMatchObject(failsWith("INVALID_ARGUMENT"));
  });

  test("is imported only if it is shared, so that it cannot be detached under the GPU", () => {
    const device = open();
    expect(errorOf(() => device.importBuffer(new ArrayBuffer(4096, { maxByteLength: 4096 })))).toMatchObject(
      failsWith("INVALID_ARGUMENT"),
    );
  });

  test("stays under a lease", () => {
    const device = open();
    const buffer = device.createBuffer(MIB, { memory: "upload" });
    const lease = buffer.lease();
    buffer.free();
    expect([buffer.mapped.detached, device.allocatedBytes()]).toEqual([true, MIB]);
    lease.free();
    expect(device.allocatedBytes()).toBe(0);
  });
});

const PRELUDE = `
  const { Commands, openDevice } = await import(${JSON.stringify(import.meta.resolve("@spillway/native-vk"))});
  const device = openDevice();
  const buffer = device.createBuffer(64 << 20, { memory: "readback" });
  const pipeline = await device.createPipeline(Uint32Array.of(${spirv(SLOW)}));
  const submit = () => device.compute.submit(new Commands()
    .barrier(["compute"], ["compute"])
    .dispatch(pipeline, [{ buffer, byteOffset: 0, byteLength: 256 }], (${slowGroups})(device)));`;

const inWorker = (code, then) => `
  import { Worker } from "node:worker_threads";
  const url = new URL("data:text/javascript," + encodeURIComponent(${JSON.stringify(`import { parentPort } from "node:worker_threads"; ${code}`)}));
  await Promise.all([1, 2, 3].map(() => new Promise((resolve) => {
    const worker = new Worker(url, { execArgv: [] });
    worker.on("message", () => { ${then} }).on("exit", resolve);
  })));`;

describe.runIf(await hasBackend("vulkan"))("a process exits by itself, with status 0", () => {
  // What a table changes here is the second queue and its thread, so one that has them stands for the rest.
  test.runIf(!profile || profile.id === "large-bar").each([
    ["after closing", `${PRELUDE} submit(); gc(); await device.close(); gc();`],
    ["with work running and nothing closed", `${PRELUDE} submit();`],
    [
      "only once its wait is over",
      `${PRELUDE} process.exitCode = 9; submit(); device.compute.wait().then(() => process.exitCode = 0);`,
    ],
    [
      "on process.exit() in the middle of a wait",
      `${PRELUDE} submit(); submit(); device.compute.wait(); setTimeout(() => process.exit(), 5);`,
    ],
    [
      "with a job running on imported memory that nothing else refers to",
      `${PRELUDE} if (device.adapter.importsHostMemory) {
        const imported = device.importBuffer(new SharedArrayBuffer(1 << 20, { maxByteLength: 1 << 20 }));
        submit(); device.compute.submit(new Commands().fill({ buffer: imported, byteOffset: 0, byteLength: 1 << 20 }));
        imported.free(); gc(); }`,
    ],
    ["from workers that finish", inWorker(`${PRELUDE} submit(); await device.compute.wait();`, "")],
    [
      "from workers that are terminated while they wait",
      inWorker(
        `${PRELUDE} for (;;) { submit(); parentPort.postMessage(0); await device.compute.wait(); }`,
        "worker.terminate();",
      ),
    ],
    [
      "after using bytes that transfer() moved out of a freed buffer",
      `${PRELUDE} const moved = new Uint8Array(buffer.mapped.transfer()); buffer.free(); await device.close();
       gc(); await new Promise(setImmediate); moved.fill(1);`,
    ],
    [
      "after a leased read outlives the buffer and the device",
      `${PRELUDE} const file = await (await import("node:fs/promises")).open("/dev/zero");
       const lease = buffer.lease(); const reading = file.read(new Uint8Array(buffer.mapped));
       buffer.free(); await device.close();
       process.exitCode = (await reading).bytesRead === 64 << 20 ? 0 : 9; lease.free(); await file.close();`,
    ],
  ])("%s", (_, code) => {
    expect(runModule(import.meta.url, code)).toEqual({ status: 0, signal: null, stdout: "", stderr: "" });
  });

  test("after a clear error, when there is no driver", () => {
    const code = `import { openDevice } from "@spillway/native-vk";
      try { openDevice(); } catch (error) { console.log(error.code, error.message); }`;
    expect(runModule(import.meta.url, code, NO_DRIVER)).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^NO_DRIVER No Vulkan driver was found\. Install/),
    });
  });
});
