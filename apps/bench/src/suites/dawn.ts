// Dawn as a user opens it, for the peers.
import { create, globals } from "webgpu";
import { MissingTool } from "../output.ts";

export const { GPUBufferUsage: Usage, GPUMapMode: MapMode } = globals as Pick<
  typeof globalThis,
  "GPUBufferUsage" | "GPUMapMode"
>;

/** Dawn crashes if this is collected before the objects that came from it. */
let entry: GPU | undefined;

export async function openDawn(adapterName: string | undefined): Promise<GPUDevice & Disposable> {
  entry ??= create(adapterName ? [`adapter=${adapterName}`] : []);
  const adapter = await entry.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new MissingTool("The peer needs a WebGPU adapter, and Dawn found none.");
  const device = await adapter.requestDevice();
  return Object.assign(device, { [Symbol.dispose]: () => device.destroy() });
}

export function compileOn(device: GPUDevice, code: string): GPUComputePipeline {
  return device.createComputePipeline({
    layout: "auto",
    compute: { module: device.createShaderModule({ code }) },
  });
}

/** The buffers take the bindings of group 0, in order. */
export function bindOn(
  device: GPUDevice,
  pipeline: GPUComputePipeline,
  buffers: readonly GPUBuffer[],
): GPUBindGroup {
  const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
  return device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
}

/** One pass, with a dispatch for each bind group. */
export function recordPass(
  encoder: GPUCommandEncoder,
  pipeline: GPUComputePipeline,
  bindGroups: readonly GPUBindGroup[],
  workgroups: number,
): void {
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  for (const bindGroup of bindGroups) {
    pass.setBindGroup(0, bindGroup);
    pass.dispatchWorkgroups(workgroups);
  }
  pass.end();
}
