// Builds the suite's page with Vite, and opens it in Chromium.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import type { Browser, Page } from "playwright-core";
import { MissingTool } from "../../output.ts";
import { withFolder } from "../../sample.ts";

async function loadTools() {
  try {
    return await Promise.all([
      import("playwright-core"),
      import("vite"),
      import("./chromium.ts"),
      import("pidusage"),
    ]);
  } catch (cause) {
    throw new MissingTool("bench browser needs these packages: playwright-core, vite, which and pidusage.", {
      cause,
    });
  }
}

/** Lends a page, on loopback and without cross-origin isolation, that has run page.ts. */
export async function withPage<T>(use: (page: Page, browser: Browser) => Promise<T>): Promise<T> {
  const [{ chromium }, { build, preview }, { findChromium, NO_CHROMIUM }] = await loadTools();
  const launchOptions = findChromium();
  if (!launchOptions) throw new MissingTool(`bench browser needs Chromium. ${NO_CHROMIUM}`);
  return withFolder(async (root) => {
    const config = { root, configFile: false, logLevel: "error" } as const;
    const input = fileURLToPath(import.meta.resolve("#browser-page"));
    await build({ ...config, build: { rolldownOptions: { input, output: { entryFileNames: "page.js" } } } });
    await writeFile(join(root, "dist/index.html"), '<body><script type="module" src="page.js"></script>');
    const server = await preview({ ...config, preview: { host: "127.0.0.1", port: 0 } });
    await using _ = { [Symbol.asyncDispose]: () => server.close() };
    // The command handles signals itself, and then gets here to close the browser.
    await using browser = await chromium.launch({
      ...launchOptions,
      handleSIGINT: false,
      handleSIGTERM: false,
    });
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls!.local[0]!);
    return await use(page, browser);
  });
}

/** The most resident bytes that all the browser's processes together have while `work` runs. */
export async function peakResidentBytes(browser: Browser, work: () => Promise<unknown>): Promise<number> {
  const { default: pidusage } = await import("pidusage");
  const devtools = await browser.newBrowserCDPSession();
  const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
  let peak = 0;
  let running = true;
  const sample = async (): Promise<void> => {
    while (running) {
      const usages = Object.values(await pidusage(processInfo.map(({ id }) => id)));
      peak = Math.max(
        peak,
        usages.reduce((sum, usage) => sum + (usage?.memory ?? 0), 0),
      );
      await setTimeout(20);
    }
  };
  await Promise.all([sample(), work().finally(() => (running = false))]).finally(pidusage.clear);
  return peak;
}
