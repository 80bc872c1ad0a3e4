// The GPU vector's host side, on real stores.
import { openGpu } from "@spillway/gpu-buffer";
import { openStore } from "@spillway/page-store/node";
import { cpuVector } from "@spillway/paged-vector/cpu";
import { gpuTier, gpuVector } from "@spillway/paged-vector/gpu";
import { expect, test } from "vitest";
import { describeGpus, temporaryFolder } from "#testing";
import { firstDifference, generate, rampSum, SUM } from "../arrays.ts";

const LENGTH = 100_003;
const PAGE = 1024;
const LAYOUT = { dtype: "u32", shape: [LENGTH], pageBytes: 4 * PAGE };
const CACHE = { cacheBytes: 16 * 4 * PAGE, pageBytes: 4 * PAGE };
const RAMP = Uint32Array.from({ length: LENGTH }, (_, i) => i);
const differsFrom = async (vector, expected) =>
  firstDifference(await vector.download(new Uint32Array(LENGTH)), expected);
const usedIn = (store, kind) => store.stats().tiers.find((tier) => tier.kind === kind).usedBytes;

await describeGpus((suite) => {
  async function rampIn(store, cache = CACHE) {
    const vector = await gpuVector(suite.gpu, await store.create("v", LAYOUT), cache);
    await vector.preload(RAMP);
    return vector;
  }

  test("bulk copies stay in step with the cache and with kernels", async () => {
    await using store = await openStore();
    await using v = await rampIn(store, { ...CACHE, cacheBytes: 1 << 20 });
    expect(v.residentPages()).toEqual([]);
    expect(await v.reduce(SUM)).toBe(rampSum(LENGTH));
    expect(v.residentPages()).toHaveLength(v.pageCount);

    const expected = RAMP.slice();
    expected.set([7, 8, 9], PAGE - 1);
    expected.fill(0, 97 * PAGE).fill(5, 97 * PAGE, 97 * PAGE + 10);
    await v.preload([7, 8, 9], PAGE - 1);
    await v.preloadPages(97, 98, (data) => data.fill(5, 0, 10));
    const { bytesRead } = v.stats();
    await v.map(v, "x * 2");
    expect(v.stats().bytesRead).toBe(bytesRead);
    const seen = new Uint32Array(LENGTH);
    await v.downloadPages(0, v.pageCount, (data, page) => seen.set(data, page * PAGE));
    expect(
      firstDifference(
        seen,
        expected.map((x) => 2 * x),
      ),
    ).toBe(-1);
  });

  test("prefetch fills what fits, and clearCache empties it", async () => {
    await using store = await openStore();
    await using v = await rampIn(store);
    await v.prefetch(20);
    expect(v.residentPages()).toEqual(generate(16, (i) => 20 + i));
    expect(await v.reduce(SUM)).toBe(rampSum(LENGTH));
    await v.clearCache();
    expect(v.residentPages()).toEqual([]);
    await expect(v.fetch([[0, 17 * PAGE]])).rejects.toMatchObject({ code: "CACHE_TOO_SMALL" });
  });

  test("a snapshot copies nothing and keeps its contents, and a restore empties the cache", async () => {
    await using store = await openStore(temporaryFolder());
    await using v = await rampIn(store, { ...CACHE, cacheBytes: 1 << 20 });
    await store.commit();
    const { bytesWritten } = store.stats();
    await using snapshot = await v.copy("before");
    await store.commit();
    expect(store.stats().bytesWritten - bytesWritten).toBeLessThan(16 * PAGE);
    await v.map(v, "x + 1");
    expect(await snapshot.reduce(SUM)).toBe(rampSum(LENGTH));
    await store.restore("v", "before");
    expect(await v.reduce(SUM)).toBe(rampSum(LENGTH));
    expect([await snapshot.materializeAll(), await snapshot.materializeAll()]).toEqual([v.pageCount, 0]);
    expect(await differsFrom(snapshot, RAMP)).toBe(-1);
    await store.commit();
  });

  test("a commit waits for a writing job, and holds none of the next", async () => {
    const folder = temporaryFolder();
    const store = await openStore(folder);
    {
      await using v = await rampIn(store);
      const later = [];
      const onProgress = ({ doneBytes, totalBytes }) => {
        if (later.length === 0 && doneBytes < totalBytes)
          later.push(store.commit({ meta: { jobs: 1 } }), v.map(v, "x + 100"));
      };
      await v.map(v, "x + 1", { onProgress });
      expect(await Promise.all(later)).toHaveLength(2);
      expect(
        await differsFrom(
          v,
          RAMP.map((x) => x + 101),
        ),
      ).toBe(-1);
    }
    await store.discard();
    await using again = await openStore(folder);
    await using v = await gpuVector(suite.gpu, await again.open("v"), CACHE);
    expect([
      again.meta,
      await differsFrom(
        v,
        RAMP.map((x) => x + 1),
      ),
    ]).toEqual([{ jobs: 1 }, -1]);
  });

  test("a job that stops halfway cannot be committed, and discard goes back to the last commit", async () => {
    await using store = await openStore(temporaryFolder());
    await using v = await rampIn(store);
    await store.commit();
    const stop = new AbortController();
    await expect(
      v.map(v, "x + 1", { signal: stop.signal, onProgress: () => stop.abort() }),
    ).rejects.toThrow();
    await expect(store.commit()).rejects.toMatchObject({ code: "FAILED" });
    await v.discard();
    expect(await differsFrom(v, RAMP)).toBe(-1);
  });

  test("pages enter the GPU tier only at score 1, and come back whole", async () => {
    const { gpu } = suite;
    const before = gpu.stats().requestedBytes;
    const tiers = [gpuTier(gpu, { capacityBytes: 8 * 4 * PAGE }), { kind: "memory", capacityBytes: 1 << 20 }];
    const store = await openStore(temporaryFolder(), { tiers });
    await using v = await rampIn(store);
    await v.scoreAllPages(0.99);
    expect([usedIn(store, "gpu"), gpu.stats().requestedBytes]).toEqual([0, before]);
    v.prefetchNow([3, 4, 97].map((page) => ({ page, score: 1 })));
    await v.drainPrefetch();
    expect(usedIn(store, "gpu")).toBe(3 * 4 * PAGE);
    expect(await v.reduce(SUM)).toBe(rampSum(LENGTH));

    await v.scoreAllPages(1);
    expect(usedIn(store, "gpu")).toBe(8 * 4 * PAGE);
    await v.preload([1, 2], 3 * PAGE + 1);
    await v.map(v, "x + 1");
    await v.scoreAllPages(1);
    await store.commit();
    const expected = RAMP.with(3 * PAGE + 1, 1)
      .with(3 * PAGE + 2, 2)
      .map((x) => x + 1);
    expect(await differsFrom(v, expected)).toBe(-1);
    await v.scoreAllPages(0);
    expect([usedIn(store, "gpu"), usedIn(store, "memory"), await differsFrom(v, expected)]).toEqual([
      0, 0, -1,
    ]);
    await v.close();
    await store.close();
    expect(gpu.stats().requestedBytes).toBe(before);
  });

  test("the tier joins bytes across its buffers, and refuses more than the budget", async () => {
    const tier = gpuTier(suite.gpu, { capacityBytes: (16 << 20) + 8192 });
    const [bytes, back] = [new Uint8Array(RAMP.buffer, 0, 16_384), new Uint8Array(16_384)];
    await tier.write((16 << 20) - 8192, bytes);
    await tier.read((16 << 20) - 8192, back);
    tier.close();
    expect(firstDifference(back, bytes)).toBe(-1);
    await using small = await openGpu({ ...suite.options, budgetBytes: 1 << 20 });
    expect(() => gpuTier(small, { capacityBytes: 1 << 20 })).toThrow(/does not fit/);
  });

  test("pages in the tier of a device that has gone are not lost", async () => {
    const gpu = await openGpu({ ...suite.options, onLeaks: () => {} });
    await using store = await openStore(temporaryFolder(), {
      tiers: [gpuTier(gpu, { capacityBytes: 1 << 20 })],
    });
    await using v = await rampIn(store);
    await v.scoreAllPages(1);
    await store.commit();
    await gpu.close();
    expect(await differsFrom(v, RAMP)).toBe(-1);
  });

  test("a CPU vector and two devices take turns on one array, in step by generations", async () => {
    await using other = await openGpu({ backend: "vulkan" });
    await using store = await openStore();
    const whole = [[0, LENGTH]];
    const cache = { ...CACHE, cacheBytes: 1 << 20 };
    await using cpu = await cpuVector(await store.create("v", LAYOUT), cache);
    await using first = await gpuVector(suite.gpu, await store.open("v"), cache);
    await using second = await gpuVector(other, await store.open("v"), cache);
    const expected = new Uint32Array(LENGTH);
    const rounds = generate(3, (round) => round);
    const onGpu = async (vector, turn, expression) => {
      for (const round of rounds) {
        await vector.fetch(whole, { generation: 3 * round + turn });
        await vector.map(vector, expression);
        await vector.flush(whole, { generation: 3 * round + turn + 1 });
      }
    };
    const onCpu = async () => {
      for (const round of rounds) {
        await cpu.set(round * 999, RAMP.subarray(0, 50_000));
        await cpu.flush(whole, { generation: 3 * round });
        using _pinned = await cpu.fetch(whole, { generation: 3 * round + 2 });
        expected.set(RAMP.subarray(0, 50_000), round * 999);
        expected.set(expected.map((x) => 3 * x + 1));
        expect(firstDifference(await cpu.slice(), expected)).toBe(-1);
      }
    };
    await Promise.all([onGpu(second, 1, "x + 1"), onGpu(first, 0, "x * 3"), onCpu()]);
    await expect(first.fetch(whole, { generation: 7 })).rejects.toMatchObject({ code: "GENERATION_GONE" });
  });
}, "one");
