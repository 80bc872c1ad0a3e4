import { Commands } from "@spillway/native-vk";
import { describe, expect, test } from "vitest";
import { hasBackend, seededRandom } from "#testing";
import { DOUBLE, failsWith, open, spirv, whole } from "./fixtures.ts";

describe.runIf(await hasBackend("vulkan"))("shaders", () => {
  test("that the device cannot run are refused", async () => {
    const device = open();
    const main = (body, size = 1) => `@compute @workgroup_size(${size}) fn main() { ${body} }`;
    const cases = [
      ["INVALID_SHADER", new Uint32Array(64)],
      ["INVALID_SHADER", spirv(DOUBLE).subarray(0, 50)],
      ["INVALID_SHADER", spirv(DOUBLE), { entryPoint: "other" }],
      ["INVALID_SHADER", spirv(`${main("")} @compute @workgroup_size(1) fn other() {}`)],
      ["UNSUPPORTED", spirv(main("", "1024, 64"))],
      ["UNSUPPORTED", spirv(`var<workgroup> w: array<f32, 1000000>; ${main("w[0] = 1.0;")}`)],
      ["UNSUPPORTED", spirv(main("var big: array<f32, 10000000>; big[0] = 1.0;"))],
      [
        "UNSUPPORTED",
        spirv(`@group(0) @binding(0) var t: texture_2d<f32>; ${main("_ = textureLoad(t, vec2(0), 0);")}`),
      ],
    ];
    for (const [index, [code, words, options]] of cases.entries()) {
      await expect(device.createPipeline(words, options), `case ${index}`).rejects.toMatchObject(
        failsWith(code),
      );
    }
  });

  test("with 64-bit numbers and float controls compile, but not with a 64-bit index", async ({ skip }) => {
    const device = open();
    skip(!device.adapter.wideNumbers);
    const compile = (body) =>
      device.createPipeline(
        spirv(`@group(0) @binding(0) var<storage, read_write> a: array<u32>;
          @compute @workgroup_size(1) fn main() { ${body} }`),
        { floatControls: true },
      );
    (await compile("a[0] = u32(f64(a[1]) * f64(f32(a[2]))) + u32(u64(a[1]) >> a[2]);")).free();
    await expect(compile("a[u64(a[1])] = 1u;")).rejects.toMatchObject(failsWith("UNSUPPORTED"));
  });

  test("with a damaged word never reach the driver unchecked (seed 2)", async () => {
    const random = seededRandom(2);
    const device = open();
    const original = spirv(DOUBLE);
    const codes = new Set();
    for (let round = 0; round < 400; round++) {
      const words = original.slice();
      words[Math.floor(random() * words.length)] ^= 1 << Math.floor(random() * (random() < 0.7 ? 5 : 32));
      codes.add(
        await device.createPipeline(words).then(
          (pipeline) => pipeline.free(),
          (error) => error.code ?? error,
        ),
      );
    }
    expect(codes).toContain("INVALID_SHADER");
    expect([undefined, "INVALID_SHADER", "INVALID_ARGUMENT", "UNSUPPORTED"]).toEqual(
      expect.arrayContaining([...codes]),
    );
  });

  test.each([true, false])(
    "cannot index outside any variable (from naga: %s)",
    async (unsafeAssumeFromNaga) => {
      const device = open();
      const source = `
      struct Pair { tag: u32, values: array<vec4u, 3> }
      @group(0) @binding(0) var<storage, read_write> out: array<u32>;
      var<workgroup> near: array<u32, 8>;
      var<private> own: array<Pair, 2>;
      @compute @workgroup_size(1) fn main() {
        let wild = out[0];
        var local = array(1u, 2u, 3u);
        near[wild] = 11u;
        own[wild].values[i32(wild) * -1][wild] = 12u;
        local[wild] = 13u;
        out[1] = near[7];
        out[2] = own[1].values[2].w;
        out[3] = local[wild];
      }`;
      const pipeline = await device.createPipeline(spirv(source), { unsafeAssumeFromNaga });
      const buffer = device.createBuffer(16, { memory: "readback" });
      new Uint32Array(buffer.mapped).set([0x1fffffff, 0, 0, 0]);
      buffer.flush();
      device.compute.submit(
        new Commands().dispatch(pipeline, [whole(buffer)], [1]).barrier(["compute"], ["host"]),
      );
      await device.compute.wait();
      buffer.invalidate();
      expect([...new Uint32Array(buffer.mapped, 4)]).toEqual([11, 12, 13]);
    },
  );
});
