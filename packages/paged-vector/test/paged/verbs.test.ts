import { openGpu } from "@spillway/gpu-buffer";
import { openStore } from "@spillway/page-store/node";
import { cpuVector } from "@spillway/paged-vector/cpu";
import { gpuVector, pagedKernel } from "@spillway/paged-vector/gpu";
import { expect, test } from "vitest";
import { describeGpus, hasBackend } from "#testing";
import { firstDifference, inMemory, output, TYPED } from "../arrays.ts";
import {
  CHECKSUM,
  checksumOf,
  rejection,
  runChecksum,
  scrambled,
  vectorOf,
  vectorOver,
  words,
} from "./fixtures.ts";

await describeGpus((suite) => {
  test.each([
    ["u8", "u32(i % 251)", (i) => i % 251],
    ["i16", "i32(i % 60000) - 30000", (i) => (i % 60000) - 30000],
    ["f16", "f32(i % 1024 + 1024)", (i) => 0x6400 + (i % 1024)],
    ["bool", "i % 3 == 0", (i) => +(i % 3 === 0)],
  ])(
    "blocks that write parts of one word of %s keep each other's, and save only those",
    async (dtype, wgsl, value) => {
      const { gpu } = suite;
      const kernel = await pagedKernel(
        gpu,
        `fn main(block: u32, lane: u32) {
        for (var at = block * 37; at < block * 37 + 35;) {
          let h = await v.updateRange(at, block * 37 + 35 - at);
          let i = at + lane;
          if (lane < h.run) { v.set(h, lane, ${wgsl}); }
          storageBarrier();
          if (lane < h.run && v.get(h, lane) != (${wgsl})) { v.set(h, 999, v.get(h, 0)); }
          v.unpin(at, block * 37 + 35 - at);
          at += h.run;
        }
      }`,
      );
      const array = inMemory(dtype, new TYPED[dtype](37 * 301).fill(1), { writable: true });
      const v = await vectorOver(gpu, array, { frames: 5 });
      await kernel.run({ write: { v }, blocks: 301 });
      expect(v.stats().bytesWritten).toBeGreaterThan(0);
      await v.close();
      expect(
        firstDifference(
          array.data,
          array.data.map((_, i) => (i % 37 < 35 ? value(i) : 1)),
        ),
      ).toBe(-1);
      expect(v.stats().bytesWritten).toBe(35 * 301 * array.data.BYTES_PER_ELEMENT);
    },
  );

  test("a kernel gathers from eight ranges of one vector and scatters to another", async () => {
    const { gpu } = suite;
    const ranges = Array.from({ length: 8 }, (_, i) => `(block * 7 + ${i} * 11) % 100 * 64, 64`).join(", ");
    const kernel = await pagedKernel(
      gpu,
      `fn main(block: u32, lane: u32) {
        const EACH = 256;
        a.beginFetch(${ranges});
        await b.fetch(block * EACH, EACH);
        await a.awaitFetch();
        b.store(block * EACH + lane, f32(a.load((block * 7 + lane / 32 * 11) % 100 * 64 + lane % 64) % 1000));
        for (var i = 0u; i < 16; i++) { b.beginFlush(block * EACH + 16 * i, 16); }
        a.unpin(${ranges});
        b.unpin(block * EACH + 64, 64);
        b.unpin(block * EACH, 64, block * EACH + 128, 128);
        await b.endFlush();
      }`,
    );
    const target = output("f32", 50 * 256, { before: () => new Promise(setImmediate) });
    const [a, b] = [
      await vectorOf(gpu, words(6400), { frames: 8 }),
      await vectorOver(gpu, target, { pageBytes: 256, frames: 9 }),
    ];
    await kernel.run({ read: { a }, write: { b }, blocks: 50 });
    const source = (i) => (((i >> 8) * 7 + ((i & 255) >> 5) * 11) % 100) * 64 + (i % 64);
    expect(
      firstDifference(
        target.data,
        target.data.map((_, i) => scrambled(source(i)) % 1000),
      ),
    ).toBe(-1);
  });

  test("a begun fetch does not hold its block up until it is awaited", async () => {
    const { gpu } = suite;
    const kernel = await pagedKernel(
      gpu,
      `var<storage, read_write> out: array<u32>;
      fn main() {
        slow.beginFetch(0, 1);
        await quick.fetch(0, 1);
        out[0] = quick.load(0);
        await slow.awaitFetch();
        out[1] = slow.load(1);
      }`,
      { workgroupSize: 1 },
    );
    const { promise, resolve } = Promise.withResolvers();
    const read = {
      slow: await vectorOf(gpu, words(64), { before: () => promise }),
      quick: await vectorOf(gpu, words(64)),
    };
    using out = gpu.readback(8);
    await kernel.run({
      read,
      buffers: { out },
      blocks: 1,
      onProgress: ({ rounds }) => rounds === 2 && resolve(),
    });
    expect(await out.read(Uint32Array)).toEqual(words(2));
  });

  test("page geometry, and indices past 2^32", async () => {
    const { gpu } = suite;
    const length = 2 ** 33 + 1000;
    const written = [];
    const array = {
      dtype: "u8",
      shape: [length],
      length,
      read: async (at, into) => into.set(into.map((_, i) => (at + i) % 251)),
      write: async (at, from) => void written.push([at, ...from]),
      close: async () => {},
    };
    const v = await vectorOver(gpu, array, { pageBytes: 4096 });
    const source = `var<storage, read_write> out: array<u32>;
      fn main(block: u32, lane: u32) {
        let at = wideAdd(wideMul(block + 1, 0xffffffffu), params.shift);
        let h = await v.updateRange(at, 3);
        if (lane > 0) { return; }
        let start = v.pageStart(at);
        let values = array(h.run, v.get(h, 0), v.load(wideAdd(at, 2)), start.x, start.y, v.pageSpan(at, 3), v.pageOf(at),
          v.pageLength(), v.pageCount(), v.wideLength().y, u32(wideLess(at, params.middle)));
        for (var i = 0u; i < 11; i++) { out[block * 11 + i] = values[i]; }
        v.set(h, 0, 255);
      }`;
    using out = gpu.readback(88);
    const job = { write: { v }, buffers: { out }, params: { shift: 0, middle: 2 ** 32 + 5 }, blocks: 2 };
    await (await pagedKernel(gpu, source)).run(job);
    const [a, b] = [2 ** 32 - 1, 2 ** 33 - 2];
    expect([...(await out.read(Uint32Array))]).toEqual([
      ...[1, a % 251, (a + 2) % 251, 2 ** 32 - 4096, 0, 8192, 2 ** 20 - 1, 4096, 2 ** 21 + 1, 2, 1],
      ...[2, b % 251, (b + 2) % 251, 2 ** 32 - 4096, 1, 5096, 2 ** 21 - 1, 4096, 2 ** 21 + 1, 2, 0],
    ]);
    const narrow = await pagedKernel(gpu, source.replace("wideLength().y", "length()"));
    await v.flushResident();
    expect(written.sort(([x], [y]) => x - y)).toEqual([
      [a, 255],
      [b, 255, (b + 1) % 251],
    ]);
    await expect(narrow.run(job)).rejects.toThrow(/line 8.*wideLength/);
  });

  test("a kernel that reads goes on while a commit writes its whole cache back", async () => {
    const { gpu } = suite;
    await using store = await openStore();
    const array = await store.create("u", { dtype: "u32", shape: [512] });
    const write = array.write.bind(array);
    array.write = (...given) => new Promise((resolve) => setTimeout(resolve, 50)).then(() => write(...given));
    const v = await gpuVector(gpu, array, { pageBytes: 256, cacheBytes: 1024 });
    const fill = "fn main(block: u32, lane: u32) { await v.fetch(0, 256); v.store(lane, lane); }";
    await (await pagedKernel(gpu, fill)).run({ write: { v }, blocks: 1 });
    const commits = [];
    const onProgress = () => commits.push(store.commit());
    const { sum } = await runChecksum(gpu, await pagedKernel(gpu, CHECKSUM), v, 1, { onProgress });
    await Promise.all(commits);
    expect(sum).toBe(checksumOf(words(256, (i) => i)));
    await v.close();
  });

  test("a write hold that is only read after its flush sees a later generation, and writes nothing more", async () => {
    const { gpu } = suite;
    await using store = await openStore();
    const mine = await gpuVector(gpu, await store.create("u", { dtype: "u32", shape: [4] }));
    const theirs = await store.open("u");
    const kernel = await pagedKernel(
      gpu,
      `var<storage, read_write> out: array<u32>;
      fn main(block: u32, lane: u32) {
        let h = await v.updateRange(0, 4);
        v.set(h, lane, 1);
        await v.flushGeneration(1, 0, 4);
        await v.fetchGeneration(2, 0, 4);
        out[lane] = v.get(h, lane);
      }`,
      { workgroupSize: 4 },
    );
    using out = gpu.readback(16);
    const running = kernel.run({ write: { v: mine }, buffers: { out }, blocks: 1 });
    await theirs.generations.wait([[0, 16]], 1);
    await theirs.write(0, new Uint8Array(words(4).buffer));
    await theirs.generations.stamp([[0, 16]], 2);
    await running;
    expect(await out.read(Uint32Array)).toEqual(words(4));
    await mine.close();
    expect(mine.stats().bytesWritten).toBe(16);
    await theirs.close();
  });

  test("a range can be fetched again and again, and lanes that race for a byte leave one of their values", async () => {
    const kernel = await pagedKernel(
      suite.gpu,
      `\uFEFFfn main(block: u32, lane: u32) {
        for (var i = 0; i < 100; i++) { await v.fetch(0, 4); }
        for (var i = 0; i < 99; i++) { v.unpin(0, 4); }
        v.set(v.holdWrite(1, 1), 0, 1u << (lane % 8));
      }`,
    );
    const array = output("u8", 4);
    const v = await vectorOver(suite.gpu, array);
    await kernel.run({ write: { v }, blocks: 9 });
    await v.close();
    expect([...words(8, (i) => 2 ** i)]).toContain(array.data[1]);
  });

  test("two kernels on one stored array keep in step by generations", async () => {
    const { gpu } = suite;
    await using store = await openStore();
    const options = { pageBytes: 256, cacheBytes: 1024, timeoutMs: 20_000 };
    const left = await gpuVector(gpu, await store.create("u", { dtype: "u32", shape: [200] }), options);
    const right = await gpuVector(gpu, await store.open("u"), options);
    // Each adds to what the other left, and their halves share a page.
    const kernel = await pagedKernel(
      gpu,
      `fn main(block: u32, lane: u32) {
        for (var turn = params.side + 1; turn <= 6; turn += 2) {
          let mine = params.side * 100u;
          await v.fetch(mine, 100);
          if (turn > 1) { await v.fetchGeneration(turn - 1, 100 - mine, 100); } else { await v.fetch(100, 100); }
          if (lane < 100) { v.store(mine + lane, v.load(100 - mine + lane) * 3 + lane + turn); }
          v.unpin(0, 100, 100, 100);
          await v.flushGeneration(turn, mine, 100);
        }
      }`,
    );
    await Promise.all(
      [left, right].map((v, side) => kernel.run({ write: { v }, params: { side }, blocks: 1 })),
    );
    const after = (turn, lane) => (turn === 0 ? 0 : after(turn - 1, lane) * 3 + lane + turn);
    const result = new Uint32Array(200);
    const reader = await store.open("u");
    await reader.read(0, new Uint8Array(result.buffer));
    expect(result).toEqual(words(200, (i) => after(i < 100 ? 5 : 6, i % 100)));

    const late = await pagedKernel(gpu, "fn main() { await v.fetchGeneration(3, 64, 10); }");
    expect(await rejection(late.run({ read: { v: right }, blocks: 1 }))).toMatchObject({
      code: "GENERATION_GONE",
      details: { block: 0, vector: "v", page: 1 },
    });
    await expect(late.run({ read: { v: await vectorOf(gpu, words(99)) }, blocks: 1 })).rejects.toMatchObject({
      code: "UNSUPPORTED",
    });
    for (const open of [left, right, reader]) await open.close();
  });
}, "one");

