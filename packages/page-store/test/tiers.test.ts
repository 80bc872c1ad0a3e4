import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ArrayError } from "@spillway/page-store";
import { openStore } from "@spillway/page-store/node";
import { expect, test, vi } from "vitest";
import { temporaryFolder } from "#testing";
import { bytesOf, PAGE, pattern, readAll } from "./support/bytes.ts";
import { expectArrays, fails, slowTier } from "./support/model.ts";

const memory = (pages, score?) => ({ kind: "memory", capacityBytes: pages * PAGE, score });
const pagesIn = (store) => store.stats().tiers.map(({ usedBytes }) => usedBytes / PAGE);

async function hint(array, scores) {
  array.hints.prefetchNow(scores.map(([page, score]) => ({ page, score })));
  await array.hints.drainPrefetch();
}

test("a written page goes to the best tier that its score allows, and hints move it", async () => {
  const gpu = slowTier("gpu", 2 * PAGE);
  await using store = await openStore(undefined, {
    tiers: [{ kind: "folder", capacityBytes: 3 * PAGE }, memory(2), gpu],
  });
  expect(store.stats().tiers.map(({ score }) => score)).toEqual([1, 0.2, 0]);
  const u = await store.create("u", bytesOf(10));
  const bytes = pattern(10 * PAGE, 1).fill(0, 8 * PAGE);
  await u.write(0, bytes.subarray(0, 8 * PAGE));
  expect([pagesIn(store), store.stats().bytesWritten / PAGE]).toEqual([[0, 2, 3], 3]);

  const writes = vi.spyOn(gpu, "write");
  await hint(u, [
    [0, 1],
    [7, 0.3],
    [7, 1],
    [7, 1],
    [9, 1],
  ]);
  expect([pagesIn(store), writes.mock.calls.length]).toEqual([[2, 1, 3], 2]);
  // An equal score pushes nothing out.
  await hint(u, [[6, 1]]);
  expect([pagesIn(store), writes.mock.calls.length]).toEqual([[2, 2, 3], 2]);
  await expectArrays(store, { u: bytes });
  await u.hints.scoreAllPages(0);
  expect(pagesIn(store)).toEqual([0, 0, 0]);
  await expectArrays(store, { u: bytes });
});

test("a promotion pushes out the lowest-scored page, which loses nothing", async () => {
  await using store = await openStore(undefined, { tiers: [memory(2)] });
  const u = await store.create("u", bytesOf(3));
  await u.write(0, pattern(3 * PAGE, 1));
  await hint(u, [
    [1, 0.3],
    [2, 0.9],
  ]);
  const fromHome = [];
  for (const page of [0, 1, 2]) {
    const before = store.stats().bytesRead;
    await u.read(page * PAGE, new Uint8Array(1));
    fromHome.push(store.stats().bytesRead > before);
  }
  expect(fromHome).toEqual([false, true, false]);
  await expectArrays(store, { u: pattern(3 * PAGE, 1) });
});

test("when every tier but the GPU's is full, a write fails whole and nothing is lost", async () => {
  const tiers = [slowTier("gpu", 8 * PAGE), memory(2, 0.9), memory(2)];
  await using store = await openStore(undefined, { tiers, capacityBytes: 3 * PAGE });
  const u = await store.create("u", bytesOf(8));
  const bytes = pattern(8 * PAGE, 1).fill(0, 7 * PAGE);
  await u.write(0, bytes.subarray(0, 7 * PAGE));
  expect(pagesIn(store)).toEqual([0, 2, 2]);
  await fails(u.write(0, pattern(8 * PAGE, 2)), "NO_SPACE");
  await fails(store.commit(), "NO_SPACE");
  await u.hints.scoreAllPages(0);
  await expectArrays(store, { u: bytes });
  await store.delete("u");
  await (await store.create("v", bytesOf(7))).write(0, pattern(7 * PAGE, 3));
  await expectArrays(store, { v: pattern(7 * PAGE, 3) });
});

