import type { CompiledShader, Pipeline } from "../backend.ts";
import { ShaderError } from "../errors.ts";
import type { KernelBinding } from "../wgsl/reflect.ts";
import { withExplicitZeros } from "../wgsl/rewrite.ts";

const COMPUTE_STAGE = 4;
const BINDING_TYPES = { uniform: "uniform", read: "read-only-storage", read_write: "storage" } as const;

export interface WebGpuPipeline extends Pipeline {
  readonly handle: GPUComputePipeline;
  readonly bindings: readonly KernelBinding[];
  readonly groupLayouts: readonly GPUBindGroupLayout[];
  /** Recent ones, by the ranges that they bind. */
  readonly bindGroups: Map<string, GPUBindGroup[]>;
}

export async function compile(device: GPUDevice, source: string): Promise<CompiledShader> {
  // The scopes keep our errors out of the device's own handler and the console.
  device.pushErrorScope("validation");
  const asWritten = device.createShaderModule({ code: source });
  const [{ messages }] = await Promise.all([asWritten.getCompilationInfo(), device.popErrorScope()]);
  const error = messages.find(({ type }) => type === "error");
  if (error) {
    throw new ShaderError(source, {
      reason: error.message.split("\n")[0]!,
      line: error.lineNum || undefined,
      column: error.linePos,
    });
  }

  return {
    async link(entryPoint, bindings): Promise<WebGpuPipeline> {
      const groupCount = Math.max(-1, ...bindings.map(({ group }) => group)) + 1;
      if (groupCount > device.limits.maxBindGroups) {
        throw new ShaderError(source, { reason: `this device has ${device.limits.maxBindGroups} groups.` });
      }
      device.pushErrorScope("validation");
      const module = device.createShaderModule({ code: withExplicitZeros(source) });
      const groupLayouts = Array.from({ length: groupCount }, (_, index) =>
        device.createBindGroupLayout({
          entries: bindings
            .filter(({ group }) => group === index)
            .map(({ binding, access }) => ({
              binding,
              visibility: COMPUTE_STAGE,
              buffer: { type: BINDING_TYPES[access] },
            })),
        }),
      );
      const layout = device.createPipelineLayout({ bindGroupLayouts: groupLayouts });
      try {
        const layoutError = await device.popErrorScope();
        if (layoutError) throw layoutError;
        const handle = await device.createComputePipelineAsync({ layout, compute: { module, entryPoint } });
        return { handle, bindings, groupLayouts, bindGroups: new Map(), free() {} };
      } catch (error) {
        throw new ShaderError(source, { reason: (error as Error).message.split("\n")[0]! });
      }
    },
  };
}
