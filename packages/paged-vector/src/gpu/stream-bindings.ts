import { ArrayError, type DType, itemBytes } from "@spillway/core";
import type { Kernel, KernelBinding, Layout } from "@spillway/gpu-buffer";
import { QUAD_BYTES } from "../core/frames.ts";
import type { Window } from "../core/scan.ts";
import type { AccessMode } from "../core/window-run.ts";

function invalid(message: string): ArrayError {
  return new ArrayError("INVALID_ARGUMENT", message);
}

export function ensure(condition: boolean, message: string): void {
  if (!condition) throw invalid(message);
}

function scalarsOf(layout: Layout): string[] {
  if (layout.kind === "scalar") return [layout.type];
  return layout.kind === "list"
    ? scalarsOf(layout.item)
    : layout.members.flatMap((member) => scalarsOf(member.layout));
}

/**
 * Checks that the kernel's view of a vector matches its data, since a mismatch would only show as wrong
 * numbers. Returns the multiple that the binding's length is padded to.
 */
export function checkVectorBinding(
  kernel: Kernel,
  name: string,
  mode: AccessMode,
  dtype: DType,
  rowBytes: number,
): number {
  const binding = kernel.bindings.find((candidate) => candidate.name === name);
  const access = mode === "read" ? "read" : "read_write";
  const layout = binding?.layout;
  if (binding?.access !== access || layout?.kind !== "list" || layout.count !== 0) {
    throw invalid(
      `The kernel must declare the vector ${name} as \`var<storage, ${access}> ${name}: array<…>\`.`,
    );
  }
  // u32 stands for the raw words of any dtype.
  const stray = scalarsOf(layout).find((type) => type !== dtype && type !== "u32");
  if (stray) {
    const fix = itemBytes(dtype) === 4 ? dtype : "u32, and unpack the words in the kernel";
    throw invalid(`${name} holds ${dtype}, and the kernel declares it as ${stray}. Declare it as ${fix}.`);
  }
  const { item, strideBytes } = layout;
  if (item.kind === "list" && item.count * item.strideBytes < strideBytes && rowBytes % strideBytes !== 0) {
    throw invalid(
      `WGSL pads each vec3 of ${name} to ${strideBytes} bytes, and its rows are not padded. Use an array of scalars.`,
    );
  }
  return QUAD_BYTES % strideBytes === 0 ? Math.max(4, strideBytes) : 4;
}

/** The value for the kernel's `window` uniform. A kernel that declares `firstRowHigh` can pass row 2^32. */
export function windowUniform({ layout }: KernelBinding, window: Window): Record<string, number> {
  if (layout.kind !== "struct" || !layout.members.some(({ name }) => name === "firstRowHigh"))
    return { ...window };
  return {
    ...window,
    firstRow: window.firstRow % 2 ** 32,
    firstRowHigh: Math.floor(window.firstRow / 2 ** 32),
  };
}
