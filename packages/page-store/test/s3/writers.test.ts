import { test as anyTest, expect, vi } from "vitest";
import { seededRandom } from "#testing";
import { bytesOf, firstDifference, PAGE, pattern, readAll } from "../support/bytes.ts";
import { expectArrays, fails, runModel } from "../support/model.ts";
import { hasMinio, useMinio } from "../support/s3.ts";

const test = anyTest.runIf(hasMinio);
const place = useMinio();

/** Stores that all start from one commit of an array "u". */
async function writers(count, pages = 8) {
  const s3 = place();
  const base = pattern(pages * PAGE, 0);
  const maker = await s3.open();
  await (await maker.create("u", bytesOf(pages))).write(0, base);
  await maker.close();
  const stores = await Promise.all(Array.from({ length: count }, () => s3.open()));
  return { s3, base, stores, arrays: await Promise.all(stores.map((store) => store.open("u"))) };
}

test.each([1, 2])("one writer agrees with plain arrays, seed %i", (seed) =>
  runModel(place().open, seed, 200),
);

test("racing writers keep each other's bytes, within one page too", async () => {
  const { s3, base, stores, arrays } = await writers(6);
  await Promise.all(
    arrays.map(async (array, writer) => {
      for (let round = 0; round < 3; round++) {
        const start = PAGE - 200 + 100 * writer + 30 * round;
        base.set(pattern(30, start), start);
        await array.write(start, pattern(30, start));
        await stores[writer].commit({ meta: { ...stores[writer].meta, [writer]: round } });
      }
    }),
  );
  const reader = await s3.open({ readOnly: true });
  await expectArrays(reader, { u: base });
  expect(reader.meta).toEqual({ 0: 2, 1: 2, 2: 2, 3: 2, 4: 2, 5: 2 });
});

test.each([1, 2])(
  "writers that stamp, commit, refresh and collect at random lose nothing, seed %i",
  async (seed) => {
    const pages = 600;
    const { s3, base, stores, arrays } = await writers(3, pages);
    const random = seededRandom(seed);
    const below = (limit) => Math.floor(random() * limit);
    // Stripes of uneven width, each one writer's own. A wide one covers a whole leaf of the tree.
    const edges = [0, 512 * PAGE];
    while (edges.at(-1) < pages * PAGE)
      edges.push(Math.min(pages * PAGE, edges.at(-1) + 1 + below(5 * PAGE)));
    const drafts = stores.map(() => new Map());
    const publish = (draft, stripe) => {
      base.set(draft.get(stripe), edges[stripe]);
      draft.delete(stripe);
    };
    for (let step = 0; step < 120; step++) {
      const stripe = random() < 0.1 ? 0 : below(edges.length - 1);
      const [store, array, draft] = [stores, arrays, drafts].map((each) => each[stripe % 3]);
      const length = edges[stripe + 1] - edges[stripe];
      draft.set(stripe, pattern(length, step + 1));
      await array.write(edges[stripe], draft.get(stripe));
      const roll = below(20);
      if (roll < 5) {
        await array.generations.stamp([[edges[stripe], length]], step);
        publish(draft, stripe);
      } else if (roll < 8) {
        await store.commit();
        for (const each of [...draft.keys()]) publish(draft, each);
      } else if (roll < 9) await store.gc();
      else if (roll < 13) {
        await store.refresh();
        const expected = base.slice();
        for (const [each, bytes] of draft) expected.set(bytes, edges[each]);
        expect(firstDifference(await readAll(array), expected), `seed ${seed}, step ${step}`).toBe(-1);
      }
    }
    await expectArrays(await s3.open({ readOnly: true }), { u: base });
  },
);

test("overlapping writes conflict, and the loser can start again", async () => {
  const { s3, base, stores, arrays } = await writers(2);
  await arrays[0].write(100, pattern(10, 1));
  await arrays[1].write(109, pattern(10, 2));
  await arrays[1].write(5 * PAGE, pattern(10, 2));
  await stores[0].commit();
  await expect(stores[1].commit()).rejects.toMatchObject({
    code: "CONFLICT",
    details: { array: "u", byteOffset: 109, byteLength: 1 },
  });
  base.set(pattern(10, 1), 100);
  await expectArrays(await s3.open(), { u: base });

  await arrays[1].keeper.revert();
  await stores[1].refresh();
  await arrays[1].write(109, pattern(10, 2));
  await stores[1].commit();
  base.set(pattern(10, 2), 109);
  await expectArrays(await s3.open(), { u: base });
});

