import { openGpu } from "@spillway/gpu-buffer";
import { pagedKernel, sequentialPrefetcher, stridedPrefetcher } from "@spillway/paged-vector/gpu";
import { describe, expect, test } from "vitest";
import { describeGpus, hasBackend, requestDevice } from "#testing";
import { firstDifference, inMemory } from "../arrays.ts";
import {
  CHECKSUM,
  checksumOf,
  DOUBLE,
  runChecksum,
  scrambled,
  vectorOf,
  vectorOver,
  words,
} from "./fixtures.ts";

const NO_HINTS = { onYield() {} };

await describeGpus((suite) => {
  test.each([1, 2, 20, 37, 400])(
    "a scan through %i frames is right, and resident pages cost one round",
    async (frames) => {
      const { gpu } = suite;
      const kernel = await pagedKernel(gpu, CHECKSUM);
      const data = words(25_001);
      const v = await vectorOf(gpu, data, { frames });
      const progress = [];
      const first = await runChecksum(gpu, kernel, v, 13, { onProgress: (seen) => progress.push(seen) });
      expect(first.sum).toBe(checksumOf(data));
      expect(first.faults + first.prefetches).toBeGreaterThanOrEqual(391);
      expect(first.bytesRead).toBeLessThan(1.3 * data.byteLength);
      expect(progress.map(({ rounds }) => rounds)).toEqual([...words(first.rounds, (i) => i + 1)]);
      expect(progress.at(-1)).toMatchObject({ doneBlocks: 13, totalBlocks: 13 });
      if (frames === 400)
        expect(await runChecksum(gpu, kernel, v, 13)).toMatchObject({
          sum: first.sum,
          rounds: 1,
          parks: 0,
          bytesRead: 0,
        });
    },
  );

  test("more blocks than one dispatch can have each see their own number", async () => {
    const { gpu } = suite;
    const kernel = await pagedKernel(
      gpu,
      `var<storage, read_write> out: array<u32>;
      fn main(block: u32) { out[block] += v.get(await v.readRange(block, 1), 0); }`,
      { workgroupSize: 1, maxPins: 1 },
    );
    const data = words(70_000);
    using out = gpu.readback(data.byteLength);
    await kernel.run({
      read: { v: await vectorOf(gpu, data, { pageBytes: 4096 }) },
      buffers: { out },
      blocks: data.length,
    });
    expect(firstDifference(await out.read(Uint32Array), data)).toBe(-1);
  });

  test("blocks that each hold pages while they ask for more finish in a cache that fits only one", async () => {
    const { gpu } = suite;
    const kernel = await pagedKernel(
      gpu,
      `var<storage, read_write> out: array<u32>;
      fn main(block: u32, lane: u32) {
        let first = await v.readRange(block * 64, 64);
        let second = await w.readRange(v.get(first, 0) % 50 * 64, 64);
        let third = await v.readRange(w.get(second, 1) % 50 * 64, 64);
        out[block * 256 + lane] = v.get(first, lane % 64) + 3 * w.get(second, lane % 64) + 5 * v.get(third, lane % 64);
      }`,
    );
    const read = {
      v: await vectorOf(gpu, words(3200), { frames: 2 }),
      w: await vectorOf(gpu, words(3200), { frames: 1 }),
    };
    using out = gpu.readback(50 * 1024);
    await kernel.run({ read, buffers: { out }, blocks: 50 });
    const expected = words(50 * 256, (i) => {
      const first = (i >> 8) * 64;
      const second = (scrambled(first) % 50) * 64;
      const third = (scrambled(second + 1) % 50) * 64;
      return scrambled(first + (i % 64)) + 3 * scrambled(second + (i % 64)) + 5 * scrambled(third + (i % 64));
    });
    expect(firstDifference(await out.read(Uint32Array), expected)).toBe(-1);
  });

  test.each(["read", "write"])("the other blocks finish while one block's %s is held up", async (slow) => {
    const { gpu } = suite;
    const kernel = await pagedKernel(gpu, DOUBLE);
    const array = inMemory("f32", new Float32Array(6 * 640).fill(1), { writable: true });
    const { promise, resolve } = Promise.withResolvers();
    const move = array[slow];
    array[slow] = async (at, bytes) => move(await (at === 0 ? promise.then(() => at) : at), bytes);
    const v = await vectorOver(gpu, array, { frames: 16 });
    await kernel.run({
      write: { v },
      params: { span: 640 },
      blocks: 6,
      onProgress: ({ doneBlocks }) => doneBlocks === 5 && resolve(),
    });
    expect(new Set(array.data)).toEqual(new Set([2]));
  });

  test("blocks that want the same or neighbouring pages share one read", async () => {
    const { gpu } = suite;
    let reads = 0;
    const v = await vectorOf(gpu, words(64 * 20), { frames: 20, before: () => reads++ });
    const stats = await runChecksum(gpu, await pagedKernel(gpu, CHECKSUM), v, 80);
    expect({ ...stats, reads }).toMatchObject({
      rounds: 2,
      parks: 80,
      faults: 20,
      bytesRead: 5120,
      reads: 1,
    });
  });

  test("a kernel that never ends meets the round limit, or the signal, and its vector goes on", async () => {
    const { gpu } = suite;
    const endless = await pagedKernel(
      gpu,
      "fn main(block: u32) { loop { await v.fetch(block * 64, 1); v.unpin(block * 64, 1); } }",
      { workgroupSize: 8 },
    );
    const data = words(640);
    const v = await vectorOf(gpu, data, { frames: 4 });
    const job = { read: { v }, blocks: 10 };
    await expect(endless.run({ ...job, maxRounds: 5 })).rejects.toMatchObject({
      code: "ROUND_LIMIT",
      details: { maxRounds: 5 },
    });
    const controller = new AbortController();
    const onProgress = ({ rounds }) => rounds === 3 && controller.abort("Enough.");
    await expect(endless.run({ ...job, signal: controller.signal, onProgress })).rejects.toBe("Enough.");
    expect((await runChecksum(gpu, await pagedKernel(gpu, CHECKSUM), v, 3)).sum).toBe(checksumOf(data));
  });

  test("streamed jobs and paged kernels see each other's writes", async () => {
    const { gpu } = suite;
    const kernel = await pagedKernel(gpu, DOUBLE.replace(/await v.flush.*/, ""));
    const array = inMemory(
      "f32",
      words(4000, (i) => i),
      { writable: true },
    );
    const v = await vectorOver(gpu, array, { frames: 20 });
    const double = () => kernel.run({ write: { v }, params: { span: 500 }, blocks: 8 });
    await Promise.all([double(), v.map(v, "x + 1.0"), double()]);
    expect(await v.statistics()).toMatchObject({ min: 2, max: 4 * 3999 + 2 });
    await v.close();
    expect(
      firstDifference(
        array.data,
        words(4000, (i) => 4 * i + 2),
      ),
    ).toBe(-1);
  });

  test("a policy sees each block each round, and its hints are read or passed to the store", async () => {
    const { gpu } = suite;
    const kernel = await pagedKernel(gpu, CHECKSUM);
    const data = words(64 * 8);
    const moves = [];
    const array = {
      ...inMemory("u32", data),
      pageBytes: 128,
      hints: { prefetchNow: (hints) => moves.push(...hints) },
    };
    const v = await vectorOver(gpu, array, { frames: 8 });
    const seen = [];
    const remove = v.registerPrefetcher({
      onYield({ block, missing, done, vector }, emit, count = 0) {
        seen.push([vector, block, count, done, ...missing]);
        if (missing.length > 0) emit({ page: missing[0] + 1, score: 1 });
        if (done && block === 1) for (const page of [7, 8]) emit({ page, score: 0 });
        return count + 1;
      },
    });
    expect(await runChecksum(gpu, kernel, v, 2)).toMatchObject({
      sum: checksumOf(data),
      faults: 4,
      prefetches: 4,
    });
    expect(seen.filter(([, block]) => block === 1)).toEqual([
      ["v", 1, 0, false, 4],
      ["v", 1, 1, false, 6],
      ["v", 1, 2, true],
    ]);
    expect(moves).toEqual([
      { page: 14, score: 0 },
      { page: 15, score: 0 },
    ]);
    remove();
    await runChecksum(gpu, kernel, v, 2);
    expect(seen).toHaveLength(6);
    kernel.registerPrefetcher({ onYield: (_, emit) => emit({ page: 0, score: 2 }) });
    await expect(runChecksum(gpu, kernel, v, 2)).rejects.toThrow(/score from 0 to 1/);
  });

  test.each([
    [1, undefined, true],
    [1, sequentialPrefetcher({ depth: 7 }), true],
    [5, undefined, false],
    [5, stridedPrefetcher(), true],
    [-3, stridedPrefetcher(), true],
  ])("a walk in steps of %i pages parks less with a policy that suits it", async (step, policy, suits) => {
    const { gpu } = suite;
    const kernel = await pagedKernel(
      gpu,
      `var<storage, read_write> out: array<u32>;
      fn main(block: u32, lane: u32) {
        for (var i = 0; i < 60; i++) {
          let at = 64 * (500 + i * params.step);
          out[lane] = out[lane] * 3 + v.get(await v.readRange(at, 64), lane % 64);
          v.unpin(at, 64);
        }
      }`,
    );
    const walk = async (chosen) => {
      const v = await vectorOf(gpu, words(64_000), { frames: 100 });
      if (chosen) v.registerPrefetcher(chosen);
      using out = gpu.readback(1024);
      return {
        ...(await kernel.run({ read: { v }, buffers: { out }, params: { step }, blocks: 1 })),
        out: await out.read(Uint32Array),
      };
    };
    const [plain, helped] = [await walk(NO_HINTS), await walk(policy)];
    expect(plain).toMatchObject({ parks: 60, prefetches: 0, out: helped.out });
    if (suits) expect(helped.parks).toBeLessThan(20);
    else expect(helped.prefetches).toBe(0);
  });

  test.each([256, 1024])(
    "many blocks that write as they scan read each page once, through %i frames",
    async (frames) => {
      const { gpu } = suite;
      const kernel = await pagedKernel(
        gpu,
        `fn main(block: u32, lane: u32) {
        for (var at = block * 8192; at < (block + 1) * 8192; at += 64) {
          await v.fetch(at, 64);
          let h = v.holdWrite(at, 64);
          if (lane < 64) { v.set(h, lane, ~v.get(h, lane)); }
          v.unpin(at, 64);
        }
      }`,
      );
      const data = words(32 * 8192);
      const v = await vectorOf(gpu, data.slice(), { frames, writable: true });
      const { bytesRead } = await kernel.run({ write: { v }, blocks: 32 });
      expect(bytesRead).toBeLessThan(1.1 * data.byteLength);
      const expected = data.map((word) => ~word);
      expect(firstDifference(await v.download(new Uint32Array(data.length)), expected)).toBe(-1);
    },
  );

  test.each([
    ["direct", 30_000, 3000],
    ["hashed", 70_000, 4200],
  ])("a %s table that is uploaded in parts shows each page where it is", async (_, pages, frames) => {
    const { gpu } = suite;
    const kernel = await pagedKernel(
      gpu,
      `var<storage, read_write> out: array<u32>;
      fn main(block: u32, lane: u32) {
        for (var i = 0u; i < 4; i++) {
          let at = (block * 4 + i) * 7919 % v.pageCount() * 64;
          await v.fetch(at, 1);
          if (lane == 0) { out[block * 4 + i] = v.load(at); }
          v.unpin(at, 1);
        }
      }`,
    );
    const v = await vectorOf(gpu, words(64 * pages), { frames });
    using out = gpu.readback(4 * 6000);
    await kernel.run({ read: { v }, buffers: { out }, blocks: 1500 });
    const expected = words(6000, (i) => scrambled(((i * 7919) % pages) * 64));
    expect(firstDifference(await out.read(Uint32Array), expected)).toBe(-1);
  });

  test("a job stays within a small GPU budget, and frees what it took", async () => {
    await using gpu = await openGpu({ ...suite.options, budgetBytes: 1 << 20 });
    const data = words(300_000);
    const v = await vectorOf(gpu, data, { pageBytes: 4096, frames: 64 });
    expect((await runChecksum(gpu, await pagedKernel(gpu, CHECKSUM), v, 200)).sum).toBe(checksumOf(data));
    await v.close();
    expect(gpu.stats().requestedBytes).toBe(0);
  });
}, "one");

