import type { Gpu } from "@spillway/gpu-buffer";
import { type DType, itemBytes, type PagedArray } from "@spillway/page-store";
import { type GpuVector, type JobOptions, type Statistics, stream } from "@spillway/paged-vector/gpu";
import { elementReader as wgslReader } from "@spillway/paged-vector/kernels";
import type { Histogram } from "../messages.ts";
import { type Elements, elementReader } from "./elements.ts";

const BINS = 64;
const LANES = 64;
const ELEMENTS_PER_LANE = 1024;

interface Bins extends Omit<Histogram, "counts"> {
  readonly count: number;
}

/** Whole numbers get bins of a whole width, so that no bin covers more of them than its neighbour. */
function binsFor(dtype: DType, min: number | bigint, max: number | bigint): Bins {
  const ends = { low: Number(min), high: Number(max) };
  if (dtype[0] === "f") {
    const binWidth = ends.high / BINS - ends.low / BINS;
    return binWidth > 0 ? { ...ends, binWidth, count: BINS } : { ...ends, binWidth: 1, count: 1 };
  }
  const span = Number(BigInt(max) - BigInt(min)) + 1;
  const binWidth = Math.ceil(span / BINS);
  return { ...ends, binWidth, count: Math.ceil(span / binWidth) };
}

/** WGSL for the bin of `x`. */
function binExpression(dtype: DType): string {
  if (dtype[0] !== "f") return "(u32(x) - params.first) / params.width";
  const bin = `min(u32(max(0, (x - params.low) * params.scale)), ${BINS - 1})`;
  // WGSL may assume that no NaN occurs, so those are told by their bits, and go to a spare bin.
  return `select(${bin}, ${BINS}, (bitcast<u32>(x) & 0x7f800000) == 0x7f800000)`;
}

const kernelFor = (dtype: DType): string => `
  struct Window { rows: u32 }
  struct Params { low: f32, scale: f32, first: u32, width: u32 }
  @group(0) @binding(0) var<uniform> window: Window;
  @group(0) @binding(1) var<uniform> params: Params;
  @group(0) @binding(2) var<storage, read> words: array<u32>;
  // A low and a high word for each bin.
  @group(0) @binding(3) var<storage, read_write> totals: array<atomic<u32>>;
  ${wgslReader(dtype, "words")}

  @compute @workgroup_size(${LANES})
  fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    var counts: array<u32, ${BINS + 1}>;
    let start = group.x * ${LANES * ELEMENTS_PER_LANE};
    for (var i = start + lane; i < min(start + ${LANES * ELEMENTS_PER_LANE}, window.rows); i += ${LANES}) {
      let x = element(i);
      counts[${binExpression(dtype)}]++;
    }
    for (var bin = 0; bin < ${BINS}; bin++) {
      if (counts[bin] > 0 && atomicAdd(&totals[2 * bin], counts[bin]) > ~counts[bin]) {
        atomicAdd(&totals[2 * bin + 1], 1);
      }
    }
  }`;

/** Whether f32 arithmetic can place values between those extremes in their bins. */
export function binsOnGpu(dtype: DType, { min, max }: Statistics): boolean {
  const span = Number(max) - Number(min);
  return dtype[0] !== "f" || (span > 1e-30 && span < 1e37);
}

/** The vector has one axis. */
export async function gpuHistogram(
  gpu: Gpu,
  words: GpuVector,
  { min, max }: Statistics,
  options: JobOptions,
): Promise<Histogram> {
  const { count, ...bins } = binsFor(words.dtype, min, max);
  const isFloat = words.dtype[0] === "f";
  using totals = gpu.readback(8 * BINS);
  await stream(kernelFor(words.dtype), {
    ...options,
    read: { words },
    buffers: { totals },
    params: {
      low: bins.low,
      scale: 1 / bins.binWidth,
      first: bins.low >>> 0,
      width: isFloat ? 1 : bins.binWidth,
    },
    workgroups: ({ rows }) => Math.ceil(rows / (LANES * ELEMENTS_PER_LANE)),
  });
  return { ...bins, counts: Array.from((await totals.read(BigUint64Array)).subarray(0, count), Number) };
}

/** For 64-bit data, for extremes that are infinite or beyond f32's reach, and for a browser with no GPU. */
export async function cpuHistogram(
  array: PagedArray,
  statistics: Statistics,
  newPass: () => JobOptions,
): Promise<Histogram | undefined> {
  const scan = async (visit: (chunk: Elements) => void): Promise<void> => {
    const { signal, onProgress } = newPass();
    const size = itemBytes(array.dtype);
    let doneBytes = 0;
    for await (const chunk of elementReader(array, signal)(0, array.length)) {
      visit(chunk);
      doneBytes += chunk.length * size;
      onProgress?.({ doneBytes, totalBytes: array.length * size });
    }
  };
  let { min, max } = statistics;
  if (min === -Infinity || max === Infinity) {
    min = Infinity;
    max = -Infinity;
    await scan((chunk) => {
      for (let i = 0; i < chunk.length; i++) {
        const value = chunk[i]!;
        if (value < min && value > -Infinity) min = value;
        if (value > max && value < Infinity) max = value;
      }
    });
  }
  if (!(min <= max)) return undefined;

  const { count, ...bins } = binsFor(array.dtype, min, max);
  const { low, binWidth } = bins;
  const first = array.dtype[0] === "f" ? 0n : BigInt(min);
  const counts = new Float64Array(count);
  await scan((chunk) => {
    for (let i = 0; i < chunk.length; i++) {
      const value = chunk[i]!;
      // Halves cannot overflow, and a bigint is subtracted before it is rounded.
      const half = typeof value === "bigint" ? Number(value - first) / 2 : value / 2 - low / 2;
      if (Number.isFinite(half)) counts[Math.min(count - 1, Math.floor((half / binWidth) * 2))]!++;
    }
  });
  return { ...bins, counts: [...counts] };
}
