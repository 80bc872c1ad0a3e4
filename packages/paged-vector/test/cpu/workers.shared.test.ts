import { attachVector, cpuVector } from "@spillway/paged-vector/cpu";
import { expect, test, vi } from "vitest";
import { startThread } from "#testing";
import { firstDifference, generate, inMemory, output } from "../arrays.ts";
import { byHand, failsWith, flag, frames, PAGE, parked, ramp, TASKS } from "./support.ts";

test.each([
  [1, 3, 5],
  [2, 6, 37],
  [3, 40, 200],
])(
  "8 workers match a plain array (seed %i, %i frames, cells of %i)",
  async (seed, frameCount, cellLength) => {
    const [vector, array] = await ramp(60, frameCount);
    const model = new Uint32Array(new SharedArrayBuffer(array.data.byteLength));
    model.set(array.data);
    const data = { task: "model", model, cellLength, seed, steps: 400, maxCount: PAGE };
    await vector.parallel(TASKS, { workers: 8, data });
    await vector.close();
    expect(firstDifference(array.data, model)).toBe(-1);
  },
);

test("a parallel run shares the elements out, uses other vectors, and reports progress", async () => {
  const [vector, array] = await ramp(101, 16);
  const target = output("u32", vector.length);
  const doubled = await cpuVector(target, { pageBytes: 1024, cacheBytes: 4096 });
  const progress = [];
  const sums = await vector.parallel(TASKS, {
    workers: 3,
    data: { task: "double" },
    vectors: { output: doubled },
    onProgress: ({ doneBytes, totalBytes }) => progress.push(doneBytes / totalBytes),
  });
  await doubled.close();
  expect(sums.reduce((a, b) => a + b)).toBe((vector.length * (vector.length - 1)) / 2);
  expect(sums).toEqual(sums.toSorted((a, b) => a - b));
  expect(
    firstDifference(
      target.data,
      array.data.map((value) => 2 * value),
    ),
  ).toBe(-1);
  expect([progress.length > 3, progress.at(-1)]).toEqual([true, 1]);
});

test("statistics are the same on workers, also with more of them than pages", async () => {
  const values = generate(1000, (i) => (i % 97 === 0 ? Number.NaN : 1e9 + Math.sin(i)));
  await using vector = await cpuVector(inMemory("f64", values), { pageBytes: 4096 });
  const { mean, std, ...exact } = await vector.statistics();
  expect(await vector.statistics({ workers: 3 })).toEqual({
    ...exact,
    mean: expect.closeTo(mean, 6),
    std: expect.closeTo(std, 12),
  });
});

test("a request for the whole cache is not starved by small ones", async () => {
  const [vector] = await ramp(40, 4, { timeoutMs: 20_000 });
  const done = flag();
  await vector.parallel(TASKS, { workers: 4, data: { task: "compete", done, frames: 4 } });
  expect(done[0]).toBe(1);
});

test("a worker's mistakes are the owner's errors", async () => {
  const [vector] = await ramp(10, 4);
  expect((await byHand(vector, { task: "mistakes" }).message()).result).toEqual([
    ...["NOT_FETCHED", "NOT_PINNED", "CACHE_TOO_SMALL", "CACHE_TOO_SMALL", "UNSUPPORTED"],
    ...["INVALID_ARGUMENT", "OUT_OF_RANGE", "CLOSED"],
  ]);
  expect(() => attachVector(vector.handle)).toThrow(/own thread/);
  await vector.fetch([[4 * PAGE, 4 * PAGE]]);
});

test("a worker can pin more pages than one reply lists, and copy whole pages", async () => {
  const [vector] = await ramp(3000, 3000);
  const { result } = await byHand(vector, { task: "everything" }).message();
  expect(result).toEqual([
    [
      [1, 64, 64],
      [2, 128, 64],
    ],
    3000 * PAGE - 1,
    3000,
  ]);
  expect([...(await vector.slice(63, 66))]).toEqual([63, 0, 7]);
});

