// In both kinds of page: the built-in jobs need no cross-origin isolation.
import { createArray, openArray } from "@spillway/array-files";
import { cpuVector } from "@spillway/paged-vector/cpu";
import { expect, onTestFinished, test, vi } from "vitest";
import { sameBytes } from "#testing";
import { inMemory } from "../arrays.ts";

const VALUES = Float64Array.from({ length: 3_000_001 }, (_, index) => index % 1001);

function watchTasks() {
  const spy = vi.spyOn(Worker.prototype, "postMessage");
  onTestFinished(() => spy.mockRestore());
  return () =>
    spy.mock.calls.flatMap(([{ method, argument }]) => (method === "runBlockTask" ? [argument.task] : []));
}

test("workers read their own blocks of a File", async () => {
  const getTasks = watchTasks();
  await using input = await cpuVector(await openArray(new File([VALUES], "raw"), { raw: { dtype: "f64" } }));
  expect(await input.statistics({ workers: 3 })).toEqual(await input.statistics({ workers: 1 }));
  expect(await input.reduce({ init: "0", combine: "a + b" }, { workers: 3 })).toBe(
    VALUES.reduce((a, b) => a + b),
  );

  const directory = await navigator.storage.getDirectory();
  const name = `${crypto.randomUUID()}.npy`;
  const file = await directory.getFileHandle(name, { create: true });
  onTestFinished(() => directory.removeEntry(name));
  await using output = await cpuVector(await createArray(file, { dtype: "f64", shape: input.shape }));
  await input.map(output, "sqrt(x) * 2.0", { workers: 3 });
  await output.close();
  await using written = await cpuVector(await openArray(file));
  expect(
    sameBytes(
      await written.slice(),
      VALUES.map((x) => Math.sqrt(x) * 2),
    ),
  ).toBe(true);
  expect(new Set(getTasks().map(({ input }) => input))).toEqual(new Set([undefined]));
});

test("an array of the user's own is sent to workers in blocks", async () => {
  const getTasks = watchTasks();
  await using vector = await cpuVector(inMemory("f64", VALUES));
  expect(await vector.statistics({ workers: 2 })).toMatchObject({ min: 0, max: 1000 });
  expect(getTasks()[0].input).toBeInstanceOf(Uint8Array);
});
