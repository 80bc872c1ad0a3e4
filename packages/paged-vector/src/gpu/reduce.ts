import { itemBytes } from "@spillway/core";
import { BINDING_ALIGNMENT_BYTES, type Gpu } from "@spillway/gpu-buffer";
import { getRequirements, type Reducer, runTilesOnHost, type TileProgram } from "@spillway/kernels";
import { generateTileKernel } from "@spillway/kernels/wgsl";
import { roundUp } from "@spillway/slab-alloc";
import { openUncachedInput, reduceOnCpu } from "../core/cpu-jobs.ts";
import type { Elements } from "../core/elements.ts";
import { QUAD_BYTES } from "../core/frames.ts";
import { type JobOptions, runJob } from "../core/job.ts";
import type { Window } from "../core/scan.ts";
import { stateOf } from "../core/state.ts";
import type { Vector } from "../core/vector.ts";
import type { WindowRun } from "../core/window-run.ts";
import { compileKernel, needsCpu, parseForGpu } from "./compile.ts";
import { type GpuFrames, gpuOf, scanElements } from "./frames.ts";

/** Merges partial results. Only an expression with no IR form needs the GPU for that. */
async function runTiles(gpu: Gpu, program: TileProgram, elements: Uint8Array): Promise<Uint8Array> {
  if (!getRequirements(program).needsGpu) return runTilesOnHost(program, elements);
  const plan = generateTileKernel(program);
  const kernel = await compileKernel(gpu, plan);
  const count = elements.length / itemBytes(program.inputDtype);
  using input = gpu.upload(roundUp(elements.length, QUAD_BYTES), { label: "reduce's partial results" });
  using output = gpu.readback(plan.outputBytes(count), { label: "reduce's merged results" });
  await input.write(elements);
  gpu.dispatch(kernel, { params: { count, to: 0 }, input, output }, plan.workgroups(count));
  return await output.read(Uint8Array);
}

/** Runs a reduction's program over each window, and merges the records on the host in window order. */
export function reduce<Result>(
  vector: Vector<GpuFrames, Elements>,
  createReducer: () => Reducer<Result>,
  options: JobOptions,
): Promise<Awaited<Result>> {
  return runJob([vector], [], options, async (): Promise<Awaited<Result>> => {
    const gpu = gpuOf(vector);
    const reducer = parseForGpu(createReducer);
    if (needsCpu(gpu, reducer.program))
      return reduceOnCpu(reducer, await openUncachedInput(stateOf(vector).pager, options.signal), options);
    const plan = generateTileKernel(reducer.program);
    const kernel = await compileKernel(gpu, plan);
    const merger = reducer.createMerger((program, elements) => runTiles(gpu, program, elements));
    const scan = await scanElements([vector, "read"]);
    const slotBytes = roundUp(plan.outputBytes(scan.windowRows), BINDING_ALIGNMENT_BYTES);
    using slots = gpu.readback(scan.depth * slotBytes, { label: "The partial results", uninitialized: true });
    // Records wait here for their turn, so that the merge, and so the answer, is the same on every run.
    const waiting = new Uint8Array(slots.byteLength);

    const launch = ({ index, rows }: Window, [run]: readonly WindowRun<GpuFrames>[]): Promise<Uint8Array> => {
      const slot = (index % scan.depth) * slotBytes;
      const output = slots.range(slot, plan.outputBytes(rows));
      gpu.dispatch(
        kernel,
        { params: { count: rows, to: 0 }, input: run!.frames, output },
        plan.workgroups(rows),
      );
      return output.read(waiting.subarray(slot, slot + output.byteLength));
    };
    await scan.run({ launch, retire: merger.add }, options);
    return await merger.finish(vector.length);
  });
}
