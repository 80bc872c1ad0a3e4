import type { Device, Pipeline as NativePipeline } from "@spillway/native-vk";
import { NagaError, translate } from "naga-wasm";
import type { CompiledShader, Pipeline } from "../backend.ts";
import { type Diagnostic, ShaderError } from "../errors.ts";

export interface VulkanPipeline extends Pipeline {
  readonly handle: NativePipeline;
  /** For each of the handle's bindings, its place among the kernel's. */
  readonly order: readonly number[];
}

const SCALAR_LETTERS: Record<string, string> = { Sint: "i", Uint: "u", Float: "f" };

/** Takes naga's internal handles and debug forms out of a message. */
function plain(text: string): string {
  return text
    .replace(/^Expression \[\d+\] is invalid: /, "")
    .replace(/ (Some\()?\[\d+\]\)?/g, "")
    .replace(/Scalar\(Scalar \{ kind: (\w+), width: (\d) \}\)/g, (_, kind: string, width: string) =>
      kind in SCALAR_LETTERS ? `${SCALAR_LETTERS[kind]}${8 * +width}` : kind.toLowerCase(),
    )
    .replace(/\(of type (\w+)\)/g, "$1");
}

/**
 * naga reports as text: a headline, source lines with carets and labels under them, then notes. A report on
 * a function marks the whole function first, so the last caret is the nearest to the fault.
 */
function diagnose({ message, formatted }: NagaError): Diagnostic {
  const [, headerLine, headerColumn] = /┌─ .*:(\d+):(\d+)/.exec(formatted) ?? [];
  let place = {
    line: headerLine ? +headerLine : undefined,
    column: headerColumn ? +headerColumn : undefined,
  };
  const details: string[] = [];
  let quotedLine = 0;
  for (const row of formatted.split("\n")) {
    const [, number, gutter, marks, label] = /^ *(\d*) │ ([│╭╰ ] )?( *\^+)?(.*)$/.exec(row) ?? [];
    if (number) quotedLine = +number;
    else if (marks) {
      const indent = /[╭╰]/.test(formatted) ? 0 : (gutter?.length ?? 0);
      place = { line: quotedLine, column: indent + marks.indexOf("^") + 1 };
      if (!/naga::|see msg/.test(label!)) details.push(label!.trim());
    }
    const note = /^ *= (?:note: )?(.*)/.exec(row)?.[1];
    if (note) details.push(note);
  }
  const headline =
    /^(Entry point|Function) .* is invalid$/.test(message) && details.length > 0 ? [] : [message];
  return {
    ...place,
    reason: plain([...headline, ...details.filter((text) => text && !message.includes(text))].join(": ")),
  };
}

export function compile(device: Device, source: string): CompiledShader {
  let spirv: Uint32Array;
  try {
    spirv = translate({ from: "wgsl", to: "spirv", source });
  } catch (error) {
    if (!(error instanceof NagaError)) {
      const reason =
        "naga, the Vulkan backend's compiler, broke down. It does so if a function is passed a pointer to a part of a variable, such as `&a[i]`: pass a copy";
      throw new ShaderError(source, { reason: `${reason} (${(error as Error).message}).` });
    }
    // What naga accepts and cannot write out is reported by `link`, if reflection has no better word for it.
    if (error.kind === "write")
      return { link: () => Promise.reject(new ShaderError(source, diagnose(error))) };
    throw new ShaderError(source, diagnose(error));
  }
  return {
    async link(entryPoint, bindings, floatControls): Promise<VulkanPipeline> {
      const handle = await device
        .createPipeline(spirv, { entryPoint, floatControls, unsafeAssumeFromNaga: true })
        .catch((error: Error) => {
          throw new ShaderError(source, { reason: error.message });
        });
      const order = handle.bindings.map(({ set, binding }) =>
        bindings.findIndex((declared) => declared.group === set && declared.binding === binding),
      );
      if (order.includes(-1))
        throw new ShaderError(source, { reason: "write @group and @binding as plain numbers." });
      return { handle, order, free: () => handle.free() };
    },
  };
}
