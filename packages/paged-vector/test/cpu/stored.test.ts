import { open } from "node:fs/promises";
import { join } from "node:path";
import { createArray, openArray } from "@spillway/array-files/node";
import { openStore } from "@spillway/page-store/node";
import { cpuVector } from "@spillway/paged-vector/cpu";
import { expect, test, vi } from "vitest";
import { runModule, temporaryFolder } from "#testing";
import { firstDifference } from "../arrays.ts";
import { exercise } from "./model.ts";
import { committed, create, LAYOUT, reopen } from "./stored-arrays.ts";
import { byHand, failsWith, flag, frames, PAGE, parked, TASKS } from "./support.ts";

test("8 workers, snapshots and commits on a folder match plain arrays", async () => {
  const folder = temporaryFolder();
  await using store = await openStore(folder, { tiers: [{ kind: "memory", capacityBytes: 8192 }] });
  await using vector = await create(store, "u", 5);
  const model = new Uint32Array(new SharedArrayBuffer(4 * vector.length));
  const snapshots = [];
  for (let seed = 0; seed < 2; seed++) {
    const data = { task: "model", model, cellLength: 21, seed, steps: 150, maxCount: PAGE };
    await vector.parallel(TASKS, { workers: 8, data });
    snapshots.push([await vector.copy(`at ${seed}`), model.slice()]);
    await exercise(vector, model, [[0, model.length]], { seed, steps: 100, maxCount: PAGE });
    await store.commit();
    expect(firstDifference(await committed(folder, "u"), model)).toBe(-1);
  }
  for (const [snapshot, then] of snapshots) expect(firstDifference(await snapshot.slice(), then)).toBe(-1);
});

test("a file is written through a small cache, and appears when closed", async () => {
  const path = join(temporaryFolder(), "a.npy");
  const vector = await cpuVector(await createArray(path, { dtype: "f32", shape: [50, 101] }), frames(3));
  const model = new Float32Array(vector.length);
  await exercise(vector, model, [[0, model.length]], { seed: 1, steps: 200, maxCount: PAGE });
  await expect(open(path)).rejects.toEqual(failsWith("ENOENT"));
  await vector.close();
  await using again = await cpuVector(await openArray(path));
  expect(firstDifference(await again.slice(), model)).toBe(-1);
});

test("elements past 2^32 are read and written", async () => {
  await using store = await openStore();
  await using vector = await cpuVector(
    await store.create("big", { dtype: "u16", shape: [2 ** 45] }),
    frames(2),
  );
  for (const at of [2 ** 30, 2 ** 31, 2 ** 32, 2 ** 45 - 2]) {
    await vector.set(at - 1, [1, 2]);
    await vector.flush([[0, vector.length]]);
    await vector.clearCache();
    expect([...(await vector.slice(at - 2, at + 2))]).toEqual([0, 1, 2, 0]);
  }
  await expect(vector.fetch([[0, vector.length]])).rejects.toEqual(failsWith("CACHE_TOO_SMALL"));
});

test("a snapshot has unflushed writes, goes its own way, and can be restored under pins", async () => {
  await using store = await openStore();
  await using vector = await create(store, "u");
  await vector.set(5, 1);
  await using snapshot = await vector.copy("ckpt");
  await vector.set(5, 2);
  await snapshot.set(6, 3);
  expect([[...(await vector.slice(5, 7))], [...(await snapshot.slice(5, 7))]]).toEqual([
    [2, 0],
    [1, 3],
  ]);
  await expect(vector.copy("ckpt")).rejects.toEqual(failsWith("EXISTS"));
  await vector.fetch([[5, 2]]);
  await store.restore("u", "ckpt");
  expect(() => vector.holdPage(5, 1)).toThrow(/restored/);
  vector.unpin([[5, 2]]);
  expect([...(await vector.slice(5, 7))]).toEqual([1, 3]);
  expect([await snapshot.materializeAll(), await snapshot.materializeAll()]).toEqual([1, 0]);
});

test("every snapshot taken while workers write falls between their holds", async () => {
  await using store = await openStore();
  await using vector = await create(store, "u");
  const stop = flag();
  const replies = [0, 1, 2].map(() => byHand(vector, { task: "transfer", stop }).message());
  const totals = new Set();
  while (totals.size < 30) {
    await using snapshot = await vector.copy("ckpt", { replace: true });
    const [first, last] = [await snapshot.get(0), await snapshot.get(vector.length - 1)];
    expect((first + last) % 2 ** 32).toBe(0);
    totals.add(last);
    await new Promise(setImmediate);
  }
  Atomics.store(stop, 0, 1);
  expect(await Promise.all(replies)).toEqual([{}, {}, {}]);
});

test("a commit waits for write holds and earlier jobs, and says who kept it waiting", async () => {
  const folder = temporaryFolder();
  await using store = await openStore(folder);
  await using vector = await create(store, "u");
  const worker = await parked(vector, [7, 1], true);
  await expect(store.commit({ timeoutMs: 30 })).rejects.toThrow(
    /worker \d+ pins pages 0 and has 1 write hold/,
  );
  const work = [vector.preload([1], 1), store.commit()];
  await new Promise(setImmediate);
  const later = vector.preload([2], 2);
  worker.resume();
  await Promise.all([...work, later]);
  expect([...(await committed(folder, "u")).subarray(0, 8)]).toEqual([0, 1, 0, 0, 0, 0, 0, 99]);
  await store.close();
});

