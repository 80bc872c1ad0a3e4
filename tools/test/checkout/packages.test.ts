import { readFileSync } from "node:fs";
import { join } from "node:path";
import { checkPackage, createPackageFromTarballData } from "@arethetypeswrong/core";
import { readChangesets } from "@changesets/read";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { describe, expect, test } from "vitest";
import { hasBackend, run, temporaryFolder } from "#testing";
import { outsideDependencies, publishedPackages, ROOT, readManifest } from "../../src/workspace.ts";
import { useTarballs } from "../support/tarballs.ts";

const tarballOf = useTarballs();
const contentsOf = (published) => run("tar", ["tzf", tarballOf(published)]).stdout.split("\n");
const fileOf = (published, path) => run("tar", ["xzOf", tarballOf(published), `package/${path}`]).stdout;

describe.each(publishedPackages())("$name", (published) => {
  test("passes publint", async () => {
    const tarball = new Uint8Array(readFileSync(tarballOf(published))).buffer;
    const { messages, pkg } = await publint({ pack: { tarball }, level: "warning" });
    expect(messages.map((message) => formatMessage(message, pkg))).toEqual([]);
  });

  test("has types that are right for ES modules and bundlers", async () => {
    const { types, problems } = await checkPackage(
      createPackageFromTarballData(readFileSync(tarballOf(published))),
    );
    expect(types).toEqual({ kind: "included" });
    expect(
      problems.filter(({ resolutionKind }) => !["node10", "node16-cjs"].includes(resolutionKind)),
    ).toEqual([]);
  });

  test("has the licence, no install script, and nothing that only the workspace understands", () => {
    expect(fileOf(published, "LICENSE")).toBe(readFileSync(join(ROOT, "LICENSE"), "utf8"));
    const text = fileOf(published, "package.json");
    const manifest = JSON.parse(text);
    expect(manifest).toMatchObject({ license: "MIT", type: "module", engines: readManifest(ROOT).engines });
    expect(Object.keys(manifest.scripts ?? {}).filter((name) => name.endsWith("install"))).toEqual([]);
    // npm would compile it.
    expect(contentsOf(published)).not.toContain("package/binding.gyp");
    expect(text).not.toContain("workspace:");
  });

  test("holds no tool of the user's project to a version, which would make npm refuse to install it", () => {
    const { "@aws-sdk/client-s3": _, ...tools } = published.peerDependencies ?? {};
    expect(Object.entries(tools).filter(([, range]) => range !== "*")).toEqual([]);
  });

  test("has a README that opens with one sentence, the install command and an example", () => {
    const [title, sentence, install, example] = fileOf(published, "README.md").split("\n\n");
    expect(title).toBe(`# ${published.name}`);
    expect(sentence).toMatch(/\.$/);
    expect(sentence).not.toMatch(/\.\s/);
    expect(install).toMatch(new RegExp(`^\`\`\`sh\nnpm install (--global )?${published.name}\\s`));
    expect(example).toMatch(published.bin ? /^```sh\n/ : /^```ts\n/);
  });
});

test.runIf(await hasBackend("vulkan"))("native-vk ships its binary", () => {
  const contents = contentsOf(readManifest(join(ROOT, "packages/native-vk")));
  expect(contents).toContain(`package/prebuilds/${process.platform}-${process.arch}/native_vk.node`);
  expect(contents).toContain("package/NOTICE");
});

test("the changesets name only published packages, and every one that has no version yet", async () => {
  const named = (await readChangesets(ROOT)).flatMap(({ releases }) => releases.map(({ name }) => name));
  const packages = publishedPackages();
  expect(named.filter((name) => !packages.some((published) => published.name === name))).toEqual([]);
  expect(packages.filter(({ name, version }) => version === "0.0.0" && !named.includes(name))).toEqual([]);
});

test("the root lists what the packages need, for an install from git", () => {
  const { dependencies, optionalDependencies } = readManifest(ROOT);
  expect({ dependencies, optionalDependencies }, "Run ./run exec pnpm sync").toEqual(outsideDependencies());
});

test.each([[[]], [["a", "b"]], [[join(ROOT, "LICENSE")]]])("./run pack %j is refused in one line", (args) => {
  const { status, stderr } = run(join(ROOT, "run"), ["pack", ...args], { cwd: temporaryFolder() });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^(Usage|Cannot write).*\n$/)]);
});
