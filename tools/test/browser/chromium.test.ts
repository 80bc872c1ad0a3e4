import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { run, temporaryFolder } from "#testing";
import { chromiumOptions } from "../../src/browser/chromium.ts";
import { ROOT } from "../../src/workspace.ts";

const bench = (env) =>
  run(
    process.execPath,
    [join(ROOT, "apps/bench/dist/spillway.js"), "bench", "browser", "--quick", "--json"],
    { env },
  );

test("the setting comes before the path, and a wrong one is not passed over", () => {
  const folder = temporaryFolder();
  for (const name of ["google-chrome", "mine"]) writeFileSync(join(folder, name), "", { mode: 0o755 });
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv("PATH", folder);
  const found = ["", join(folder, "mine"), join(folder, "none")].map((setting) => {
    vi.stubEnv("SPILLWAY_CHROMIUM", setting);
    return chromiumOptions()?.executablePath;
  });
  expect(found).toEqual([join(folder, "google-chrome"), join(folder, "mine"), undefined]);
});

test("bench browser says how to give it a browser", () => {
  expect(bench({ SPILLWAY_CHROMIUM: "/nonexistent" })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^spillway: bench browser needs Chromium.*SPILLWAY_CHROMIUM/m),
  });
});

test.runIf(chromiumOptions())("bench browser measures both sides, within its budget", () => {
  const { status, stdout, stderr } = bench();
  expect(status, stderr).toBe(0);
  const { measurements, targets, peakGpuBytes } = JSON.parse(stdout).suites.browser;
  expect(measurements.map(({ role }) => role)).toEqual(["ours", "peer", "ours", "ours"]);
  expect(targets.map(({ measured }) => measured > 0)).toEqual([true, true, true, true]);
  expect(peakGpuBytes).toBeLessThanOrEqual(64 << 20);
});
