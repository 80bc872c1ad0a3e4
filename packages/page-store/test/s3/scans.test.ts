import { test as anyTest, expect } from "vitest";
import { firstDifference, PAGE } from "../support/bytes.ts";
import { behindProxy, hasMinio, useMinio } from "../support/s3.ts";

const test = anyTest.runIf(hasMinio);
const place = useMinio();

/** The pack requests of each of three scans over 16 MiB. */
async function requestsByPass(tiers) {
  const { u, store, array } = await behindProxy(place(), { readOnly: true, tiers }, 4096);
  const requests = [];
  for (let pass = 0, before = 0; pass < 3; before += requests[pass++]) {
    const seen = new Uint8Array(u.length);
    for (let at = 0; at < seen.length; at += 16 * PAGE)
      await array.read(at, seen.subarray(at, at + 16 * PAGE));
    expect(firstDifference(seen, u)).toBe(-1);
    requests.push(store.stats().requests["GET packs"] - before);
  }
  return requests;
}

test("a scan reads ahead in large requests, and a second pass makes none", async () => {
  const [cold, ...warm] = await requestsByPass([
    { kind: "memory", capacityBytes: 1 << 20 },
    { kind: "folder", capacityBytes: 16 << 20 },
  ]);
  expect(cold).toBeLessThan(40);
  expect(warm).toEqual([0, 0]);
});

test("a busy tier takes a page at its second reading", async () => {
  const bytes = new Uint8Array(16 << 20);
  const tier = {
    kind: "disk",
    capacityBytes: bytes.length,
    busy: () => true,
    read: async (at, into) => into.set(bytes.subarray(at, at + into.length)),
    write: async (at, from) => bytes.set(from, at),
  };
  const requests = await requestsByPass([tier]);
  expect(requests.map((count) => count > 0)).toEqual([true, true, false]);
});

test("the default tiers keep a first reading when the thread has time to spare", async () => {
  const { store, array } = await behindProxy(place(), { readOnly: true }, 9 << 10);
  await array.read(0, new Uint8Array(32 << 20));
  const kept = () => store.stats().tiers[1].usedBytes;
  const before = kept();
  let at = array.length;
  // Each try comes after a pause, and reads a page that is new.
  const readAnother = () => {
    at -= 2 * PAGE;
    return array.read(at, new Uint8Array(PAGE)).then(kept);
  };
  await expect.poll(readAnother, { interval: 100, timeout: 30_000 }).toBeGreaterThan(before);
});
