// The built-in jobs on the CPU, with workers that open the files themselves.
import {
  copyFileSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  truncateSync,
  utimesSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createArray, openArray } from "@spillway/array-files/node";
import { openStore } from "@spillway/page-store/node";
import { cpuVector } from "@spillway/paged-vector/cpu";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { hasNumpy, python, runModule, temporaryFolder } from "#testing";
import { firstDifference, generate, inMemory, output } from "../arrays.ts";
import { countDirectBytes, watchWorkerCalls } from "./support.ts";

const SHAPE = [3001, 1003];
const SUM = { init: "0", combine: "a + b" };

describe.runIf(hasNumpy())("on files", () => {
  let [directory, expected] = [];
  const getPath = (name) => join(directory, name);
  const open = async (name, options) => cpuVector(await openArray(getPath(name), options));
  const copyInput = () => {
    const path = join(temporaryFolder(), "copy.npy");
    copyFileSync(getPath("plain.npy"), path);
    return path;
  };

  beforeAll(() => {
    directory = mkdtempSync(join(tmpdir(), "spillway-test-"));
    const printed = python(
      directory,
      `a = np.random.default_rng(2).normal(1000, 3, (${SHAPE})).astype("f4"); a[5::7, 3] = np.nan
np.save("plain", a); np.save("swapped", a.astype(">f4")); np.savez("member", a); np.save("fortran", np.asfortranarray(a))
records = np.zeros(a.shape, [("tag", "u1"), ("x", "f4")]); records["x"] = a; np.save("records", records)
wide = a.astype("f8"); print(json.dumps(dict(nans=int(np.isnan(a).sum()), min=np.nanmin(wide), max=np.nanmax(wide), mean=np.nanmean(wide), std=np.nanstd(wide))))`,
    );
    expected = JSON.parse(printed);
  });
  afterAll(() => rmSync(directory, { recursive: true }));

  async function checkFile(name, options, usesDescriptor) {
    const countCalls = watchWorkerCalls();
    const results = [];
    for (const workers of [1, 2, 5]) {
      const array = countDirectBytes(await openArray(getPath(name), options));
      await using vector = await cpuVector(array);
      const statistics = await vector.statistics({ workers });
      if (workers > 1) expect(array.directBytes).toBe(usesDescriptor ? 4 * array.length : 0);
      results.push([
        statistics,
        await vector.reduce({ ...SUM, map: "select(sin(x), 0.0, isNan(x))" }, { workers }),
      ]);
    }
    expect(countCalls("runBlockTask")).toBeGreaterThan(0);
    expect(results).toEqual([results[0], results[0], results[0]]);
    const { mean, std, ...exact } = expected;
    expect(results[0][0]).toMatchObject({
      ...exact,
      mean: expect.closeTo(mean, 6),
      std: expect.closeTo(std, 6),
    });

    const outputDirectory = temporaryFolder();
    await using input = await open(name, { ...options, anyOrder: false });
    await using result = await cpuVector(
      await createArray(join(outputDirectory, "out.npy"), { dtype: "f64", shape: SHAPE }),
    );
    await input.map(result, "f64(sqrt(x) * 2.0)", { workers: 3 });
    await result.close();
    python(
      outputDirectory,
      `assert np.array_equal(np.load("out.npy"), np.sqrt(np.load("${getPath("plain.npy")}")) * 2, equal_nan=True)`,
    );
  }

  test.each([
    ["plain.npy", {}, true],
    ["swapped.npy", {}, true],
    ["records.npy", { array: "x" }, true],
    ["fortran.npy", { anyOrder: true }, true],
    ["fortran.npy", {}, false],
    ["member.npz", {}, false],
  ])("%s %j gives numpy's answers, and the same bits on any number of threads", checkFile);

  const hasZarr = () =>
    python(".", "import importlib.util; print(bool(importlib.util.find_spec('zarr')))").trim() === "True";
  test.runIf(hasNumpy() && hasZarr()).each([
    ["rows", "chunks=(200, 1003)", {}],
    ["blosc", "chunks=(250, 300), compressors=zarr.codecs.BloscCodec()", {}],
    ["edges", "chunks=(250, 300)", { anyOrder: true }],
    ["shards", "chunks=(100, 100), shards=(500, 500)", {}],
  ])("workers decode a Zarr of %s", async (name, layout, options) => {
    python(directory, `import zarr; zarr.create_array("${name}.zarr", data=np.load("plain.npy"), ${layout})`);
    await checkFile(`${name}.zarr`, options, true);
  });

  test("workers write a Zarr's chunks, and map it in place", async () => {
    const path = join(temporaryFolder(), "out.zarr");
    const array = countDirectBytes(await createArray(path, { dtype: "f64", shape: SHAPE }));
    await using input = await open("plain.npy");
    await using result = await cpuVector(array);
    await input.map(result, "x", { workers: 3 });
    await result.map(result, "x + 1.0", { workers: 3 });
    await result.close();
    expect(array.directBytes).toBe(3 * 8 * array.length);
    await using written = await cpuVector(await openArray(path));
    expect(
      firstDifference(
        await written.slice(),
        Float64Array.from(await input.slice(), (x) => x + 1),
      ),
    ).toBe(-1);
  });

  test("a job sees unflushed writes, and the output's cache sees the job's", async () => {
    const create = async (name) =>
      cpuVector(await createArray(join(temporaryFolder(), name), { dtype: "i32", shape: [1 << 20] }));
    await using input = await create("a.npy");
    await using result = await create("b.npy");
    for (const value of [7, 9]) {
      const calls = [
        input.set(900_000, value),
        input.map(result, "x + 1", { workers: 2 }),
        result.get(900_000),
      ];
      expect((await Promise.all(calls))[2]).toBe(value + 1);
      expect(await result.reduce(SUM, { workers: 2 })).toBe(2 ** 20 + value);
    }
    await Promise.all([input.discard(), result.discard()]);
  });

  test("a copy of an array that overrides its reads is not read round them", async () => {
    const array = await openArray(getPath("plain.npy"));
    const read = async (_, into) => void into.fill(0);
    for (const wrapper of [{ ...array, read }, Object.create(array, { read: { value: read } })]) {
      const vector = await cpuVector(wrapper);
      expect(await vector.statistics({ workers: 2 })).toMatchObject({ min: 0, max: 0 });
    }
    await array.close();
  });

  test("a file that is replaced after it was opened is still the one that is read", async () => {
    const path = copyInput();
    await using vector = await cpuVector(await openArray(path));
    python(join(path, ".."), `np.save("other", np.zeros((${SHAPE}), "f4"))`);
    renameSync(join(path, "../other.npy"), path);
    expect(await vector.statistics({ workers: 2 })).toMatchObject({ min: expected.min, max: expected.max });
  });

  test.each([
    ["modified", (path) => utimesSync(path, 1, 1), "IO"],
    ["truncated", (path) => truncateSync(path, 1000), "TRUNCATED"],
  ])("a file that is %s during a job fails it, and leaves no output", async (_, change, code) => {
    const path = copyInput();
    await using input = await cpuVector(await openArray(path));
    const result = await cpuVector(
      await createArray(join(path, "../out.npy"), { dtype: "f32", shape: SHAPE }),
    );
    // Slow enough that the first progress comes long before the last read.
    const job = input.map(result, "pow(x, x * 0.001)", { workers: 2, onProgress: () => change(path) });
    await expect(job).rejects.toMatchObject({ code });
    await expect(result.close()).rejects.toMatchObject({ code: "FAILED" });
    await result.discard();
    expect(readdirSync(join(path, ".."))).toEqual(["copy.npy"]);
  });

  test("progress is in order and complete, and an abort stops the job", async () => {
    await using vector = await open("plain.npy");
    const reports = [];
    await vector.statistics({ workers: 3, onProgress: ({ doneBytes }) => reports.push(doneBytes) });
    expect(reports).toEqual([...new Set(reports)].sort((a, b) => a - b));
    expect(reports.at(-1)).toBe(4 * vector.length);
    const controller = new AbortController();
    const options = { workers: 3, signal: controller.signal, onProgress: () => controller.abort("enough") };
    await expect(vector.statistics(options)).rejects.toBe("enough");
    expect(vector.stats().bytesRead).toBeLessThan(8 * vector.length);
  });

  test("concurrent jobs share the workers, and a process exits by itself afterwards", () => {
    const { status, stdout, stderr } = runModule(
      import.meta.url,
      `import { openArray } from "@spillway/array-files/node"; import { cpuVector } from "@spillway/paged-vector/cpu";
      let started = 0; process.on("worker", () => started++);
      const run = async (workers) => (await (await cpuVector(await openArray("${getPath("plain.npy")}"))).statistics({ workers })).nans;
      await run(undefined); const afterShortJob = started;
      console.log(afterShortJob, new Set(await Promise.all(Array.from({ length: 20 }, () => run(3)))).size, started);`,
    );
    expect([status, stdout, stderr]).toEqual([0, "0 1 2\n", ""]);
  });

  test("where threads are forbidden, the calling thread does the job", () => {
    const { stdout, stderr } = runModule(
      import.meta.url,
      `import { openArray } from "@spillway/array-files/node"; import { cpuVector } from "@spillway/paged-vector/cpu";
      console.log((await (await cpuVector(await openArray("${getPath("plain.npy")}"))).statistics({ workers: 3 })).nans);`,
      { NODE_OPTIONS: "--permission --allow-fs-read=*" },
    );
    expect(stdout, stderr).toBe(`${expected.nans}\n`);
  });
});

