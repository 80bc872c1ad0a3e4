import { Argument, type Command } from "commander";
import { interruptSignal } from "../signals.ts";
import { SUITES } from "../suites/registry.ts";
import { command } from "./command.ts";

export function addBenchCommand(program: Command): void {
  command(program, "bench", "time Spillway beside its peers, with every answer checked")
    .addArgument(new Argument("[suite]", "the suite to run (default: all)").choices(Object.keys(SUITES)))
    .option("--quick", "small inputs and few rounds: a check, not a measurement")
    .option("--html <file>", "also write the results as one self-contained page of charts")
    .action(async (suite, flags) =>
      (await import("../commands/bench.ts")).bench(suite, flags, interruptSignal()),
    );
}
