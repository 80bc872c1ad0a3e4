import { chmod, lstat, readdir, readFile, stat, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createArray, openArray } from "@spillway/array-files/node";
import { DTYPES, itemBytes } from "@spillway/core";
import { InlinePolicy } from "@spillway/core/node";
import { expect, test } from "vitest";
import { hasNumpy, python, runModule, temporaryFolder } from "#testing";
import { bytesOf } from "./support.ts";

const LAYOUT = { dtype: "u8", shape: [4] };

test.runIf(hasNumpy())("numpy reads every dtype and shape that is written", async () => {
  const folder = temporaryFolder();
  const shapes = [[], [0], [6], [2, 3], [1, 2, 3]];
  const expected = [];
  for (const [i, dtype] of DTYPES.entries()) {
    const [shape, transposed] = [shapes[i % shapes.length], i % 2 === 1];
    const array = await createArray(join(folder, `${i}.npy`), { dtype, shape, transposed });
    const bytes = Buffer.alloc(array.length * itemBytes(dtype)).map((_, at) => at + 1);
    await array.write(0, bytes);
    await array.close();
    expected.push([dtype[0], itemBytes(dtype), shape, bytes.toString("hex")]);
  }
  const seen = python(
    folder,
    `
arrays = [np.load(f"{i}.npy").T if i % 2 else np.load(f"{i}.npy") for i in range(${DTYPES.length})]
print(json.dumps([[a.dtype.kind, a.itemsize, a.shape, a.tobytes().hex()] for a in arrays]))`,
  );
  expect(JSON.parse(seen)).toEqual(expected);
});

test("the file takes its name only when closed, through a link and with the old permissions", async () => {
  const folder = temporaryFolder();
  const [real, link] = [join(folder, "real.npy"), join(folder, "link.npy")];
  await writeFile(real, "old");
  await chmod(real, 0o660);
  await symlink(real, link);
  await using array = await createArray(link, LAYOUT);
  array.write(1, Uint8Array.of(5, 6));
  expect(await readFile(real, "utf8")).toBe("old");
  await array.close();
  expect([...(await readFile(real)).subarray(-4)]).toEqual([0, 5, 6, 0]);
  expect([(await lstat(link)).isSymbolicLink(), (await stat(real)).mode & 0o777]).toEqual([true, 0o660]);
  expect(await readdir(folder)).toEqual(["link.npy", "real.npy"]);
  await expect(array.write(0, Uint8Array.of(1))).rejects.toMatchObject({ code: "CLOSED" });
});

test("a link to a file that is not there yet is followed", async () => {
  const folder = temporaryFolder();
  await symlink("real.npy", join(folder, "link.npy"));
  await (await createArray(join(folder, "link.npy"), LAYOUT)).close();
  expect((await stat(join(folder, "real.npy"))).size).toBe(132);
});

test("nothing is left by an abort, a disposal, a failed write or an exit", async () => {
  const folder = temporaryFolder();
  const path = join(folder, "a.npy");
  const written = async () => {
    const array = await createArray(path, LAYOUT);
    await array.write(0, Uint8Array.of(1));
    return array;
  };
  const aborted = await written();
  await aborted.abort();
  await expect(aborted.close()).rejects.toMatchObject({ code: "CLOSED" });
  await expect((await written())[Symbol.asyncDispose]()).rejects.toMatchObject({ code: "UNCOMMITTED" });
  await (await createArray(path, LAYOUT))[Symbol.asyncDispose]();
  await expect((await written()).close({ signal: AbortSignal.abort("late") })).rejects.toBe("late");
  const failed = await written();
  await expect(failed.write(1, Uint8Array.of(1), { signal: AbortSignal.abort("stop") })).rejects.toBe("stop");
  await expect(failed.close()).rejects.toBe("stop");
  const code = `import { createArray } from "@spillway/array-files/node";
    await createArray(${JSON.stringify(path)}, ${JSON.stringify(LAYOUT)}); process.exit(3);`;
  expect(runModule(import.meta.url, code).status).toBe(3);
  expect(await readdir(folder)).toEqual([]);
});

test("a target that cannot be a file is refused at once", async () => {
  const folder = temporaryFolder();
  await expect(createArray(folder, LAYOUT)).rejects.toThrow(/is a folder/);
  await expect(createArray(join(folder, "no/such.npy"), LAYOUT)).rejects.toMatchObject({ code: "NOT_FOUND" });
  await expect(createArray(join(folder, "a.npy"), { dtype: "f32", shape: [-1] })).rejects.toMatchObject({
    code: "INVALID_ARGUMENT",
  });
  expect(await readdir(folder)).toEqual([]);
});

test("transfers made for busy cores give the same bytes, and let the event loop turn", async () => {
  const chunk = 4 << 20;
  const array = await createArray(join(temporaryFolder(), "a.npy"), { dtype: "u8", shape: [8 * chunk] });
  const [from, into] = [Buffer.alloc(chunk), Buffer.alloc(chunk)];
  for (let round = 0; round < 24; round++) {
    let turned = false;
    setImmediate(() => {
      turned = true;
    });
    await array.write((round % 8) * chunk, from.fill(round), { coresBusy: true });
    await array.read((round % 8) * chunk, into, { coresBusy: true });
    expect([into.equals(from), turned]).toEqual([true, true]);
  }
  await array.abort();
});

test("a slow transfer sends the next ones to other threads, for longer each time", () => {
  const policy = new InlinePolicy();
  const fastOnesNeeded = () => {
    let count = 0;
    for (; !policy.allowed; count++) policy.record(4e6, 1, false);
    policy.record(4e6, 8, true);
    return count;
  };
  expect([fastOnesNeeded(), fastOnesNeeded(), fastOnesNeeded()]).toEqual([1, 2, 4]);
});

test("writes cross element 2^32", async () => {
  const path = join(temporaryFolder(), "a.npy");
  const output = await createArray(path, { dtype: "u8", shape: [2 ** 32 + 1] });
  await output.write(2 ** 32 - 1, Uint8Array.of(8, 9));
  await output.close();
  await using input = await openArray(path);
  const bytes = new Uint8Array(3);
  await input.read(2 ** 32 - 2, bytes);
  expect([...bytes]).toEqual([0, 8, 9]);
});

test.each(["a.npy", "a.zarr"])(
  "writing parts of %s keeps what lies between them, even from writes in flight",
  async (name) => {
    const path = join(temporaryFolder(), name);
    const array = await createArray(path, { dtype: "u8", shape: [200_000] });
    const expected = Buffer.alloc(200_000);
    const writeParts = (value, at, parts) => {
      for (let i = 0; i < parts.length; i += 2) expected.fill(value, at + parts[i], at + parts[i + 1]);
      return array.writeParts(at, new Uint8Array(parts.at(-1)).fill(value), parts);
    };
    for (const parts of [[-4, 8], [0, 9], [4, 2], [0]])
      await expect(array.writeParts(0, new Uint8Array(8).fill(9), parts)).rejects.toMatchObject({
        code: "INVALID_ARGUMENT",
      });
    const everyOther = Array.from({ length: 1000 }, (_, i) => 4 * i);
    await Promise.all([
      writeParts(1, 3, everyOther),
      array.write(500, expected.fill(2, 500, 600).subarray(500, 600).map(Number)),
      writeParts(3, 7, [...everyOther, 5000, 6000, 90_000, 90_001, 150_000, 150_100, 150_200, 150_201]),
    ]);
    await array.close();
    await using written = await openArray(path);
    expect((await bytesOf(written)).equals(expected)).toBe(true);
  },
);
