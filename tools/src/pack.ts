// ./run pack DIR: writes the tarball of every published package, as a release would.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { ADDON, publishedPackages, tarballName } from "./workspace.ts";

const [folder, ...extra] = process.argv.slice(2);
if (!folder || folder.startsWith("-") || extra.length > 0) {
  console.error("Usage: ./run pack DIR");
  process.exit(1);
}
const destination = resolve(folder);
try {
  mkdirSync(destination, { recursive: true });
} catch (error) {
  console.error(`Cannot write the tarballs to ${folder}: ${(error as Error).message}`);
  process.exit(1);
}

if (!existsSync(ADDON))
  console.error("The Vulkan addon is not built, so these tarballs will have only WebGPU here.");
for (const published of publishedPackages()) {
  // pnpm turns `workspace:^` into a version range, and adds the root's licence.
  execFileSync("pnpm", ["pack", "--pack-destination", destination], { cwd: published.folder });
  console.log(join(folder, tarballName(published)));
}
