// `./run tables FILE [ARGS…]`: runs a compact suite against each device table in a JSON file.
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { readTables } from "./layer/tables.ts";

const [file, ...vitestArguments] = process.argv.slice(2);
try {
  if (!file) throw new Error("Give a JSON file of device tables: ./run tables FILE");
  readTables(file);
  const { status, error } = spawnSync("vitest", ["run", ...vitestArguments], {
    cwd: resolve(import.meta.dirname, "../.."),
    // As in CI, a table that the layer cannot pose as is a failure and not a skip.
    env: { ...process.env, CI: "true", SPILLWAY_TABLES: resolve(file) },
    stdio: "inherit",
  });
  if (error) throw error;
  process.exitCode = status ?? 1;
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