test("a conflict is found after the log has left the root", async () => {
  const { s3, stores, arrays } = await writers(3, 32);
  await arrays[1].write(20_000, Uint8Array.of(1));
  await arrays[2].write(20_001, Uint8Array.of(2));
  for (let round = 0; round < 3; round++) {
    for (let at = round * 30_000; at < (round + 1) * 30_000; at += 8)
      await arrays[0].write(at, Uint8Array.of(3));
    await stores[0].commit();
  }
  expect((await s3.objects("root"))[0].Size).toBeLessThan(33 << 10);
  await stores[0].gc();
  await fails(stores[1].commit(), "CONFLICT");
  await stores[2].commit();
  expect([...(await readAll(arrays[2])).subarray(20_000, 20_002)]).toEqual([3, 2]);
});

test("changes to a whole array conflict with any write to it", async () => {
  const { stores, arrays } = await writers(4);
  await arrays[0].write(0, Uint8Array.of(1));
  await stores[1].delete("u");
  await stores[2].delete("u");
  await stores[1].commit();
  await fails(stores[0].commit(), "CONFLICT");
  await stores[2].commit();
  const told = [];
  arrays[3].keeper.register({ drained: false, invalidate: (why) => told.push(why) });
  await stores[3].refresh();
  expect(told).toEqual(["lost"]);
  await fails(arrays[3].read(0, new Uint8Array(1)), "CLOSED");
});

test("writers that make the same array share it, and different ones conflict", async () => {
  const s3 = place();
  const [a, b, c] = await Promise.all([s3.open(), s3.open(), s3.open()]);
  await (await a.openOrCreate("u", bytesOf(1))).write(0, Uint8Array.of(1));
  await (await b.openOrCreate("u", bytesOf(1))).write(1, Uint8Array.of(2));
  await c.openOrCreate("u", bytesOf(2));
  await Promise.all([a.commit(), b.commit()]);
  await fails(c.commit(), "CONFLICT");
  expect([...(await readAll(await (await s3.open()).open("u"))).subarray(0, 3)]).toEqual([1, 2, 0]);
});

test("two values for one key of the metadata conflict", async () => {
  const { stores } = await writers(3);
  await stores[0].commit({ meta: { step: 1 } });
  await stores[1].commit({ meta: { step: 1, other: true } });
  await expect(stores[2].commit({ meta: { step: 2 } })).rejects.toMatchObject({
    details: { metaKey: "step" },
  });
  expect(stores[2].meta).toEqual({ step: 1, other: true });
});

test("a stamp commits its own ranges only, and another process's wait sees them", async () => {
  const { s3, base, stores, arrays } = await writers(2);
  const reader = await (await s3.open({ readOnly: true })).open("u");
  const halo = [[PAGE + 10, 20]];
  arrays[0].keeper.register({ drained: false, pause: () => expect.unreachable(), invalidate() {} });
  const outdate = vi.fn();
  reader.keeper.register({ drained: true, outdate, invalidate() {} });
  const waits = [arrays[1], reader].map((array) => array.generations.wait(halo, 1));
  await arrays[0].write(0, pattern(3 * PAGE, 1));
  await arrays[0].generations.stamp(halo, 1);
  await Promise.all(waits);
  expect(outdate).toHaveBeenCalledOnce();
  base.set(pattern(3 * PAGE, 1).subarray(PAGE + 10, PAGE + 30), PAGE + 10);
  for (const array of [arrays[1], reader]) expect(firstDifference(await readAll(array), base)).toBe(-1);

  await fails(arrays[1].generations.wait(halo, 2, { timeoutMs: 30 }), "TIMEOUT");
  await arrays[0].generations.stamp(halo, 3);
  await fails(arrays[1].generations.wait(halo, 2), "GENERATION_GONE");
  await fails(stores[0][Symbol.asyncDispose](), "UNCOMMITTED");
});

test("a snapshot uploads no page, and a commit's requests follow what changed", async () => {
  const costs = [];
  for (const pages of [600, 6000]) {
    const { stores, arrays } = await writers(1, pages);
    const [store] = stores;
    await arrays[0].snapshots.copy("snapshot");
    await store.commit();
    expect(store.stats().bytesWritten).toBe(0);
    await arrays[0].write(PAGE, pattern(PAGE, 1));
    await store.commit();
    const { requests, bytesWritten } = store.stats();
    expect(bytesWritten).toBeLessThan(5 * PAGE);
    costs.push([requests["PUT root"], requests["PUT packs"], requests["GET packs"]]);
  }
  expect(costs).toEqual([
    [2, 1, 2],
    [2, 1, 2],
  ]);
});
