import { BINDING_ALIGNMENT_BYTES } from "@spillway/gpu-buffer";
import { parseMap } from "@spillway/kernels/expressions";
import { generateMapKernel } from "@spillway/kernels/wgsl";
import { checkMapLengths, createRangeError, mapOnCpu, openUncachedInput } from "../core/cpu-jobs.ts";
import type { Elements } from "../core/elements.ts";
import { type JobOptions, runJob } from "../core/job.ts";
import type { Window } from "../core/scan.ts";
import { stateOf } from "../core/state.ts";
import type { Vector } from "../core/vector.ts";
import type { WindowRun } from "../core/window-run.ts";
import { compileKernel, needsCpu, parseForGpu } from "./compile.ts";
import { type GpuFrames, gpuOf, scanElements } from "./frames.ts";

export function map(
  input: Vector<GpuFrames, Elements>,
  output: Vector<GpuFrames, Elements>,
  text: string,
  options: JobOptions,
): Promise<void> {
  return runJob([input], [output], options, async () => {
    const gpu = gpuOf(input, output);
    const [from, to] = [stateOf(input).pager, stateOf(output).pager];
    checkMapLengths(from, to);
    const program = parseForGpu(() => parseMap(text, input.dtype, output.dtype));
    if (needsCpu(gpu, program))
      return mapOnCpu(program, await openUncachedInput(from, options.signal), to, options);
    const inPlace = input === output;
    const plan = generateMapKernel(program, inPlace);
    const kernel = await compileKernel(gpu, plan);
    const scan = await (inPlace
      ? scanElements([output, "write"])
      : scanElements([output, "replace"], [input, "read"]));
    using misfits =
      plan.range && gpu.readback(scan.depth * BINDING_ALIGNMENT_BYTES, { label: "map's range check" });

    const launch = (
      window: Window,
      [target, source]: readonly WindowRun<GpuFrames>[],
    ): Promise<number | undefined> | undefined => {
      const misfit = misfits?.range((window.index % scan.depth) * BINDING_ALIGNMENT_BYTES, 4);
      const bindings = {
        params: { count: window.rows, to: 0 },
        output: target!.frames,
        ...(source && { input: source.frames }),
        ...(misfit && { misfit }),
      };
      gpu.dispatch(kernel, bindings, plan.workgroups(window.rows));
      return misfit?.view(Uint32Array, ([flag]) => (flag === 0 ? undefined : window.firstRow + ~flag!));
    };
    // In window order, so that the element named is the first.
    const retire = (index: number | undefined): void => {
      if (index !== undefined) throw createRangeError(index, output.dtype);
    };
    await scan.run({ launch, retire }, options);
  });
}
