// Compiles the addon, and puts it where src/addon.ts looks.
import { execSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { join, resolve } from "node:path";

// Where the running Node has its own headers, as it does outside Windows, node-gyp need not download them.
const prefix = resolve(process.execPath, "../..");
const hasHeaders = existsSync(join(prefix, "include/node/node_api.h"));
execSync("node-gyp rebuild --jobs=max --loglevel=error", {
  stdio: "inherit",
  // Not a flag: that would lose to a `nodedir` in the user's npm settings, which may be another Node's.
  env: { ...process.env, npm_config_nodedir: hasHeaders ? prefix : undefined },
});
const folder = `prebuilds/${process.platform}-${process.arch}`;
mkdirSync(folder, { recursive: true });
renameSync("build/Release/native_vk.node", `${folder}/native_vk.node`);
