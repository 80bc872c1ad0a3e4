// The fixtures were written by the first release. Never write them again: a new format gets new ones beside them.
import { cpSync, globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PutObjectCommand } from "@aws-sdk/client-s3";
import { openStore } from "@spillway/page-store/node";
import { expect, test } from "vitest";
import { temporaryFolder } from "#testing";
import { hasMinio, useMinio } from "./support/s3.ts";

const place = useMinio();
const LAST_ROW = 599 * 4096;

function folderFixture() {
  const folder = temporaryFolder();
  cpSync(join(import.meta.dirname, "fixtures/format-1-folder"), folder, { recursive: true });
  return folder;
}

async function expectFixture(open) {
  const store = await open();
  const read = async (name, byteOffset, Type, count) => {
    const values = new Type(count);
    await (await store.open(name)).read(byteOffset, new Uint8Array(values.buffer));
    return [...values];
  };
  // What is stored must also survive new writes and a collection.
  const added = await store.create("added", { dtype: "u8", shape: [1 << 16] });
  await added.write(0, new Uint8Array(1 << 16).fill(1));
  await added.close();
  await store.gc();

  expect([store.meta, await store.list()]).toEqual([
    { step: 7 },
    ["added", "scalar", "snapshot/é", "u", "zeros"],
  ]);
  expect(store.info("u")).toMatchObject({ dtype: "f32", shape: [600, 1024], pageBytes: 4096 });
  for (const name of ["u", "snapshot/é"])
    expect(await read(name, 4088, Float32Array, 4)).toEqual([0, 1.5, 2.5, 0]);
  expect(await read("u", LAST_ROW, Float32Array, 1)).toEqual([8]);
  expect(await read("snapshot/é", LAST_ROW, Float32Array, 1)).toEqual([-7]);
  expect(await read("scalar", 0, Int16Array, 1)).toEqual([513]);
  expect(await read("zeros", 2 ** 39, Uint8Array, 1)).toEqual([0]);
  await (await store.open("u")).generations.wait([[LAST_ROW, 4]], 3, { timeoutMs: 0 });
  expect((await store.check()).damage).toEqual([]);
  await store.close();
}

test("a folder in format 1 opens", () => expectFixture(() => openStore(folderFixture())));

test.runIf(hasMinio)("an S3 store in format 1 opens", async () => {
  const s3 = place();
  const cwd = join(import.meta.dirname, "fixtures/format-1-s3");
  for (const file of globSync(["spillway.root", "spillway.packs/*"], { cwd })) {
    const Body = readFileSync(join(cwd, file));
    await s3.minio.client.send(new PutObjectCommand({ ...s3.at(file.slice("spillway.".length)), Body }));
  }
  await expectFixture(s3.open);
});

test("a later format is refused, and left as it is", async () => {
  const folder = folderFixture();
  const path = join(folder, "spillway.root-a");
  const later = "spillway-store 2 whatever comes then\n";
  for (const copy of "ab") writeFileSync(join(folder, `spillway.root-${copy}`), later);
  await expect(openStore(folder)).rejects.toThrow(/store format 2.*Upgrade/);
  expect(readFileSync(path, "utf8")).toBe(later);
});
