import { openArray } from "@spillway/array-files/node";
import type { Gpu } from "@spillway/gpu-buffer";
import type { Statistics } from "@spillway/kernels";
import { type Flags, formatSize } from "../flags.ts";
import { printFields, printJson } from "../output.ts";
import { withProgress } from "../progress.ts";
import { describeDevice, describeRate, factsOf, findGpu } from "../runner.ts";
import { checkStatistics, SAMPLE_EXPRESSION, type Sample, withSample } from "../sample.ts";
import { mapFile } from "./map.ts";
import { statisticsOf } from "./stats.ts";

/** Without a GPU budget to be a multiple of. */
const CPU_SAMPLE_BYTES = 512 << 20;

interface BackendResult {
  readonly stats: Statistics & { readonly seconds: number };
  readonly map: { readonly seconds: number };
}

async function runOnBackend(
  gpu: Gpu | undefined,
  sample: Sample,
  flags: Flags,
  signal: AbortSignal,
): Promise<BackendResult> {
  const show = flags.json ? (): void => {} : printFields;
  const byteLength = 4 * sample.length;
  let start = performance.now();
  show({ device: describeDevice(factsOf(gpu, start)) });
  const statistics = await statisticsOf(await openArray(sample.path), gpu, flags, signal);
  const statsFacts = factsOf(gpu, start);
  checkStatistics(statistics, sample.statistics);
  const figures = (["min", "max", "mean", "std"] as const).map(
    (name) => `${name} ${Number(statistics[name]).toPrecision(7)}`,
  );
  show({
    stats: describeRate(statsFacts, byteLength),
    "": `${figures.join(", ")}: matches a plain f64 loop`,
  });

  start = performance.now();
  const array = await openArray(sample.path);
  const request = { ...flags, expr: SAMPLE_EXPRESSION, out: sample.outPath };
  await withProgress("map", (onProgress) =>
    mapFile(gpu, array, request, { signal, onProgress, durable: false }),
  );
  const mapFacts = factsOf(gpu, start);
  await sample.checkMapped();
  show({ map: describeRate(mapFacts, byteLength), "": `${SAMPLE_EXPRESSION}: every element matches` });
  return { stats: { ...statistics, seconds: statsFacts.seconds }, map: { seconds: mapFacts.seconds } };
}

export async function demo(flags: Flags & { readonly size?: number }, signal: AbortSignal): Promise<void> {
  const start = performance.now();
  await using gpu = flags.backend === "cpu" ? undefined : await findGpu(flags, "demo");
  const budgetBytes = gpu?.budgetBytes ?? flags.gpuMem;
  const { size = budgetBytes === undefined ? CPU_SAMPLE_BYTES : 8 * budgetBytes } = flags;
  if (!flags.json)
    printFields({
      file: `${formatSize(size)} of f32${gpu ? `, through a GPU budget of ${formatSize(gpu.budgetBytes)}` : ""}`,
    });

  await withSample(size, signal, async (sample) => {
    const onGpu = gpu && (await runOnBackend(gpu, sample, flags, signal));
    const cpu = await runOnBackend(undefined, sample, flags, signal);
    if (flags.json) printJson({ fileBytes: size, ...(onGpu ?? cpu), cpu, ...factsOf(gpu, start) });
  });
}