test("a dead worker's pins come back", async () => {
  const [vector] = await ramp(10, 2);
  const worker = await parked(vector, [0, 2 * PAGE]);
  await expect(vector.fetch([[5 * PAGE, 1]], { timeoutMs: 30 })).rejects.toThrow(
    /worker \d+ pins pages 0, 1/,
  );
  const waiting = vector.slice(5 * PAGE, 5 * PAGE + 1);
  await worker.terminate();
  expect([...(await waiting)]).toEqual([5 * PAGE]);
  await vector.close();
});

test("a worker that dies in a write hold fails the vector, and one that detaches keeps its write", async () => {
  const [vector, array] = await ramp(10, 2);
  (await parked(vector, [7, 1], true)).resume();
  await vector.flushResident();
  await vi.waitUntil(async () => (await vector.clearCache()) ?? vector.residentPages().length === 0, 30_000);
  expect(array.data[7]).toBe(99);
  await (await parked(vector, [3, 1], true)).terminate();
  await expect(vector.close()).rejects.toMatchObject({
    code: "FAILED",
    message: expect.stringContaining("write hold"),
  });
  await expect(vector.get(0)).rejects.toEqual(failsWith("FAILED"));
  await vector.discard();
  expect([array.data[3], array.ended]).toEqual([3, "aborted"]);
});

test("closing the vector releases a worker that is waiting for frames", async () => {
  const [vector] = await ramp(10, 1);
  await vector.fetch([[0, 1]]);
  const attached = flag();
  const reply = byHand(vector, { task: "pin", range: [PAGE, 1], attached }).message();
  await vi.waitUntil(() => Atomics.load(attached, 0) === 1, 30_000);
  await expect(vector.fetch([[PAGE, 1]], { timeoutMs: 100 })).rejects.toEqual(failsWith("TIMEOUT"));
  await vector.close();
  expect(await reply).toEqual({ code: "CLOSED" });
});

test("one worker's failure ends the run, and fails the vector only if it was written", async () => {
  const [vector] = await ramp(10, 4);
  const fail = (write) => vector.parallel(TASKS, { workers: 2, data: { task: "fail", write } });
  await expect(fail(false)).rejects.toMatchObject({ name: "RangeError", message: "no good", code: "MINE" });
  expect(await vector.parallel(TASKS, { workers: 1, data: { task: "sum" } })).toEqual([639 * 320]);
  await expect(fail(true)).rejects.toThrow("no good");
  await expect(vector.get(0)).rejects.toEqual(failsWith("FAILED"));
});

test("an abort ends the workers, and a failed read or a bad module reaches the caller", async () => {
  const before = (kind) => kind === "read" && broken && Promise.reject(new Error("bad sector"));
  let broken = false;
  await using vector = await cpuVector(inMemory("u32", new Uint32Array(10 * PAGE), { before }), frames(2));
  const parking = flag();
  const controller = new AbortController();
  const data = { task: "pin", range: [0, 2 * PAGE], flag: parking };
  const run = vector.parallel(TASKS, { workers: 1, data, signal: controller.signal });
  await vi.waitUntil(() => Atomics.load(parking, 0) === 1, 30_000);
  controller.abort("enough");
  await expect(run).rejects.toBe("enough");
  (await vector.fetch([[5 * PAGE, 2 * PAGE]], { timeoutMs: 0 })).unpin();
  broken = true;
  await expect(vector.statistics({ workers: 2 })).rejects.toThrow("bad sector");
  await expect(vector.parallel(new URL("model.ts", TASKS), { workers: 1 })).rejects.toThrow(/default export/);
  await expect(vector.parallel(TASKS, { workers: 0 })).rejects.toEqual(failsWith("INVALID_ARGUMENT"));
});

test("a worker waits for an owner that is busy, and not for one that has ended", async () => {
  const attached = flag();
  const owner = startThread(new URL("owning.ts", import.meta.url), { attached });
  const handle = await owner.message();
  const reply = byHand({ handle }, { task: "get", indices: [0, 256], attached }).message();
  expect(await Promise.race([owner.message(), reply])).toBe("asked");
  await owner.terminate();
  expect(await reply).toEqual({ code: "CLOSED" });
});
