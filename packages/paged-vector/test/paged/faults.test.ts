import { pagedKernel } from "@spillway/paged-vector/gpu";
import { expect, onTestFinished, test, vi } from "vitest";
import { describeGpus } from "#testing";
import { inMemory, output } from "../arrays.ts";
import {
  CHECKSUM,
  checksumOf,
  DOUBLE,
  rejection,
  runChecksum,
  vectorOf,
  vectorOver,
  words,
} from "./fixtures.ts";

/** Block 5 does one of these, with page 2 of `v` and page 1 of `w` pinned. */
const MISTAKES = [
  ["v.beginFetch(640, 1); _ = v.holdRead(640, 1);", "absent page", "v", 10],
  ["_ = v.load(700 + lane % 2);", "absent page", "v", 10],
  ["v.unpin(128, 1); await v.fetch(256, 256); _ = v.get(h, 0);", "absent page", "v", 2],
  ["v.unpin(128, 1); _ = v.holdRead(130, 1);", "hold outside any fetch", "v", 2],
  ["_ = v.get(v.holdRead(900, 5), lane % 5);", "hold outside any fetch", "v", 14],
  ["v.unpin(128, 65);", "unpin outside any fetch", "v", 3],
  ["for (var i = 0; i < 9; i++) { v.beginFetch(128, 64 * i + 1); }", "too many pins", "v", 2],
  ["await v.fetch(192, 256);", "cache full of pins", "v", 3],
  ["await v.fetch(990, 11);", "index out of range", "v", 15],
  ["await v.fetch(v.pageStart(1000), v.pageSpan(1000, 1));", "index out of range", "v", 15],
  [
    "for (var at = 1024u; at < 2000;) { at += v.holdRead(at, 2000 - at).run; }",
    "index out of range",
    "v",
    16,
  ],
  ["await v.fetch(999, 1); _ = v.load(1000);", "index out of range", "v", 15],
  ["_ = v.get(h, lane / 4 + 1);", "index outside its hold", "v", 2],
  ["for (var k = lane; k < h.run; k += 256) { k++; _ = v.get(h, k); }", "index outside its hold", "v", 2],
  ["for (var k = lane; k < h.run; k += 256) { _ = w.get(h, k); }", "wrong hold", "w", 2],
  [
    "let g = w.holdRead(256, 9); for (var k = lane; k < g.run; k++) { w.set(g, k, 1); }",
    "wrong hold",
    "w",
    1,
  ],
  ["w.set(w.holdWrite(256, 9), lane, 1);", "index outside its hold", "w", 1],
  ["w.set(w.holdRead(256, 256), lane, 1);", "wrong hold", "w", 1],
  ["_ = w.get(h, 0);", "wrong hold", "w", 2],
  ["w.store(256 + lane, lane + 1);", "value out of range", "w", 1],
];

const FAULTY = `fn main(block: u32, lane: u32) {
  if (block != 5) { return; }
  let h = await v.readRange(128, 64);
  await w.fetch(256, 1);
  switch params.mistake {
    ${MISTAKES.map(([text], i) => `case ${i}: { ${text} }`).join("\n")}
    default: {}
  }
}`;

