import type { Adapter } from "../adapter.ts";
import { VulkanError } from "../errors.ts";
import { clampIndices } from "./clamp-indices.ts";
import { addFloatControls } from "./float-controls.ts";
import { checkNeeds, findBindings, findEntryPoint, type ShaderBinding } from "./inspect.ts";
import { maskShifts } from "./mask-shifts.ts";
import { Module } from "./module.ts";
import { stripWorkgroupLayout } from "./workgroup-layout.ts";

export interface ShaderOptions {
  /** Needed when the module has more than one compute entry point. */
  readonly entryPoint?: string | undefined;
  /**
   * Promises that the words are naga's own, unchanged output, which saves checking them again. Drivers do
   * not validate SPIR-V, so a false promise is as unsafe as loading native code.
   */
  readonly unsafeAssumeFromNaga?: boolean | undefined;
  /** Requests IEEE 754 behavior for floats, as far as `adapter.floatControls` allows. */
  readonly floatControls?: boolean | undefined;
}

interface Shader {
  readonly code: Uint32Array;
  readonly entryPoint: string;
  readonly bindings: ShaderBinding[];
}

/** Has naga parse, validate and write the module afresh, so that the driver never sees the caller's words. */
async function rewrite(module: Module): Promise<Module> {
  const { translate } = await import("naga-wasm");
  try {
    return new Module(translate({ from: "spirv", to: "spirv", source: module.encode(module.instructions) }));
  } catch (cause) {
    throw new VulkanError("INVALID_SHADER", `The SPIR-V is not valid: ${(cause as Error).message}`, {
      cause,
    });
  }
}

/** Makes a shader safe to hand to the device's driver, or throws. */
export async function prepareShader(
  spirv: Uint32Array,
  options: ShaderOptions,
  adapter: Adapter,
): Promise<Shader> {
  const given = new Module(spirv);
  const module = options.unsafeAssumeFromNaga === true ? given : await rewrite(given);
  const entryPoint = findEntryPoint(module, options.entryPoint, adapter);
  checkNeeds(module, adapter);
  const bindings = findBindings(module);
  const code = stripWorkgroupLayout(new Module(maskShifts(new Module(clampIndices(module)))));
  return {
    entryPoint,
    bindings,
    code: options.floatControls ? addFloatControls(new Module(code), adapter.floatControls) : code,
  };
}
