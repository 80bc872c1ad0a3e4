// Where gpu-buffer puts each class on the table's device, and that the bytes arrive.
import { openGpu } from "@spillway/gpu-buffer";
import { openDevice } from "@spillway/native-vk";
import { expect, onTestFinished, test, vi } from "vitest";
import { describeGpus, profile } from "#testing";
import { COPY } from "../../../packages/gpu-buffer/test/fixtures.ts";
import { watchDevice } from "../../src/layer/faults.ts";
import { CACHED, COHERENT, typesWith, VISIBLE } from "./support.ts";

await describeGpus((suite) => {
  test.each(["cpu", "gpu"])(
    "two 4 B buffers, one written by each side, keep their values (prefer %s)",
    async (prefer) => {
      const { gpu } = suite;
      const kernel = await gpu.kernel(COPY);
      using a = gpu.upload(4);
      using byCpu = gpu.bidirectional(4, { prefer });
      using byGpu = gpu.bidirectional(4, { prefer });
      for (let round = 1; round <= 8; round++) {
        const steps = [
          () => byCpu.write(Uint32Array.of(round)),
          () => gpu.dispatch(kernel, { a, b: byGpu, add: 100 * round }, 1),
        ];
        for (const step of round & 1 ? steps : steps.toReversed()) {
          step();
          if (round & 2) await gpu.idle();
        }
        const order = round & 4 ? [byCpu, byGpu] : [byGpu, byCpu];
        for (const buffer of order) {
          expect((await buffer.read(Uint32Array))[0]).toBe(buffer === byCpu ? round : 100 * round);
        }
      }
    },
  );

  test("a CPU write keeps what a kernel wrote to the rest of its atom", async () => {
    const { gpu } = suite;
    const kernel = await gpu.kernel(COPY);
    using a = gpu.upload(16);
    using b = gpu.bidirectional(16);
    for (const add of [5, 6]) {
      gpu.dispatch(kernel, { a, b, add }, 1);
      b.write(Uint32Array.of(9), 4);
      expect([...(await b.read(Uint32Array))]).toEqual([add, 9, add, add]);
    }
  });

  if (suite.options.backend !== "vulkan") return;

  test("readback takes cached memory over coherent, and is invalidated exactly where it must be", async () => {
    const watch = watchDevice();
    await using gpu = await watch.apply(() => openGpu(suite.options));
    const bytes = 24 << 20;
    using b = gpu.readback(bytes);
    const { type } = watch.events("allocate").find((allocation) => allocation.bytes >= bytes);
    const flags = profile.types[type].propertyFlags;
    expect((flags & CACHED) !== 0).toBe(typesWith(VISIBLE | CACHED).length > 0);

    const kernel = await gpu.kernel(COPY);
    using a = gpu.deviceOnly(4);
    const word = b.range(65536, 4);
    for (const add of [1, 2]) {
      gpu.dispatch(kernel, { a, b: word, add }, 1);
      expect((await word.read(Uint32Array))[0]).toBe(add);
    }
    const atomBytes = Math.max(4, profile.nonCoherentAtomSize);
    const ofWord = watch
      .events("invalidate")
      .filter(({ offset, bytes }) => offset <= 65536 && offset + bytes > 65536);
    expect(ofWord.map((range) => range.bytes)).toEqual(flags & COHERENT ? [] : [atomBytes, atomBytes]);
  });

  test.each(["flush", "invalidate"])("a job that needs a %s goes wrong without it", async (step) => {
    const job = async () => {
      const watch = watchDevice();
      await using gpu = await watch.apply(() => openGpu(suite.options));
      using a = gpu.upload(1024);
      // Zeroing it could take a flush that the answer does not depend on.
      using b = gpu.readback(1024, { uninitialized: true });
      await a.write(new Uint32Array(256).fill(3));
      gpu.dispatch(await gpu.kernel(COPY), { a, b, add: 1 }, 4);
      const right = (await b.read(Uint32Array)).every((word) => word === 4);
      return { right, steps: watch.events(step).length };
    };
    const { right, steps } = await job();
    expect(right).toBe(true);

    await using device = openDevice();
    const prototype = Object.getPrototypeOf(device.createBuffer(4, { memory: "upload" }));
    const omitted = vi.spyOn(prototype, step).mockImplementation(() => {});
    onTestFinished(() => omitted.mockRestore());
    expect(await job()).toEqual({ right: steps === 0, steps: 0 });
    if (profile.id === "non-coherent") expect(steps).toBeGreaterThan(0);
  });

  test("shared memory is imported as a coherent type, and used in place", async () => {
    const watch = watchDevice();
    await using gpu = await watch.apply(() => openGpu(suite.options));
    const memory = new SharedArrayBuffer(1 << 16, { maxByteLength: 1 << 16 });
    using shared = gpu.share(memory);
    const { type } = watch.events("allocate").at(-1);
    expect([shared.zeroCopy, profile.types[type].propertyFlags & COHERENT]).toEqual([true, COHERENT]);
    new Uint32Array(memory).fill(5);
    shared.publish(0, 4);
    using b = gpu.readback(4);
    gpu.dispatch(await gpu.kernel(COPY), { a: shared, b, add: 1 }, 1);
    expect((await b.read(Uint32Array))[0]).toBe(6);
  });

  test("a staged upload takes the copy engine, where there is one", async () => {
    const watch = watchDevice();
    await using gpu = await watch.apply(() => openGpu(suite.options));
    const kernel = await gpu.kernel(COPY);
    using a = gpu.upload(1 << 20, { uninitialized: true });
    using b = gpu.readback(4);
    await a.write(new Uint32Array(1 << 18).fill(3));
    gpu.dispatch(kernel, { a, b, add: 1 }, 1);
    expect((await b.read(Uint32Array))[0]).toBe(4);
    const hasEngine = profile.transferQueue ?? profile.deviceType === "DISCRETE_GPU";
    expect(watch.events("submit").some(({ family }) => family === 1)).toBe(
      hasEngine && gpu.info.uploadRoute === "staged",
    );
  });
});
