import { openGpu } from "@spillway/gpu-buffer";
import { expect, test } from "vitest";
import { describeGpus } from "#testing";

const OUT = "@group(0) @binding(0) var<storage, read_write> out: array<f32>;";
const main = (body) => `@compute @workgroup_size(1) fn main() { ${body} }`;

await describeGpus((suite) => {
  test("a dispatch does not wait for a fill of what it leaves untouched", async () => {
    const { gpu } = suite;
    const kernel = await gpu.kernel(`
      ${OUT}
      @group(0) @binding(1) var<storage, read> values: array<f32>;
      ${main("out[0] = values[0]; out[1] = values[128];")}`);
    using values = gpu.upload(768);
    using out = gpu.readback(8);
    await values.write(new Float32Array(192).map((_, i) => i + 1));
    const { promise, resolve } = Promise.withResolvers();
    const middle = values.range(256, 256);
    const filled = middle.fill(() => promise);
    gpu.dispatch(kernel, { values, out }, 1, { untouched: [middle] });
    expect([...(await out.read(Float32Array))]).toEqual([1, 129]);
    resolve();
    await filled;
    expect(() => gpu.dispatch(kernel, { values, out }, 1, { untouched: [5] })).toThrow(/list of ranges/);
  });

  test("plain values are laid out as their WGSL types", async () => {
    const { gpu } = suite;
    const kernel = await gpu.kernel(`
      ${OUT}
      /* a /* nested */ comment, with a brace { */ const N = 2; // and a fn here {
      @group(2) @binding(5) var<uniform> params: Params;
      alias Colour = vec3<f32>;
      struct Params { count: u32, colour: Colour, shift: i32, turn: mat3x3f, @align(32) inner: Inner, on: u32 }
      struct Inner { points: array<vec4f, N> }
      fn pick(a: vec2i) -> vec2i { return select(a, -a, a < vec2i()); }
      @compute @workgroup_size(N / 2) fn main() {
        out[0] = f32(params.count); out[1] = params.colour.z; out[2] = f32(pick(vec2(params.shift)).x);
        out[3] = params.turn[2].y; out[4] = params.inner.points[1].x; out[5] = f32(params.on);
      }`);
    using out = gpu.readback(24);
    const turn = [
      [1, 2, 3],
      [4, 5, 6],
      [7, 8, 9],
    ];
    const params = {
      count: 3,
      colour: Float32Array.of(0, 0, 0.5),
      shift: -4,
      turn,
      inner: {
        points: [
          [0, 0, 0, 0],
          [6, 0, 0, 0],
        ],
      },
      on: true,
    };
    gpu.dispatch(kernel, { out, params }, 1);
    expect([...(await out.read(Float32Array))]).toEqual([3, 0.5, 4, 8, 6, 1]);

    const withParams = (changes) => () => gpu.dispatch(kernel, { out, params: { ...params, ...changes } }, 1);
    for (const count of [-1, 0.5, 2 ** 32, undefined, "3"])
      expect(withParams({ count })).toThrow(/params\.count must be/);
    expect(withParams({ colour: [1, 2] })).toThrow(/params\.colour must be a list of 3/);
    expect(withParams({ colour: [1, 2, 1e39] })).toThrow(/params\.colour\[2\]/);
  });

  test("one type serves a buffer and workgroup memory", async () => {
    const { gpu } = suite;
    const kernel = await gpu.kernel(`
      struct Item { id: f32, parts: array<f32, 3> }
      @group(0) @binding(0) var<storage, read_write> items: array<Item>;
      var<workgroup> tile: array<Item, 2>;
      var<workgroup> untouched: Item;
      @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) lane: u32) {
        tile[lane] = items[lane];
        tile[lane].parts[lane] += 10.0 + workgroupUniformLoad(&untouched).id;
        workgroupBarrier();
        items[lane] = tile[1u - lane];
      }`);
    using items = gpu.bidirectional(32);
    items.write(Float32Array.of(1, 2, 3, 4, 5, 6, 7, 8));
    gpu.dispatch(kernel, { items }, 1);
    expect([...(await items.read(Float32Array))]).toEqual([5, 6, 17, 8, 1, 12, 3, 4]);
  });

  test("variables start at zero in every turn of a loop, and shifts count modulo 32", async () => {
    const { gpu } = suite;
    const kernel = await gpu.kernel(`${OUT}
      @group(0) @binding(1) var<uniform> count: u32;
      struct Pair { a: u32, b: u32 }
      @compute @workgroup_size(1) fn main() {
        for (var i: u32; i < 3; i++) {
          var plain: u32; var<function> list : array<Pair, 2> /* ; */ ;
          plain++; list[i % 2].b++;
          out[i] = f32(plain + list[0].b + list[1].b);
        }
        out[3] = f32((1u << count) + u32((vec2i(8) >> vec2(count)).x));
      }`);
    using out = gpu.readback(16);
    gpu.dispatch(kernel, { out, count: 33 }, 1);
    expect([...(await out.read(Float32Array))]).toEqual([2, 2, 2, 6]);
  });

  test("a long chain of dispatches keeps each one's uniforms", async () => {
    const { gpu } = suite;
    const kernel = await gpu.kernel(`
      @group(0) @binding(0) var<storage, read_write> hash: u32;
      @group(0) @binding(1) var<uniform> step: u32;
      ${main("hash = hash * 31u + step;")}`);
    using hash = gpu.readback(4);
    let expected = 0;
    for (let step = 0; step < 500; step++) {
      gpu.dispatch(kernel, { hash, step }, 1);
      expected = (Math.imul(expected, 31) + step) >>> 0;
    }
    expect(await hash.read(Uint32Array)).toEqual(Uint32Array.of(expected));
  });

  test.each([
    ["a syntax error", "  let x = ;", 11],
    ["an unknown name", "  out[0] = nope;", 12],
    ["a type error", "  out[0] = f32(i32(out[1]) * out[2]);", 16],
  ])("%s shows the user's line", async (_, line, column) => {
    const error = await suite.gpu
      .kernel(`${OUT}\r\n@compute @workgroup_size(1)\nfn main() {\n${line}\n}`)
      .catch((thrown) => thrown);
    expect(error).toMatchObject({ name: "ShaderError", code: "SHADER", line: 4, column });
    expect(error.message).toContain(`\n  ${line}\n  ${" ".repeat(column - 1)}^`);
  });

  test.each([
    ["", /no @compute/],
    [`${main("")} @compute @workgroup_size(1) fn other() {}`, /entryPoint: main, other/],
    [`override k = 1.0; ${OUT} ${main("out[0] = k;")}`, /override/],
    [`@group(0) @binding(0) var t: texture_2d<f32>; ${main("")}`, /buffers only/],
    ["@compute @workgroup_size(1024, 64) fn main() {}", /workgroup/i],
  ])("a kernel that cannot run is refused: %s", async (source, message) => {
    await expect(suite.gpu.kernel(source)).rejects.toMatchObject({
      code: "SHADER",
      message: expect.stringMatching(message),
    });
  });

  test("an entry point is chosen by name", async () => {
    const { gpu } = suite;
    const source = `${OUT} ${main("out[0] = 1.0;")} @compute @workgroup_size(1) fn other() { out[0] = 2.0; }`;
    using out = gpu.readback(4);
    gpu.dispatch(await gpu.kernel(source, { entryPoint: "other" }), { out }, 1);
    expect(await out.read(Float32Array)).toEqual(Float32Array.of(2));
  });

  test("an index out of range stays inside its buffer", async () => {
    const { gpu } = suite;
    const kernel = await gpu.kernel(`${OUT}
      @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
        out[id.x] = 1.0;
        out[id.x * 1000003u] = min(1.0, abs(out[id.x + 0x3fff0000u]) + 1.0);
      }`);
    const [before, out, after] = [1, 2, 3].map(() => gpu.readback(256));
    gpu.dispatch(kernel, { out }, 100);
    expect(await out.read(Float32Array)).toEqual(new Float32Array(64).fill(1));
    for (const neighbour of [before, after])
      expect(await neighbour.read(Float32Array)).toEqual(new Float32Array(64));
    for (const buffer of [before, out, after]) buffer.free();
  });

  test("a bad dispatch throws at the call", async () => {
    const { gpu } = suite;
    const source = `${OUT} @group(0) @binding(1) var<storage> input: array<vec4f>; ${main("out[0] = input[0].x;")}`;
    const kernel = await gpu.kernel(source);
    await using other = await openGpu(suite.options);
    using out = gpu.readback(1024);
    using input = gpu.upload(1024);
    using foreignInput = other.upload(16);
    const cases = [
      [{ out }, 1, /input was not given/],
      [{ out, input, inptu: input }, 1, /no binding named inptu/],
      [{ out, input: new Float32Array(4) }, 1, /takes a buffer/],
      [{ out: input, input }, 1, /only read upload buffers/],
      [{ out, input: out.range(512) }, 1, /also bound as input/],
      [{ out, input: input.range(16) }, 1, /multiple of 256/],
      [{ out, input: input.range(0, 12) }, 1, /needs 16 bytes/],
      [{ out, input: foreignInput }, 1, /another Gpu/],
      [{ out, input }, 1.5, /whole number/],
      [{ out, input }, [1, gpu.limits.maxWorkgroups[1] + 1], /limit/],
    ];
    for (const [bindings, grid, message] of cases)
      expect(() => gpu.dispatch(kernel, bindings, grid)).toThrow(message);
    const foreign = await other.kernel(source);
    expect(() => gpu.dispatch(foreign, { out, input }, 1)).toThrow(/on this Gpu/);
  });
}, "one");
