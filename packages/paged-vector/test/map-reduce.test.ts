import { gpuVector } from "@spillway/paged-vector/gpu";
import { expect, test } from "vitest";
import { describeGpus, hasNumpy, python, seededRandom, temporaryFolder } from "#testing";
import { firstDifference, generate, inMemory, output, SMALL_CACHE, TYPED } from "./arrays.ts";

const numpy = hasNumpy();

await describeGpus((suite) => {
  async function mapped(source, dtype, expression, options = SMALL_CACHE) {
    const target = output(dtype, source.length);
    await using input = await gpuVector(suite.gpu, source, options);
    await using result = await gpuVector(suite.gpu, target, options);
    await input.map(result, expression);
    await result.close();
    return target.data;
  }

  async function reduced(source, reduction, options = SMALL_CACHE) {
    await using vector = await gpuVector(suite.gpu, source, options);
    return await vector.reduce(reduction);
  }

  test.each([0, 1, 5, 4096, 100_003])("map and reduce take %i elements", async (length) => {
    const source = inMemory(
      "f32",
      generate(length, (i) => i % 101),
    );
    expect(
      firstDifference(
        await mapped(source, "f32", "x * 2.0 + 1.0"),
        source.data.map((x) => x * 2 + 1),
      ),
    ).toBe(-1);
    expect(await reduced(source, { init: "7.0", combine: "a + b" })).toBe(
      source.data.reduce((a, b) => a + b, 7),
    );
    expect(await reduced(source, { init: "-1e30", map: "-x - 1.0", combine: "max(a, b)" })).toBe(
      length ? -1 : Math.fround(-1e30),
    );
  });

  test.each([
    ["i8", "i8", "-x / 2", (x) => Math.trunc(-x / 2)],
    ["u8", "f32", "f32(x) / 4.0", (x) => x / 4],
    ["f32", "u8", "u32(x) % 256", (x) => x % 256],
    ["i16", "u32", "u32(abs(x))", Math.abs],
    ["u16", "i8", "i32(x % 256) - 128", (x) => (x % 256) - 128],
    ["i32", "bool", "x % 3 == 0", (x) => +(x % 3 === 0)],
    ["bool", "i16", "select(-300, 300, x)", (x) => (x ? 300 : -300)],
  ])("map turns %s into %s", async (from, to, expression, reference) => {
    for (const length of [3, 50_021]) {
      const source = inMemory(
        from,
        generate(length, (i) => i * 37),
      );
      expect(
        firstDifference(await mapped(source, to, expression), TYPED[to].from(source.data, reference)),
      ).toBe(-1);
    }
  });

  test.runIf(numpy)("halves are read exactly, and rounded as numpy rounds them", async () => {
    const { readFile, writeFile } = process.getBuiltinModule("node:fs/promises");
    const { join } = process.getBuiltinModule("node:path");
    const folder = temporaryFolder();
    const random = seededRandom(5);
    const halves = inMemory(
      "f16",
      generate(0xfc01, (i) => (i > 0x7c00 && i < 0x8000 ? 0 : i)),
    );
    const exact = await mapped(halves, "f32", "x");
    const nudged = generate(
      exact.length * 3,
      (i) => exact[i % exact.length] * (1 + (Math.floor(random() * 9) - 4) * 2 ** -12),
    );
    const floats = inMemory("f32", [...nudged, 65519.99, 65520, 1e30, 2 ** -25, 1.5 * 2 ** -25, 1e-40]);
    await writeFile(join(folder, "halves"), halves.data);
    await writeFile(join(folder, "floats"), floats.data);
    python(
      folder,
      `np.fromfile("halves", "f2").astype("f4").tofile("wide"); np.fromfile("floats", "f4").astype("f2").tofile("narrow")`,
    );
    expect(Buffer.from(exact.buffer).equals(await readFile(join(folder, "wide")))).toBe(true);
    expect(
      Buffer.from((await mapped(floats, "f16", "x")).buffer).equals(await readFile(join(folder, "narrow"))),
    ).toBe(true);
  });

  test("a result that does not fit a small integer is an error that names the first element", async () => {
    const source = inMemory(
      "u8",
      generate(100_001, (i) => (i === 77_777 || i === 99_999 ? 200 : 10)),
    );
    await expect(mapped(source, "u8", "x * 2")).rejects.toMatchObject({
      code: "OUT_OF_RANGE",
      details: { index: 77_777 },
    });
    // The padding after the last element is zeros, and x - 10 would not fit there.
    expect((await mapped(source, "u8", "x - 10")).at(-1)).toBe(0);
  });

  test("map works in place, and later jobs see what it wrote", async () => {
    for (const options of [SMALL_CACHE, {}]) {
      const array = inMemory(
        "i32",
        generate(50_001, (i) => i),
        { writable: true },
      );
      await using vector = await gpuVector(suite.gpu, array, options);
      const jobs = [
        vector.map(vector, "x + 1"),
        vector.map(vector, "x * -1"),
        vector.reduce({ init: "0", combine: "min(a, b)" }),
      ];
      expect((await Promise.all(jobs))[2]).toBe(-50_001);
      await vector.close();
      expect(
        firstDifference(
          array.data,
          Int32Array.from(array.data, (_, i) => -i - 1),
        ),
      ).toBe(-1);
    }
  });

  test("reduce sums packed types in the type asked for", async () => {
    const values = generate(90_001, (i) => i * 7);
    const sum = { init: "0", combine: "a + b" };
    for (const dtype of ["i8", "u8", "i16", "u16"]) {
      const source = inMemory(dtype, values);
      expect(await reduced(source, sum)).toBe(source.data.reduce((a, b) => a + b, 0));
    }
    expect(await reduced(inMemory("bool", [0, 1, 9]), sum)).toBe(2);
    expect(await reduced(inMemory("u8", [1, 2]), { ...sum, map: "f32(x) / 4.0", type: "f32" })).toBe(0.75);
  });

  test("a sum of more partial results than one level holds stays accurate", async () => {
    const source = inMemory("f32", new Float32Array(20_000_003).fill(0.1));
    const sum = await reduced(source, { init: "0.0", combine: "a + b" }, {});
    expect(Math.abs(sum / (source.length * Math.fround(0.1)) - 1)).toBeLessThan(3e-6);
  });

  test.each([
    ["x * nope", { line: 1, column: 5 }, /x is f32, the result must be f32\).*nope/],
    ["x + // comment;\n  y", { line: 2, column: 3 }, /\n {4}y\n {4}\^$/],
    ["x > 1.0", {}, /the result must be f32/],
    ["(x + 1.0", {}, /\(x \+ 1\.0/],
    ["x); } fn f() -> f32 { return (1.0", { column: 3 }, /single expression/],
    [" ", {}, /empty/],
  ])("an error in %j quotes the expression alone", async (expression, place, message) => {
    const error = await mapped(inMemory("f32", [1]), "f32", expression).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "SHADER", ...place, message: expect.stringMatching(message) });
    expect(error.message).not.toContain("fn expression");
  });

  test("an error in a reduction says which expression it is in", async () => {
    await expect(reduced(inMemory("f32", [1]), { init: "0.0", combine: "a + c" })).rejects.toThrow(
      /Error in combine/,
    );
    await expect(reduced(inMemory("f32", [1]), { init: "x", combine: "a + b" })).rejects.toThrow(
      /Error in init/,
    );
  });

  test("64-bit data is never narrowed, whether or not the device has 64-bit numbers", async () => {
    const source = inMemory("f64", [1 + 2 ** -40, 1e300]);
    expect(await mapped(source, "f64", "x * 2.0")).toEqual(Float64Array.of(2 + 2 ** -39, 2e300));
    await expect(mapped(source, "f32", "x")).rejects.toThrow(/its type is f64. Convert it with f32/);
  });

  test("an error in WGSL that has no IR form also quotes the expression alone", async () => {
    const error = await mapped(inMemory("f32", [1]), "f32", "vec2(x,\n  nope).x").catch((thrown) => thrown);
    expect(error).toMatchObject({ name: "ShaderError", line: 2, column: 3 });
    expect(error.message).not.toContain("fn ");
  });
});