test("a tier that fails or spoils a page is passed over if the page has a home, and named if not", async () => {
  const gpu = { ...slowTier("gpu", 2 * PAGE), close: vi.fn() };
  const store = await openStore(undefined, { tiers: [gpu, memory(2)] });
  const u = await store.create("u", bytesOf(2));
  await u.write(0, pattern(2 * PAGE, 1));
  vi.spyOn(gpu, "write").mockRejectedValueOnce(new Error("lost"));
  await expect(hint(u, [[0, 1]])).rejects.toThrow("lost");
  await u.hints.scoreAllPages(1);
  await store.commit();
  gpu.bytes.fill(0);
  await expectArrays(store, { u: pattern(2 * PAGE, 1) });

  await u.write(0, pattern(2 * PAGE, 2));
  await u.hints.scoreAllPages(1);
  gpu.bytes.fill(0);
  await expect(readAll(u)).rejects.toMatchObject({ code: "CORRUPT", details: { array: "u", tier: "gpu" } });
  await fails(store.commit(), "CORRUPT");
  await store.close();
  expect(gpu.close).toHaveBeenCalledOnce();
});

test("a config file sets the tiers", async () => {
  const folder = temporaryFolder();
  const config = join(folder, "tiers.json");
  const tiers = [memory(1, 0.4), { kind: "folder", capacityBytes: 2 * PAGE, score: 0.1, path: "fast" }];
  writeFileSync(config, `\ufeff${JSON.stringify({ tiers })}\r\n`);
  await using store = await openStore(undefined, { config });
  await (await store.create("u", bytesOf(4))).write(0, pattern(4 * PAGE, 1));
  expect(store.stats().tiers).toMatchObject([
    { score: 0.4, usedBytes: PAGE },
    { score: 0.1, usedBytes: 2 * PAGE },
  ]);
  expect(readdirSync(folder).sort()).toEqual(["fast", "tiers.json"]);
  for (const text of [
    "{",
    "[]",
    '{"teirs":[]}',
    '{"tiers":{}}',
    '{"tiers":[{"kind":"memory","capacity":1}]}',
  ]) {
    writeFileSync(config, text);
    await expect(openStore(undefined, { config })).rejects.toThrow(/The store config .*tiers.json/);
  }
});

test("small writes cost a page each only without memory, and parts of one write never do", async () => {
  const bytes = pattern(8 * PAGE, 1);
  await using store = await openStore(undefined, { tiers: [memory(2)] });
  const u = await store.create("u", bytesOf(8));
  for (let at = 0; at < bytes.length; at += 64) await u.write(at, bytes.subarray(at, at + 64));
  expect(store.stats().bytesWritten).toBeLessThanOrEqual(2 * bytes.length);
  await expectArrays(store, { u: bytes });

  await using bare = await openStore(undefined, { tiers: [] });
  const w = await bare.create("w", bytesOf(8));
  const edges = Array.from({ length: PAGE }, (_, at) => at);
  await w.writeParts(0, bytes, [...edges, ...edges.map((edge) => edge + 7 * PAGE)]);
  expect(bare.stats().bytesWritten).toBe(2 * PAGE);
  await expectArrays(bare, {
    w: bytes.map((byte, at) => (at % 2 || (at >= PAGE && at < 7 * PAGE) ? 0 : byte)),
  });
  for (const parts of [[1], [2, 1], [-1, 1], [0, 0.5], [0, 9 * PAGE], undefined])
    await fails(w.writeParts(0, bytes, parts), "INVALID_ARGUMENT");
});

test("a write to part of a page goes past a lower tier whose disk is full", async () => {
  const write = () => Promise.reject(new ArrayError("NO_SPACE", "The tier's disk is full."));
  const full = { kind: "folder", capacityBytes: 100 * PAGE, read: async () => {}, write };
  await using store = await openStore(undefined, {
    tiers: [{ kind: "memory", capacityBytes: 2 * PAGE }, full],
  });
  const u = await store.create("u", bytesOf(10));
  const expected = pattern(10 * PAGE, 1);
  await u.write(0, expected);
  for (const page of [5, 6, 7, 0]) {
    await u.write(page * PAGE + 7, new Uint8Array(4));
    expected.fill(0, page * PAGE + 7, page * PAGE + 11);
  }
  await expectArrays(store, { u: expected });
});
