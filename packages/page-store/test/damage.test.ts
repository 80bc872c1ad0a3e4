import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bytesOf, PAGE, readAll } from "./support/bytes.ts";
import { filled, open } from "./support/folder.ts";
import { expectArrays, fails } from "./support/model.ts";

describe("damage", () => {
  const spoil = (path, at) => {
    const bytes = readFileSync(path);
    bytes[at] ^= 1;
    writeFileSync(path, bytes);
  };

  test("names the array and page, spares the rest, and ends when the page is written again", async () => {
    const { folder, store, bytes, pagesFile } = await filled();
    await store.close();
    spoil(pagesFile, 5 * PAGE + 1);
    const damaged = await open(folder);
    const u = await damaged.open("u");
    await expect(readAll(u)).rejects.toMatchObject({ code: "CORRUPT", details: { array: "u", page: 5 } });
    await fails(u.write(5 * PAGE, Uint8Array.of(1)), "CORRUPT");
    expect(await damaged.check()).toMatchObject({ checkedBytes: 7 * PAGE, damage: [{ page: 5 }] });
    await u.write(5 * PAGE, bytes.subarray(5 * PAGE, 6 * PAGE));
    await expectArrays(damaged, { u: bytes });
  });

  test("to a node or the file's end is never zeros", async () => {
    const { folder, store, pagesFile } = await filled();
    await store.close();
    truncateSync(pagesFile, 8 * PAGE);
    const damaged = await open(folder);
    await fails(readAll(await damaged.open("u")), "CORRUPT");
    expect((await damaged.check()).damage).toEqual([
      { array: "u", page: 0, byteOffset: 0, byteLength: 8 * PAGE },
    ]);
  });

  test.each([
    [8, undefined],
    [520, []],
  ])(
    "to a node over %i pages stops no reuse, and ends as its pages are written again",
    async (pages, tiers) => {
      const { folder, store, bytes, pagesFile, size } = await filled(pages);
      await store.close();
      // The top node is written last.
      spoil(pagesFile, size() - 1);
      const damaged = await open(folder, { tiers });
      const healthy = await damaged.create("v", bytesOf(64));
      const before = size();
      for (let round = 0; round < 12; round++) {
        await healthy.write(0, new Uint8Array(64 * PAGE).fill(round));
        await damaged.commit();
      }
      expect(size() - before).toBeLessThan(4 * 64 * PAGE);

      const u = await damaged.open("u");
      await fails(u.write(0, Uint8Array.of(1)), "CORRUPT");
      await u.write(0, bytes.subarray(0, PAGE));
      await u.read(0, new Uint8Array(PAGE));
      await damaged.commit();
      await damaged.gc();
      for (const page of [1, pages - 1]) await fails(u.read(page * PAGE, new Uint8Array(1)), "CORRUPT");
      const { damage } = await damaged.check();
      expect(damage.reduce((sum, { byteLength }) => sum + byteLength, 0)).toBe(bytes.length - PAGE);
      await u.write(PAGE, bytes.subarray(PAGE));
      await damaged.commit();
      expect((await damaged.check()).damage).toEqual([]);
      await expectArrays(damaged, { u: bytes, v: new Uint8Array(64 * PAGE).fill(11) });
    },
  );

  test("to one copy of the root is repaired, and to both is never an empty store", async () => {
    const { folder, store, bytes } = await filled();
    await store.close();
    const roots = ["a", "b"].map((copy) => join(folder, `spillway.root-${copy}`));
    for (const root of roots) {
      spoil(root, 60);
      await using repaired = await open(folder);
      await expectArrays(repaired, { u: bytes });
    }
    for (const root of roots) spoil(root, 60);
    for (const readOnly of [true, false]) await fails(open(folder, { readOnly }), "CORRUPT");
    for (const root of roots) truncateSync(root);
    await fails(open(folder), "CORRUPT");
  });
});
