// The checks of the manual that need the compiler or a browser, which the portable bundle lacks.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { chromium } from "playwright";
import { build, preview } from "vite";
import { describe, expect, onTestFinished, test } from "vitest";
import { available, hasNumpy, run, temporaryFolder } from "#testing";
import { chromiumOptions, ISOLATION } from "../../src/browser/chromium.ts";
import { entryPoints, publishedPackages, ROOT } from "../../src/workspace.ts";
import { PAGES, programsFor, SAMPLES, sampleProject, writeInputs, writeSample } from "../support/samples.ts";

test("every sample type-checks", () => {
  const cwd = sampleProject();
  for (const sample of SAMPLES) {
    const folder = join(cwd, sample.page, `line ${sample.line}`);
    mkdirSync(folder, { recursive: true });
    writeSample(folder, sample);
  }
  const compilerOptions = {
    types: ["node", "@webgpu/types"],
    noUncheckedIndexedAccess: false,
    moduleDetection: "force",
  };
  writeFileSync(
    join(cwd, "tsconfig.json"),
    JSON.stringify({ extends: join(ROOT, "tsconfig.base.json"), compilerOptions }),
  );
  expect(run("tsc", [], { cwd })).toMatchObject({ stdout: "", status: 0 });
});

test("every link leads to a file, and to a heading if it names one", () => {
  const read = (path) => readFileSync(join(ROOT, path), "utf8").replace(/^ *```.*?^ *```/gms, "");
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)]
      .filter(([, file, anchor]) => {
        const target = file ? join(dirname(page), file) : page;
        return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test("the API reference has a page for every entry point", () => {
  const folder = join(temporaryFolder(), "api");
  const { status, stdout, stderr } = run(process.execPath, [
    join(ROOT, "tools/src/api-reference.ts"),
    folder,
  ]);
  expect(status, stdout + stderr).toBe(0);
  const index = readFileSync(join(folder, "index.html"), "utf8").replaceAll(/<wbr\/?>/g, "");
  for (const { specifier } of publishedPackages().flatMap(entryPoints))
    expect(index).toContain(`>${specifier}<`);
  expect(readFileSync(join(folder, "functions/_spillway_gpu-buffer.openGpu.html"), "utf8")).toContain(
    "OpenGpuOptions",
  );
});

const launchOptions = chromiumOptions();

describe.runIf(available("Chromium", launchOptions !== undefined) && hasNumpy())("the sample", () => {
  test.each(programsFor("browser"))("at $page:$line runs in Chromium", async (sample) => {
    const root = sampleProject();
    mkdirSync(join(root, "public"));
    writeInputs(join(root, "public"), sample.page);
    writeFileSync(join(root, "public/index.html"), "<!doctype html>");
    writeSample(root, sample);
    const config = {
      root,
      logLevel: "error",
      worker: { format: "es" },
      build: { rolldownOptions: { input: join(root, "sample.ts"), output: { entryFileNames: "sample.js" } } },
      preview: { host: "127.0.0.1", port: 0, headers: ISOLATION },
    };
    await build(config);
    const server = await preview(config);
    onTestFinished(() => server.close());
    const browser = await chromium.launch(launchOptions);
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const uncaught = new Promise((_, reject) => page.on("pageerror", reject));
    await page.goto(server.resolvedUrls.local[0]);
    await expect(
      Promise.race([page.evaluate('import("/sample.js").then(() => "done")'), uncaught]),
    ).resolves.toBe("done");
  });
});
