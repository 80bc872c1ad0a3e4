import { Float16Array as StandIn } from "@petamoriken/float16";
import { DTYPES } from "@spillway/page-store";
import { cpuVector } from "@spillway/paged-vector/cpu";
import { expect, test } from "vitest";
import { firstDifference, generate, inMemory, TYPED } from "../arrays.ts";
import { exercise, picker } from "./model.ts";
import { failsWith, frames, PAGE, ramp } from "./support.ts";

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Records the element ranges that are written to a u32 array. */
function writesTo(array) {
  const { write } = array;
  const writes = [];
  array.write = (at, from) => writes.push([at / 4, from.length / 4]) && write(at, from);
  return writes;
}

test.each(DTYPES.map((dtype, seed) => [dtype, seed]))(
  "%s matches a plain array (seed %i)",
  async (dtype, seed) => {
    const Type = dtype === "f16" ? (globalThis.Float16Array ?? StandIn) : TYPED[dtype];
    const pageLength = 256 / Type.BYTES_PER_ELEMENT;
    const model = new Type(23 * pageLength + 5);
    const pick = picker(seed);
    const before = async () => {
      for (let turns = pick(30); turns > 0; turns--) await undefined;
    };
    const array = inMemory(dtype, new TYPED[dtype](model.length), { writable: true, before });
    const vector = await cpuVector(array, { pageBytes: 256, cacheBytes: [3, 8, 20, 64][seed % 4] * 256 });
    await exercise(vector, model, [[0, model.length]], { seed, steps: 600, maxCount: 2 * pageLength });
    await vector.close();
    expect(firstDifference(new Type(array.data.buffer), model)).toBe(-1);
  },
);

test("tasks of one thread that share every page keep each other's elements", async () => {
  const pick = picker(1);
  const [vector, array] = await ramp(12, 4, { before: () => (pick(50) ? undefined : pause(0)) });
  const model = array.data.slice();
  const cellsOf = (task) => generate(model.length / 48, (i) => [48 * i + 8 * task, 8]);
  await Promise.all(
    generate(6, (seed) => exercise(vector, model, cellsOf(seed), { seed, steps: 300, maxCount: 8 })),
  );
  await vector.close();
  expect(firstDifference(array.data, model)).toBe(-1);
});

test("a hold shows its first page, and only what this thread has fetched", async () => {
  const [vector] = await ramp(4, 4);
  await vector.prefetch();
  expect(() => vector.holdPage(0, 1)).toThrow(failsWith("NOT_FETCHED"));
  await vector.fetch([
    [10, 20],
    [30, 60],
    [100, 1],
  ]);
  const hold = vector.holdPage(20, 70);
  expect([hold.offset, hold.run, hold.data.length, hold.data[0]]).toEqual([20, 44, 44, 20]);
  for (const options of [{}, { write: true }])
    for (const range of [
      [9, 2],
      [89, 2],
      [90, 11],
    ])
      expect(() => vector.holdPage(...range, options)).toThrow(failsWith("NOT_FETCHED"));
  vector.unpin([
    [10, 80],
    [100, 1],
  ]);
  await vector.clearCache();
  expect([vector.residentPages(), hold.data[43]]).toEqual([[0], 63]);
  hold.release();
  hold.release();
  expect(() => hold.data).toThrow(/released/);
  await vector.close();
});

test("pins are counted by element, and a surplus unpin changes nothing", async () => {
  const [vector] = await ramp(4, 4);
  const outer = await vector.fetch([[0, 100]]);
  {
    using _inner = await vector.fetch([[50, 100]]);
    vector.unpin([[50, 30]]);
    expect(() =>
      vector.unpin([
        [100, 10],
        [149, 2],
      ]),
    ).toThrow(failsWith("NOT_PINNED"));
    vector.holdPage(100, 28).release();
  }
  vector.holdPage(50, 14).release();
  expect(() => vector.holdPage(100, 1)).toThrow(failsWith("NOT_FETCHED"));
  vector.unpin([[0, 100]]);
  outer.unpin();
  expect(() => vector.unpin([[0, 1]])).toThrow(failsWith("NOT_PINNED"));
  await vector.clearCache();
  expect(vector.residentPages()).toEqual([]);
});