test("arrays with no descriptor go through the owning thread, to workers too", async () => {
  const countCalls = watchWorkerCalls();
  const source = inMemory(
    "i16",
    generate(2_000_003, (i) => i),
  );
  const target = output("i32", source.length);
  await using input = await cpuVector(source, { cacheBytes: 100_000 });
  await using result = await cpuVector(target);
  await input.map(result, "x * 3", { workers: 3 });
  await result.close();
  expect(
    firstDifference(
      target.data,
      Int32Array.from(source.data, (x) => 3 * x),
    ),
  ).toBe(-1);
  expect(countCalls("runBlockTask")).toBeGreaterThan(0);
});

test("a failed read or write reaches the caller once the others have ended", async () => {
  for (const failing of ["read", "write"]) {
    let count = 0;
    const before = (kind) =>
      kind === failing && ++count >= 3 ? Promise.reject(new Error(failing)) : undefined;
    const [source, target] = [
      inMemory("f32", new Float32Array(4 << 20), { before }),
      output("f32", 4 << 20, { before }),
    ];
    await using input = await cpuVector(source, { cacheBytes: 1 << 16 });
    const result = await cpuVector(target, { cacheBytes: 1 << 16 });
    onTestFinished(() => result.discard());
    await expect(input.map(result, "x", { workers: 2 })).rejects.toThrow(failing);
    expect([source.running, target.running]).toEqual([0, 0]);
  }
});

