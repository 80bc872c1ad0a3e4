import { type FileArray, listArrays, type OpenArrayOptions, openArray } from "@spillway/array-files";
import { type Gpu, openGpu } from "@spillway/gpu-buffer";
import type { PagedArray } from "@spillway/page-store";
import { cpuVector } from "@spillway/paged-vector/cpu";
import { gpuVector, runsOnGpu, type Statistics } from "@spillway/paged-vector/gpu";
import type { Picture, Source } from "../messages.ts";
import { binsOnGpu, cpuHistogram, gpuHistogram } from "./histogram.ts";
import type { Job } from "./job.ts";
import { pictureOf } from "./picture.ts";

export function openSource(job: Job, source: Source, options?: OpenArrayOptions): Promise<FileArray> {
  const { input, array, rawDtype } = source;
  return openArray(input, { ...options, array, raw: rawDtype && { dtype: rawDtype }, signal: job.signal });
}

/** The same elements on one axis, so that a window need not hold a whole row. Its vector leaves the array open. */
function flat(array: PagedArray): PagedArray {
  const { dtype, length, pageBytes } = array;
  return { dtype, length, pageBytes, shape: [length], read: array.read.bind(array), close: async () => {} };
}

async function gpuIfAny(budgetBytes: number): Promise<Gpu | undefined> {
  return openGpu({ budgetBytes }).catch((error) =>
    error.code === "NO_GPU" ? undefined : Promise.reject(error),
  );
}

function transpose({ width, height, values }: Picture): Picture {
  const moved = values.map((_, at) => values[(at % height) * width + Math.floor(at / height)]!);
  return { width: height, height: width, values: moved };
}

/** A Fortran-order matrix is drawn as it lies in the file, and then turned. */
async function draw(job: Job, source: Source, axes: number): Promise<void> {
  await using array = await openSource(job, source, { allowTransposed: axes === 2 });
  const picture = await pictureOf(array, job.pass("Drawing"));
  job.tell({ picture: picture && array.transposed ? transpose(picture) : picture });
}

/** Tells the page of the file's arrays, and then of one: its picture, statistics and histogram. */
export async function inspect(job: Job, chosen: Source, budgetBytes: number): Promise<void> {
  let source = chosen;
  if (source.array === undefined && !source.rawDtype) {
    const arrays = await listArrays(source.input, { signal: job.signal });
    if (arrays.length > 1) {
      job.tell({ arrays });
      source = { ...source, array: (arrays.find(({ refusal }) => !refusal) ?? arrays[0]!).name };
    }
  }
  await using array = await openSource(job, source, { anyOrder: true });
  const { dtype, shape } = array;
  job.tell({ layout: { dtype, shape } });
  await draw(job, source, shape.length);

  await using gpu = runsOnGpu(dtype) ? await gpuIfAny(budgetBytes) : undefined;
  let statistics: Statistics;
  if (gpu) {
    await using vector = await gpuVector(gpu, flat(array), { cacheBytes: budgetBytes / 2 });
    statistics = await vector.statistics(job.pass("Statistics", gpu, { Source: vector }));
    job.tell({ statistics });
    if (statistics.count > statistics.nans && binsOnGpu(dtype, statistics)) {
      const pass = job.pass("Histogram", gpu, { Source: vector });
      return job.tell({ histogram: await gpuHistogram(gpu, vector, statistics, pass) });
    }
  } else {
    await using vector = await cpuVector(flat(array));
    statistics = await vector.statistics(job.pass("Statistics, on the CPU"));
    job.tell({ statistics });
  }
  job.tell({ histogram: await cpuHistogram(array, statistics, () => job.pass("Histogram, on the CPU")) });
}
