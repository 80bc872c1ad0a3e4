import type { Flags } from "../flags.ts";
import { seededRandom } from "../random.ts";

export interface SuiteContext {
  readonly flags: Flags;
  /** Use small inputs and few rounds. */
  readonly quick: boolean;
  readonly signal: AbortSignal;
}

export interface Measurement {
  readonly work: string;
  readonly by: string;
  readonly role: "ours" | "peer" | "limit";
  readonly unit: string;
  readonly samples: readonly number[];
}

export interface Target {
  readonly what: string;
  readonly goal: number;
  readonly measured: number;
  /** The goal is a ceiling, not a floor. */
  readonly atMost?: boolean;
}

export interface Report {
  readonly backend: string;
  readonly device: string;
  readonly peakGpuBytes: number;
  /** The inputs and the rules, in a sentence or two. */
  readonly method: string;
  readonly measurements: readonly Measurement[];
  readonly targets: readonly Target[];
  /** By name, why a peer could not run. */
  readonly unavailablePeers?: Readonly<Record<string, string>>;
}

export type Suite = (context: SuiteContext) => Promise<Report>;

export interface Contender extends Pick<Measurement, "by" | "role"> {
  /** Does the work once, checks the answer, and returns the figure. */
  run(): Promise<number>;
}

export function median(samples: readonly number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

/**
 * Runs the contenders in turns, after one round to warm up, so that a drift in the machine falls on them all. Each
 * round has another order, since a run is helped or hurt by what the one before left in the caches.
 */
export async function race(
  work: string,
  unit: string,
  contenders: readonly Contender[],
  rounds: number,
  signal: AbortSignal,
  warmUp = true,
): Promise<Measurement[]> {
  console.error(`Timing ${work}`);
  const samples = contenders.map((): number[] => []);
  const random = seededRandom(1);
  for (let round = warmUp ? 0 : 1; round <= rounds; round++) {
    const places = contenders.map((_, index) => (round === 0 ? index : random()));
    for (const index of [...places.keys()].sort((a, b) => places[a]! - places[b]!)) {
      signal.throwIfAborted();
      const figure = await contenders[index]!.run();
      if (round > 0) samples[index]!.push(figure);
    }
  }
  return contenders.map(({ by, role }, index) => ({ work, by, role, unit, samples: samples[index]! }));
}

/** Times `work`, then runs the check that it returns. */
export async function millisecondsOf(work: () => Promise<() => unknown>): Promise<number> {
  const start = performance.now();
  const check = await work();
  const elapsedMs = performance.now() - start;
  await check();
  return elapsedMs;
}

/** The same, in GB/s. */
export async function rateOf(byteLength: number, work: () => Promise<() => unknown>): Promise<number> {
  return byteLength / (await millisecondsOf(work)) / 1e6;
}