test("jobs and writes on a stored array act in the order of their calls", async () => {
  await using store = await openStore();
  await using vector = await cpuVector(await store.create("a", { dtype: "u32", shape: [100_000] }));
  const results = await Promise.all([
    vector.statistics(),
    vector.preload([1]),
    vector.map(vector, "x + 1"),
    vector.reduce(SUM),
    store.commit(),
  ]);
  expect([results[0].max, results[3]]).toEqual([0, 100_001]);
});

test("closed vectors do not accumulate in memory", () => {
  const { stdout, stderr } = runModule(
    import.meta.url,
    `import { openStore } from "@spillway/page-store/node"; import { cpuVector } from "@spillway/paged-vector/cpu";
    const store = await openStore(); await store.create("a", { dtype: "f32", shape: [4 << 20] });
    const kept = []; let peak = 0;
    for (let cycle = 0; cycle < 150; cycle++) {
      const vector = await cpuVector(await store.open("a"));
      await vector.statistics({ workers: 1 + (cycle % 2) }); await vector.get(0); await vector.close();
      kept.push(vector); peak = Math.max(peak, process.memoryUsage.rss());
    }
    console.log(peak / 2 ** 20);`,
  );
  // The caches come to 2,400 MiB.
  expect(Number.parseFloat(stdout), stderr).toBeLessThan(600);
});
