import { readFileSync } from "node:fs";
import { defineConfig, type Options } from "tsup";

/** Each `./dist/x.js` that a manifest names is built from `src/x.ts`. */
export function sourcesOf(manifest: {
  exports?: unknown;
  imports?: unknown;
  bin?: unknown;
}): Record<string, string> {
  const built = JSON.stringify([manifest.exports, manifest.imports, manifest.bin]);
  const names = [...built.matchAll(/\.\/dist\/([\w/-]+)\.js/g)].map((match) => match[1]);
  return Object.fromEntries(names.map((name) => [name, `src/${name}.ts`]));
}

// Shared by every package, each of which runs tsup in its own folder.
const manifest = JSON.parse(readFileSync("package.json", "utf8"));

/**
 * Importing one of Node's modules evaluates all of its lazy exports, which loads streams, workers and more, for
 * about a tenth of a short command's time. This turns static imports of them into `process.getBuiltinModule`, which does not.
 */
const lazyBuiltinExports: NonNullable<Options["plugins"]>[number] = {
  name: "lazy-builtin-exports",
  renderChunk: (code) => ({
    code: code.replace(
      /^import (\w+|\{[^}]*\}) from ("node:[\w/]+");$/gm,
      (_, names: string, specifier: string) =>
        `const ${names.replaceAll(" as ", ": ")} = globalThis.process.getBuiltinModule(${specifier});`,
    ),
  }),
};

export default defineConfig({
  entry: sourcesOf(manifest),
  format: "esm",
  target: "node22",
  external: [/^#/, ...Object.keys(manifest.optionalDependencies ?? {})],
  // Every command loads it, and as eight modules of its own it would take a quarter of a short command's time.
  noExternal: ["commander"],
  // The store's crash tests replace functions of node:fs, which only a real import follows.
  plugins: manifest.name === "@spillway/page-store" ? [] : [lazyBuiltinExports],
  removeNodeProtocol: false,
  // No numbered `lib` has Disposable yet, so the declarations bring it themselves.
  dts: manifest.exports !== undefined && { banner: '/// <reference lib="esnext.disposable" />' },
  sourcemap: true,
  clean: true,
});
