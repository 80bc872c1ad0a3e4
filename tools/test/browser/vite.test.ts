// A user's project, with the packages installed as copies and no Vite configuration at all.
import { cpSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright";
import { createServer, preview } from "vite";
import { describe, expect, onTestFinished, test } from "vitest";
import { hasNumpy, python, run, temporaryFolder } from "#testing";
import { chromiumOptions, ISOLATION } from "../../src/browser/chromium.ts";
import { entryPoints, publishedPackages } from "../../src/workspace.ts";

const launchOptions = chromiumOptions();
const PACKAGES = publishedPackages().filter(({ name }) => !/native-vk|bench/.test(name));
const VITE = fileURLToPath(new URL("bin/vite.js", import.meta.resolve("vite/package.json")));

const SUM = 49_995_000;
const ISOLATED = {
  ranges: 0,
  heap: 1 << 20,
  coherency: "SC",
  url: SUM,
  npz: SUM,
  zarr: SUM,
  worker: SUM,
  store: 2 * SUM,
  cpu: 4999.5,
  parallel: SUM,
};
const refused = expect.stringMatching(/^UNSUPPORTED: .*cross-origin isolated/);
const NOT_ISOLATED = { ...ISOLATED, heap: refused, parallel: refused };

function createProject() {
  const root = temporaryFolder();
  cpSync(join(import.meta.dirname, "app"), root, { recursive: true });
  writeFileSync(join(root, "package.json"), '{ "type": "module" }');
  for (const { name, folder, dependencies = {} } of PACKAGES) {
    const installed = join(root, "node_modules", name);
    for (const part of ["package.json", "dist"])
      cpSync(join(folder, part), join(installed, part), { recursive: true });
    for (const other of Object.keys(dependencies).filter((other) => !other.startsWith("@spillway/"))) {
      const link = join(installed, "node_modules", other);
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(realpathSync(join(folder, "node_modules", other)), link);
    }
  }
  mkdirSync(join(root, "public"));
  python(
    join(root, "public"),
    `import zarr
ramp = np.arange(10000, dtype="u4"); np.save("ramp", ramp); np.savez_compressed("ramp", ramp)
with zarr.storage.ZipStore("ramp.zarr.zip", mode="w") as store: zarr.create_array(store, data=ramp, chunks=(3000,))`,
  );
  return root;
}

async function resultsFrom(server) {
  onTestFinished(() => server.close());
  await using browser = await chromium.launch(launchOptions);
  const page = await browser.newPage();
  await page.goto(server.resolvedUrls.local[0]);
  return await page.evaluate(() => useEverything());
}

describe.runIf(launchOptions && hasNumpy())("with Vite", () => {
  const address = { host: "127.0.0.1", port: 0 };

  test("every entry point for pages builds, and the build works with and without isolation", async () => {
    const root = createProject();
    const entries = PACKAGES.flatMap(entryPoints).filter(({ specifier }) => !/\/(node|s3)\b/.test(specifier));
    const imports = entries.map(({ specifier }) => `() => import("${specifier}")`);
    writeFileSync(join(root, "main.ts"), `globalThis.entries = [${imports}];`, { flag: "a" });
    const { status, stdout, stderr } = run(process.execPath, [VITE, "build"], {
      cwd: root,
      env: { NODE_ENV: "production" },
    });
    expect(status, stderr).toBe(0);
    // Vite only warns of a Node module, and puts an empty one in its place.
    expect(stdout + stderr).not.toMatch(/externalized|browser-external/);

    const serve = (headers) => preview({ root, logLevel: "error", preview: { ...address, headers } });
    expect(await resultsFrom(await serve({}))).toEqual(NOT_ISOLATED);
    expect(await resultsFrom(await serve(ISOLATION))).toEqual(ISOLATED);
  });

  test("the development server, which bundles the packages apart from the page, works too", async () => {
    const server = await createServer({
      root: createProject(),
      logLevel: "error",
      server: { ...address, headers: ISOLATION },
    });
    expect(await resultsFrom(await server.listen())).toEqual(ISOLATED);
  });
});
