import { gpuVector, stencil, stream } from "@spillway/paged-vector/gpu";
import { expect, test } from "vitest";
import { describeGpus } from "#testing";
import { windowUniform } from "../src/gpu/stream-bindings.ts";
import { firstDifference, generate, inMemory, output, SMALL_CACHE } from "./arrays.ts";

const kernelOf = (declarations, body) => `
  struct Window { firstRow: u32, rows: u32, haloBefore: u32, haloAfter: u32 }
  @group(0) @binding(0) var<uniform> window: Window;
  ${declarations.map((declaration, i) => `@group(0) @binding(${i + 1}) var${declaration};`).join("\n")}
  @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
    let row = id.x;
    if (row >= window.rows) { return; }
    ${body}
  }`;
const workgroups = (window) => Math.ceil(window.rows / 64);

await describeGpus((suite) => {
  test.each([3, 16, 1001])(
    "windows cover the same rows of every vector, %i columns wide",
    async (columns) => {
      const { gpu } = suite;
      const rows = Math.ceil(150_000 / columns);
      const source = inMemory(
        "u32",
        generate(rows * columns, (i) => i % 1009),
        { shape: [rows, columns] },
      );
      const target = output("u32", rows);
      const kernel = await gpu.kernel(
        kernelOf(
          [
            "<storage> points: array<u32>",
            "<storage, read_write> sums: array<u32>",
            "<storage, read_write> seen: atomic<u32>",
            "<uniform> params: u32",
          ],
          `sums[row] += window.firstRow + row;
         for (var c = 0u; c < params; c++) { sums[row] += points[row * params + c]; }
         if (row == 0u) { atomicAdd(&seen, arrayLength(&points)); }`,
        ),
      );
      await using points = await gpuVector(gpu, source, SMALL_CACHE);
      await using sums = await gpuVector(gpu, target, SMALL_CACHE);
      using seen = gpu.readback(4);
      const counts = [];
      const onWindow = async (window) => {
        counts.push([(await seen.read(Uint32Array))[0], window.rows * columns]);
        seen.clear();
      };
      await stream(kernel, {
        read: { points },
        overwrite: { sums },
        buffers: { seen },
        params: columns,
        workgroups,
        onWindow,
      });
      await sums.close();

      const expected = generate(rows, (row) =>
        source.data.subarray(row * columns, (row + 1) * columns).reduce((a, b) => a + b, row),
      );
      expect(firstDifference(target.data, expected)).toBe(-1);
      expect(counts.length).toBeGreaterThan(10);
      for (const [actual, wanted] of counts) expect(actual).toBe(wanted);
    },
  );

  test("a halo gives each window its neighbours", async () => {
    const source = inMemory(
      "i32",
      generate(30_001, (i) => (i * i) % 97),
    );
    const target = output("i32", source.length);
    await using u = await gpuVector(suite.gpu, source, SMALL_CACHE);
    await using v = await gpuVector(suite.gpu, target, SMALL_CACHE);
    const kernel = kernelOf(
      ["<storage> u: array<i32>", "<storage, read_write> v: array<i32>"],
      `let at = window.haloBefore + row;
       v[row] = u[max(at, 2u) - 2u] - u[min(at + 2u, window.haloBefore + window.rows + window.haloAfter - 1u)];`,
    );
    await stream(kernel, { read: { u }, overwrite: { v }, halo: 2, workgroups });
    await v.close();
    const { data } = source;
    expect(
      firstDifference(
        target.data,
        data.map((_, i) => data[Math.max(0, i - 2)] - data[Math.min(data.length - 1, i + 2)]),
      ),
    ).toBe(-1);
  });

  test.each([
    [30_001, 3],
    [2, 5],
  ])("a periodic halo wraps round %i rows, by %i", async (length, halo) => {
    const source = inMemory(
      "i32",
      generate(length, (i) => (i * i) % 97),
    );
    const target = output("i32", length);
    await using u = await gpuVector(suite.gpu, source, SMALL_CACHE);
    await using v = await gpuVector(suite.gpu, target, SMALL_CACHE);
    const declarations = ["<storage> u: array<i32>", "<storage, read_write> v: array<i32>"];
    const subtract = await suite.gpu.kernel(
      kernelOf(declarations, "v[row] -= 3 * u[row + window.haloBefore + window.haloAfter];"),
    );
    await stream(kernelOf(declarations, "v[row] = u[row];"), {
      read: { u },
      overwrite: { v },
      halo,
      periodic: true,
      workgroups,
      followUp: (window, bindings) => suite.gpu.dispatch(subtract, bindings, workgroups(window)),
    });
    await v.close();
    const at = (i) => source.data[(i + halo * length) % length];
    expect(
      firstDifference(
        target.data,
        generate(length, (i) => at(i - halo) - 3 * at(i + halo)),
      ),
    ).toBe(-1);
  });

  test("a stencil moves a grid larger than its cache, in place", async () => {
    const array = inMemory(
      "u32",
      generate(200 * 251, (i) => i),
      { shape: [200, 251], writable: true },
    );
    await using grid = await gpuVector(suite.gpu, array, SMALL_CACHE);
    await stencil(grid, "fn next(row: u32, column: u32) -> u32 { return at(1, -1); }", { steps: 9 });
    await grid.close();
    const moved = generate(200 * 251, (i) => ((Math.floor(i / 251) + 9) % 200) * 251 + ((i + 251 - 9) % 251));
    expect(firstDifference(array.data, moved)).toBe(-1);
  });

  test("write keeps what the kernel leaves alone, and cached pages never go stale", async () => {
    const array = inMemory("u32", new Uint32Array(20_000).fill(1), { writable: true });
    await using v = await gpuVector(suite.gpu, array, { pageBytes: 4096 });
    const sum = () => v.reduce({ init: "0", combine: "a + b" });
    const kernel = kernelOf(
      ["<storage, read_write> v: array<u32>"],
      "if ((window.firstRow + row) % 2u == 0u) { v[row] += 2u; }",
    );
    expect(await sum()).toBe(20_000);
    for (const [i, maxWindowRows] of [777, 2048, 3072, 1 << 20, 100].entries()) {
      await stream(kernel, { write: { v }, workgroups, maxWindowRows });
      expect(await sum()).toBe(20_000 * (i + 2));
    }
    await stream(kernel, { overwrite: { v }, workgroups });
    expect([await sum(), array.data[0], array.data[1]]).toEqual([20_000, 2, 0]);
    await v.close();
  });

  test("a kernel that reads vec4s gets the last elements, then zeros", async () => {
    await using v = await gpuVector(
      suite.gpu,
      inMemory("f32", new Float32Array(50_001).fill(1)),
      SMALL_CACHE,
    );
    using total = suite.gpu.readback(4);
    const kernel = kernelOf(
      ["<storage> v: array<vec4f>", "<storage, read_write> total: atomic<u32>"],
      "if (row < arrayLength(&v)) { atomicAdd(&total, u32(dot(v[row], vec4f(1.0)))); }",
    );
    await stream(kernel, { read: { v }, buffers: { total }, workgroups });
    expect(await total.read(Uint32Array)).toEqual(Uint32Array.of(50_001));
  });

  test("a request that cannot be right fails at once", async () => {
    const vectorOf = (dtype, shape) =>
      gpuVector(
        suite.gpu,
        inMemory(
          dtype,
          generate(shape[0] * shape[1], () => 0),
          { shape },
        ),
        SMALL_CACHE,
      );
    const attempt = async (type, dtype, shape, more = {}) => {
      await using v = await vectorOf(dtype, shape);
      await stream(kernelOf([`<storage> v: array<${type}>`], ""), { read: { v }, workgroups, ...more });
    };
    await expect(attempt("f32", "f64", [2, 2])).rejects.toThrow(
      /holds f64, and the kernel declares it as f32/,
    );
    await expect(attempt("vec3f", "f32", [4, 3])).rejects.toThrow(/pads each vec3/);
    await expect(attempt("f32", "f32", [2, 2], { halo: -1 })).rejects.toThrow(/halo/);
    await expect(
      attempt("f32", "f32", [2, 2], { write: { w: await vectorOf("f32", [2, 2]) } }),
    ).rejects.toThrow(/read-only/);
    await expect(
      attempt("f32", "f32", [2, 2], { write: { w: await gpuVector(suite.gpu, output("f32", 3)) } }),
    ).rejects.toThrow(/differ in rows/);
    await attempt("f32", "f32", [3, 16_384]);
    await expect(attempt("f32", "f32", [3, 16_385])).rejects.toMatchObject({
      code: "CACHE_TOO_SMALL",
      details: { neededBytes: 69_632 },
    });
  });
});

test("rows past 2^32 are split for a kernel that declares firstRowHigh", () => {
  const binding = (...names) => ({ layout: { kind: "struct", members: names.map((name) => ({ name })) } });
  const window = { firstRow: 3 * 2 ** 32 + 5 };
  expect(windowUniform(binding("firstRow", "firstRowHigh"), window)).toEqual({
    firstRow: 5,
    firstRowHigh: 3,
  });
  expect(windowUniform(binding("firstRow"), window)).toEqual(window);
});