test("overwrites read nothing, the gap between them is never valid, and only they are written", async () => {
  const [vector, array] = await ramp(2, 2);
  const writes = writesTo(array);
  for (const offset of [3, 40]) {
    using hold = vector.holdPage(offset, 5, { overwrite: true });
    expect([...hold.data]).toEqual([0, 0, 0, 0, 0]);
    hold.data[1] = 1000;
  }
  expect(() => vector.holdPage(3, 42)).toThrow(failsWith("NOT_FETCHED"));
  expect(vector.stats().bytesRead).toBe(0);
  expect([...(await vector.slice(2, 10))]).toEqual([2, 0, 1000, 0, 0, 0, 8, 9]);
  await vector.flush([[0, 5]]);
  await vector.close();
  expect(writes).toEqual([
    [3, 2],
    [5, 3],
    [40, 5],
  ]);
});

test("an open write hold stays dirty through a flush, and close waits for it", async () => {
  const [vector, array] = await ramp(2, 2);
  const hold = await vector.updateRange(3, 2);
  for (const value of [100, 200]) {
    hold.data[0] = value;
    await vector.flush([[3, 2]]);
    expect(array.data[3]).toBe(value);
  }
  await expect(vector.close({ timeoutMs: 30 })).rejects.toThrow(/1 write hold/);
  const closing = vector.close();
  await pause(5);
  hold.data[0] = 300;
  hold.release();
  await closing;
  expect([array.data[3], array.ended]).toEqual([300, "closed"]);
  await expect(vector.get(0)).rejects.toEqual(failsWith("CLOSED"));
});

test("an overwrite hold is given at once when every frame is dirty, or its page is being read", async () => {
  const [vector, array] = await ramp(20, 2, { before: () => pause(0) });
  const reading = vector.prefetch(0, 1);
  await pause(0);
  for (let pass = 1; pass <= 2; pass++) {
    for (let page = 0; page < 20; page++) {
      using hold = vector.holdPage(page * PAGE + pass, 2, { overwrite: true });
      hold.data.fill(5000 + pass);
    }
  }
  await reading;
  expect([...(await vector.slice(-PAGE, 5 - PAGE))]).toEqual([19 * PAGE, 5001, 5002, 5002, 19 * PAGE + 4]);
  await vector.close();
  expect(
    firstDifference(
      array.data,
      generate(20 * PAGE, (i) => [i, 5001, 5002, 5002][i % PAGE] ?? i),
    ),
  ).toBe(-1);
});

test("overwrite holds that never let the I/O run are refused before they fill the memory", async () => {
  const array = {
    dtype: "u8",
    shape: [2 ** 40],
    length: 2 ** 40,
    async read() {},
    async write() {},
    async close() {},
  };
  await using vector = await cpuVector(array, { pageBytes: 1 << 20, cacheBytes: 1 << 20 });
  const overwrite = (pages) =>
    generate(pages, (page) => vector.holdPage(page * 2 ** 20, 1 << 20, { overwrite: true }).release());
  expect(() => overwrite(100)).toThrow(/Await a flush/);
  await vector.flushResident();
  overwrite(10);
});

test("a request that can never fit fails at once, and one that waits says for whom", async () => {
  const [vector] = await ramp(8, 3, { timeoutMs: 40 });
  await expect(
    vector.fetch([
      [PAGE - 1, 2],
      [3 * PAGE - 1, 2],
    ]),
  ).rejects.toMatchObject({ code: "CACHE_TOO_SMALL", details: { neededBytes: 4 * 256 } });
  const first = await vector.fetch([
    [0, 1],
    [2, 1],
    [PAGE, 1],
  ]);
  const wanted = [[4 * PAGE, 2 * PAGE]];
  await expect(vector.fetch(wanted)).rejects.toMatchObject({
    code: "TIMEOUT",
    message: expect.stringContaining("owning thread pins pages 0, 1"),
  });
  await expect(
    vector.fetch(wanted, { timeoutMs: 60_000, signal: AbortSignal.timeout(1) }),
  ).rejects.toMatchObject({ name: "TimeoutError" });
  const waiting = vector.fetch(wanted, { timeoutMs: 60_000 });
  first.unpin();
  await waiting;
  expect(vector.holdPage(5 * PAGE, 1).data[0]).toBe(5 * PAGE);
});