await describeGpus((suite) => {
  test.each(MISTAKES.map((row, i) => [...row, i]))(
    "%s is reported as: %s",
    async (_, reason, vector, page, mistake) => {
      const { gpu } = suite;
      const kernel = await pagedKernel(gpu, FAULTY, { maxPins: 8 });
      const v = await vectorOf(gpu, words(1000), { frames: 4 });
      const w = await vectorOver(gpu, output("u8", 1000));
      const run = (mistake) => kernel.run({ read: { v }, write: { w }, params: { mistake }, blocks: 40 });
      const error = await rejection(run(mistake));
      expect(error).toMatchObject({ code: "KERNEL_FAULT", details: { reason, block: 5, vector, page } });
      expect(error.message).toContain(`${reason} (block 5, vector ${vector}, page ${page})`);
      if (/w.store|holdWrite/.test(_)) await expect(w.close()).rejects.toMatchObject({ code: "FAILED" });
      else expect(await run(99)).toMatchObject({ bytesWritten: 0 });
    },
    30_000,
  );

  test("a job's own mistakes are refused before it starts", async () => {
    const { gpu } = suite;
    const kernel = await pagedKernel(gpu, DOUBLE);
    const v = await vectorOver(gpu, output("f32", 64));
    const job = { write: { v }, params: { span: 64 }, blocks: 1 };
    const refusal = (changes) => rejection(kernel.run({ ...job, ...changes }));
    expect(await refusal({ write: { w: v } })).toMatchObject({
      code: "KERNEL_FAULT",
      details: { reason: "unbound vector", vector: "v" },
    });
    expect((await refusal({ blocks: 2 ** 32 })).details.reason).toBe("block out of range");
    for (const [changes, message] of [
      [{ write: {}, read: { v } }, /under `write`/],
      [{ read: { v } }, /each vector once/],
      [{ read: { other: v } }, /no vector named other/],
      [{ buffers: { sw_in: 1 } }, /no buffer named/],
      [{ blocks: -1 }, /blocks must be/],
      [{ maxRounds: 0 }, /maxRounds must be/],
      [{ params: { span: 0.5 } }, /whole number/],
      [{ write: { v: await vectorOver(gpu, output("f64", 64)) } }, /64-bit/],
      [{ write: { v: await vectorOver(gpu, inMemory("f32", [1])) } }, /read-only/],
    ])
      expect((await refusal(changes)).message).toMatch(message);
    expect(await kernel.run({ ...job, blocks: 0 })).toMatchObject({ rounds: 0 });
  });

  test("each read and write, failing in turn, rejects the job and leaves no transfer running", async () => {
    const { gpu } = suite;
    const kernel = await pagedKernel(gpu, DOUBLE);
    const broken = new Error("The disk is on fire.");
    for (let failing = 1; ; failing++) {
      let calls = 0;
      const before = () => (++calls >= failing ? Promise.reject(broken) : new Promise(setImmediate));
      const array = inMemory("f32", new Float32Array(600).fill(1), { writable: true, before });
      const v = await vectorOver(gpu, array, { frames: 3 });
      const error = await kernel.run({ write: { v }, params: { span: 150 }, blocks: 4 }).then(
        () => undefined,
        (reason) => reason,
      );
      expect(array.running).toBe(0);
      if (!error) {
        expect(new Set(array.data)).toEqual(new Set([2]));
        return expect(failing).toBeGreaterThan(10);
      }
      const details = {
        reason: "failed transfer",
        block: expect.any(Number),
        vector: "v",
        page: expect.any(Number),
      };
      expect(error).toMatchObject({ code: "KERNEL_FAULT", cause: broken, details });
      await expect(v.close()).rejects.toMatchObject({ code: "FAILED" });
    }
  });

  test("a page whose read failed is read again by the next job", async () => {
    const { gpu } = suite;
    const kernel = await pagedKernel(gpu, CHECKSUM);
    let calls = 0;
    const data = words(5000);
    const v = await vectorOf(gpu, data, {
      frames: 100,
      before: () => ++calls === 3 && Promise.reject(new Error("Once.")),
    });
    await expect(runChecksum(gpu, kernel, v, 7)).rejects.toThrow(/failed transfer.*Once/);
    expect((await runChecksum(gpu, kernel, v, 7)).sum).toBe(checksumOf(data));
  });

  test("a loop that the driver cuts short never passes for finished", async () => {
    const { gpu } = suite;
    const kernel = await pagedKernel(
      gpu,
      `var<storage, read_write> out: array<u32>;
      fn main(block: u32, lane: u32) {
        var x = lane;
        for (var i = 0u; i < params.awaits; i++) {
          await v.fetch(0, 0);
          for (var k = 0u; k < select(1u, params.turns, lane == 200); k++) { x = x * 5 + 1; }
        }
        out[lane] = x;
      }`,
    );
    // Not every version of the driver has the limit, so it is injected into the kernel's loops and the runtime's last.
    const compile = gpu.kernel.bind(gpu);
    const limited = vi
      .spyOn(gpu, "kernel")
      .mockImplementation((wgsl) =>
        compile(
          `${wgsl.replace(/(continuing {[^}]*)}/g, "$1 spent++; break if spent > 65535u; }").replace("turns++;", "turns++; if (spent > 65535u) { break; }")} var<private> spent: u32;`,
        ),
      );
    onTestFinished(() => limited.mockRestore());
    const v = await vectorOf(gpu, words(64));
    using out = gpu.readback(1024);
    const run = async (awaits, turns) => {
      await kernel.run({ read: { v }, buffers: { out }, params: { awaits, turns }, blocks: 1 });
      return (await out.read(Uint32Array))[200];
    };
    const expected = words(100_000).reduce((x) => (Math.imul(x, 5) + 1) >>> 0, 200);
    expect(await run(1000, 100)).toBe(expected);
    await expect(run(1, 100_000)).rejects.toMatchObject({ details: { reason: "cut short", block: 0 } });
  });
}, "one");
