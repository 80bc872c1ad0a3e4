import type { Sync } from "./sync.ts";

/** The six refill paths, in the order that they are tried. */
export type RefillPath =
  "adoptPublished" | "reuseSlab" | "startSlab" | "adoptRegistered" | "mustAdopt" | "newSuperslab";

export interface PathProfile {
  /** How often the path was tried. */
  tries: number;
  /** How often it gave a slab. */
  count: number;
  /** Over all tries. */
  ms: number;
  /** Over all tries, loads and stores included. */
  atomics: number;
}

/** `refill` is the whole of each refill: the paths, and moving blocks to the cache. */
export type HeapProfile = Record<RefillPath | "refill", PathProfile>;

type Step = (sizeClass: number) => number;
/** Wraps a step that fails with a negative number. */
export type Meter = (name: keyof HeapProfile, step: Step) => Step;

export interface Profiler {
  readonly sync: Sync;
  readonly meter: Meter;
  readonly profile?: HeapProfile;
}

/** When off, the steps and `Atomics` are used bare, so nothing is left to cost time. */
export function createProfiler(on: boolean): Profiler {
  if (!on) return { sync: Atomics, meter: (_: string, step: Step): Step => step };
  const profile = {} as HeapProfile;
  let atomics = 0;
  const counted = (["load", "store", "or", "and", "exchange", "compareExchange"] as const).map((name) => {
    const operation = Atomics[name] as (...values: unknown[]) => unknown;
    const count = (words: Int32Array, index: number, a: number, b: number): unknown => {
      atomics++;
      return operation(words, index, a, b);
    };
    return [name, count];
  });
  function meter(name: keyof HeapProfile, step: Step): Step {
    const path = { tries: 0, count: 0, ms: 0, atomics: 0 };
    profile[name] = path;
    return (sizeClass: number): number => {
      const before = atomics;
      const start = performance.now();
      const result = step(sizeClass);
      path.ms += performance.now() - start;
      path.atomics += atomics - before;
      path.tries++;
      if (result >= 0) path.count++;
      return result;
    };
  }
  return { sync: Object.fromEntries(counted), meter, profile };
}
