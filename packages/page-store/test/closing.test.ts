import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { runModule, temporaryFolder } from "#testing";
import { bytesOf, firstDifference, PAGE, readAll } from "./support/bytes.ts";
import { filled, open } from "./support/folder.ts";
import { expectArrays, fails } from "./support/model.ts";

describe("closing", () => {
  test("disposal never publishes, and says so", async () => {
    const { folder, store, u, bytes } = await filled();
    await u.write(0, Uint8Array.of(0));
    await u[Symbol.asyncDispose]();
    await fails(readAll(u), "CLOSED");
    await expect(store[Symbol.asyncDispose]()).rejects.toMatchObject({
      code: "UNCOMMITTED",
      details: { names: ["u"] },
    });
    await fails(store.close(), "CLOSED");
    await fails(store.list(), "CLOSED");
    await expectArrays(await open(folder), { u: bytes });
  });

  test("a handle's close commits only if it wrote, and its abort reverts only then", async () => {
    const { store, u, bytes } = await filled();
    await u.write(0, Uint8Array.of(7));
    await (await store.open("u")).close();
    await (await store.open("u")).abort();
    expect([store.stats().seq, (await readAll(u))[0]]).toEqual([1, 7]);
    await u.keeper.revert();
    await expectArrays(store, { u: bytes });
    u.write(0, Uint8Array.of(8));
    await u.close();
    await (await store.create("v", bytesOf(0))).close();
    expect(store.stats().seq).toBe(3);

    const stopped = await store.open("u");
    await stopped.write(0, Uint8Array.of(9));
    await expect(stopped.close({ signal: AbortSignal.abort() })).rejects.toThrow(/aborted/);
    await expectArrays(store, { u: bytes.with(0, 8), v: [] });
  });

  test("an array that no commit holds reverts to how it was made, and its maker's abort removes it", async () => {
    const { store, u, bytes } = await filled();
    const made = [await store.create("new", bytesOf(1)), await u.snapshots.copy("copy")];
    for (const array of made) {
      await array.write(0, Uint8Array.of(7));
      await array.keeper.revert();
    }
    await expectArrays(store, { u: bytes, copy: bytes, new: new Uint8Array(PAGE) });
    await made[0].abort();
    await (await store.create("unwritten", bytesOf(1))).abort();
    expect(await store.list()).toEqual(["copy", "u"]);
    await store[Symbol.asyncDispose]();
  });

  test("a temporary store spills, drops its writes quietly and leaves no file, even if its process just exits", () => {
    const TMPDIR = temporaryFolder();
    const { status, stdout, stderr } = runModule(
      import.meta.url,
      `import { openStore } from "@spillway/page-store/node";
       for (const disposes of [true, false]) {
         const store = await openStore();
         await (await store.create("u", { dtype: "u8", shape: [33 << 20] })).write(0, new Uint8Array(33 << 20));
         console.log(store.stats().bytesWritten);
         if (disposes) await store[Symbol.asyncDispose]();
         else process.exit();
       }`,
      { TMPDIR },
    );
    expect([status, stdout, stderr]).toEqual([0, "1048576\n1048576\n", ""]);
    expect(readdirSync(TMPDIR)).toEqual([]);
  });
});

describe("a cut", () => {
  /** A cache with one dirty byte. */
  function cacheOn(array, value, beforeDrain = () => {}) {
    const cache = {
      paused: 0,
      invalidated: [],
      drained: false,
      pause() {
        cache.paused++;
        return () => cache.paused--;
      },
      async drain() {
        expect(cache.paused).toBe(1);
        await beforeDrain();
        await array.write(0, Uint8Array.of(value));
        cache.drained = true;
      },
      invalidate: (why) => cache.invalidated.push(`${why}${cache.paused ? ", paused" : ""}`),
    };
    array.keeper.register(cache);
    return cache;
  }

  test("drains until every cache is clean at once", async () => {
    const { folder, store, u, bytes } = await filled();
    const v = await store.create("v", { dtype: "u8", shape: [1] });
    const second = cacheOn(v, 2);
    second.drained = true;
    const first = cacheOn(u, 1, () => {
      second.drained = false;
    });
    await store.close();
    expect([first, second]).toMatchObject(Array(2).fill({ paused: 0, invalidated: ["closed, paused"] }));
    await expectArrays(await open(folder), { u: bytes.with(0, 1), v: [2] });
  });

  test("is not needed for a revert, which tells each handle whether it lost writes", async () => {
    const { store, u, bytes } = await filled();
    const [wrote, dirty, idle] = await Promise.all([1, 2, 3].map(() => store.open("u")));
    const caches = [u, wrote, dirty, idle].map((array) => cacheOn(array, 1));
    caches[1].drained = caches[3].drained = true;
    await wrote.write(0, Uint8Array.of(0));
    await u.keeper.revert(true);
    expect(caches.flatMap((cache) => cache.invalidated)).toEqual(["replaced", "lost", "lost", "replaced"]);
    await expectArrays(store, { u: bytes });
    await wrote.write(1, Uint8Array.of(0));
    await fails(wrote.close(), "FAILED");
    await wrote.abort();
    await expectArrays(store, { u: bytes });
  });

  test("that fails changes nothing, and leaves the store open", async () => {
    const { store, u } = await filled();
    const cache = cacheOn(u, 1, () => Promise.reject(new Error("held")));
    for (const call of [
      () => store.commit({ meta: { a: 1 } }),
      () => u.snapshots.copy("v"),
      () => store.close(),
    ])
      await expect(call()).rejects.toThrow("held");
    expect([cache.paused, store.meta, await store.list()]).toEqual([0, {}, ["u"]]);
    cache.drain = async () => {};
    await fails(store.commit({ timeoutMs: 10 }), "TIMEOUT");
    await fails(store[Symbol.asyncDispose](), "UNCOMMITTED");
  });

  test("comes before a copy and a restore, which voids the target's caches only", async () => {
    const { store, u, bytes } = await filled();
    const cache = cacheOn(u, 1);
    const copy = await u.snapshots.copy("copy");
    const ofCopy = cacheOn(copy, 2);
    await u.write(1, Uint8Array.of(3));
    await store.restore("u", "copy");
    expect([cache.invalidated, ofCopy.invalidated]).toEqual([["replaced, paused"], []]);
    expect(firstDifference(await readAll(u), bytes.with(0, 2))).toBe(-1);
    await store.delete("copy");
    expect(ofCopy.invalidated).toEqual(["discarded"]);
    await expect(readAll(copy)).rejects.toThrow(/"copy" was deleted/);
  });
});
