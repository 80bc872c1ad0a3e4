// The root's `prepare` script, which makes `npm install git+…` give the spillway command. npm has installed only the
// root's dependencies in its clone, so this builds without pnpm, and gathers the packages where npm will pack them.
import { execSync, spawnSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { ADDON, publishedPackages, ROOT } from "./workspace.ts";

const MODULES = join(ROOT, "dist/node_modules");

// A checkout under pnpm is built by ./run, and npm runs this script twice.
if (existsSync(join(ROOT, "node_modules/.pnpm")) || existsSync(MODULES)) process.exit();

if (!existsSync(ADDON)) {
  spawnSync("npm run build:addon", { cwd: join(ROOT, "packages/native-vk"), shell: true, stdio: "inherit" });
  if (!existsSync(ADDON))
    console.error("The Vulkan addon did not compile. The WebGPU and CPU backends will work.");
}

const packages = publishedPackages();
for (const { folder } of packages) execSync("npm run build -- --no-dts", { cwd: folder, stdio: "inherit" });
for (const { name, folder, files = [] } of packages) {
  for (const path of ["package.json", ...files]) {
    if (existsSync(join(folder, path)))
      cpSync(join(folder, path), join(MODULES, name, path), { recursive: true });
  }
}
