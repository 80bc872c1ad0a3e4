// What a block keeps across a park.
import { pagedKernel } from "@spillway/paged-vector/gpu";
import { expect, test } from "vitest";
import { describeGpus } from "#testing";
import { firstDifference, inMemory } from "../arrays.ts";
import { scrambled, vectorOf, vectorOver, words } from "./fixtures.ts";

const OUT = "var<storage, read_write> out: array<u32>;";

await describeGpus((suite) => {
  /** Parks at every await, and returns `out`. */
  async function outputOf(source, blocks, perLane, options = {}) {
    const { gpu } = suite;
    using out = gpu.readback(4 * 256 * blocks * perLane);
    const kernel = await pagedKernel(gpu, OUT + source);
    const read = { v: await vectorOf(gpu, words(64 * 40)) };
    await kernel.run({ read, buffers: { out }, blocks, turnsPerRound: 0, ...options });
    return await out.read(Uint32Array);
  }

  test("values of every type, inferred or written, come back as they were", async () => {
    const out = await outputOf(
      `
      const COUNT = 4 * 5;
      alias Pair = vec2<i32>;
      struct Inner { on: bool, pair: Pair }
      struct Outer { inner: array<Inner, 2>, turn: mat2x3f }
      var<private> mine = Outer();
      fn main(block: u32, lane: u32) {
        const local = 3;
        let abstractInt = -local;
        let abstractFloat = 1 + 0.5;
        let flags = vec3(lane, block, 1) > vec3u(2);
        let picked = select(vec2f(), vec2(f32(lane), -2), lane % 2 == 1).yx;
        var long: array<u32, COUNT>;
        var short = array<f32, local>(1, 2, f32(block));
        long[lane % COUNT] = lane;
        mine.inner[1] = Inner(lane > 9, Pair(-i32(lane), 4));
        mine.turn[1].z = f32(lane);
        let product = transpose(mine.turn) * vec3f(0, 0, 2);
        let nan = bitcast<f32>(0x7fc00000u | lane);
        let lane_ = lane;
        {
          let lane = lane + 1000;
          await v.fetch(0, 1);
          let all = array(
            u32(-abstractInt), u32(2 * abstractFloat), dot(vec3u(flags), vec3(1u, 2, 4)), u32(picked.y - picked.x),
            long[lane_ % COUNT] + long[(lane_ + 1) % COUNT], u32(short[local - 1]), u32(mine.inner[1].on),
            u32(-mine.inner[1].pair.x), u32(product.y), bitcast<u32>(nan) & 255, lane);
          for (var i = 0u; i < 11; i++) { out[(block * 256 + lane_) * 11 + i] = all[i]; }
        }
      }`,
      5,
      11,
    );
    const expected = Array.from({ length: 5 * 256 }, (_, i) => {
      const [block, lane] = [i >> 8, i & 255];
      return [
        3,
        3,
        +(lane > 2) + 2 * +(block > 2),
        lane % 2 && lane + 2,
        lane,
        block,
        +(lane > 9),
        lane,
        2 * lane,
        lane,
        lane + 1000,
      ];
    });
    expect(firstDifference(out, expected.flat())).toBe(-1);
  });

  test("an await in a compared sum keeps the short circuit around it", async () => {
    const out = await outputOf(
      `fn getOne() -> u32 { await v.fetch(0, 1); return 1u; }
      fn main(block: u32, lane: u32) {
        let isSet = block > 0u && 2u * await getOne() + block > 3u;
        out[block * 256u + lane] = u32(isSet);
      }`,
      3,
      1,
    );
    expect([out[0], out[256], out[512]]).toEqual([0, 0, 1]);
  });

  test("workgroup variables, atomic ones too, last, and barriers work after an await", async () => {
    const out = await outputOf(
      `
      struct Tally { count: atomic<u32>, bins: array<atomic<i32>, 300> }
      var<workgroup> tally: Tally;
      var<workgroup> next: u32;
      fn step(at: ptr<function, u32>, lane: u32) {
        let h = await v.readRange(*at, 1);
        atomicAdd(&tally.count, 1u);
        atomicSub(&tally.bins[lane + 44], i32(v.get(h, 0) % 9));
        v.unpin(*at, 1);
        if (lane == 77) { next = v.get(h, 0) % v.length(); }
        await v.fetch(0, 0);
        *at = workgroupUniformLoad(&next);
      }
      fn main(block: u32, lane: u32) {
        var at = block;
        for (var i = 0; i < 3; i++) { await step(&at, lane); }
        let far = broadcast(vec2(at + lane, 0));
        await v.fetch(far, 1);
        workgroupBarrier();
        out[block * 256 + lane] = atomicLoad(&tally.count) + 1000 * u32(-atomicLoad(&tally.bins[299 - lane])) + 100000 * far.x;
      }`,
      20,
      1,
    );
    const expected = words(20 * 256, (i) => {
      let [at, sum] = [i >> 8, 0];
      for (let step = 0; step < 3; step++) [at, sum] = [scrambled(at) % 2560, sum + (scrambled(at) % 9)];
      return 768 + 1000 * sum + 100000 * at;
    });
    expect(firstDifference(out, expected)).toBe(-1);
  });

  test("memory that a helper makes lane-dependent is kept for each lane", async () => {
    const out = await outputOf(
      `
      fn spread(p: ptr<function, u32>, lane: u32) {
        await v.fetch(*p, 1);
        workgroupBarrier();
        *p += lane;
        await v.fetch(0, 1);
      }
      fn main(block: u32, lane: u32) {
        var pair = array(7u, block);
        var i = 1;
        let p = &pair[i];
        i = 0;
        await spread(p, lane);
        out[block * 256 + lane] = pair[0] * 1000 + *p;
      }`,
      3,
      1,
    );
    expect(
      firstDifference(
        out,
        words(768, (i) => 7000 + (i >> 8) + (i & 255)),
      ),
    ).toBe(-1);
  });

  test("a write hold that outlives a flush, and its page's eviction, still writes", async () => {
    const { gpu } = suite;
    const kernel = await pagedKernel(
      gpu,
      `struct Two { holds: array<Hold, 2> }
      fn add(two: Two, lane: u32, amount: u32) {
        let h = two.holds[lane / 128];
        if (lane % 128 < h.run) { v.set(h, lane % 128, v.get(h, lane % 128) + amount); }
      }
      fn main(block: u32, lane: u32) {
        var two: Two;
        two.holds[0] = await v.updateRange(block * 128 + 3, 50);
        two.holds[1] = await v.updateRange(block * 128 + 64, 64);
        add(two, lane, 1);
        await v.flush();
        await v.fetch((block * 128 + 1000) % v.length(), 1);
        add(two, lane, 10);
      }`,
    );
    const array = inMemory("u32", words(128 * 30), { writable: true });
    const v = await vectorOver(gpu, array, { frames: 3 });
    await kernel.run({ write: { v }, blocks: 30 });
    await v.close();
    const held = (i) => i % 128 >= 64 || (i % 128 >= 3 && i % 128 < 53);
    expect(
      firstDifference(
        array.data,
        words(128 * 30, (i) => scrambled(i) + 11 * held(i)),
      ),
    ).toBe(-1);
  });

  test("params take their types from their use, from their values, or from struct Params", async () => {
    const main = `fn main(block: u32, lane: u32) {
      await v.fetch(0, 1);
      var shift = -1i;
      shift *= params.shift;
      let values = array(u32(params.scale * 1.5), u32(shift), params.far.y, u32(params.pair.y * 2), u32(params.plain));
      out[lane] = values[lane % 5];
    }`;
    const params = { scale: 2, shift: -4, far: 3 * 2 ** 32, pair: [1, 2.5], plain: 9 };
    expect([...(await outputOf(main, 1, 1, { params })).subarray(0, 5)]).toEqual([3, 4, 3, 5, 9]);
    const declared = `struct Params { scale: f32, shift: i32, far: vec2u, pair: vec2f, plain: f32 } ${main}`;
    const out = await outputOf(declared, 1, 1, { params: { ...params, far: [0, 3] } });
    expect([...out.subarray(0, 5)]).toEqual([3, 4, 3, 5, 9]);
    const through = (text, given) =>
      outputOf(`fn main() { await v.fetch(0, 1); ${text} }`, 1, 1, { params: given });
    const late = "let w = params.a / params.b; let x = w - params.c; out[0] = u32(x * 8.0);";
    expect((await through(late, { a: 5, b: 4, c: 1 }))[0]).toBe(2);
    await expect(through("let w = params.a / params.b; out[0] = u32(w);", { a: 1, b: 4 })).rejects.toThrow(
      /struct Params/,
    );
    await expect(through("let at = params.a + 1u; v.unpin(at, 1);", { a: 2 ** 32 })).rejects.toThrow(
      /wideAdd/,
    );
    await expect(outputOf(main, 1, 1, { params: { scale: 1 } })).rejects.toThrow(
      /params.\w+, which was not given/,
    );
  });
}, "one");
