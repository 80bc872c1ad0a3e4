import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { type Browser, chromium } from "playwright";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { chromiumOptions } from "../../../tools/src/browser/chromium.ts";

export const launchOptions = chromiumOptions();

/** Starts the playground as `./run playground` does, and a browser, for the suite that calls this. */
export function usePlayground() {
  let server: ChildProcess;
  let browser: Browser;
  const playground = {
    url: undefined,
    /** A page with empty storage. An error that it does not catch, or a request to another host, fails the test. */
    async open(hash = "", setUp = undefined, within = browser) {
      const context = await within.newContext({ viewport: { width: 1280, height: 800 } });
      const problems = [];
      context.on("weberror", (error) => problems.push(error.error()));
      context.on(
        "request",
        (request) => request.url().includes(playground.url) || problems.push(request.url()),
      );
      onTestFinished(async () => {
        await context.close();
        expect(problems).toEqual([]);
      });
      const page = await context.newPage();
      page.setDefaultTimeout(90_000);
      if (setUp) await page.addInitScript(setUp);
      await page.goto(playground.url + hash);
      return page;
    },
  };
  beforeAll(async () => {
    server = spawn("pnpm", ["start", "--port", "0"], {
      cwd: join(import.meta.dirname, ".."),
      env: { ...process.env, NO_COLOR: "1", NODE_ENV: "production" },
      stdio: ["ignore", "pipe", "inherit"],
      detached: true,
    });
    browser = await chromium.launch(launchOptions);
    for await (const line of createInterface(server.stdout)) {
      [playground.url] = /http:\S+/.exec(line) ?? [];
      if (playground.url) return;
    }
    throw new Error("The playground did not start.");
  });
  afterAll(async () => {
    await browser?.close();
    if (server.exitCode !== null) return;
    process.kill(-server.pid);
    await once(server, "exit");
  });
  return playground;
}

/** Waits for the page to have no job, and gives its status. */
export async function settled(page) {
  await page.waitForFunction(() => document.querySelector("#cancel").disabled);
  return page.textContent("#status");
}

export function fields(page, id) {
  return page.$$eval(`#${id} dt`, (terms) =>
    Object.fromEntries(
      terms.map((dt) => [dt.textContent, Number.parseFloat(dt.nextSibling.textContent.replaceAll(",", ""))]),
    ),
  );
}

export function histogram(page) {
  return page.$$eval("#histogram i", (bars) =>
    bars.map(({ title }) => Number.parseInt(title.replaceAll(",", ""), 10)),
  );
}

/** The picture's size, and the brightness of its pixels (of some, if there are many), or null where it is blank. */
export function pixels(page, id) {
  return page.$eval(`#${id} canvas`, (canvas) => {
    const { width, height } = canvas;
    const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
    const levels = Array.from({ length: width * height }, (_, i) =>
      data[4 * i + 3] ? data[4 * i] + data[4 * i + 1] : null,
    );
    return { width, height, levels: levels.length > 10_000 ? levels.filter((_, i) => i % 97 === 0) : levels };
  });
}
