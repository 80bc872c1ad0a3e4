import { cpSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import * as web from "@spillway/array-files";
import { openArray } from "@spillway/array-files/node";
import { beforeAll, describe, expect, test } from "vitest";
import { python, seededRandom, temporaryFolder } from "#testing";
import { serve } from "./server.ts";
import { bytesOf, hasZarr, refusal, sharedFolder, unevenScan } from "./support.ts";

const CHANGED = refusal("IO", /changed while it was being read/);

describe.runIf(hasZarr())("damaged and changing files", () => {
  const folder = sharedFolder();
  beforeAll(() => {
    python(
      folder,
      `import zarr
a = np.random.default_rng(1).integers(0, 99, (300, 200), "i4")
np.save("plain", a); np.savez("rows", a); np.savez("fortran", np.asfortranarray(a))
records = np.zeros(2, [("head", "i4"), ("tail", "u1", (1 << 20) + 9)])
np.savez("field", r=records); np.savez_compressed("deflated-field", r=records)
group = zarr.open_group("group")
group.create_array("chunks", data=a, chunks=(100, 200)); group.create_array("shards", data=a, chunks=(100, 200), shards=(300, 200))
with zarr.storage.ZipStore("store.zip", mode="w") as zipped:
    zarr.create_array(zipped, data=a, chunks=(300, 200), compressors=None)`,
    );
  });
  const copyOf = (name) => {
    const copy = join(temporaryFolder(), name);
    cpSync(join(folder, name), copy, { recursive: true });
    return copy;
  };

  test.each([["rows.npz"], ["fortran.npz"], ["field.npz", "r.head"], ["store.zip"]])(
    "one changed bit in %s fails a scan in any order, and the next read",
    async (name, array) => {
      const bytes = readFileSync(join(folder, name));
      bytes[bytes.length >> 2] ^= 1;
      const wrongCrc = refusal("BAD_FORMAT", /CRC does not match/);
      for (const open of [openArray, web.openArray]) {
        await using damaged = await open(new Blob([bytes]), { array });
        await expect(unevenScan(damaged, seededRandom(2), 50_000)).rejects.toMatchObject(wrongCrc);
        await expect(bytesOf(damaged, 0, 4)).rejects.toMatchObject(wrongCrc);
      }
    },
  );

  test("a deflated member's CRC is checked though the field ends long before it", async () => {
    const bytes = readFileSync(join(folder, "deflated-field.npz"));
    bytes[bytes.lastIndexOf("PK\x01\x02") + 16] ^= 1;
    await using array = await web.openArray(new Blob([bytes]), { array: "r.head" });
    await expect(bytesOf(array)).rejects.toMatchObject(refusal("BAD_FORMAT", /damaged deflate stream/));
  });

  test("a file that is saved again during a scan fails it", async () => {
    const path = copyOf("plain.npy");
    utimesSync(path, 1, 1);
    await using array = await openArray(path);
    await bytesOf(array, 0, 1000);
    writeFileSync(path, readFileSync(path).fill(7, 128));
    await expect(bytesOf(array, 1000, 239_000)).rejects.toMatchObject(CHANGED);
  });

  test("a local Zarr fails if a chunk is written or the array is deleted, but not for a date in the future", async () => {
    const path = copyOf("group");
    const chunk = join(path, "chunks/c/1/0");
    utimesSync(chunk, 2 ** 32, 2 ** 32);
    await using array = await openArray(path, { array: "chunks" });
    const openedMs = Date.now();
    await bytesOf(array);
    // Some file systems count whole seconds.
    do {
      await setTimeout(10);
      writeFileSync(chunk, readFileSync(chunk));
    } while (statSync(chunk).mtimeMs <= openedMs + 1);
    await expect(bytesOf(array, 80_000, 4)).rejects.toMatchObject(CHANGED);
    rmSync(join(path, "chunks"), { recursive: true });
    await expect(bytesOf(array, 0, 4)).rejects.toMatchObject(CHANGED);
  });

  test("a chunk that is a link to nothing is not the fill value", async () => {
    const path = join(copyOf("group"), "chunks");
    rmSync(join(path, "c/0/0"));
    symlinkSync("../annex/absent", join(path, "c/0/0"));
    await using array = await openArray(path);
    await expect(bytesOf(array)).rejects.toMatchObject(refusal("NOT_FOUND", /c\/0\/0 is a link/));
  });

  const dated = (modified, now) => ({
    "last-modified": new Date(1000 * modified).toUTCString(),
    date: new Date(1000 * now).toUTCString(),
  });
  test.each([
    ["a shard has another ETag", "shards", /\/c\//, { headers: { etag: '"2"' } }],
    ["the metadata has another ETag", "chunks", /json$/, { headers: { etag: '"2"' } }],
    ["a chunk is newer than the opening", "chunks", /\/c\//, { headers: dated(101, 102) }],
    ["the array is deleted", "chunks", /./, { status: 404 }],
  ])("a Zarr on a server fails a scan if %s", async (_, name, where, { status, headers }) => {
    using site = await serve(folder);
    site.fault = (reply) => Object.assign(reply.headers, dated(100, 100));
    await using array = await openArray(`${site.url}/group/`, { array: name });
    await bytesOf(array, 0, 80_000);
    site.fault = (reply, { url }) => {
      Object.assign(reply.headers, dated(100, 102), where.test(url) ? headers : {});
      reply.status = status ?? reply.status;
    };
    await expect(bytesOf(array, 80_000, 160_000)).rejects.toMatchObject(CHANGED);
  });
});
