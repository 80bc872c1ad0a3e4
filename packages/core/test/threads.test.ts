import { setTimeout } from "node:timers/promises";
import * as api from "@spillway/core";
import { leaseExclusiveWorker, leaseSharedWorkers, ThreadedIo } from "@spillway/core/threads";
import { expect, onTestFinished, test } from "vitest";
import { createRamp } from "./provider.ts";

const PROGRAM = new URL("provider.ts", import.meta.url).href;
const LENGTH = 64 << 20;

async function getThreadId({ worker, ready }) {
  await ready;
  return worker.call("getThreadId");
}

test("the exports are the documented ones", () => {
  expect(Object.keys(api).sort()).toMatchInlineSnapshot(`
    [
      "ArrayError",
      "DTYPES",
      "FILE_PROVIDER",
      "accountSharedMemory",
      "checkByteRange",
      "checkParts",
      "defineDescriptor",
      "deserializeError",
      "elementCount",
      "getOutputBytes",
      "hasCode",
      "inLanes",
      "itemBytes",
      "limitConcurrency",
      "registerProvider",
      "runKernel",
      "serializeError",
      "unlessAborted",
      "upTo",
      "yieldIfDue",
    ]
  `);
});

test("shared leases reuse workers, and an exclusive lease has its worker to itself", async () => {
  const [first, second] = [leaseSharedWorkers(PROGRAM, 2), leaseSharedWorkers(PROGRAM, 2)];
  const exclusive = leaseExclusiveWorker(PROGRAM);
  const third = leaseSharedWorkers(PROGRAM, 3);
  const ids = await Promise.all(
    [first, second, [exclusive], third].map((leases) => Promise.all(leases.map(getThreadId))),
  );
  expect(new Set([...ids[0], ...ids[1]]).size).toBe(2);
  expect(new Set(ids.flat()).size).toBe(4);
  expect(ids[3]).not.toContain(ids[2][0]);

  await exclusive.worker.terminate();
  await expect(getThreadId(exclusive)).rejects.toThrow(/terminated/);
  for (const lease of [...first, ...second, exclusive, ...third]) lease.release();
  const next = leaseExclusiveWorker(PROGRAM);
  expect(ids[3]).toContain(await getThreadId(next));
  next.release();
});

/** Reads, and checks what it read, until the array's workers have taken a read or `attemptCount` is reached. */
async function readUntilThreaded(array, attemptCount = 3000) {
  const io = new ThreadedIo(array, 3);
  onTestFinished(() => io.close());
  io.prepare(4 * LENGTH);
  const buffers = Array.from(
    { length: 4 },
    () => new Uint32Array(new SharedArrayBuffer(5 << 20), 8, 1_000_003),
  );
  for (let attempt = 0; attempt < attemptCount && array.directBytes < 64 << 20; attempt++) {
    await Promise.all(
      buffers.map(async (words, index) => {
        const start = 1001 * attempt + 3_000_001 * index;
        await io.read(4 * start, new Uint8Array(words.buffer, words.byteOffset, words.byteLength), {});
        expect(words.findIndex((word, offset) => word !== start + offset)).toBe(-1);
      }),
    );
    await setTimeout(1);
  }
}

test("workers fill shared memory, in pieces, through a provider of the user's own", async () => {
  const array = createRamp(LENGTH);
  await readUntilThreaded(array);
  expect(array.directBytes).toBeGreaterThan(0);
});

test("the owner reads when no worker can open the array", async () => {
  const array = createRamp(LENGTH, "cannot open");
  await readUntilThreaded(array, 20);
  expect(array.directBytes).toBe(0);
});

test.each([
  ["cannot read", { code: "EIO" }],
  ["exits", { message: expect.stringContaining("exited with code 3") }],
])("a transfer rejects when its worker %s", async (fault, error) => {
  await expect(readUntilThreaded(createRamp(LENGTH, fault))).rejects.toMatchObject(error);
});
