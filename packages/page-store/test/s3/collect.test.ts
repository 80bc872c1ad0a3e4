import { setTimeout as delay } from "node:timers/promises";
import { DeleteObjectCommand, GetObjectCommand, PutObjectCommand } from "@aws-sdk/client-s3";
import { test as anyTest, describe, expect } from "vitest";
import { bytesOf, firstDifference, PAGE, pattern, readAll } from "../support/bytes.ts";
import { expectArrays, fails } from "../support/model.ts";
import { behindProxy, DENIED, hasMinio, isLeaseWrite, isRootWrite, useMinio } from "../support/s3.ts";

const test = anyTest.runIf(hasMinio);
const place = useMinio();

describe("garbage collection", () => {
  const packBytes = async (s3) => (await s3.objects("packs/")).reduce((sum, { Size }) => sum + Size, 0);

  /**
   * Stops the renewals of that many leases, and waits until they have run out. A lease has one renewal in flight at a
   * time, so once one has been refused, no earlier one can still arrive.
   */
  async function pause(proxy, leases) {
    const [refused, { rule }] = [new Set(), proxy];
    proxy.rule = (seen) => (isLeaseWrite(seen) ? refused.add(seen.url) && DENIED : rule(seen));
    await expect.poll(() => refused.size, { timeout: 30_000 }).toBe(leases);
    await delay(400);
  }

  test("removes what nothing uses, and keeps what readers and writers do", async () => {
    const { s3, u, store, array, other, theirs, write, expectStored } = await behindProxy(place(), {
      readOnly: true,
      tiers: [],
    });
    const before = u.slice();
    const busy = await s3.open({ tiers: [] });
    const big = pattern(9 << 20, 9);
    await (await busy.create("big", bytesOf(9, 1 << 20))).write(0, big);
    await (await busy.open("u")).snapshots.copy("old");
    for (let round = 1; round <= 3; round++) {
      await write(theirs, 0, u.length, round);
      await other.commit();
    }
    await busy.refresh();
    await other.gc();
    expect(firstDifference(await readAll(array), before)).toBe(-1);
    await store.close();
    await other.gc();
    await busy.commit();
    expect(busy.stats().bytesWritten).toBeLessThan(big.length + 4 * PAGE);
    await expectArrays(await s3.open({ readOnly: true, leaseMs: 1 }), { big, old: before, u });

    for (const name of ["big", "old"]) await busy.delete(name);
    await busy.close();
    await expect
      .poll(() => other.gc().then(() => packBytes(s3)), { timeout: 30_000 })
      .toBeLessThan(u.length + PAGE);
    await expectStored();
  });

  test("a writer that is paused across it uploads again", async () => {
    const { s3, u, proxy, store, array, other, theirs, write, expectStored } = await behindProxy(place(), {
      leaseMs: 200,
    });
    await write(array, 10, 3 * PAGE, 1);
    await write(theirs, 3 * PAGE + 10, PAGE, 2);
    await other.commit();
    // It stops with its pages uploaded and its root about to be written.
    const [reached, resumed] = [Promise.withResolvers(), Promise.withResolvers()];
    proxy.rule = (seen) => {
      if (isRootWrite(seen)) reached.resolve();
      return isRootWrite(seen) ? resumed.promise : undefined;
    };
    const committing = store.commit();
    await reached.promise;
    await pause(proxy, 1);
    expect((await other.gc()).deletedObjects).toBe(1);
    resumed.resolve();
    await committing;
    await expectStored();
    expect((await (await s3.open()).check()).checkedBytes).toBe(u.length);
  });

  test("a paused writer whose pages are in no tier, and an expired reader, get EXPIRED", async () => {
    const { s3, u, proxy, store, other, theirs, write, expectStored } = await behindProxy(place(), {
      leaseMs: 200,
      tiers: [],
    });
    const reader = await (
      await s3.open({ client: proxy.config, readOnly: true, leaseMs: 200, tiers: [] })
    ).open("u");
    await (await store.create("big", bytesOf(9, 1 << 20))).write(0, pattern(9 << 20, 9));
    await expect.poll(() => packBytes(s3), { timeout: 30_000 }).toBeGreaterThan(8 << 20);
    await write(theirs, 0, u.length, 1);
    await other.commit();
    await pause(proxy, 2);
    expect((await other.gc()).deletedObjects).toBe(2);
    await fails(readAll(reader), "EXPIRED");
    await fails(store.commit(), "EXPIRED");
    await expectStored();
  });

  test("keeps what may lie under a damaged node, so that its object can be put back, and collects the rest", async () => {
    const { s3, store, other, theirs, write, expectStored } = await behindProxy(place(), { tiers: [] });
    await store.close();
    // The array's node moves to a second pack, and most of its pages stay in the first.
    await write(theirs, 0, PAGE, 1);
    await other.commit();
    const pack = { ...s3.at(""), Key: (await s3.objects("packs/"))[1].Key };
    await (await other.create("x", bytesOf(1))).write(0, pattern(PAGE, 2));
    await other.commit();
    await other.delete("x");
    await other.close();
    const { client } = s3.minio;
    const Body = await (await client.send(new GetObjectCommand(pack))).Body.transformToByteArray();
    await client.send(new DeleteObjectCommand(pack));

    const collector = await s3.open();
    const { deletedObjects, freedBytes, keptBytes } = await collector.gc();
    expect([deletedObjects, freedBytes]).toEqual([1, PAGE]);
    expect(keptBytes).toBeGreaterThan(8 * PAGE);
    await client.send(new PutObjectCommand({ ...pack, Body }));
    await expectStored();
    expect(await collector.gc()).toEqual({ deletedObjects: 0, freedBytes: 0 });
  });

  test("goes through listings of over 1,000 objects, and leaves strangers' alone", async () => {
    const { s3, store, expectStored } = await behindProxy(place());
    const put = (key) => s3.minio.client.send(new PutObjectCommand({ ...s3.at(key), Body: "x" }));
    await Promise.all(Array.from({ length: 1010 }, (_, number) => put(`packs/000000000001-${number}`)));
    await put("packs/notes.txt");
    expect(await store.gc()).toEqual({ deletedObjects: 1010, freedBytes: 1010 });
    expect(await s3.objects("packs/")).toHaveLength(2);
    await expectStored();
  });
});
