import type { Command } from "commander";
import { type Flags, parseSize, parseThreadCount } from "../flags.ts";
import { addInputFlags } from "../input.ts";
import { interruptSignal } from "../signals.ts";
import { command } from "./command.ts";

const INPUTS = "\n<file> is the path or http(s) URL of an npy, npz, safetensors, Zarr or raw binary file.";

const THREADS_FLAG = [
  "--threads <count>",
  "CPU threads to use (default: as many as shorten the job)",
  parseThreadCount,
] as const;

export function addArrayCommands(program: Command): void {
  command(program, "demo", "make a file larger than the GPU budget, run stats and map on it, and check them")
    .option("--size <bytes>", "the file's size (default: 8 times the GPU budget)", parseSize)
    .action(async (flags) => (await import("../commands/demo.ts")).demo(flags, interruptSignal()));

  command(
    program,
    "devices",
    "list the GPUs, their memory, and the type that each kind of buffer gets",
  ).action(async (flags: Flags) => (await import("../commands/devices.ts")).devices(flags));

  program
    .command("list <file>")
    .description("list the arrays of an .npz, safetensors file or Zarr group, or the fields of an .npy")
    .option("--json", "print the result as JSON")
    .action(async (file, flags) =>
      (await import("../commands/list.ts")).list(file, flags, interruptSignal()),
    );

  addInputFlags(
    command(
      program,
      "stats <file>",
      "count, NaNs, minimum, maximum, mean and standard deviation of an array",
    ),
  )
    .option(...THREADS_FLAG)
    .addHelpText("after", INPUTS)
    .action(async (file, flags) =>
      (await import("../commands/stats.ts")).stats(file, flags, interruptSignal()),
    );

  addInputFlags(command(program, "map <file>", "apply a WGSL expression to every element of an array"))
    .requiredOption("--expr <wgsl>", "the new value of the element x, such as 'x * 2.0 + 1.0'")
    .requiredOption("--out <file>", "the .npy or .zarr to write, with the same dtype and shape")
    .option(...THREADS_FLAG)
    .addHelpText("after", INPUTS)
    .action(async (file, flags) => (await import("../commands/map.ts")).map(file, flags, interruptSignal()));
}
