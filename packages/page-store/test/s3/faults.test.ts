import { setTimeout as delay } from "node:timers/promises";
import { DeleteObjectCommand, GetObjectCommand, PutObjectCommand } from "@aws-sdk/client-s3";
import { test as anyTest, describe, expect } from "vitest";
import { seededRandom } from "#testing";
import { bytesOf, firstDifference, PAGE, pattern, readAll } from "../support/bytes.ts";
import { expectArrays, fails } from "../support/model.ts";
import {
  behindProxy,
  first,
  hasMinio,
  isPackRead,
  isPackWrite,
  isRootRead,
  isRootWrite,
  useMinio,
} from "../support/s3.ts";

const test = anyTest.runIf(hasMinio);
const place = useMinio();
const SLOW_DOWN = { status: 503, code: "SlowDown" };

describe("a server that misbehaves", () => {
  test("throttling, delays, cut bodies and lost replies at random change nothing", async () => {
    const { u, proxy, store, array, other, theirs, write, expectStored } = await behindProxy(place(), {
      tiers: [],
      attempts: 20,
    });
    const random = seededRandom(1);
    const faults = [SLOW_DOWN, { status: 500, code: "InternalError" }, "lose reply", "cut body"];
    let count = 0;
    proxy.rule = async ({ method }) => {
      await delay(random() * 5);
      if (random() > 0.25) return undefined;
      return faults[count++ % (method === "GET" ? 4 : 3)];
    };
    for (let round = 1; round <= 8; round++) {
      await write(array, 10, 2 * PAGE, round);
      await write(theirs, 2 * PAGE + 10, PAGE, -round);
      await Promise.all([store.commit(), other.commit()]);
      if (round % 4 === 0) await store.gc();
    }
    await store.refresh();
    expect(firstDifference(await readAll(array), u)).toBe(-1);
    await expectStored();
    expect(count).toBeGreaterThan(8);
  });

  test("a conditional write whose reply is lost commits once, even if another has followed it", async () => {
    const { proxy, store, array, other, theirs, write, expectStored } = await behindProxy(place());
    await write(array, 0, 100, 1);
    proxy.rule = first(1, isRootWrite, "lose reply");
    proxy.beforeLoss = async () => {
      await other.refresh();
      await write(theirs, 50, 100, 2);
      await other.commit();
    };
    await store.commit();
    expect(store.stats().seq).toBe(2);
    await write(array, PAGE, 100, 3);
    await store.commit();
    expect(store.stats().seq).toBe(4);
    await expectStored();
  });

  test("a commit that failed but got through does not conflict with itself", async () => {
    const { proxy, store, array, write, expectStored } = await behindProxy(place(), { attempts: 1 });
    await write(array, 0, 100, 1);
    proxy.rule = first(1, isRootWrite, "lose reply");
    await fails(store.commit({ meta: { step: 1 } }), "IO");
    await write(array, 50, 100, 2);
    await store.commit({ meta: { step: 2 } });
    expect(store.meta).toEqual({ step: 2 });
    await expectStored();
  });

  test("the commit after one that failed but got through undoes what has been undone since", async () => {
    const { u, proxy, store, array, other } = await behindProxy(place(), { attempts: 1 });
    const loseCommit = async (options?) => {
      proxy.rule = first(1, isRootWrite, "lose reply");
      await fails(store.commit(options), "IO");
    };
    const expectAsBefore = async (options?) => {
      await store.commit(options);
      await other.refresh();
      expect(other.meta).toEqual({ step: 1 });
      await expectArrays(other, { u });
    };
    await store.commit({ meta: { step: 1 } });
    await array.write(0, pattern(100, 1));
    await loseCommit({ meta: { step: 2, more: true } });
    await array.keeper.revert();
    await expectAsBefore({ meta: { step: 1 } });

    for (const refreshes of [false, true]) {
      await store.create("x", bytesOf(1));
      await loseCommit();
      await store.delete("x");
      if (refreshes) await store.refresh();
      await expectAsBefore();
    }
  });

  test("a commit that is made again keeps the keys of meta that it merged with the first time", async () => {
    const { proxy, store, other } = await behindProxy(place(), { attempts: 2 });
    await other.commit({ meta: { a: 1 } });
    const rootReads = () => proxy.seen.filter(isRootRead);
    const before = rootReads().length;
    proxy.rule = (seen) => (isRootWrite(seen) && rootReads().length > before ? SLOW_DOWN : undefined);
    await fails(store.commit({ meta: { b: 1 } }), "IO");
    expect(store.meta).toEqual({ a: 1 });
    proxy.rule = () => undefined;
    await store.commit({ meta: { b: 1 } });
    expect(store.meta).toEqual({ a: 1, b: 1 });

    await other.commit({ meta: { a: 2 } });
    for (let tries = 0; tries < 2; tries++) await fails(store.commit({ meta: { a: 3, b: 1 } }), "CONFLICT");
    await store.commit({ meta: { ...store.meta, a: 3 } });
    expect(store.meta).toEqual({ a: 3, b: 1 });
  });

  test("one that does not answer holds no wait, stamp or commit past its signal or its timeoutMs", async () => {
    const { proxy, store, array, write, expectStored } = await behindProxy(place());
    const { generations } = array;
    const calls = [
      (options) => generations.wait([[0, 1]], 2, options),
      (options) => generations.stamp([[0, 1]], 1, options),
      (options) => store.commit(options),
      (options) => store.close(options),
    ];
    for (const stalls of [isPackWrite, isRootWrite]) {
      await write(array, 0, 100, proxy.seen.length);
      const answer = Promise.withResolvers();
      proxy.rule = (seen) => (stalls(seen) || isRootRead(seen) ? answer.promise : undefined);
      for (const call of calls) {
        await fails(call({ timeoutMs: 20 }), "TIMEOUT");
        const signal = AbortSignal.timeout(20);
        expect(await call({ signal }).catch((error) => error)).toBe(signal.reason);
      }
      await array.read(0, new Uint8Array(1));
      answer.resolve();
      await store.commit();
      await expectStored();
    }
  });

  test("409 is tried again", async () => {
    const { proxy, store, array, write, expectStored } = await behindProxy(place());
    await write(array, 0, 100, 1);
    proxy.rule = first(2, isRootWrite, { status: 409, code: "ConditionalRequestConflict" });
    await store.commit();
    expect(proxy.seen.filter(isRootWrite)).toHaveLength(3);
    await expectStored();
  });

  test("pages whose upload fails are kept, and go with the next commit", async () => {
    const { u, proxy, store, array, write, expectStored } = await behindProxy(place(), {
      tiers: [],
      attempts: 2,
    });
    await write(array, 10, 3 * PAGE, 1);
    proxy.rule = (seen) => (isPackWrite(seen) ? SLOW_DOWN : undefined);
    await expect(store.commit()).rejects.toThrow(/503 SlowDown, in 2 attempts. It is busy/);
    expect(firstDifference(await readAll(array), u)).toBe(-1);
    proxy.rule = () => undefined;
    await store.commit();
    await expectStored();
  });

  test.each(["cut body", "stall body"])("%s is tried again, and never gives a short page", async (fault) => {
    const { u, proxy, array } = await behindProxy(place(), {
      tiers: [],
      attempts: 3,
      stallMs: fault === "cut body" ? 30_000 : 700,
    });
    await readAll(array);
    proxy.rule = first(1, isPackRead, fault);
    expect(firstDifference(await readAll(array), u)).toBe(-1);
    proxy.rule = (seen) => (isPackRead(seen) ? "cut body" : undefined);
    await fails(readAll(array), "IO");
  });

  test("200 cancelled reads leave no connection wedged", async () => {
    const { u, proxy, array } = await behindProxy(place(), { tiers: [] }, 200);
    await readAll(array);
    proxy.seen.length = 0;
    proxy.rule = (seen) => (isPackRead(seen) ? "stall body" : undefined);
    const cancel = new AbortController();
    const reads = Array.from({ length: 200 }, (_, page) =>
      array
        .read((199 - page) * PAGE, new Uint8Array(PAGE), { signal: cancel.signal })
        .catch((error) => error.name),
    );
    // The SDK's pool has 50 connections.
    await expect.poll(() => proxy.seen.length, { timeout: 30_000 }).toBeGreaterThanOrEqual(50);
    cancel.abort();
    expect(new Set(await Promise.all(reads))).toEqual(new Set(["AbortError"]));
    proxy.rule = () => undefined;
    expect(firstDifference(await readAll(array), u)).toBe(-1);
  });

  test.each([
    ["if-match", "accept"],
    ["if-none-match", "accept"],
    ["if-match", { status: 501, code: "NotImplemented" }],
  ])("one that does not enforce %s is refused", async (header, fault) => {
    const s3 = place();
    const proxy = await s3.proxy();
    proxy.rule = ({ method, headers }) => (method === "PUT" && headers[header] ? fault : undefined);
    await expect(s3.open({ client: proxy.config })).rejects.toThrow(/does not enforce conditional writes/);
    expect(await s3.objects()).toEqual([]);
  });

  test("a damaged or missing object is named, and a missing root is not taken for a new store", async () => {
    const { s3, store, array } = await behindProxy(place(), { tiers: [] });
    const { client } = s3.minio;
    const pack = { ...s3.at(""), Key: (await s3.objects("packs/"))[0].Key };
    const Body = await (await client.send(new GetObjectCommand(pack))).Body.transformToByteArray();
    Body[3 * PAGE] ^= 1;
    await client.send(new PutObjectCommand({ ...pack, Body }));
    await expect(readAll(array)).rejects.toMatchObject({ code: "CORRUPT", details: { array: "u", page: 3 } });
    expect((await store.check()).damage.map(({ page }) => page)).toEqual([3]);
    await client.send(new DeleteObjectCommand(s3.at("root")));
    await fails(s3.open(), "CORRUPT");
    await client.send(new DeleteObjectCommand(pack));
    await fails(readAll(array), "CORRUPT");
  });
});
