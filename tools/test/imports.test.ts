import { globSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";

const root = resolve(import.meta.dirname, "../..");

/** Each package, and those of ours that it may import. */
const ALLOWED = {
  "packages/slab-alloc": [],
  "packages/coherency": [],
  "packages/native-vk": [],
  "packages/gpu-buffer": ["slab-alloc", "coherency", "native-vk"],
  "packages/core": [],
  "packages/kernels": ["core"],
  "packages/page-store": ["core", "slab-alloc"],
  "packages/array-files": ["core"],
  "packages/paged-vector": ["core", "kernels", "slab-alloc", "gpu-buffer"],
  "apps/bench": [
    "core",
    "kernels",
    "slab-alloc",
    "coherency",
    "native-vk",
    "gpu-buffer",
    "page-store",
    "array-files",
    "paged-vector",
  ],
  "apps/playground": ["gpu-buffer", "page-store", "array-files", "paged-vector", "bench"],
};
const NODE_ONLY = /^(apps\/bench|packages\/native-vk)\/|\/src\/(node|s3|platform\/(node|dawn-warnings))\b/;

function importsOf(file) {
  const source = readFileSync(join(root, file), "utf8");
  return [
    ...source.matchAll(/(?:^(?:import |(?:import|export|\}).* from |\} from )|\bimport\(\s*)"([^"]+)"/gm),
  ].map((match) => match[1]);
}

test("every package is listed", () => {
  expect(globSync("{packages,apps}/*", { cwd: root }).sort()).toEqual(Object.keys(ALLOWED).sort());
});

test.each(Object.entries(ALLOWED))("%s imports one way, and only what it declares", (folder, allowed) => {
  const manifest = JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));
  const declared = Object.keys({
    ...manifest.dependencies,
    ...manifest.optionalDependencies,
    ...manifest.peerDependencies,
    ...manifest.imports,
  });
  const isAllowed = (file, specifier) => {
    if (specifier.startsWith(".")) return join(dirname(file), specifier).startsWith(`${folder}/`);
    if (specifier.startsWith("node:")) return NODE_ONLY.test(file);
    const [, name, ours] = /^(@spillway\/([^/]+)|@[^/]+\/[^/]+|[^/]+)/.exec(specifier);
    return declared.includes(name) && (ours === undefined || allowed.includes(ours));
  };
  const files = globSync(`${folder}/src/**/*.ts`, { cwd: root });
  const imports = files.flatMap((file) => importsOf(file).map((specifier) => [file, specifier]));
  expect(imports.length).toBeGreaterThan(0);
  expect(imports.filter(([file, specifier]) => !isAllowed(file, specifier))).toEqual([]);
});
