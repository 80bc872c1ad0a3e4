// What the workspace publishes, read from the manifests.
import { globSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

export const ROOT: string = resolve(import.meta.dirname, "../..");

type Ranges = Record<string, string>;

export interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly private?: boolean;
  readonly files?: readonly string[];
  readonly exports?: Readonly<Record<string, { readonly types: string }>>;
  readonly dependencies?: Ranges;
  readonly optionalDependencies?: Ranges;
}

export interface Package extends Manifest {
  /** The absolute path of its folder. */
  readonly folder: string;
}

export function readManifest(folder: string): Manifest {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

export function publishedPackages(): Package[] {
  return globSync("{packages,apps}/*/package.json", { cwd: ROOT })
    .sort()
    .map((file) => join(ROOT, dirname(file)))
    .map((folder) => ({ ...readManifest(folder), folder }))
    .filter((found) => !found.private);
}

/** What users can import from a package, and the source file that tsup builds each from. */
export function entryPoints({
  name,
  folder,
  exports = {},
}: Package): { specifier: string; source: string }[] {
  return Object.entries(exports).map(([path, { types }]) => ({
    specifier: name + path.slice(1),
    source: join(folder, types.replace(/^\.\/dist\/(.*)\.d\.ts$/, "src/$1.ts")),
  }));
}

/** The name that npm and pnpm give a package's tarball. */
export function tarballName({ name, version }: Manifest): string {
  return `${name.replace("@", "").replace("/", "-")}-${version}.tgz`;
}

/** Where native-vk looks for this platform's addon. */
export const ADDON: string = join(
  ROOT,
  `packages/native-vk/prebuilds/${process.platform}-${process.arch}/native_vk.node`,
);

/** All that the published packages need from others. It is optional only if every package can do without it. */
export function outsideDependencies(): { dependencies: Ranges; optionalDependencies: Ranges } {
  const gather = (field: "dependencies" | "optionalDependencies", except: Ranges = {}): Ranges =>
    Object.fromEntries(
      publishedPackages()
        .flatMap((published) => Object.entries(published[field] ?? {}))
        .filter(([name, range]) => !range.startsWith("workspace:") && !(name in except))
        .sort(([a], [b]) => (a < b ? -1 : 1)),
    );
  const dependencies = gather("dependencies");
  return { dependencies, optionalDependencies: gather("optionalDependencies", dependencies) };
}
