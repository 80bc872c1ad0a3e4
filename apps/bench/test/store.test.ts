import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openStore } from "@spillway/page-store/node";
import { describe, expect, test } from "vitest";
import { available, hasNumpy, python, temporaryFolder } from "#testing";
import { foundMinio, startMinio } from "../../../tools/src/minio.ts";
import { expectRefusal, json, spillway } from "./spillway.ts";

const hasMinio = available("MinIO", foundMinio());

function roundTrip(store, env?) {
  const cwd = temporaryFolder();
  python(
    cwd,
    `a = np.arange(3_000_000, dtype=">f4").reshape(1000, 3000); a[300:750] = 0
np.save("grid", a); np.savez("pair", x=np.asfortranarray(a[:5, :7].astype("i2")), y=a[0, 0])`,
  );
  const run = (verb, ...args) => json(cwd, ["store", verb, store, ...args], env);
  expect(run("import", "grid.npy")).toMatchObject({ name: "grid", dtype: "f32", shape: [1000, 3000] });
  run("export", "grid", "a.npy");
  expect(run("check")).toMatchObject({ ok: true, checkedBytes: 12e6 - (4 << 20) });
  expectRefusal(spillway(cwd, ["store", "import", store, "grid.npy"], env), /already has an array "grid"/);
  run("import", "pair.npz", "grid", "--array", "x", "--replace");
  expect(run("ls")).toMatchObject({
    arrays: [{ name: "grid", dtype: "i16", shape: [5, 7] }],
    meta: {},
    commit: 2,
  });
  expect(run("gc").freedBytes).toBeGreaterThan(7e6);
  run("export", "grid", "b.npy");
  const same = `print(np.array_equal(np.load("a.npy"), np.load("grid.npy")), np.array_equal(np.load("b.npy"), np.load("pair.npz")["x"]))`;
  expect(python(cwd, same)).toBe("True True\n");
}

describe.runIf(hasNumpy())("import, export, ls, check and gc", () => {
  test("in a folder", () => roundTrip("data"));

  test.runIf(hasMinio)("on S3", async () => {
    await using minio = await startMinio();
    roundTrip(`${await minio.createBucket()}/data`, minio.env);
  });
});

test("damage is listed and never exported, names stay text, and rm gives the space back", async () => {
  const cwd = temporaryFolder();
  const name = "../\u001b[2Ju";
  const store = await openStore(join(cwd, "data"));
  await (await store.create(name, { dtype: "u8", shape: [1 << 20] })).write(
    0,
    new Uint8Array(1 << 20).fill(1),
  );
  await store.close();
  const pages = join(cwd, "data/spillway.pages");
  writeFileSync(pages, readFileSync(pages).fill(2, 70_000, 70_001));

  expect(spillway(cwd, ["store", "ls", "data"]).stdout).toContain("../\\u{1b}[2Ju");
  const { status, stdout, stderr } = spillway(cwd, ["store", "check", "data", "--json"]);
  expect([status, JSON.parse(stdout).damage]).toEqual([
    1,
    [{ array: name, page: 1, byteOffset: 65536, byteLength: 65536 }],
  ]);
  expect(stderr).toMatch(/page 1 of array/);
  expectRefusal(spillway(cwd, ["store", "export", "data", name, "out.npy"]), /Page 1 of array .* is damaged/);
  expect(existsSync(join(cwd, "out.npy"))).toBe(false);
  json(cwd, ["store", "rm", "data", name]);
  expect(statSync(pages).size).toBe(0);
});

test("a mistaken location makes no store", () => {
  const cwd = temporaryFolder();
  expectRefusal(spillway(cwd, ["store", "gc", "typo"]), /There is no store at typo/);
  expectRefusal(spillway(cwd, ["store", "import", "typo", "missing.npy"]), /missing.npy/);
  expect(existsSync(join(cwd, "typo"))).toBe(false);
});

test.runIf(hasMinio)("bench s3 measures every target, and a second scan makes no request", () => {
  const { targets } = json(".", ["bench", "s3", "--quick"], { AWS_EC2_METADATA_DISABLED: "true" }).suites.s3;
  expect(targets.map(({ measured }) => measured > 0)).toEqual([
    true,
    true,
    true,
    true,
    true,
    false,
    false,
    false,
  ]);
});
