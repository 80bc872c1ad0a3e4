import { expect, test } from "vitest";
import { ramp, TASKS } from "./support.ts";

test("a CPU vector works on any page, and its workers say that they need isolation", async () => {
  const [vector, array] = await ramp(10, 2);
  await vector.set(100, [1, 2]);
  expect(await vector.statistics()).toMatchObject({ count: 640, max: 639 });
  const run = vector.parallel(TASKS, { workers: 1, data: { task: "sum" } });
  if (crossOriginIsolated) expect(await run).toEqual([639 * 320 - 198]);
  else
    await expect(run).rejects.toMatchObject({
      code: "UNSUPPORTED",
      message: expect.stringContaining("cross-origin isolated"),
    });
  await vector.close();
  expect(array.data[101]).toBe(2);
});
