// The built-in jobs as WebAssembly kernels, on the calling thread and the pool's workers. A GPU vector runs these
// too, for work in 64 bits on a device that lacks them.
import { ArrayError, type DType } from "@spillway/core";
import { type BlockJob, type BlockSink, type BlockSource, runBlocks } from "@spillway/core/threads";
import {
  compileWasm,
  getStoredRange,
  type MapProgram,
  type Program,
  type Reducer,
  runTilesOnHost,
} from "@spillway/kernels";
import { put } from "./bulk.ts";
import type { Frames } from "./frames.ts";
import type { JobOptions } from "./job.ts";
import type { Pager } from "./pager.ts";

export interface CpuJobOptions extends JobOptions {
  /** The threads to use, the calling one included. Default: as many as shorten the job, up to one for each core. */
  readonly workers?: number | undefined;
}

/** A job's input, and how to read it in order where its array has no descriptor. */
export interface CpuInput {
  readonly pager: Pager<Frames>;
  readonly readNext: BlockSource["readNext"];
}

export function checkMapLengths(input: Pager<Frames>, output: Pager<Frames>): void {
  const [from, to] = [input.geometry, output.geometry];
  if (to.length === from.length) return;
  const message = `map needs an output of ${from.length} elements, like its input, not ${to.length}.`;
  throw new ArrayError("INVALID_ARGUMENT", message, { input: from.shape, output: to.shape });
}

export function createRangeError(index: number, dtype: DType): ArrayError {
  const [min, max] = getStoredRange(dtype)!;
  const message = `The result for element ${index} does not fit ${dtype} (${min} to ${max}). Clamp it, or widen the dtype.`;
  return new ArrayError("OUT_OF_RANGE", message, { index, dtype });
}

/** Reads the array itself, after writing back the cache's dirty elements. */
export async function openUncachedInput(
  pager: Pager<Frames>,
  signal: AbortSignal | undefined,
): Promise<CpuInput> {
  await pager.transfers.flush(undefined, signal);
  let byteOffset = 0;
  let buffer = new Uint8Array();
  const readNext = async (byteLength: number): Promise<Uint8Array> => {
    if (buffer.length < byteLength) buffer = new Uint8Array(byteLength);
    await pager.read(byteOffset, buffer.subarray(0, byteLength), { cached: true, signal });
    byteOffset += byteLength;
    return buffer.subarray(0, byteLength);
  };
  return { pager, readNext };
}

async function runProgram(
  program: Program,
  { pager, readNext }: CpuInput,
  sink: BlockSink,
  output: Pager<Frames> | undefined,
  { workers, signal, onProgress }: CpuJobOptions,
): Promise<void> {
  const { array, geometry, stats } = pager;
  const kernel = compileWasm(program);
  const outputItemBytes = output?.geometry.itemBytes ?? 0;
  const progressItemBytes = geometry.itemBytes + (output === pager ? 0 : outputItemBytes);
  const onRange: BlockJob["onRange"] = ({ offset, count, directRead, directWrite }) => {
    pager.requireUsable();
    if (directRead) stats.bytesRead += count * geometry.itemBytes;
    if (directWrite) output!.stats.bytesWritten += count * outputItemBytes;
    onProgress?.({
      doneBytes: (offset + count) * progressItemBytes,
      totalBytes: geometry.length * progressItemBytes,
    });
  };
  if (array.descriptor && array.write) await pager.transfers.flush(undefined, signal);
  if (sink.array?.descriptor && geometry.length > 0) output!.writes++;
  await runBlocks({
    kernel,
    length: geometry.length,
    source: { array, readNext },
    sink,
    threadCount: workers,
    memoryBytes: pager.cacheBytes,
    signal,
    onRange,
    createFaultError: (index) => createRangeError(index, output!.geometry.dtype),
  });
}

export async function reduceOnCpu<Result>(
  reducer: Reducer<Result>,
  input: CpuInput,
  options: CpuJobOptions,
): Promise<Awaited<Result>> {
  const merger = reducer.createMerger(runTilesOnHost);
  await runProgram(reducer.program, input, { accept: merger.add }, undefined, options);
  return await merger.finish(input.pager.geometry.length);
}

export async function mapOnCpu(
  program: MapProgram,
  input: CpuInput,
  output: Pager<Frames>,
  options: CpuJobOptions,
): Promise<void> {
  // Workers' writes bypass the cache, so they are used only while it has no page that they would leave stale.
  const isEmpty = output.cache.pagesWhere(() => true).length === 0;
  const sink: BlockSink = {
    array: isEmpty ? output.array : undefined,
    accept: (bytes, offset) => put(output, offset * output.geometry.itemBytes, bytes, options.signal),
  };
  await runProgram(program, input, sink, output, options);
  if (sink.array?.descriptor) output.outdate();
}
