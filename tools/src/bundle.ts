// Packs the portable bundle: the built workspace and its tests, with all they need on a bare Linux x64 machine.
import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  globSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, matchesGlob, relative, resolve } from "node:path";
import { ADDON, ROOT } from "./workspace.ts";

const MAX_BYTES = 55 << 20;
const XZ = "xz --x86 --lzma2=preset=6,dict=48MiB,nice=32 --threads=0 --block-size=112MiB";

/** Needed to build, to check the checkout or to drive a browser, and not to run or to test. */
const LEFT_OUT = [
  "@{arethetypeswrong,biomejs,changesets,esbuild,types}/*",
  "{turbo,tsup,typescript,typedoc,knip,publint,esbuild,node-gyp,node-addon-api,lightningcss*}",
  "{playwright*,@vitest/browser*,@vitest/ui,@spillway/playground}",
];
/** Patterns for tar: other platforms' binaries, files that Node never loads, and what needs the checkout. */
const EXCLUDED = [
  ...["darwin-*", "win32-*", "linux-arm*", "android-*", "ios-*"].map(
    (platform) => `node_modules/*/${platform}`,
  ),
  ...[
    "*.map",
    "node_modules/*.bare",
    "node_modules/*.d.[cm]ts",
    "node_modules/*.d.ts",
    "node_modules/*/dist-es",
  ],
  ...["apps/playground", "tools/test/browser", "tools/test/checkout"],
];
/** These come with the C library, and must be the machine's own. */
const SYSTEM_LIBRARY = /^(ld-linux|lib(c|m|dl|rt|pthread)\.so)/;
const LAYER = "VkLayer_khronos_validation";

/** Adds the links in a node_modules folder, and what they lead to in pnpm's store, as paths from the root. */
function addDependencies(modules: string, paths: Set<string>): void {
  for (const name of globSync(["[!@.]*", "@*/*"], { cwd: modules })) {
    const link = join(modules, name);
    if (
      LEFT_OUT.some((pattern) => matchesGlob(name, pattern)) ||
      paths.has(relative(ROOT, link)) ||
      !existsSync(link)
    )
      continue;
    paths.add(relative(ROOT, link));
    const target = realpathSync(link);
    if (target !== link && target.includes("/.pnpm/"))
      addDependencies(target.slice(0, target.lastIndexOf("/node_modules/") + 13), paths);
  }
}

function workspacePaths(): Set<string> {
  const parts = "{package.json,tsconfig.json,README.md,src,dist,test,prebuilds}";
  const patterns = [
    `{packages/*,apps/*,tools}/${parts}`,
    "{package.json,tsconfig.base.json,vitest.config.ts,README.md,LICENSE,docs}",
  ];
  const paths = new Set(globSync(patterns, { cwd: ROOT }));
  for (const modules of globSync(["node_modules", "{packages/*,apps/*,tools}/node_modules"], { cwd: ROOT })) {
    addDependencies(join(ROOT, modules), paths);
  }
  return paths;
}

/** The libraries that a binary links to, as the dynamic linker finds them. */
function librariesOf(binary: string): string[] {
  return [...execFileSync("ldd", [binary], { encoding: "utf8" }).matchAll(/=> (\/.*) \(/g)].map(
    (match) => match[1]!,
  );
}

function findFile(name: string, folders: readonly string[]): string {
  const found = folders.map((folder) => join(folder, name)).find(existsSync);
  if (found) return found;
  throw new Error(`The bundle needs ${name}, which the toolchain lacks.`);
}

/** Node's own libraries stay where its rpath looks, so that only the Vulkan ones are on the library path. */
function stageRuntime(stage: string): void {
  const copy = (file: string, folder: string): void => {
    mkdirSync(join(stage, "runtime", folder), { recursive: true });
    // Symbols and debugging information are a quarter of these files.
    execFileSync("strip", ["--strip-unneeded", "-o", join(stage, "runtime", folder, basename(file)), file]);
  };
  const prefixes = [join(ROOT, ".toolchain/env"), "/usr/local", "/usr"];
  const libraries = prefixes.flatMap((prefix) =>
    ["lib", "lib64", "lib/x86_64-linux-gnu"].map((folder) => join(prefix, folder)),
  );
  copy(process.execPath, "bin");
  for (const library of librariesOf(process.execPath))
    if (!SYSTEM_LIBRARY.test(basename(library))) copy(library, "lib");
  for (const name of ["libvulkan.so.1", `lib${LAYER}.so`]) copy(findFile(name, libraries), "vulkan");

  const manifest = JSON.parse(
    readFileSync(findFile(`share/vulkan/explicit_layer.d/${LAYER}.json`, prefixes), "utf8"),
  );
  manifest.layer.library_path = `./lib${LAYER}.so`;
  writeFileSync(join(stage, "runtime/vulkan", `${LAYER}.json`), JSON.stringify(manifest));
  cpSync(join(ROOT, "tools/bundle-run.sh"), join(stage, "run"));
}

if (process.platform !== "linux" || process.arch !== "x64")
  throw new Error("The bundle is packed on Linux x64.");
findFile(basename(ADDON), [dirname(ADDON)]);
const archive = resolve(process.argv[2] ?? "spillway-linux-x64.tar.xz");
const compressed = !archive.endsWith(".tar");
const stage = mkdtempSync(join(tmpdir(), "spillway-bundle-"));
try {
  stageRuntime(stage);
  mkdirSync(dirname(archive), { recursive: true });
  execFileSync(
    "tar",
    [
      ...["--create", "--file", archive],
      ...(compressed ? ["--use-compress-program", XZ] : []),
      ...EXCLUDED.map((pattern) => `--exclude=${pattern}`),
      // Everything goes under one folder; the S leaves the targets of symbolic links alone.
      ...["--transform", "s,^,spillway/,S", "--owner=0", "--group=0"],
      ...["-C", stage, "run", "runtime", "-C", ROOT, ...workspacePaths()],
    ],
    { stdio: "inherit" },
  );
} finally {
  rmSync(stage, { recursive: true });
}

const { size } = statSync(archive);
console.log(`${archive}: ${(size / 2 ** 20).toFixed(1)} MiB`);
if (compressed && size >= MAX_BYTES) throw new Error(`The bundle must stay under ${MAX_BYTES >> 20} MiB.`);
