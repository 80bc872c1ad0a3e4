import { gpuVector, stencil } from "@spillway/paged-vector/gpu";
import { expect, test } from "vitest";
import { describeGpus, seededRandom } from "#testing";
import { firstDifference, generate, inMemory, SMALL_CACHE, SUM } from "../arrays.ts";

const weightsOf = (radius) =>
  generate((2 * radius + 1) ** 2, (i) => [
    Math.floor(i / (2 * radius + 1)) - radius,
    (i % (2 * radius + 1)) - radius,
    2 * i + 3,
  ]);

/** Every neighbour and the cell's place count, each differently, and u32 is exact. */
function ruleOf(radius, channels) {
  const type = channels === 1 ? "u32" : `vec${channels}u`;
  const terms = weightsOf(radius).map(([down, right, weight]) => `${weight}u * at(${down}, ${right})`);
  return `struct Params { gain: u32 }
    fn next(row: u32, column: u32) -> ${type} { return ${terms.join(" + ")} + params.gain * row + column; }`;
}

function reference(values, [rows, columns, channels = 1], { steps, radius, edges }) {
  const place = (index, count) =>
    edges === "wrap"
      ? (index + radius * count) % count
      : edges === "clamp"
        ? Math.min(count - 1, Math.max(0, index))
        : index >= 0 && index < count
          ? index
          : NaN;
  const weights = weightsOf(radius);
  let grid = values;
  for (let step = 0; step < steps; step++) {
    grid = grid.map((_, i, old) => {
      const [row, column] = [Math.floor(i / channels / columns), Math.floor(i / channels) % columns];
      let sum = 7 * row + column;
      for (const [down, right, weight] of weights)
        sum +=
          weight *
          (old[
            (place(row + down, rows) * columns + place(column + right, columns)) * channels + (i % channels)
          ] ?? 0);
      return sum;
    });
  }
  return grid;
}

const gridOf = (shape, options) =>
  inMemory(
    "u32",
    generate(
      shape.reduce((a, b) => a * b),
      (i) => Math.imul(i + 1, 2654435761) >>> 0,
    ),
    { shape, writable: true, ...options },
  );
const SHIFT = "fn next(row: u32, column: u32) -> u32 { return at(1, 0); }";

await describeGpus((suite) => {
  const cases = [
    ["wrap", 1, 1],
    ["clamp", 2, 3],
    ["zero", 1, 1],
  ];
  test.each(suite.options.backend === "vulkan" ? cases : cases.slice(1, 2))(
    "%s edges, radius %i, %i to a cell: any shape, steps and cache give the reference",
    async (edges, radius, channels) => {
      const random = seededRandom(radius + channels);
      const upTo = (most) => 1 + Math.floor(random() ** 2 * most);
      for (let trial = 0; trial < 24; trial++) {
        const shape = [upTo(trial === 0 ? 1 : 300), upTo(40), ...(channels > 1 ? [channels] : [])];
        const options = { steps: upTo(radius > 1 ? 9 : 40), radius, edges, params: { gain: 7 } };
        const cacheBytes = (40 + upTo(400)) * 4 * shape[1] * channels + 512;
        // Transfers end in any order.
        const array = gridOf(shape, {
          before: () => random() < 0.1 && new Promise((resolve) => setTimeout(resolve)),
        });
        const expected = reference(array.data, shape, options);
        await using grid = await gpuVector(suite.gpu, array, { cacheBytes, pageBytes: 256 });
        await stencil(grid, ruleOf(radius, channels), options);
        await grid.close();
        expect(firstDifference(array.data, expected), JSON.stringify({ shape, cacheBytes, options })).toBe(
          -1,
        );
      }
    },
  );

  test("many steps cost few passes, within the cache, and leave no stale page", async () => {
    const { gpu } = suite;
    const array = gridOf([2000, 64]);
    const first = array.data[40 * 64];
    await using grid = await gpuVector(gpu, array, { cacheBytes: 128 << 10 });
    await grid.fetch([[0, 64]]);
    const progress = [];
    let mostBytes = 0;
    const onProgress = ({ doneBytes, totalBytes }) => {
      progress.push(doneBytes / totalBytes);
      mostBytes = Math.max(mostBytes, gpu.stats().requestedBytes);
    };
    await stencil(grid, SHIFT, { steps: 40, onProgress });
    expect(grid.stats().bytesWritten).toBe(4 * grid.length);
    expect(mostBytes).toBeLessThanOrEqual((128 << 10) + 4);
    expect([progress, progress.at(-1)]).toEqual([progress.toSorted((a, b) => a - b), 1]);
    expect(await grid.reduce({ ...SUM, map: `u32(x == ${first}u)` })).toBe(1);
    expect(array.data[0]).toBe(first);
    await grid.close();
  });

  test.each([0, 1, 50])("from is only read, over %i steps", async (steps) => {
    const [source, target] = [gridOf([90, 300], { writable: false }), gridOf([90, 300])];
    target.data.fill(0);
    await using from = await gpuVector(suite.gpu, source, SMALL_CACHE);
    await using grid = await gpuVector(suite.gpu, target, SMALL_CACHE);
    await stencil(grid, SHIFT, { from, steps });
    await grid.close();
    expect(
      firstDifference(
        target.data,
        source.data.map((_, i, data) => data[(i + 300 * steps) % data.length]),
      ),
    ).toBe(-1);
  });

  test("mistakes are named, and a failed pass is never published", async () => {
    const attempt = async (array, rule, options) => {
      const grid = await gpuVector(suite.gpu, array, SMALL_CACHE);
      const error = await stencil(grid, rule, options).catch((error) => error);
      await expect(grid.close()).rejects.toMatchObject({ code: "FAILED" });
      await grid.discard();
      return error;
    };
    expect(await attempt(gridOf([9, 9]), `\n${SHIFT.replace("at(", "near(")}`)).toMatchObject({
      code: "SHADER",
      line: 2,
    });
    expect((await attempt(gridOf([9, 9]), SHIFT.replace("1, 0", "0, 2"))).message).toMatch(
      /farther than its radius/,
    );
    expect((await attempt(gridOf([9]), SHIFT)).message).toMatch(/A grid is/);
    expect((await attempt(gridOf([9, 9]), SHIFT, { steps: -1 })).message).toMatch(/steps/);
    expect((await attempt(gridOf([9, 9]), SHIFT, { edges: "mirror" })).message).toMatch(/edges/);
    const { code, details } = await attempt(gridOf([9, 4096]), SHIFT);
    expect(code).toBe("CACHE_TOO_SMALL");
    await using enough = await gpuVector(suite.gpu, gridOf([9, 4096]), {
      cacheBytes: details.neededBytes,
      pageBytes: 4096,
    });
    await stencil(enough, SHIFT, { steps: 5 });
    await enough.close();

    let calls = 0;
    const broken = new Error("The disk broke.");
    const before = (kind) => kind === "write" && ++calls === 3 && Promise.reject(broken);
    expect(await attempt(gridOf([300, 300], { before }), SHIFT, { steps: 20 })).toBe(broken);
  });
}, "one");
