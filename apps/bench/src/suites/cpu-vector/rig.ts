import { checkClose } from "../../sample.ts";
import { type Contender, type Measurement, median, race, type Target } from "../suite.ts";

/** One element in each 4 KiB carries its index, so that both sides touch every block and do little else. */
const STAMP_STEP = 1024;

export function stamp(values: Uint32Array, offset: number): Uint32Array {
  for (let i = 0; i < values.length; i += STAMP_STEP) values[i] = offset + i + 1;
  return values;
}

/** Returns how many elements that vouches for. */
export function checkStamps(values: Uint32Array, offset: number): number {
  for (let i = 0; i < values.length; i += STAMP_STEP)
    if (values[i] !== offset + i + 1) checkClose(`element ${offset + i}`, values[i]!, offset + i + 1, 0);
  return values.length;
}

/** The sizes of a run of the suite, and its results so far. */
export class Rig {
  readonly folder: string;
  readonly quick: boolean;
  readonly signal: AbortSignal;
  readonly cacheBytes: number;
  readonly dataBytes: number;
  readonly rounds: number;
  readonly measurements: Measurement[] = [];
  readonly targets: Target[] = [];

  constructor(folder: string, quick: boolean, signal: AbortSignal) {
    this.folder = folder;
    this.quick = quick;
    this.signal = signal;
    this.cacheBytes = quick ? 2 << 20 : 64 << 20;
    this.dataBytes = 8 * this.cacheBytes;
    this.rounds = quick ? 1 : 5;
  }

  /** Races the contenders, ours first, and sets it against the best peer whose name starts with each goal's key. */
  async compare(
    work: string,
    unit: string,
    contenders: readonly Contender[],
    goals: Readonly<Record<string, number>>,
    rounds: number = this.rounds,
  ): Promise<void> {
    const results = await race(work, unit, contenders, rounds, this.signal);
    const speedOf = ({ samples }: Measurement): number =>
      unit === "ms" ? 1 / median(samples) : median(samples);
    this.measurements.push(...results);
    for (const [peer, goal] of Object.entries(goals)) {
      const best = Math.max(...results.filter(({ by }) => by.startsWith(peer)).map(speedOf));
      this.targets.push({ what: `${work} ÷ ${peer}`, goal, measured: speedOf(results[0]!) / best });
    }
  }
}
