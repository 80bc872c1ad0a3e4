// How a vector and its store meet when either commits, discards, closes or moves on.
import { openStore } from "@spillway/page-store/node";
import { cpuVector } from "@spillway/paged-vector/cpu";
import { expect, test, vi } from "vitest";
import { runModule, temporaryFolder } from "#testing";
import { committed, create, reopen } from "./stored-arrays.ts";
import { byHand, failsWith, flag, PAGE, parked, TASKS } from "./support.ts";

test("a write made as the store closes is refused, or its loss is reported", async () => {
  const store = await openStore(temporaryFolder());
  const [vector, held] = [await create(store, "u"), await create(store, "w")];
  const closing = store.close();
  // By the next turn the cut has been taken, and the commit is waiting for the disk.
  await new Promise(setImmediate);
  held.holdPage(0, 1, { overwrite: true }).release();
  await expect(vector.set(0, 2)).rejects.toEqual(failsWith("CLOSED"));
  await closing;
  await expect(vector.get(0)).rejects.toThrow(/store closed/);
  await expect(held.close()).rejects.toEqual(failsWith("UNCOMMITTED"));
});

test("a deleted array's vector takes no more writes", async () => {
  await using store = await openStore();
  await using vector = await create(store, "u");
  await vector.set(0, 1);
  await store.delete("u");
  await expect(vector.set(0, 2)).rejects.toEqual(failsWith("CLOSED"));
});

test.each([false, true])(
  "discard does the same whether or not the writes were flushed (%s)",
  async (flushed) => {
    await using store = await openStore();
    await using vector = await create(store, "u");
    await using other = await reopen(store, "u");
    await other.set(1, 5);
    await vector.set(0, 1);
    if (flushed) await Promise.all([vector.flushResident(), other.flushResident()]);
    await vector.discard();
    expect([...(await vector.slice(0, 2))]).toEqual([0, 0]);
    await expect(other.close()).rejects.toEqual(failsWith("FAILED"));
  },
);

test("a close whose commit fails can be tried again, or discarded", async () => {
  const folder = temporaryFolder();
  await using store = await openStore(folder);
  const [kept, dropped, busy] = [
    await create(store, "a"),
    await create(store, "b"),
    await cpuVector(await store.create("c", { dtype: "u8", shape: [1] }), { timeoutMs: 20 }),
  ];
  await store.commit();
  const hold = busy.holdPage(0, 1, { overwrite: true });
  for (const vector of [kept, dropped]) {
    await vector.set(0, 1);
    await expect(vector.close()).rejects.toEqual(failsWith("TIMEOUT"));
  }
  hold.release();
  await dropped.discard();
  await kept.close();
  expect([(await committed(folder, "a"))[0], (await committed(folder, "b"))[0]]).toEqual([1, 0]);
});

test("disposal waits for a worker's write hold", async () => {
  await using store = await openStore();
  const vector = await create(store, "u");
  const worker = await parked(vector, [0, 2], true);
  const disposal = vector[Symbol.asyncDispose]();
  expect(await Promise.race([disposal, new Promise((resolve) => setTimeout(resolve, 50, "waiting"))])).toBe(
    "waiting",
  );
  worker.resume();
  await disposal;
  expect(await (await reopen(store, "u")).get(0)).toBe(99);
});

test("commits go through while more workers write than there are frames", async () => {
  await using store = await openStore();
  await using vector = await create(store, "u", 3);
  const stop = flag();
  const replies = [0, 1, 2, 3, 4, 5].map((index) =>
    byHand(vector, { task: "scribble", stop, index }).message(),
  );
  await vi.waitUntil(
    async () => (await vector.get(4 * PAGE)) > 0 && (await vector.get(5 * PAGE)) > 0,
    30_000,
  );
  for (let commit = 0; commit < 20; commit++) await store.commit().then(() => new Promise(setImmediate));
  Atomics.store(stop, 0, 1);
  expect(await Promise.all(replies)).toEqual(Array(6).fill({}));
});

test("a parallel run that only reads neither holds a commit up nor fails the vector", async () => {
  await using store = await openStore();
  await using vector = await create(store, "u");
  const parking = flag();
  const controller = new AbortController();
  const run = vector.parallel(TASKS, {
    workers: 1,
    data: { task: "pin", range: [0, 1], flag: parking },
    signal: controller.signal,
  });
  await vi.waitUntil(() => Atomics.load(parking, 0) === 1, 30_000);
  await vector.set(PAGE, 1);
  await store.commit({ timeoutMs: 30_000 });
  controller.abort("enough");
  await expect(run).rejects.toBe("enough");
  expect(await vector.get(PAGE)).toBe(1);
});

test("after a refresh a reader's vector shows the new commit throughout", async () => {
  const folder = temporaryFolder();
  await using store = await openStore(folder);
  await using writer = await create(store, "u");
  await store.commit();
  await using reading = await openStore(folder, { readOnly: true });
  await using reader = await reopen(reading, "u");
  expect(await reader.get(0)).toBe(0);
  await writer.set(0, new Uint32Array(writer.length).fill(2));
  await writer.flush([[3, 2]], { generation: 1 });
  await store.commit();
  await reading.refresh();
  expect([await reader.get(0), await reader.get(5000)]).toEqual([2, 2]);
  using hold = await reader.updateRange(3, 2, { write: false, generation: 1, timeoutMs: 30_000 });
  expect([...hold.data]).toEqual([2, 2]);
});

test("a vector that nobody disposes is collected, and one with writes is not", () => {
  const { stdout, stderr } = runModule(
    import.meta.url,
    `import { openStore } from "@spillway/page-store/node";
    import { cpuVector } from "@spillway/paged-vector/cpu";
    const store = await openStore();
    const open = async (name) => cpuVector(await store.create(name, { dtype: "u8", shape: [1] }));
    const unused = await open("unused").then(async (vector) => {
      for await (const { data } of vector.runs()) return new WeakRef(data.buffer);
    });
    await open("written").then((vector) => vector.set(0, 8));
    for (let i = 0; i < 5; i++) await new Promise((resolve) => setTimeout(resolve, 5)).then(() => gc());
    await store.commit();
    console.log(unused.deref() === undefined, await (await cpuVector(await store.open("written"))).get(0));
    await store.close();`,
  );
  expect(stdout, stderr).toBe("true 8\n");
});

test("a vector that has written is let go once it, or its store, is closed", () => {
  const { stdout, stderr } = runModule(
    import.meta.url,
    `import { setTimeout } from "node:timers/promises";
    import { openStore } from "@spillway/page-store/node";
    import { cpuVector } from "@spillway/paged-vector/cpu";
    async function written(store, close) {
      const array = await store.openOrCreate("u", { dtype: "f32", shape: [9] });
      const vector = await cpuVector(array);
      await vector.set(0, 1);
      await (close === "vector" ? vector : store).close();
      return new WeakRef(array);
    }
    const kept = await openStore();
    const arrays = [await written(kept, "vector"), await written(await openStore(), "store")];
    for (let tries = 0; tries < 50 && arrays.some((array) => array.deref()); tries++) {
      await setTimeout(10);
      gc();
    }
    console.log(arrays.map((array) => (array.deref() ? "kept" : "gone")).join());
    await kept.close();`,
  );
  expect(stdout.trim(), stderr).toBe("gone,gone");
});
