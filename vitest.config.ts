import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";
import { poseAs, VALIDATION } from "./tools/src/layer/environment.ts";
import { type DeviceTable, PROFILES, readTables } from "./tools/src/layer/tables.ts";

const LAYER_TESTS = "tools/test/layer/*.test.ts";
// Tests in a package's subfolders run once, on the machine's own driver.
const GPU_TESTS = [LAYER_TESTS, "packages/{native-vk,gpu-buffer,paged-vector}/test/*.test.ts"];
const COMPACT_TESTS = [
  "tools/test/layer/{pose,placement}.test.ts",
  "packages/gpu-buffer/test/{buffers,shared}.test.ts",
  "packages/paged-vector/test/stream.test.ts",
];

// The default spares a core, which on a machine with two leaves one.
const maxWorkers = Math.min(8, availableParallelism());

const machine: TestProjectInlineConfiguration = {
  extends: true,
  test: {
    name: "machine",
    include: ["{packages,apps}/*/test/**/*.test.ts", "tools/test/**/*.test.ts"],
    exclude: [LAYER_TESTS, "**/*.browser.test.ts"],
    env: VALIDATION,
  },
};

/** Runs those files with the software driver posing as the table's device. */
function posing(profile: DeviceTable, include: string[], vulkanOnly = false): TestProjectInlineConfiguration {
  const provide = { profile, vulkanOnly };
  return {
    extends: true,
    test: { name: profile.id, include, exclude: ["**/*.browser.test.ts"], env: poseAs(profile), provide },
  };
}

// Dawn hides a discrete GPU's heaps and queues from us, so WebGPU would only repeat itself under those.
const profiles = PROFILES.map((profile) => posing(profile, GPU_TESTS, profile.deviceType === "DISCRETE_GPU"));

/** Set by `./run tables`. */
const tablesPath = process.env.SPILLWAY_TABLES;

/** The portable bundle has no browser tools. */
async function browsers(): Promise<TestProjectInlineConfiguration[]> {
  if (!existsSync(new URL("pnpm-workspace.yaml", import.meta.url))) return [];
  const { browserProjects } = await import(new URL("tools/src/browser/projects.ts", import.meta.url).href);
  return browserProjects(maxWorkers);
}

export default defineConfig({
  // Node 22 cannot parse `using`.
  oxc: { target: "node22" },
  resolve: { alias: { "#testing": fileURLToPath(new URL("tools/src/testing.ts", import.meta.url)) } },
  test: {
    // Tests import packages by name and get the built output, loaded by Node as a user's program loads it.
    server: { deps: { external: [/\/dist\//] } },
    maxWorkers,
    // numpy's idle threads spin, for as long as it takes to import.
    env: { OPENBLAS_NUM_THREADS: "1" },
    // These only end a hang. No test takes a fifth of this on two busy cores.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    projects: tablesPath
      ? readTables(tablesPath).map((table) => posing(table, COMPACT_TESTS))
      : [machine, ...profiles, ...(await browsers())],
  },
});
