import { access, constants, rename, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { createArray } from "@spillway/array-files/node";
import type { ArrayError, PagedArray } from "@spillway/page-store";
import { openStore } from "@spillway/page-store/node";
import { requireDistinct } from "../distinct.ts";
import { type Flags, formatSize } from "../flags.ts";
import { Picture } from "../gray-scott/picture.ts";
import type { Shard } from "../gray-scott/shards.ts";
import { type GrayScott, openGrayScott } from "../gray-scott/simulation.ts";
import { spots, startFrom } from "../gray-scott/start.ts";
import { type InputFlags, openInput } from "../input.ts";
import { CommandError, printFields, printJson } from "../output.ts";
import { withProgress } from "../progress.ts";
import { describeDevice, factsOf, requireGpu } from "../runner.ts";

interface GrayScottFlags extends Flags, InputFlags {
  readonly init?: string;
  readonly size?: readonly [height: number, width: number];
  readonly steps: number;
  readonly out?: string;
  readonly png?: string;
  readonly store?: string;
  readonly checkpointEvery?: number;
  readonly shard?: Shard;
  readonly wait: number;
}

const DEFAULT_CHECKPOINT_STEPS = 1000;

function checkFlags({ init, size, store, checkpointEvery, shard }: GrayScottFlags): void {
  if (!init === !size) throw new CommandError("Give one of --init FILE and --size N.");
  if (checkpointEvery !== undefined && store === undefined)
    throw new CommandError("--checkpoint-every needs --store, to keep the checkpoints in.");
  if (shard && !/^s3:/i.test(store ?? ""))
    throw new CommandError("--shard needs --store s3://BUCKET/PREFIX. A folder has only one writer.");
}

/** So that a bad path fails before the run. */
async function checkPicturePath(png: string, { init, out }: GrayScottFlags): Promise<void> {
  await requireDistinct({ "--init": init, "--png": png });
  await requireDistinct({ "--out": out, "--png": png });
  const isFolder = /[/\\]$/.test(png) || (await stat(png).catch(() => undefined))?.isDirectory();
  if (isFolder) throw new CommandError(`--png ${png} is a folder. Give the name of a file.`);
  await access(dirname(png), constants.W_OK);
}

function inFlagTerms(error: ArrayError): never {
  if (error.code === "CACHE_TOO_SMALL") {
    const enough = formatSize(2 ** Math.ceil(Math.log2(2 * Number(error.details.neededBytes))));
    throw new CommandError(`Rows this long need more GPU memory. Give --gpu-mem ${enough.replace(" ", "")}.`);
  }
  if (error.code === "GENERATION_GONE")
    throw new CommandError("Another shard is already past this step. Run them all with the same --steps.");
  if (error.code !== "TIMEOUT" || error.details.generation === undefined) throw error;
  throw new CommandError(
    "Another shard did not answer in time. Run them all with the same --steps, or raise --wait. Each resumes from its checkpoint.",
  );
}

/** Splits rows of cells into the file's two fields. */
async function writeRows(out: PagedArray, firstRow: number, cells: Float32Array): Promise<void> {
  const [, height, width] = out.shape as [number, number, number];
  const values = new Float32Array(cells.length / 2);
  for (const field of [0, 1]) {
    for (let at = 0; at < values.length; at++) values[at] = cells[2 * at + field]!;
    await out.write!(4 * width * (field * height + firstRow), new Uint8Array(values.buffer));
  }
}

async function runTo(simulation: GrayScott, flags: GrayScottFlags, signal: AbortSignal): Promise<void> {
  const { steps, store, checkpointEvery: every = store ? DEFAULT_CHECKPOINT_STEPS : Infinity } = flags;
  if (simulation.step > steps)
    throw new CommandError(
      `${store} is already at step ${simulation.step}, past --steps ${steps}. Use another store.`,
    );
  await withProgress("gray-scott", async (report) => {
    while (simulation.step < steps) {
      const { step } = simulation;
      const count = Math.min(steps - step, every - (step % every));
      await simulation.advance(count, {
        signal,
        onProgress: ({ doneBytes, totalBytes }) =>
          report?.({ doneBytes: step + (count * doneBytes) / totalBytes, totalBytes: steps }),
      });
      if (store) await simulation.checkpoint();
    }
  });
}

export async function grayScott(flags: GrayScottFlags, signal: AbortSignal): Promise<void> {
  checkFlags(flags);
  const { steps, shard } = flags;
  const { out: outPath, png } = shard?.index ? ({} as GrayScottFlags) : flags;
  await using init = flags.init ? await openInput(flags.init, flags, { signal }) : undefined;
  const start = init ? startFrom(init) : spots(...flags.size!);
  const shape = [2, start.height, start.width];
  if (png) await checkPicturePath(png, flags);
  await using gpu = await requireGpu(flags, "gray-scott");
  const startMs = performance.now();
  const store = await openStore(flags.store);
  await using _uncommitted = { [Symbol.asyncDispose]: () => store.discard() };
  await using simulation = await openGrayScott({
    gpu,
    store,
    // Only a store that lasts needs to tell this start from another, which takes a pass over it.
    start: flags.store ? start : { ...start, name: "any" },
    shard,
    signal,
    timeoutMs: 1000 * flags.wait,
  });
  const layout = { dtype: "f32", shape } as const;
  // A bad path should fail before the run, and a kill during the run should leave no draft.
  if (outPath) await (await createArray(outPath, layout)).abort();
  await runTo(simulation, flags, signal).catch(inFlagTerms);

  await using out = outPath ? await createArray(outPath, layout) : undefined;
  const picture = png ? new Picture(start.height, start.width) : undefined;
  await simulation
    .gather(
      async (firstRow, cells) => {
        picture?.draw(firstRow, cells);
        if (out) await writeRows(out, firstRow, cells);
      },
      { signal },
    )
    .catch(inFlagTerms);
  await out?.close({ signal });
  if (picture) {
    await writeFile(`${png}.partial`, picture.encode());
    await rename(`${png}.partial`, png!);
  }

  const facts = factsOf(gpu, startMs);
  const { resumedFromStep } = simulation;
  if (flags.json) return printJson({ out: outPath, png, shape, steps, resumedFromStep, ...facts });
  printFields({
    ...((outPath ?? png) && { wrote: [outPath, png].filter(Boolean).join(", ") }),
    shape: `(${shape.join(", ")}) f32`,
    steps: resumedFromStep > 0 ? `${steps}, resumed from ${resumedFromStep}` : steps,
    device: describeDevice(facts),
    time: `${facts.seconds.toFixed(2)} s`,
  });
}