describe.runIf(await hasBackend("webgpu"))("with WebGPU's default limits", () => {
  test("a cache spans four banks beside two buffers of the kernel's own, and fewer beside more", async () => {
    const device = await requestDevice();
    // No device can be asked for less than the default, so the lower binding size is injected.
    const limits = new Proxy(device.limits, {
      get: (real, name) => (name === "maxStorageBufferBindingSize" ? 100_004 : real[name]),
    });
    Object.defineProperty(device, "limits", { value: limits });
    await using gpu = await openGpu({ device });
    expect(gpu.limits.maxStorageBuffers).toBe(8);
    const data = new Float32Array(96 * 1024).map((_, i) => i);
    const array = inMemory("f32", data.slice(), { writable: true });
    const v = await vectorOver(gpu, array, { pageBytes: 4096, frames: 96 });
    using spare = gpu.upload(4);
    const run = async (count) => {
      const names = Array.from({ length: count }, (_, i) => `b${i}`);
      const source =
        names.map((name) => `var<storage> ${name}: u32;`).join("") + DOUBLE.replace(/await v.flush.*/, "");
      const buffers = Object.fromEntries(names.map((name) => [name, spare]));
      return (await pagedKernel(gpu, source)).run({
        write: { v },
        buffers,
        params: { span: 1536 },
        blocks: 64,
      });
    };
    await run(2);
    expect(await run(2)).toMatchObject({ parks: 0 });
    expect((await run(4)).bytesRead).toBeGreaterThanOrEqual(data.byteLength);
    await expect(run(6)).rejects.toThrow(/binds 8 storage buffers/);
    await v.close();
    expect(
      firstDifference(
        array.data,
        data.map((x) => 8 * x),
      ),
    ).toBe(-1);
  });
});
