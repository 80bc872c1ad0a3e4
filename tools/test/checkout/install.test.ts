// Spillway as a user gets it: with npm alone, in an empty folder outside the checkout.
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { hasBackend, hasNumpy, run, temporaryFolder } from "#testing";
import { entryPoints, publishedPackages, ROOT } from "../../src/workspace.ts";
import { blocksOf, writeInputs, writeSample } from "../support/samples.ts";
import { useTarballs } from "../support/tarballs.ts";

const TSC = join(ROOT, "node_modules/.bin/tsc");
const packages = publishedPackages();
const tarballOf = useTarballs();

const node = process.env.SPILLWAY_USER_NODE ?? process.execPath;
const outsidePath = process.env.PATH.split(delimiter).filter((folder) => !folder.includes("node_modules"));
const env = {
  ...Object.fromEntries(
    Object.keys(process.env)
      .filter((name) => /^(npm_(?!config_)|npm_config_user_agent|NODE_PATH)/.test(name))
      .map((name) => [name, undefined]),
  ),
  PATH: [dirname(node), ...outsidePath].join(delimiter),
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_prefer_offline: "true",
  // No registry is asked for our packages: one that the tarballs do not supply is an error.
  "npm_config_@spillway:registry": "file:///nonexistent/",
};

function succeed(cwd, command, ...args) {
  const { status, stdout, stderr } = run(command, args, { cwd, env, timeout: 500_000 });
  expect(status, `${command} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

function newProject(manifest = {}) {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ type: "module", ...manifest }));
  return cwd;
}

/** Node 22 cannot parse `using`, so its users compile their programs. */
const compile = (source) =>
  ts.transpile(source, { target: ts.ScriptTarget.ES2023, module: ts.ModuleKind.ESNext });

const importAll = (published) =>
  entryPoints(published)
    .map(({ specifier }) => `import "${specifier}";`)
    .join("");

function expectStatsOn(backend, cwd) {
  // With --no, npx never fetches a package of that name.
  const result = JSON.parse(
    succeed(cwd, "npx", "--no", "--", "spillway", "stats", "big.npy", "--json", "--backend", backend),
  );
  expect(result).toMatchObject({ backend, shape: [300, 4], count: 1200, mean: 1, std: 0 });
}

describe.runIf(hasNumpy() && (await hasBackend("vulkan")) && (await hasBackend("webgpu")))(
  "installed elsewhere",
  { timeout: 600_000 },
  () => {
    test.each(packages.filter(({ bin }) => !bin))(
      "$name loads with only its own dependencies, and its example runs",
      (published) => {
        const specs = Object.fromEntries(packages.map((each) => [each.name, `file:${tarballOf(each)}`]));
        const cwd = newProject();
        const install = (names) => {
          const dependencies = Object.fromEntries(names.map((name) => [name, specs[name] ?? "*"]));
          writeFileSync(
            join(cwd, "package.json"),
            JSON.stringify({ type: "module", dependencies, overrides: specs }),
          );
          succeed(cwd, "npm", "install");
        };

        const peers = Object.keys(published.peerDependencies ?? {});
        install([published.name, ...peers]);
        succeed(cwd, node, "--input-type=module", "--eval", importAll(published));
        succeed(
          cwd,
          node,
          "--input-type=commonjs",
          "--eval",
          importAll(published).replaceAll(/import (".*?")/g, "require($1)"),
        );

        const page = relative(ROOT, join(published.folder, "README.md"));
        const [command, example] = blocksOf(page);
        const names = command.code.split("\n")[0].split(/ +#/)[0].split(" ").slice(2);
        if (names.length > 1 || peers.length > 0) install(names);
        writeInputs(cwd, page);
        writeSample(cwd, example, compile);
        cpSync(join(cwd, "sample.ts"), join(cwd, "sample.js"));
        succeed(cwd, node, "sample.js");
      },
    );

    test("the command runs from the tarballs on Vulkan, and on WebGPU without the addon", () => {
      const cwd = newProject();
      // npm looks ahead for our packages before it has placed their tarballs, and would retry each for a minute.
      succeed(cwd, "npm", "install", "--fetch-retries=0", ...packages.map(tarballOf));
      const { packages: locked } = JSON.parse(readFileSync(join(cwd, "package-lock.json"), "utf8"));
      const ours = Object.entries(locked).filter(([path]) => /@spillway\/[^/]+$/.test(path));
      expect(ours.map(([, { resolved }]) => resolved.split(":")[0])).toEqual(packages.map(() => "file"));

      // The declarations must stand without the checkout's development dependencies, Node's types aside.
      writeFileSync(join(cwd, "all.ts"), packages.map(importAll).join(""));
      const types = ["--typeRoots", join(ROOT, "node_modules/@types"), "--types", "node"];
      succeed(cwd, TSC, "--noEmit", "--module", "nodenext", "--target", "esnext", ...types, "all.ts");

      // A page's project has neither Node's types nor a `lib` with Disposable.
      const forPages = packages
        .filter(({ name }) => !/native-vk|bench/.test(name))
        .map(importAll)
        .join("");
      writeFileSync(join(cwd, "page.ts"), forPages.replaceAll(/import "[^"]*\/(node|s3)\b[^"]*";/g, ""));
      succeed(cwd, TSC, "--noEmit", "--module", "preserve", "--target", "es2022", "page.ts");

      const page = "apps/bench/README.md";
      writeInputs(cwd, page);
      expectStatsOn("cpu", cwd);
      expectStatsOn("vulkan", cwd);
      succeed(cwd, "sh", "-ec", `PATH=$PWD/node_modules/.bin:$PATH\n${blocksOf(page)[1].code}`);

      for (const absent of ["native-vk/prebuilds", "native-vk"]) {
        rmSync(join(cwd, "node_modules/@spillway", absent), { recursive: true });
        expectStatsOn("webgpu", cwd);
      }
      rmSync(join(cwd, "node_modules/webgpu"), { recursive: true });
      expectStatsOn("cpu", cwd);
    });

    test("the command runs from a git URL, on the Vulkan addon that npm compiles", () => {
      // A repository of the working tree, so that what is not yet committed is tested too.
      const repository = temporaryFolder();
      const git = [
        "--git-dir",
        join(repository, ".git"),
        "--work-tree",
        ROOT,
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
      ];
      succeed(repository, "git", "init");
      succeed(ROOT, "git", ...git, "add", "--all");
      succeed(ROOT, "git", ...git, "commit", "--no-verify", "--no-gpg-sign", "--message=test");

      const cwd = newProject();
      succeed(cwd, "npm", "install", `git+${pathToFileURL(repository)}`);
      expect(existsSync(join(cwd, "node_modules/typescript"))).toBe(false);
      writeInputs(cwd, "README.md");
      expectStatsOn("vulkan", cwd);
      expectStatsOn("webgpu", cwd);
    });
  },
);
