import type { Store } from "@spillway/page-store";
import { deleteStore, openStore } from "@spillway/page-store/browser";
import { expect, onTestFinished, test } from "vitest";
import { bytesOf, PAGE, pattern } from "./support/bytes.ts";
import { expectArrays, fails, runModel } from "./support/model.ts";

const privateRoot = () => navigator.storage.getDirectory();

function newName() {
  const name = `../a/b 💥 ${crypto.randomUUID()}`;
  onTestFinished(() => deleteStore(name));
  return name;
}

test.each([1, 2])("agrees with plain arrays, seed %i", (seed) => {
  const name = newName();
  return runModel((options) => openStore(name, options), seed, 120);
});

test("takes one opener at a time", async () => {
  const name = newName();
  await fails(openStore(name, { readOnly: true }), "NOT_FOUND");
  const store = await openStore(name);
  await store.create("u", { dtype: "u8", shape: [1] });
  await fails(deleteStore(name), "LOCKED");
  await fails(openStore(name), "LOCKED");
  await store.close();
  await using reader = await openStore(name, { readOnly: true });
  await expectArrays(reader, { u: [0] });
});

test("a worker that is ended mid-commit leaves a whole commit, and no lock", async () => {
  const name = newName();
  const worker = new Worker(new URL("support/opfs-writer.ts", import.meta.url), { type: "module" });
  worker.postMessage(name);
  await new Promise((resolve, reject) => {
    worker.onmessage = ({ data: step }) => step === 3 && resolve(worker.terminate());
    worker.onerror = reject;
  });
  let store: Store;
  await expect.poll(async () => (store = await openStore(name)), { timeout: 30_000 }).toBeDefined();
  expect(store.meta.step).toBeGreaterThanOrEqual(3);
  await expectArrays(store, { u: pattern(16 * PAGE, store.meta.step) });
  await store.close();
});

test("damage names its array and page", async () => {
  const folder = await (await privateRoot()).getDirectoryHandle(crypto.randomUUID(), { create: true });
  const store = await openStore(folder);
  await (await store.create("u", bytesOf(4))).write(0, pattern(4 * PAGE, 1));
  await store.close();
  const stream = await (await folder.getFileHandle("spillway.pages")).createWritable({
    keepExistingData: true,
  });
  await stream.write({ type: "write", position: 2 * PAGE, data: "oops" });
  await stream.close();
  await using damaged = await openStore(folder);
  expect((await damaged.check()).damage).toMatchObject([{ array: "u", page: 2 }]);
});

test("a temporary store spills, and removes its folder and those of dead pages", async () => {
  const parent = await (await privateRoot()).getDirectoryHandle("spillway-temporary", { create: true });
  await parent.getDirectoryHandle("left-behind", { create: true });
  const before = await Array.fromAsync(parent.keys());
  const store = await openStore(undefined, { tiers: [{ kind: "memory", capacityBytes: 2 * PAGE }] });
  const [own] = (await Array.fromAsync(parent.keys())).filter((id) => !before.includes(id));
  await (await openStore()).close();
  await (await store.create("u", bytesOf(8))).write(0, pattern(8 * PAGE, 1));
  await expectArrays(store, { u: pattern(8 * PAGE, 1) });
  expect(store.stats().bytesWritten).toBe(6 * PAGE);
  await store[Symbol.asyncDispose]();
  const after = await Array.fromAsync(parent.keys());
  expect([own, "left-behind"].map((id) => id && after.includes(id))).toEqual([false, false]);
});
