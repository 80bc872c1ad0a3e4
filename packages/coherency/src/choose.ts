import { hasTaggedCaches } from "./device.ts";
import { invalid, requireOneOf } from "./errors.ts";
import type { BufferType, DeviceOptions, Route } from "./types.ts";

/** `often` is about once a batch or more; `rarely` is at set-up, or now and then. */
export type Frequency = "never" | "rarely" | "often";

/** Who uses a piece of memory. Each frequency is `never` unless given. */
export interface Usage {
  readonly cpuReads?: Frequency;
  readonly cpuWrites?: Frequency;
  readonly gpuReads?: Frequency;
  readonly gpuWrites?: Frequency;
  /** What a shader writes is read only by the same workgroup, in the same dispatch. */
  readonly oneWorkgroup?: boolean;
  /** The two sides trade a few words through it, such as flags and counters. */
  readonly fewWords?: boolean;
  /** Whose accesses to shared memory should be the fast ones. By default it follows from the frequencies. */
  readonly prefer?: "cpu" | "gpu";
}

/** Memory that only the CPU uses has no GPU mapping, so neither a type nor a route. */
export type MemoryChoice =
  | { readonly type: BufferType; readonly route: Route }
  | { readonly type: undefined; readonly route: undefined };

export function chooseMemory(usage: Usage, device: DeviceOptions = {}): MemoryChoice {
  const { cpuReads = "never", cpuWrites = "never", gpuReads = "never", gpuWrites = "never", prefer } = usage;
  for (const [name, value] of Object.entries({ cpuReads, cpuWrites, gpuReads, gpuWrites })) {
    requireOneOf(name, value, ["never", "rarely", "often"]);
  }
  if (prefer !== undefined) requireOneOf("prefer", prefer, ["cpu", "gpu"]);
  const tagged = hasTaggedCaches(device);
  const cpuUses = cpuReads !== "never" || cpuWrites !== "never";
  if (gpuReads === "never" && gpuWrites === "never") {
    if (!cpuUses) throw invalid("No one uses this memory. Give cpuReads, cpuWrites, gpuReads or gpuWrites.");
    return { type: undefined, route: undefined };
  }
  if (usage.oneWorkgroup && gpuWrites !== "never" && cpuReads !== "never") {
    throw invalid(
      "The CPU cannot read what is private to one workgroup. Leave out cpuReads or oneWorkgroup.",
    );
  }
  if (usage.fewWords && cpuUses) return { type: "UC", route: "onion+" };

  // Uncached reads are the slowest thing either side can do, so a CPU that reads wins unless it seldom does.
  const cpuWins = cpuReads === "often" || (cpuReads === "rarely" && gpuReads !== "often");
  const route = cpuUses && (prefer ? prefer === "cpu" : cpuWins) ? "onion" : "garlic";
  // With tagged caches, each CPU update of RO memory empties them, and one of SC memory drops only its like.
  if (gpuWrites === "never") return { type: tagged && cpuWrites === "often" ? "SC" : "RO", route };
  if (cpuReads !== "never" || cpuWrites === "often") return { type: "SC", route };
  return { type: usage.oneWorkgroup ? "PV" : "GC", route };
}