test.runIf((await hasBackend("vulkan")) && (await hasBackend("webgpu")))(
  "kernels on two devices and a CPU vector pass one page round by generations",
  async () => {
    await using store = await openStore();
    const cpu = await cpuVector(await store.create("u", { dtype: "u32", shape: [300] }));
    // Each third is made from the one before it.
    const source = `fn main(block: u32, lane: u32) {
    for (var turn = params.side; turn < 9u; turn += 3) {
      await v.fetchGeneration(turn, params.side * 100 - 100, 100);
      let h = await v.updateRange(params.side * 100, 100);
      v.set(h, lane, v.load(params.side * 100 - 100 + lane) * 3 + turn);
      await v.flushGeneration(turn + 1, params.side * 100, 100);
    }
  }`;
    const onDevice = async (backend, side) => {
      await using gpu = await openGpu({ backend });
      const v = await gpuVector(gpu, await store.open("u"));
      await (await pagedKernel(gpu, source, { workgroupSize: 100 })).run({
        write: { v },
        params: { side },
        blocks: 1,
      });
      await v.close();
    };
    const devices = Promise.all([onDevice("vulkan", 1), onDevice("webgpu", 2)]);
    let values = words(100);
    for (let turn = 0; turn < 9; turn += 3) {
      await cpu.preload(values, 0);
      await cpu.flush([[0, 100]], { generation: turn + 1 });
      using _ = await cpu.fetch([[200, 100]], { generation: turn + 3 });
      using held = cpu.holdPage(200, 100);
      values = values.map((x) => (x * 3 + turn + 1) * 3 + turn + 2);
      expect(firstDifference(held.data, values)).toBe(-1);
    }
    await devices;
    await cpu.close();
  },
);
