// The two jobs that write a file: a sample, and an expression of another array.
import { createArray } from "@spillway/array-files";
import { openGpu } from "@spillway/gpu-buffer";
import type { DType } from "@spillway/page-store";
import { gpuVector, stream } from "@spillway/paged-vector/gpu";
import type { Source } from "../messages.ts";
import { openSource } from "./inspect.ts";
import type { Job } from "./job.ts";
import { scratchFile } from "./scratch.ts";

/** Waves that bend each other's paths, which look like currents. */
const CURRENTS = `
  struct Window { firstRow: u32 }
  struct Params { width: u32 }
  @group(0) @binding(0) var<uniform> window: Window;
  @group(0) @binding(1) var<uniform> params: Params;
  @group(0) @binding(2) var<storage, read_write> heights: array<f32>;
  @compute @workgroup_size(256) fn main(@builtin(global_invocation_id) id: vec3u) {
    var p = vec2f(f32(id.x), f32(window.firstRow + id.y)) * (9.0 / f32(params.width));
    for (var octave = 1.0; octave < 9.0; octave *= 1.6) {
      p.x += 0.75 / octave * sin(octave * p.y + 2.0 * octave);
      p.y += 0.75 / octave * cos(octave * p.x + octave);
    }
    heights[id.y * params.width + id.x] = sin(p.x) * cos(0.8 * p.y) + 0.35 * sin(1.7 * p.y + p.x);
  }`;

/** `width` is a multiple of 256. */
export async function generate(job: Job, width: number, budgetBytes: number): Promise<File> {
  await using gpu = await openGpu({ budgetBytes });
  const file = await scratchFile("currents.npy");
  await using heights = await gpuVector(
    gpu,
    await createArray(file, { dtype: "f32", shape: [0.75 * width, width] }),
  );
  await stream(CURRENTS, {
    ...job.pass("Generating", gpu, { Sample: heights }),
    overwrite: { heights },
    params: { width },
    workgroups: ({ rows }) => [width / 256, rows],
  });
  await heights.close({ signal: job.signal });
  return file.getFile();
}

export interface Transform {
  readonly source: Source;
  readonly expression: string;
  readonly dtype: DType;
  /** Without one, the result goes to the private file system. */
  readonly target?: FileSystemFileHandle | undefined;
}

export async function transform(job: Job, request: Transform, budgetBytes: number): Promise<File> {
  await using gpu = await openGpu({ budgetBytes });
  const array = await openSource(job, request.source, { allowTransposed: true });
  await using input = await gpuVector(gpu, array);
  const file = request.target ?? (await scratchFile("result.npy"));
  const layout = { dtype: request.dtype, shape: array.shape, transposed: array.transposed };
  await using output = await gpuVector(gpu, await createArray(file, layout));
  await input.map(output, request.expression, job.pass("Applying", gpu, { Source: input, Result: output }));
  await output.close({ signal: job.signal });
  return file.getFile();
}