test("thousands of calls at once go through one frame", async () => {
  const [vector] = await ramp(3000, 1);
  const indices = generate(3000, (page) => page * PAGE + (page % 7));
  expect(await Promise.all(indices.map((index) => vector.get(index)))).toEqual(indices);
});

test.each([
  [
    "runs",
    async (vector, from) => {
      for await (const _ of vector.runs({ offset: from }));
    },
  ],
  [
    "writing runs",
    async (vector, from) => {
      for await (const _ of vector.runs({ offset: from, write: true }));
    },
  ],
  [
    "fetches of parts of pages",
    async (vector, from) => {
      for (let at = from; at < vector.length; at += 16) (await vector.fetch([[at, 16]])).unpin();
    },
  ],
  [
    "get",
    async (vector, from) => {
      for (let at = from; at < vector.length; at += 9) await vector.get(at);
    },
  ],
])("a long scan by %s leaves a hot set in the cache", async (_, scan) => {
  const [vector] = await ramp(1000, 64);
  const hot = generate(40, (page) => 2 * page);
  for (const page of [...hot, ...hot]) await vector.get(page * PAGE);
  await scan(vector, 100 * PAGE);
  expect(vector.residentPages().slice(0, 40)).toEqual(hot);
  expect(vector.stats()).toMatchObject({ faults: 940, bytesRead: 940 * 256 });
});

test("a scan reads ahead, and keeps what a second one can use", async () => {
  let most = 0;
  const before = async () => {
    most = Math.max(most, array.running);
    await pause(0);
  };
  const [vector, array] = await ramp(200, 128, { before });
  const reads = [];
  for (let pass = 0; pass < 3; pass++) {
    const { bytesRead } = vector.stats();
    expect(firstDifference(await vector.slice(), array.data)).toBe(-1);
    reads.push((vector.stats().bytesRead - bytesRead) / 256);
    if (pass === 0) expect(vector.residentPages().length).toBeLessThanOrEqual(48);
  }
  expect([reads[0], reads[2] < 130, most > 1]).toEqual([200, true, true]);
});

test("stats count hits, faults, evictions and bytes", async () => {
  const [vector] = await ramp(3, 2);
  for (const index of [0, 1, PAGE]) await vector.get(index);
  await vector.set(2 * PAGE, [1, 2]);
  await vector.flushResident();
  expect(vector.stats()).toEqual({ hits: 1, faults: 3, evictions: 1, bytesRead: 512, bytesWritten: 8 });
});

test.each([false, true])(
  "a failure of any one read or write loses nothing (lasting: %s)",
  async (lasting) => {
    for (let failAt = 0; ; failAt++) {
      let calls = 0;
      let healed = false;
      const fault = new Error("bad sector");
      const before = async () => {
        if ((calls++ === failAt || (lasting && calls > failAt)) && !healed) throw fault;
      };
      const [vector, array] = await ramp(6, 2, { before });
      const expected = array.data.slice();
      const steps = [
        ...generate(6, (page) => async () => {
          await vector.set(page * PAGE + 3, 7000);
          expected[page * PAGE + 3] = 7000;
          using hold = await vector.updateRange(page * PAGE + 9, 1);
          expected[page * PAGE + 9] = ++hold.data[0];
        }),
        async () => expect(firstDifference(await vector.slice(), expected)).toBe(-1),
        () => vector.set(0, 1).then(() => expected.set([1])),
        () => vector.close(),
      ];
      for (const step of steps) await step().catch((error) => expect(error).toBe(fault));
      healed = true;
      await vector.close();
      expect([failAt, firstDifference(array.data, expected), array.running]).toEqual([failAt, -1, 0]);
      if (calls <= failAt) return expect(failAt).toBeGreaterThan(15);
    }
  },
);

