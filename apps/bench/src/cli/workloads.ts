import { type Command, InvalidArgumentError } from "commander";
import type { Shard } from "../gray-scott/shards.ts";
import { addInputFlags } from "../input.ts";
import { interruptSignal } from "../signals.ts";
import { command } from "./command.ts";

const MAX_SIDE = 1 << 20;

function wholeNumber(min: number, max: number = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(
      `Give a whole number from ${min} ${max < Number.MAX_SAFE_INTEGER ? `to ${max}` : "up"}.`,
    );
  };
}

function parseGrid(text: string): number[] {
  const [, height = text, width = height] = /^(\d+)[x,](\d+)$/.exec(text) ?? [];
  return [height, width].map(wholeNumber(1, MAX_SIDE));
}

function parseShard(text: string): Shard {
  const [, index = NaN, count = NaN] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).map(Number);
  if (index < count) return { index, count };
  throw new InvalidArgumentError("Give I/N, with I from 0 to N - 1, such as 0/4.");
}

export function addWorkloadCommands(program: Command): void {
  command(program, "psnr <a> <b>", "the PSNR of each frame and plane of two .y4m videos").action(
    async (a, b, flags) => (await import("../commands/psnr.ts")).psnr(a, b, flags, interruptSignal()),
  );

  addInputFlags(
    command(program, "kmeans <file>", "cluster the rows of an array by Lloyd's steps")
      .option("--init <file>", "the centroids to start from, a row each")
      .option("-k <n>", "or pick this many from a sample of the rows, by k-means++", wholeNumber(1))
      .option("--seed <n>", "for -k", wholeNumber(0, 2 ** 32 - 1), 0)
      .option("--iters <n>", "the most steps to take", wholeNumber(0), 20)
      .option("--out <file>", "the .npy or .zarr for each row's nearest final centroid, as i32")
      .option("--centroids <file>", "the .npy or .zarr for the final centroids")
      .option(
        "--store <place>",
        "a folder or s3://BUCKET/PREFIX to checkpoint each step to, and resume from",
      ),
  )
    .addHelpText("after", "\nA row with a NaN or an infinity is left out, and labelled -1.")
    .action(async (file, flags) =>
      (await import("../commands/kmeans.ts")).kmeans(file, flags, interruptSignal()),
    );

  addInputFlags(
    command(program, "gray-scott", "run a reaction-diffusion simulation that resumes from its checkpoints")
      .option("--init <file>", "the state to start from: f32 of shape (2, H, W), u then v")
      .option("--size <n>", "or start from scattered spots on a grid of N by N, or HxW", parseGrid)
      .requiredOption("--steps <n>", "the step to stop at", wholeNumber(0))
      .option("--out <file>", "the .npy or .zarr to write the last state to")
      .option("--png <file>", "draw the last v")
      .option("--store <place>", "a folder or s3://BUCKET/PREFIX to checkpoint to, and resume from")
      .option("--checkpoint-every <n>", "steps between checkpoints (default: 1000)", wholeNumber(1))
      .option("--shard <i/n>", "be one of N processes on an S3 store; shard 0 writes the outputs", parseShard)
      .option("--wait <seconds>", "how long a shard waits for another", wholeNumber(1, 1e6), 600),
  ).action(async (flags) => (await import("../commands/gray-scott.ts")).grayScott(flags, interruptSignal()));
}
