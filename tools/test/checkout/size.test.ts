import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { expect, test } from "vitest";

/** What a page downloads for everything that a package's main entry exports, with its dependencies. */
async function gzippedBytes(name, external) {
  const input = fileURLToPath(import.meta.resolve(name));
  const { output } = await build({
    configFile: false,
    logLevel: "error",
    build: { write: false, rolldownOptions: { input, external, preserveEntrySignatures: "strict" } },
  });
  return output.reduce((sum, { code }) => sum + gzipSync(code, { level: 9 }).length, 0);
}

test.each([
  ["@spillway/slab-alloc", 10_000, []],
  ["@spillway/coherency", 10_000, []],
  ["@spillway/gpu-buffer", 25_000, [/^wgsl_reflect/]],
])("%s is under %i bytes, minified and gzipped", async (name, limit, external) => {
  const bytes = await gzippedBytes(name, external);
  expect(bytes).toBeLessThan(limit);
  // A build that dropped the exports would pass the limit too.
  expect(bytes).toBeGreaterThan(2000);
});