test("pages go in and out whole, round the cache", async () => {
  const array = inMemory("f64", new Float64Array(2_500_001), { writable: true });
  const vector = await cpuVector(array, { pageBytes: 1 << 19 });
  await vector.set(70_000, -1);
  await vector.preloadPages(1, vector.pageCount, (data, page) => data.fill(page, 1));
  await vector.set(70_001, -2);
  const seen = [];
  await vector.downloadPages(0, vector.pageCount, (data, page) =>
    seen.push([page, data[0], data.at(-1), data.length]),
  );
  expect(seen).toEqual(generate(39, (page) => [page, 0, page, page < 38 ? 65_536 : 9633]));
  expect([[...(await vector.slice(70_000, 70_002))], array.data[70_001], vector.stats().faults]).toEqual([
    [1, -2],
    -2,
    1,
  ]);
});

test("values that do not fit, bad ranges and missing capabilities are refused", async () => {
  const [vector, array] = await ramp(2, 2);
  for (const value of [-1, 2 ** 32, 0.5, Number.NaN, [1, "2"], 2n ** 40n])
    await expect(vector.set(0, value)).rejects.toEqual(failsWith("OUT_OF_RANGE"));
  for (const call of [
    () => vector.get(128),
    () => vector.get(0.5),
    () => vector.set(127, [1, 2]),
    () => vector.fetch([0, 1]),
    () => vector.flush([[-1, 1]]),
    () => vector.prefetch(0, 3),
    () => vector.download(new Float32Array(1)),
    () => vector.runs({ offset: 129 }).next(),
    () => vector.endFlush({}),
  ])
    await expect(call()).rejects.toEqual(failsWith("INVALID_ARGUMENT"));
  for (const call of [
    () => vector.copy("a"),
    () => vector.flush([], { generation: 1 }),
    () => vector.scoreAllPages(0),
  ])
    await expect(call()).rejects.toEqual(failsWith("UNSUPPORTED"));
  await vector.close();
  expect(array.data[0]).toBe(0);
  await using fixed = await cpuVector(inMemory("i64", [5n]), frames(1));
  await expect(fixed.set(0, 1)).rejects.toThrow(/read-only/);
  expect([await fixed.get(0), fixed.pageSpan(0, 1)]).toEqual([5n, 1]);
});

test("disposal tells of writes that it drops, flushed or not", async () => {
  const [vector, array] = await ramp(2, 2);
  await vector.set(0, 5);
  await expect(vector[Symbol.asyncDispose]()).rejects.toEqual(failsWith("UNCOMMITTED"));
  expect(array.ended).toBe("aborted");
});

test("an empty vector has no runs", async () => {
  await using vector = await cpuVector(inMemory("f32", [], { writable: true }));
  expect([await Array.fromAsync(vector.runs()), (await vector.slice()).length]).toEqual([[], 0]);
});

test("calls follow the writes before them, awaited or not", async () => {
  const [vector, array] = await ramp(40, 4, { before: () => pause(0) });
  const results = await Promise.all([
    vector.set(0, 1),
    vector.set(0, 2),
    vector.get(0),
    vector.preload(new Uint32Array(30 * PAGE).fill(3), PAGE),
    vector.set(5 * PAGE, 4),
    vector.slice(5 * PAGE, 5 * PAGE + 2),
    vector.flush([[5 * PAGE, 1]]).then(() => array.data[5 * PAGE]),
    vector.set(39 * PAGE, 5),
  ]);
  expect([results[2], [...results[5]], results[6]]).toEqual([2, [4, 3], 4]);
  await Promise.all([vector.set(20 * PAGE, 6), vector.set(20 * PAGE, 7), vector.close()]);
  expect([0, 5, 20, 39].map((page) => array.data[page * PAGE])).toEqual([2, 4, 7, 5]);
});

test("a set that fails partway is not published", async () => {
  const before = (kind) => kind === "write" && Promise.reject(new Error("disk full"));
  const [vector] = await ramp(10, 2, { before });
  await expect(vector.set(0, new Uint32Array(5 * PAGE))).rejects.toThrow("disk full");
  await expect(vector.close()).rejects.toEqual(failsWith("FAILED"));
});

test("pages can be written from the callback that reads them", async () => {
  const [vector, array] = await ramp(3, 2);
  await vector.downloadPages(0, 3, (data, page) =>
    vector.preload(
      data.map((value) => value + 1),
      page * PAGE,
    ),
  );
  expect(
    firstDifference(
      array.data,
      generate(3 * PAGE, (i) => i + 1),
    ),
  ).toBe(-1);
});
