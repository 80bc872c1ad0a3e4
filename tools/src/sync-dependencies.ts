// `pnpm sync`: copies the packages' outside dependencies to the root manifest, the only one that npm reads from a git URL.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { outsideDependencies, ROOT, readManifest } from "./workspace.ts";

const manifest = { ...readManifest(ROOT), ...outsideDependencies() };
writeFileSync(join(ROOT, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
