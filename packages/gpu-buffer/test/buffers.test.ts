import { openGpu } from "@spillway/gpu-buffer";
import { expect, test } from "vitest";
import { describeGpus, sameBytes, seededRandom } from "#testing";
import { COPY, MIB } from "./fixtures.ts";

const later = () => new Promise((resolve) => setTimeout(resolve, 2));

await describeGpus((suite) => {
  test("data goes from upload through device memory to readback", async () => {
    const { gpu } = suite;
    const kernel = await gpu.kernel(COPY);
    const data = Uint32Array.from({ length: 1000 }, (_, i) => i * i);
    using a = gpu.upload(data.byteLength);
    using middle = gpu.deviceOnly(data.byteLength);
    using b = gpu.readback(data.byteLength);
    await a.write(data);
    gpu.dispatch(kernel, { a, b: middle, add: 1 }, 16);
    gpu.dispatch(kernel, { a: middle, b, add: 2 }, [16, 1]);
    expect(await b.read(Uint32Array)).toEqual(data.map((value) => value + 3));
    expect(await b.range(8, 4).view(Uint32Array, ([value]) => value)).toBe(7);
    expect([a.read, a.view, b.write, b.fill, middle.read, middle.write]).toEqual(
      new Array(6).fill(undefined),
    );
  });

  test("buffers start zeroed, also in memory that was just in use", async () => {
    const { gpu } = suite;
    const kernel = await gpu.kernel(COPY);
    for (const make of ["upload", "deviceOnly", "readback", "bidirectional"]) {
      using dirty = gpu.bidirectional(4096);
      await dirty.write(new Uint8Array(4096).fill(255));
      await dirty.idle();
      dirty.free();
      using a = gpu[make](4096);
      using b = gpu.readback(4096);
      gpu.dispatch(kernel, { a, b, add: 1 }, 16);
      expect(await b.read(Uint32Array)).toEqual(new Uint32Array(1024).fill(1));
    }
  });

  test("write takes any view at its own offset, and a length that ends the buffer", async () => {
    using buffer = suite.gpu.bidirectional(11);
    const shared = new Uint8Array(new SharedArrayBuffer(9));
    shared.set([0, 1, 2, 3, 4, 5, 6, 7, 8]);
    await buffer.write(shared.subarray(1, 5));
    await buffer.write(new DataView(Uint8Array.of(0, 0, 5, 6, 7, 8).buffer, 2), 4);
    await buffer.write(Uint8Array.of(9, 10, 11).buffer, 8);
    expect([...(await buffer.read(Uint8Array))]).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
    expect([...(await buffer.range(3, 6).read(Uint8Array))]).toEqual([4, 5, 6, 7, 8, 9]);
    await buffer.fill((view) => view.set([42]));
    expect([...(await buffer.read(Uint8Array))]).toEqual([42, ...new Array(10).fill(0)]);
  });

  test("unawaited frames each see the data as of their calls", async () => {
    const { gpu } = suite;
    const kernel = await gpu.kernel(COPY);
    using a = gpu.upload(4);
    using b = gpu.readback(4);
    const reused = new Uint32Array(1);
    const reads = Array.from({ length: 200 }, (_, frame) => {
      reused[0] = frame;
      a.write(reused);
      gpu.dispatch(kernel, { a, b, add: 1000 * frame }, 1);
      return b.read(Uint32Array);
    });
    expect((await Promise.all(reads)).map(([value]) => value)).toEqual(reads.map((_, frame) => 1001 * frame));
  });

  test.each([1, 2, 3, 4])("random calls, mostly unawaited, act in order (seed %i)", async (seed) => {
    const { gpu } = suite;
    const kernel = await gpu.kernel(COPY);
    const random = seededRandom(seed);
    const pick = (count) => Math.floor(random() * count);
    const buffers = ["cpu", "gpu", "gpu"].map((prefer) => ({
      real: gpu.bidirectional(1024, { prefer }),
      model: new Uint32Array(256),
    }));
    const pending = [];
    for (let step = 0; step < 300; step++) {
      const [index, start, length] = [pick(3), 64 * pick(3), 1 + pick(128)];
      const rangeOf = ({ real, model }, first) => [
        real.range(4 * first, 4 * length),
        model.subarray(first, first + length),
      ];
      const [real, model] = rangeOf(buffers[index], start);
      const expected = model.slice();
      const check = (words) => expect(words, `step ${step}`).toEqual(expected);
      const actions = [
        () => real.write(model.fill(step)),
        () =>
          model.fill(step) &&
          real.fill((view) =>
            later().then(() => view.set(new Uint8Array(new Uint32Array(length).fill(step).buffer))),
          ),
        () => model.fill(0) && real.clear(),
        () => real.read(Uint32Array).then(check),
        () => real.view(Uint32Array, (words) => later().then(() => check(words))),
        () => {
          const [a, source] = rangeOf(buffers[(index + 1 + pick(2)) % 3], 64 * pick(3));
          model.set(source.map((value) => value + step));
          gpu.dispatch(kernel, { a, b: real, add: step }, 2);
        },
      ];
      pending.push(actions[Math.min(5, pick(8))]());
      if (random() < 0.1) await pending[pick(pending.length)];
    }
    const finals = buffers.map(({ real }) => real.read(Uint32Array));
    for (const { real } of buffers) real.free();
    await Promise.all(pending);
    expect(await Promise.all(finals)).toEqual(buffers.map(({ model }) => model));
  });

  test("a callback's error reaches its caller, and the buffer works on", async () => {
    using buffer = suite.gpu.bidirectional(4, { prefer: "gpu" });
    const fail = async () => Promise.reject(new Error("mine"));
    await expect(buffer.fill(fail)).rejects.toThrow("mine");
    await expect(buffer.view(Uint8Array, fail)).rejects.toThrow("mine");
    await buffer.write(Uint32Array.of(3));
    expect(await buffer.read(Uint32Array)).toEqual(Uint32Array.of(3));
  });

  test("large transfers go through small staging, inside the budget", async () => {
    await using gpu = await openGpu({ ...suite.options, budgetBytes: 21 * MIB, stagingBytes: MIB });
    const data = Uint32Array.from({ length: 5 * MIB }, (_, i) => i);
    const buffer = gpu.bidirectional(data.byteLength, { prefer: "gpu", label: "big" });
    buffer.write(data);
    expect(sameBytes(await buffer.read(Uint32Array), data)).toBe(true);
    await gpu.idle();
    expect(gpu.stats().peakBytes).toBeLessThanOrEqual(21 * MIB);
    expect(() => gpu.upload(MIB + 4)).toThrow(
      expect.objectContaining({
        code: "OVER_BUDGET",
        details: expect.objectContaining({ neededBytes: 21 * MIB + 4 }),
      }),
    );
    gpu.upload(MIB).free();
    buffer.free();
    await gpu.idle();
    gpu.trim();
    expect(gpu.stats()).toMatchObject({ heldBytes: 0, stagingBytes: 0 });
  });

  test("a callback can await any amount of work on other buffers", async () => {
    await using gpu = await openGpu({ ...suite.options, stagingBytes: 256 });
    const kernel = await gpu.kernel(COPY);
    const [lent, a, b, c] = [1, 2, 3, 4].map(() => gpu.bidirectional(256, { prefer: "gpu" }));
    const filling = lent.fill(async (view) => {
      for (let add = 0; add < 200; add++) gpu.dispatch(kernel, { a, b, add }, 1);
      view.set(await b.read(Uint8Array));
    });
    gpu.dispatch(kernel, { a: lent, b: c, add: 1 }, 1);
    await filling;
    expect((await c.read(Uint32Array))[0]).toBe(200);
    for (const buffer of [lent, a, b, c]) buffer.free();
  });

  test("a freed buffer counts against the budget until the GPU is done with it", async () => {
    await using gpu = await openGpu({ ...suite.options, budgetBytes: 3 * MIB });
    const first = gpu.deviceOnly(2 * MIB);
    first.clear();
    first.free();
    expect(() => gpu.deviceOnly(2 * MIB)).toThrow(/await gpu\.idle\(\)/);
    await gpu.idle();
    gpu.deviceOnly(2 * MIB).free();
    expect(gpu.stats().peakBytes).toBe(2 * MIB);
  });

  test("misuse is an error with a code", async () => {
    const gpu = await openGpu({ ...suite.options, onLeaks() {} });
    const buffer = gpu.bidirectional(16, { label: "sums" });
    const refused = (code, call) =>
      expect(async () => call(), `${call}`).rejects.toMatchObject({ name: "GpuError", code });
    for (const size of [-1, 1.5, Number.NaN, "4"]) await refused("INVALID_ARGUMENT", () => gpu.upload(size));
    await refused("LIMIT", () => gpu.deviceOnly(gpu.limits.maxBufferBytes + 4));
    await refused("INVALID_ARGUMENT", () => buffer.write(new Uint8Array(20)));
    await refused("INVALID_ARGUMENT", () => buffer.write([1, 2, 3, 4]));
    await refused("INVALID_ARGUMENT", () => buffer.range(8, 9));
    await refused("INVALID_ARGUMENT", () => buffer.range(0, 6).read(Float32Array));
    const [range, survivor] = [buffer.range(4), gpu.readback(4)];
    buffer.free();
    buffer.free();
    await expect(range.read(Uint8Array)).rejects.toThrow("sums was freed");
    const lastRead = survivor.read(Uint32Array);
    await gpu.close();
    expect(await lastRead).toEqual(Uint32Array.of(0));
    await refused("CLOSED", () => survivor.read(Uint8Array));
    await refused("CLOSED", () => gpu.upload(4));
    survivor.free();
  });
});
