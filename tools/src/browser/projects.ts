// The vitest projects that run test files inside Chromium.
import { fileURLToPath } from "node:url";
import { playwright } from "@vitest/browser-playwright";
import type { LaunchOptions } from "playwright";
import type { TestProjectInlineConfiguration } from "vitest/config";
import { evaluatePython } from "../testing/python.ts";
import { chromiumOptions, ISOLATION, NO_CHROMIUM } from "./chromium.ts";

/** These run in both kinds of page, and not in Node. */
const BROWSER_ONLY = "{packages/*,tools}/test/**/*.browser.test.ts";

/** The rest run in Node too. The GPU vector's are here to show that it needs no isolation. */
const IN_PLAIN_PAGE = [
  "packages/slab-alloc/test/range-allocator.test.ts",
  "packages/coherency/test/{checker,choose,model,planner,properties}.test.ts",
  "packages/page-store/test/contract.test.ts",
  "packages/paged-vector/test/{jobs,limits,map-reduce,paged,statistics,stream}.test.ts",
  "packages/paged-vector/test/operations/*.test.ts",
];

const IN_ISOLATED_PAGE = [
  "packages/*/test/**/*.shared.test.ts",
  "packages/slab-alloc/test/{heap,misuse,model,refill,threads}.test.ts",
  "packages/gpu-buffer/test/{borrowed,buffers,kernels,pools,shared,transfers}.test.ts",
  "packages/paged-vector/test/cpu/page-cache.test.ts",
];

function project(
  launchOptions: LaunchOptions,
  isolated: boolean,
  maxWorkers: number,
): TestProjectInlineConfiguration {
  const name = isolated ? "chromium-isolated" : "chromium";
  return {
    extends: false,
    cacheDir: `node_modules/.vite/${name}`,
    resolve: { alias: { "#testing": fileURLToPath(new URL("../testing/page.ts", import.meta.url)) } },
    server: { headers: isolated ? ISOLATION : {} },
    test: {
      include: [BROWSER_ONLY, ...(isolated ? IN_ISOLATED_PAGE : IN_PLAIN_PAGE)],
      provide: { isolated },
      maxWorkers,
      testTimeout: 300_000,
      hookTimeout: 300_000,
      name: `${name}-pages`,
      browser: {
        enabled: true,
        headless: true,
        commands: { evaluatePython: (_context, code: string) => evaluatePython(code) },
        screenshotFailures: false,
        provider: playwright({ launchOptions }),
        instances: [{ browser: "chromium", name }],
      },
    },
  };
}

declare module "vitest" {
  interface ProvidedContext {
    isolated?: boolean;
  }
}

export function browserProjects(maxWorkers: number): TestProjectInlineConfiguration[] {
  const launchOptions = chromiumOptions();
  if (launchOptions) return [false, true].map((isolated) => project(launchOptions, isolated, maxWorkers));
  if (process.env.CI) throw new Error(`CI needs Chromium, which is missing. ${NO_CHROMIUM}`);
  console.warn(`Skipping the tests that need Chromium. ${NO_CHROMIUM}`);
  return [];
}
