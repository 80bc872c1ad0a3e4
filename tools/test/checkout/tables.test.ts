import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { available, NO_DRIVER, run, runModule, temporaryFolder } from "#testing";
import { poseAs } from "../../src/layer/environment.ts";
import { PROFILES } from "../../src/layer/tables.ts";

const script = resolve(import.meta.dirname, "../../../run");
const env = { NO_COLOR: "1", FORCE_COLOR: undefined };

function checkTables(devices) {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, "tables.json"), JSON.stringify({ devices }));
  return run(script, ["tables", "tables.json", "layer/pose"], { cwd, env });
}

test("a malformed table is refused by its place and field", () => {
  const { status, stderr } = checkTables([PROFILES[0], { ...PROFILES[1], deviceType: "GPU", heaps: [] }]);
  expect([status, stderr]).toEqual([
    1,
    expect.stringContaining("Table 1 of tables.json needs a valid deviceType, heaps."),
  ]);
});

const listing = `console.log((await import("@spillway/native-vk")).listAdapters()[0].name)`;
const layerWorks = runModule(import.meta.url, listing, poseAs(PROFILES[0])).stdout.includes(PROFILES[0].id);

describe.runIf(available("the test layer on the software driver", layerWorks))("a table's project", () => {
  test("passes if the layer can pose as it, and fails if not", () => {
    const mine = { ...PROFILES[0], id: "mine", transferQueue: false };
    const { status, stdout, stderr } = checkTables([mine, { ...mine, id: "odd", nonCoherentAtomSize: 48 }]);
    expect(stdout).toMatch(/Test Files +1 failed \| 1 passed/);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/FAIL .*odd/)]);
  });

  test("is skipped without the software driver, and fails then in CI", () => {
    const testWith = (CI) =>
      run(script, ["test", "--project", PROFILES[0].id, "layer/pose"], { env: { ...env, ...NO_DRIVER, CI } });
    expect(testWith(undefined)).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/Test Files +1 skipped/),
    });
    expect(testWith("true")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("CI needs the test layer"),
    });
  });
});
