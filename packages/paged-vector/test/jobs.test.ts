import { openGpu } from "@spillway/gpu-buffer";
import * as cpuApi from "@spillway/paged-vector/cpu";
import * as gpuApi from "@spillway/paged-vector/gpu";
import { gpuVector } from "@spillway/paged-vector/gpu";
import * as kernelsApi from "@spillway/paged-vector/kernels";
import { expect, test } from "vitest";
import { describeGpus, seededRandom } from "#testing";
import { firstDifference, output, ramp, rampSum, SMALL_CACHE, SUM } from "./arrays.ts";

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

test("exports", () => {
  expect([cpuApi, gpuApi, kernelsApi].map((api) => Object.keys(api).sort())).toEqual([
    ["attachVector", "cpuVector", "elementsType"],
    [
      "gpuTier",
      "gpuVector",
      "pagedKernel",
      "runsOnGpu",
      "sequentialPrefetcher",
      "stencil",
      "stream",
      "stridedPrefetcher",
    ],
    ["elementReader", "mapKernel", "reduceKernel", "statisticsKernel", "stencilKernel"],
  ]);
});

await describeGpus((suite) => {
  test("several reads run at once, and may finish in any order", async () => {
    const random = seededRandom(4);
    let most = 0;
    const before = () => {
      most = Math.max(most, source.running);
      return pause(3 * random());
    };
    const source = ramp(100_000, { before });
    const target = output("u32", source.length, { before });
    await using input = await gpuVector(suite.gpu, source, SMALL_CACHE);
    await using result = await gpuVector(suite.gpu, target, SMALL_CACHE);
    await input.map(result, "x");
    await result.close();
    expect(firstDifference(target.data, source.data)).toBe(-1);
    expect(most).toBeGreaterThan(1);
  });

  test("an array that fits is read once, and a larger one keeps part of itself", async () => {
    const readsOver = async (length) => {
      await using vector = await gpuVector(suite.gpu, ramp(length), { cacheBytes: 40 << 20 });
      const reads = [];
      for (let pass = 0; pass < 3; pass++) {
        const before = vector.stats().bytesRead;
        expect(await vector.reduce(SUM)).toBe(rampSum(length));
        reads.push((vector.stats().bytesRead - before) / (4 * length));
      }
      return reads;
    };
    expect(await readsOver(3_000_001)).toEqual([1, 0, 0]);
    if (suite.gpu.info.software) expect((await readsOver(12_000_000))[2]).toBeLessThan(0.6);
  });

  test.each([false, true])(
    "a failure of any one read or write reaches the caller (lasting: %s)",
    async (lasting) => {
      for (let failAt = 0; ; failAt++) {
        let calls = 0;
        const fault = new Error("bad sector");
        const before = () =>
          calls++ === failAt || (lasting && calls > failAt) ? Promise.reject(fault) : pause(0);
        const [source, target] = [ramp(20_000, { before }), output("u32", 20_000, { before })];
        await using input = await gpuVector(suite.gpu, source, SMALL_CACHE);
        await using result = await gpuVector(suite.gpu, target, SMALL_CACHE);
        const error = await input.map(result, "x").catch((thrown) => thrown);
        if (calls <= failAt) {
          expect([error, failAt > 5]).toEqual([undefined, true]);
          return await result.close();
        }
        expect([error, source.running, target.running]).toEqual([fault, 0, 0]);
        await expect(result.close()).rejects.toMatchObject({ code: "FAILED", cause: fault });
        expect(target.ended).toBeUndefined();
        if (!lasting && calls > failAt) expect(await input.reduce(SUM)).toBe(rampSum(20_000));
      }
    },
  );

  test("an abort stops the job, with nothing left in flight, and the vector works on", async () => {
    const source = ramp(500_000, { before: () => pause(1) });
    await using vector = await gpuVector(suite.gpu, source, SMALL_CACHE);
    const controller = new AbortController();
    const options = { signal: controller.signal, onProgress: () => controller.abort("enough") };
    await expect(vector.statistics(options)).rejects.toBe("enough");
    expect([source.running, vector.stats().bytesRead < 200_000]).toEqual([0, true]);
    await expect(vector.reduce(SUM, options)).rejects.toBe("enough");
    expect(await vector.reduce(SUM)).toBe(rampSum(500_000));
  });

  test("writes are published by close alone", async () => {
    await using input = await gpuVector(suite.gpu, ramp(50_000), SMALL_CACHE);
    const after = async (job, end) => {
      const target = output("u32", input.length);
      const vector = await gpuVector(suite.gpu, target, SMALL_CACHE);
      await job(vector).catch(() => {});
      const outcome = [await end(vector).catch((error) => error.code), target.ended];
      await vector.discard();
      return outcome;
    };
    const good = (vector) => input.map(vector, "x");
    const typo = (vector) => input.map(vector, "y");
    const halfway = (vector) => input.map(vector, "x", { onProgress: () => JSON.parse("!") });
    const [close, dispose] = [(vector) => vector.close(), (vector) => vector[Symbol.asyncDispose]()];
    expect(await after(good, close)).toEqual([undefined, "closed"]);
    expect(await after(good, dispose)).toEqual(["UNCOMMITTED", "aborted"]);
    expect(await after(good, (vector) => vector.discard().then(() => good(vector)))).toEqual([
      "CLOSED",
      "aborted",
    ]);
    expect(await after(good, (vector) => vector.discard().then(() => vector.close()))).toEqual([
      "CLOSED",
      "aborted",
    ]);
    expect(await after((vector) => good(vector).then(() => typo(vector)), dispose)).toEqual([
      "UNCOMMITTED",
      "aborted",
    ]);
    expect(await after(typo, close)).toEqual(["FAILED", undefined]);
    const fromClosed = async (vector) => {
      const closed = await gpuVector(suite.gpu, ramp(input.length));
      await closed.close();
      return closed.map(vector, "x");
    };
    expect(await after(fromClosed, close)).toEqual(["FAILED", undefined]);
    expect(await after(halfway, (vector) => close(vector).finally(() => dispose(vector)))).toEqual([
      "FAILED",
      "aborted",
    ]);
    expect(await after(typo, (vector) => good(vector).then(() => close(vector)))).toEqual([
      undefined,
      "closed",
    ]);
    expect(await after(halfway, dispose)).toEqual([undefined, "aborted"]);
    expect(await after(halfway, good)).toEqual(["FAILED", undefined]);
  });

  test("a job that is aborted in the queue rejects without waiting for its turn", async () => {
    const gate = Promise.withResolvers();
    await using vector = await gpuVector(suite.gpu, ramp(10, { before: () => gate.promise }));
    const first = vector.reduce(SUM);
    await expect(vector.reduce(SUM, { signal: AbortSignal.timeout(1) })).rejects.toMatchObject({
      name: "TimeoutError",
    });
    gate.resolve();
    expect(await first).toBe(45);
  });

  test("a job that runs again creates no buffer", async () => {
    await using gpu = await openGpu(suite.options);
    const allocations = [];
    for (let run = 0; run < 3; run++) {
      await using vector = await gpuVector(gpu, ramp(1000), SMALL_CACHE);
      expect(await vector.reduce(SUM)).toBe(rampSum(1000));
      await gpu.idle();
      allocations.push(gpu.stats().driverAllocations);
    }
    expect(new Set(allocations).size).toBe(1);
  });

  test("bad sizes are refused, and the array is closed", async () => {
    const source = ramp(1);
    await expect(gpuVector(suite.gpu, source, { cacheBytes: 255 })).rejects.toMatchObject({
      code: "CACHE_TOO_SMALL",
      details: { neededBytes: 256 },
    });
    expect(source.ended).toBe("closed");
    await expect(gpuVector(suite.gpu, ramp(1), { pageBytes: 1000 })).rejects.toThrow(/power of two/);
    await using tiny = await gpuVector(suite.gpu, ramp(1000), { cacheBytes: 256 });
    expect(await tiny.reduce(SUM)).toBe(rampSum(1000));
    await expect(tiny.map(await gpuVector(suite.gpu, output("u32", 999)), "x")).rejects.toThrow(
      /1000 elements/,
    );
  });
});
