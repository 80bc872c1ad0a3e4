import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { reportFailure } from "../output.ts";
import { addArrayCommands } from "./arrays.ts";
import { addBenchCommand } from "./bench.ts";
import { addStoreCommands } from "./store.ts";
import { addWorkloadCommands } from "./workloads.ts";

const program = new Command("spillway")
  .description("Compute on arrays bigger than your GPU or your RAM.")
  .version(manifest.version);
addArrayCommands(program);
addWorkloadCommands(program);
addStoreCommands(program);
addBenchCommand(program);

await program.parseAsync().catch(reportFailure);
