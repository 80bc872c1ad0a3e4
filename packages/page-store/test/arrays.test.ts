import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { openStore } from "@spillway/page-store/node";
import { describe, expect, test } from "vitest";
import { temporaryFolder } from "#testing";
import { bytesOf, PAGE, pattern } from "./support/bytes.ts";
import { filled, open } from "./support/folder.ts";
import { expectArrays, fails } from "./support/model.ts";

describe("arrays", () => {
  test("pages that were never written are zeros and take no space, up to 2^53 bytes", async () => {
    const { folder, store, size } = await filled(0);
    const huge = await store.create("huge", { dtype: "f32", shape: [2 ** 51 - 1] });
    const offsets = [2 ** 31 - 2, 2 ** 32 - 2, 2 ** 34 - 2, 2 ** 53 - 8];
    for (const at of offsets) await huge.write(at, Uint8Array.of(1, 2, 3, 4));
    await huge.snapshots.copy("copy", { sync: true });
    await store.close();
    expect(size()).toBeLessThan(2 << 20);
    const copy = await (await open(folder)).open("copy");
    for (const at of offsets) {
      const into = new Uint8Array(6).fill(9);
      await copy.read(at - 2, into);
      expect([...into]).toEqual([0, 0, 1, 2, 3, 4]);
    }
  });

  test("a name is only text", async () => {
    const parent = temporaryFolder();
    const folder = join(parent, "new/store");
    const names = ["../up", "/", "__proto__", "a\0b\n", "A", "a", "\ud800", "💥".repeat(512)];
    const store = await open(pathToFileURL(folder));
    for (const [at, name] of names.entries())
      await (await store.create(name, { dtype: "u8", shape: [] })).write(0, Uint8Array.of(at));
    await store.close();
    await expectArrays(await open(folder), Object.fromEntries(names.map((name, at) => [name, [at]])));
    expect(readdirSync(parent, { recursive: true })).toHaveLength(5);
  });

  test("mistakes are refused by name, and change nothing", async () => {
    const { folder, store, u, bytes, pagesFile } = await filled();
    await fails(store.create("u", bytesOf(8)), "EXISTS");
    await expect(store.openOrCreate("u", bytesOf(9))).rejects.toThrow(/It is u8 \[32768\], not u8 \[36864\]/);
    await expect(store.open("v")).rejects.toThrow(/no array "v".* holds "u"/);
    for (const call of [
      store.delete("v"),
      store.restore("u", "v"),
      openStore(join(folder, "x"), { readOnly: true }),
    ])
      await fails(call, "NOT_FOUND");
    const cyclic = {};
    cyclic.self = cyclic;
    const invalid = [
      ...["", "x".repeat(1025), 3].map((name) => () => store.create(name, bytesOf(1))),
      ...[2048, 5000, 2 ** 31, "4096"].map(
        (pageBytes) => () => store.create("v", { ...bytesOf(1), pageBytes }),
      ),
      ...[
        [],
        null,
        { a: Number.NaN },
        { a: 1n },
        { a: new Map() },
        { a: new Date(0) },
        { a: [undefined] },
        cyclic,
      ].map((meta) => () => store.commit({ meta })),
      ...["", {}, pagesFile].map((location) => () => openStore(location)),
      () => store.create("v"),
      () => u.write(bytes.length - 1, new Uint8Array(2)),
      () => u.read(-1, new Uint8Array(1)),
      () => u.snapshots.copy("u", { replace: true }),
      () => u.generations.stamp([[0, -1]], 1),
      () => u.generations.wait([[0, 1]], 0.5),
      () => u.hints.scoreAllPages(2),
      async () => u.hints.prefetchNow([{ page: 8, score: 1 }]),
      () => openStore(undefined, { tiers: [{ kind: "tape", capacityBytes: 1 }] }),
      () => openStore(undefined, { capacityBytes: "1GiB" }),
    ];
    for (const call of invalid)
      await expect(call(), String(call)).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
    await fails(openStore("gs://bucket/x"), "UNSUPPORTED");
    await expectArrays(store, { u: bytes });
    await store[Symbol.asyncDispose]();
  });

  test.each([[[]], [undefined]])(
    "a thousand writes at once to parts of one page keep each other's bytes",
    async (tiers) => {
      const { store, u, bytes } = await filled(1, { tiers });
      const shared = new Uint8Array(new SharedArrayBuffer(3000));
      shared.set(pattern(3000, 2));
      await Promise.all(
        Array.from({ length: 1000 }, (_, at) => u.write(3 * at, shared.subarray(3 * at, 3 * at + 3))),
      );
      bytes.set(shared);
      await expectArrays(store, { u: bytes });
    },
  );

  test("a target that is not cached is never read, and a shared source may change under a write", async () => {
    const { store, u } = await filled(512, { tiers: [] });
    const shared = new Uint8Array(new SharedArrayBuffer(512 * PAGE));
    let writing = true;
    const write = u.write(0, shared).finally(() => {
      writing = false;
    });
    while (writing) await new Promise((resolve) => setImmediate(resolve, shared.fill(shared[0] + 1)));
    await write;
    await store.commit();
    expect((await store.check()).damage).toEqual([]);
    const into = Object.assign(new Uint8Array(2 * PAGE), { subarray: () => expect.unreachable() });
    await u.read(0, into);
  });
});

test.each([
  ["commit", (store) => store.commit()],
  ["create", (store, _, ticks) => store.create(`new ${ticks}`, bytesOf(1))],
  ["copy", (_, u, ticks) => u.snapshots.copy(`copy ${ticks}`)],
])("a write that waited behind a %s is not overtaken by a later one", async (_, change) => {
  await using store = await openStore();
  const u = await store.create("u", bytesOf(2));
  for (let ticks = 0; ticks < 30; ticks++) {
    const reading = u.read(PAGE, new Uint8Array(1));
    const calls = [change(store, u, ticks), u.write(0, Uint8Array.of(1))];
    await reading;
    for (let tick = 0; tick < ticks; tick++) await undefined;
    await Promise.all([...calls, u.write(0, Uint8Array.of(2))]);
    const last = new Uint8Array(1);
    await u.read(0, last);
    expect(last[0], `after ${ticks} ticks`).toBe(2);
  }
});
