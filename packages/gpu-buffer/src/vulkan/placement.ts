import type { Adapter, MemoryOptions } from "@spillway/native-vk";
import type { Purpose, UploadRoute } from "../backend.ts";

export type MemoryTable = Pick<Adapter, "kind" | "heaps" | "memoryTypes">;

export interface Placement {
  readonly uploadRoute: UploadRoute;
  readonly memory: Readonly<Record<Purpose, MemoryOptions>>;
  /** Where a buffer with shared views goes instead: into imported host memory, or behind staging that is. */
  readonly sharedViews: Readonly<Partial<Record<Purpose, MemoryOptions | "imported">>>;
}

/**
 * The memory types through which the CPU can write the GPU's main heap (a "large BAR"). Without one, a
 * discrete GPU shows at most a 256 MiB window as a heap of its own, which is too scarce to hold a cache.
 */
function largeBarTypes({ heaps, memoryTypes }: MemoryTable): number[] {
  const mainHeapBytes = Math.max(...heaps.filter((heap) => heap.deviceLocal).map((heap) => heap.bytes));
  return [...memoryTypes.keys()].filter((index) => {
    const { deviceLocal, hostVisible, heap } = memoryTypes[index]!;
    return deviceLocal && hostVisible && heaps[heap]!.bytes === mainHeapBytes;
  });
}

/** Coherent, which every device has, and where there is a choice, uncached. */
function controlTypes({ memoryTypes }: MemoryTable): number[] {
  const coherent = [...memoryTypes.keys()].filter(
    (index) => memoryTypes[index]!.hostVisible && memoryTypes[index]!.hostCoherent,
  );
  const uncached = coherent.filter((index) => !memoryTypes[index]!.hostCached);
  return uncached.length > 0 ? uncached : coherent;
}

/** Chooses the memory for each purpose from the device's table alone. */
export function placeMemory(table: MemoryTable, forcedRoute?: UploadRoute): Placement {
  const discrete = table.kind === "discrete";
  const bar = discrete ? largeBarTypes(table) : [];
  const uploadRoute = forcedRoute ?? (discrete && bar.length === 0 ? "staged" : "direct");
  const staged = uploadRoute === "staged";
  // Threads cannot write through a BAR, and a discrete GPU's kernels would read host memory across the link.
  const cache = discrete || staged ? ({ memory: "device" } as const) : "imported";
  return {
    uploadRoute,
    sharedViews: {
      ...(!(discrete && forcedRoute === "direct") && { upload: cache }),
      resident: cache,
      readback: "imported",
      bidirectional: "imported",
      stageIn: "imported",
      stageOut: "imported",
    },
    memory: {
      upload: staged
        ? { memory: "device" }
        : { memory: "upload", memoryTypes: bar.length > 0 ? bar : undefined },
      readback: { memory: "readback" },
      bidirectional: { memory: "readback" },
      // The CPU must never read through the BAR, so this is staged even where uploads are not.
      resident: { memory: discrete || staged ? "device" : "readback" },
      deviceOnly: { memory: "device" },
      scratch: { memory: "device" },
      control: { memory: "readback", memoryTypes: controlTypes(table) },
      uniforms: { memory: "upload" },
      stageIn: { memory: "upload" },
      stageOut: { memory: "readback" },
    },
  };
}
