//   shader ─ L1 ─┐        ┌─ garlic ─────────────────────────────┐
//   shader ─ L1 ─┼─ L2 ───┴─ onion, which snoops the CPU's cache ─┼─ memory
//   copy ────────┘   UC ──── onion+ ─────────────────────────────┘
import { requireWholeNumber } from "../errors.ts";
import type { BufferType, CacheOperation, DeviceOptions, Route } from "../types.ts";
import { Cache, perType, type Region, type Store } from "./cache.ts";

export interface ModelOptions extends DeviceOptions {
  /** Default 4. */
  readonly computeUnits?: number;
  /** Of the GPU's caches; the CPU's lines are atoms. Default 64. */
  readonly lineBytes?: number;
  /** Of each compute unit. Default 16 KiB. */
  readonly l1Bytes?: number;
  /** Default 512 KiB. */
  readonly l2Bytes?: number;
  /** Default 2 MiB. */
  readonly cpuCacheBytes?: number;
  /** Gives numbers in [0, 1), which pick compute units and the order of unordered commands. Default `Math.random`. */
  readonly random?: () => number;
}

export interface HierarchyStats {
  /** Lines looked up so far, and lines present now, by type. The L1s are summed. */
  readonly l1: CacheStats;
  readonly l2: CacheStats;
  /** Moved so far between the GPU and memory. */
  readonly routeBytes: Readonly<Record<Route, number>>;
}

type CacheStats = Readonly<Record<"hits" | "misses" | "lines", Readonly<Record<BufferType, number>>>>;

const MEMORY: Store = {
  read: (region, start, into) => into.set(region.memory.subarray(start, start + into.length)),
  write: (region, start, from) => region.memory.set(from, start),
};

function statsOf(caches: readonly Cache[]): CacheStats {
  const stats = { hits: perType(), misses: perType(), lines: perType() };
  for (const cache of caches) {
    for (const type of Object.keys(stats.hits) as BufferType[]) {
      stats.hits[type] += cache.hits[type];
      stats.misses[type] += cache.misses[type];
      stats.lines[type] += cache.linesOf((its) => its === type).length;
    }
  }
  return stats;
}

/** The caches, the routes between them, and the operations on them. It knows nothing of order. */
export class Hierarchy {
  readonly lineBytes: number;
  readonly computeUnits: number;
  readonly cpuCache: Cache;
  readonly #l1s: Cache[];
  readonly #l2: Cache;
  readonly #routeBytes: Record<Route, number> = { garlic: 0, onion: 0, "onion+": 0 };
  readonly #bus: Store = {
    read: (region, start, into) => {
      this.cpuCache.writeBack(this.#cross(region, start, into.length));
      MEMORY.read(region, start, into);
    },
    write: (region, start, from) => {
      this.cpuCache.evict(this.#cross(region, start, from.length));
      MEMORY.write(region, start, from);
    },
  };

  constructor(options: ModelOptions, atomBytes: number) {
    const { computeUnits = 4, lineBytes = 64, l1Bytes = 16 << 10, l2Bytes = 512 << 10 } = options;
    const { cpuCacheBytes = 2 << 20 } = options;
    requireWholeNumber("computeUnits", computeUnits, 1);
    requireWholeNumber("lineBytes", lineBytes, 1);
    requireWholeNumber("l1Bytes", l1Bytes, lineBytes);
    requireWholeNumber("l2Bytes", l2Bytes, lineBytes);
    requireWholeNumber("cpuCacheBytes", cpuCacheBytes, atomBytes);
    this.lineBytes = lineBytes;
    this.computeUnits = computeUnits;
    this.cpuCache = new Cache(
      { lineBytes: atomBytes, capacityBytes: cpuCacheBytes, writes: "lines" },
      MEMORY,
    );
    this.#l2 = new Cache({ lineBytes, capacityBytes: l2Bytes, writes: "bytes" }, this.#bus);
    const l1 = { lineBytes, capacityBytes: l1Bytes, writes: "through" } as const;
    this.#l1s = Array.from({ length: computeUnits }, () => new Cache(l1, this.#l2));
  }

  /** Memory that is not coherent is the kind that the CPU caches and nothing snoops. */
  forCpu({ coherent, route }: Region): Store {
    return coherent && route !== "onion" ? MEMORY : this.cpuCache;
  }

  /** For a compute unit, or without one for a copy. */
  forGpu({ type }: Region, unit?: number): Store {
    if (type === "UC") return this.#bus;
    return unit === undefined ? this.#l2 : this.#l1s[unit % this.computeUnits]!;
  }

  /** The tags are spelled out here, apart from the planner's, so that a mistake in either shows. */
  apply({ kind, lines }: CacheOperation): void {
    const reaches = (type: BufferType): boolean =>
      lines === "all" || type === "SC" || (type === "GC" && kind === "invalidateL1");
    if (kind === "invalidateL1") for (const l1 of this.#l1s) l1.drop(l1.linesOf(reaches));
    else if (kind === "invalidateL2") this.#l2.evict(this.#l2.linesOf(reaches));
    else this.#l2.writeBack(this.#l2.linesOf(reaches));
  }

  stats(): HierarchyStats {
    return { l1: statsOf(this.#l1s), l2: statsOf([this.#l2]), routeBytes: { ...this.#routeBytes } };
  }

  /** Counts a transfer, and gives the CPU's lines that it snoops. */
  #cross(region: Region, start: number, byteLength: number): ReturnType<Cache["linesAt"]> {
    this.#routeBytes[region.route] += byteLength;
    const snoops = region.coherent && region.route === "onion";
    return snoops ? this.cpuCache.linesAt(region, start, start + byteLength) : [];
  }
}
