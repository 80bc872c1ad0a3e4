import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bytesOf, firstDifference, PAGE, pattern, readAll } from "./support/bytes.ts";
import { filled, open } from "./support/folder.ts";
import { expectArrays, fails } from "./support/model.ts";

describe("space", () => {
  test("a snapshot writes nothing, and a commit only what changed", async () => {
    const { folder, store } = await filled(2048);
    await store.close();
    const reopened = await open(folder);
    const u = await reopened.open("u");
    const copy = await u.snapshots.copy("copy");
    await reopened.commit();
    expect(reopened.stats()).toMatchObject({ bytesRead: 0, bytesWritten: 0 });
    await u.write(PAGE, pattern(PAGE, 2));
    await reopened.commit();
    expect(reopened.stats().bytesWritten).toBe(PAGE + (512 + 4) * 24);
    expect(await copy.snapshots.materializeAll()).toBe(2047);
    expect(await u.snapshots.materializeAll()).toBe(0);
    expect(await (await u.snapshots.copy("own", { sync: true })).snapshots.materializeAll()).toBe(0);
  });

  test.each(["commits", "no commits", "reopenings"])(
    "endless rewriting with %s does not grow the folder",
    async (how) => {
      let { folder, store, u, bytes, size } = await filled(256, { tiers: [] });
      for (let round = 0; round < 200; round++) {
        const start = ((round * 37) % 200) * PAGE + 5;
        bytes.set(pattern(50 * PAGE, round), start);
        await u.write(start, bytes.subarray(start, start + 50 * PAGE));
        expect(size()).toBeLessThan((how === "no commits" ? 2.5 : 1.7) * bytes.length);
        if (how === "commits") await store.commit();
        if (how !== "reopenings") continue;
        await store.close();
        store = await open(folder, { tiers: [] });
        u = await store.open("u");
      }
      await expectArrays(store, { u: bytes });
    },
  );

  test("nor do short openings, when all that is free is in pieces smaller than a block", async () => {
    const { folder, store, u, size } = await filled(100);
    await (await store.create("v", bytesOf(1, 16 * PAGE))).write(0, Uint8Array.of(1));
    await store.commit();
    for (let page = 0; page < 100; page += 2) await u.write(page * PAGE, Uint8Array.of(1));
    await store.commit();
    await store.gc();
    await store.close({ meta: { swept: true } });
    const before = size();
    for (let round = 0; round < 24; round++) {
      const again = await open(folder);
      await (await again.open("v")).write(0, Uint8Array.of(round));
      await again.close();
    }
    expect(size() - before).toBeLessThan(8 * 16 * PAGE);
  });

  test("a write that must sweep to find room stays ahead of later reads, writes and commits", async () => {
    const { folder, store, u } = await filled(4, { tiers: [], capacityBytes: 16 * PAGE });
    const reader = () => open(folder, { readOnly: true });
    for (let round = 1; round <= 6; round++) {
      const bytes = pattern(4 * PAGE, round);
      const [, , seen] = await Promise.all([u.write(0, bytes), u.write(0, Uint8Array.of(round)), readAll(u)]);
      expect(firstDifference(seen, bytes.with(0, round))).toBe(-1);
    }
    for (let round = 1; round <= 6; round++) {
      await Promise.all([u.write(0, pattern(4 * PAGE, -round)), store.commit()]);
      await using committed = await reader();
      await expectArrays(committed, { u: pattern(4 * PAGE, -round) });
    }
  });

  test("gc frees the same bytes only once, commits no writes, and leaves the user's files", async () => {
    const { folder, store, u, bytes } = await filled();
    const notes = join(folder, "spillway.reader-notes.txt");
    writeFileSync(notes, "mine");
    await u.write(0, bytes);
    await store.commit();
    await u.write(0, pattern(PAGE, 2));
    expect((await store.gc()).freedBytes).toBe(9 * PAGE);
    await store.discard();
    const reopened = await open(folder);
    expect((await reopened.gc()).freedBytes).toBe(0);
    await expectArrays(reopened, { u: bytes });
    expect(readFileSync(notes, "utf8")).toBe("mine");
  });

  test("a reader keeps its commit while the writer goes on, until it refreshes", async () => {
    const { folder, store, u, bytes, size } = await filled(256);
    const reader = await open(folder, { readOnly: true });
    for (let round = 2; round <= 20; round++) {
      await u.write(0, pattern(bytes.length, round));
      await store.commit({ meta: { round } });
    }
    await expectArrays(reader, { u: bytes });
    expect(size()).toBeLessThan(3.5 * bytes.length);
    const seen = await reader.open("u");
    expect(seen.write).toBeUndefined();
    for (const call of [
      reader.commit(),
      reader.close({ meta: { a: 1 } }),
      reader.delete("u"),
      seen.snapshots.copy("v"),
    ])
      await fails(call, "READ_ONLY");
    await reader.refresh();
    expect([reader.meta, firstDifference(await readAll(seen), pattern(bytes.length, 20))]).toEqual([
      { round: 20 },
      -1,
    ]);
    await reader.close();
    expect(readdirSync(folder)).toHaveLength(3);
  });

  test("a tree larger than its cache is saved as it grows", async () => {
    const { store } = await filled(0, { tiers: [] });
    const sparse = await store.create("sparse", bytesOf(512 * 2500));
    for (let leaf = 0; leaf < 2500; leaf++) await sparse.write(leaf * 512 * PAGE, Uint8Array.of(leaf));
    expect(store.stats().bytesWritten).toBeGreaterThan(2500 * PAGE + 2000 * 512 * 24);
    await store.commit();
    const byte = new Uint8Array(1);
    for (let leaf = 0; leaf < 2500; leaf++) {
      await sparse.read(leaf * 512 * PAGE, byte);
      expect(byte[0]).toBe(leaf % 256);
    }
  });
});
