import { relative } from "node:path";
import type { KnipConfig } from "knip";
import { outsideDependencies, publishedPackages, ROOT } from "./tools/src/workspace.ts";
import { sourcesOf } from "./tsup.config.ts";

const TESTS = "test/**/*.test.ts";

export default {
  ignoreExportsUsedInFile: { interface: true, type: true },
  ignoreBinaries: ["apt-get", "cc", "clang-format", "ldd", "minio", "strip"],
  // binding.gyp finds the first, and .changeset/config.json names the schema of the second.
  ignoreDependencies: ["node-addon-api", "@changesets/config"],
  // "#web-worker" only names a build entry. Bundlers find that file by a relative URL.
  ignoreIssues: { "packages/array-files/package.json": ["subpaths"] },
  workspaces: {
    // These are there for an install from git.
    ".": { ignoreDependencies: Object.values(outsideDependencies()).flatMap(Object.keys) },
    tools: { entry: [TESTS, "src/{bundle,pack,check-tables}.ts", "test/browser/app/*.{ts,js}"] },
    ...Object.fromEntries(
      publishedPackages().map((published) => [
        relative(ROOT, published.folder),
        { entry: [TESTS, ...Object.values(sourcesOf(published))] },
      ]),
    ),
  },
} satisfies KnipConfig;