test("a failed vector blocks commits until it is discarded, and then works on from the last one", async () => {
  const folder = temporaryFolder();
  await using store = await openStore(folder);
  await using vector = await create(store, "u");
  await vector.set(0, 1);
  await store.commit();
  await vector.preload([2], 1);
  await (await parked(vector, [0, 1], true)).terminate();
  await expect(store.commit()).rejects.toEqual(failsWith("FAILED"));
  await vector.discard();
  expect([...(await vector.slice(0, 2))]).toEqual([1, 0]);
  await vector.set(1, 3);
  await vector.close();
  expect([...(await committed(folder, "u")).subarray(0, 2)]).toEqual([1, 3]);
});

test("a disposed vector's writes wait in the store, whose disposal tells of them", async () => {
  const folder = temporaryFolder();
  const store = await openStore(folder);
  for (const value of [1, 2]) {
    await using vector = await cpuVector(await store.openOrCreate("u", LAYOUT));
    await store.commit();
    await vector.set(0, value);
  }
  await expect(store[Symbol.asyncDispose]()).rejects.toEqual(failsWith("UNCOMMITTED"));
  expect((await committed(folder, "u"))[0]).toBe(1);
});

test("generations keep two caches in step, and a re-read keeps local writes", async () => {
  await using store = await openStore();
  await using writer = await create(store, "u");
  await using reader = await reopen(store, "u");
  const range = [[0, 4]];
  await reader.get(0);
  await reader.set(1, 50);
  const open = await reader.updateRange(2, 1);
  open.data[0] = 60;
  await expect(reader.fetch(range, { generation: 1, timeoutMs: 20 })).rejects.toEqual(failsWith("TIMEOUT"));
  const waiting = reader.fetch(range, { generation: 1 });
  await writer.set(0, [1, 2, 3, 4, 5]);
  await writer.flush([[0, 5]], { generation: 1 });
  await waiting;
  open.release();
  expect([...reader.holdPage(0, 4).data]).toEqual([1, 50, 60, 4]);
  await writer.set(0, 9);
  await writer.flush(range, { generation: 2 });
  await expect(reader.fetch(range, { generation: 1 })).rejects.toEqual(failsWith("GENERATION_GONE"));
  expect([...(await reader.download(new Uint32Array(1), 0, { generation: 2 }))]).toEqual([9]);
});

test("a worker and another cache take turns on one page", async () => {
  await using store = await openStore();
  await using mine = await create(store, "u");
  await using theirs = await reopen(store, "u");
  const echo = theirs.parallel(TASKS, { workers: 1, data: { task: "echo", rounds: 30 } });
  for (let generation = 1; generation <= 30; generation++) {
    await mine.set(0, (await mine.get(1)) + 1);
    await mine.flush([[0, 1]], { generation });
    (await mine.fetch([[1, 1]], { generation })).unpin();
  }
  await echo;
  expect(await mine.get(1)).toBe(60);
});

test("hints go by the vector's pages, and move the store's", async () => {
  await using store = await openStore(temporaryFolder(), {
    tiers: [{ kind: "memory", capacityBytes: 1 << 20 }],
  });
  await using vector = await cpuVector(await store.create("u", LAYOUT), { pageBytes: 8192 });
  const inMemory = () => store.stats().tiers[0].usedBytes / 4096;
  await vector.set(0, new Uint32Array(vector.length).fill(1));
  await vector.scoreAllPages(0);
  await vector.drainPrefetch();
  expect(inMemory()).toBe(0);
  vector.prefetchNow([
    { page: 1, score: 1 },
    { page: 1, score: 0.5 },
  ]);
  await vector.drainPrefetch();
  await vi.waitFor(() => expect(inMemory()).toBe(2), 30_000);
  expect(() => vector.prefetchNow([{ page: 4, score: 1 }])).toThrow(failsWith("INVALID_ARGUMENT"));
  await store.close();
});

test("memory stays flat when the data grows tenfold, and the process exits by itself", () => {
  const peakMiB = (mib) => {
    const { stdout, stderr, status } = runModule(
      import.meta.url,
      `import { openStore } from "@spillway/page-store/node";
      import { cpuVector } from "@spillway/paged-vector/cpu";
      const store = await openStore();
      const vector = await cpuVector(await store.create("u", { dtype: "f32", shape: [${mib} << 18] }), { cacheBytes: 8 << 20 });
      for await (const run of vector.runs({ overwrite: true })) run.data[0] = 2;
      const { max } = await vector.statistics({ workers: 2 });
      await store.close();
      console.log(max === 2 && process.resourceUsage().maxRSS / 1024);`,
    );
    expect(status, stderr).toBe(0);
    return Number(stdout);
  };
  expect(peakMiB(1000) - peakMiB(100)).toBeLessThan(48);
});

test("scattered elements of a page reach the store in one write", async () => {
  await using store = await openStore(undefined, { tiers: [] });
  await using vector = await cpuVector(await store.create("u", { dtype: "u32", shape: [1024] }));
  for (let at = 0; at < 1024; at += 2) await vector.set(at, at);
  await vector.clearCache();
  expect([store.stats().bytesWritten, vector.stats().bytesWritten]).toEqual([4096, 2048]);
  expect(await vector.slice()).toEqual(Uint32Array.from({ length: 1024 }, (_, at) => (at % 2 ? 0 : at)));
});

test("a vector for one pass has large pages, unless its cache is small or its user chose", async () => {
  await using store = await openStore();
  const pageOf = async (options) => {
    await using vector = await cpuVector(await store.openOrCreate("u", LAYOUT), {
      onePass: true,
      ...options,
    });
    return vector.pageBytes;
  };
  const options = [{ cacheBytes: 2 ** 34 }, { cacheBytes: 1 << 16 }, { pageBytes: 256 }, { onePass: false }];
  expect(await Promise.all(options.map(pageOf))).toEqual([1 << 20, 4096, 256, 4096]);
});
