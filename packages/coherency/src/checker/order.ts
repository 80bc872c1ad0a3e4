// Who comes after whom, by vector clocks. The planner keeps its own account, so each checks the other.
import { laneFor, REACHES, requireSubmitted } from "../device.ts";
import type { CacheOperation, GpuStage, Lines, Stage } from "../types.ts";

/** By lane: how many of its commands are covered. A lane that is left out has none. Never changed in place. */
export type Clock = ReadonlyMap<Lane, number>;

export interface Lane {
  readonly queue: QueueOrder;
  readonly stage: GpuStage;
  commands: number;
  /** What is done before its next command starts. */
  after: Clock;
}

export interface Command {
  readonly label: string;
  readonly lane: Lane;
  /** Its place in its lane, from 1. */
  readonly count: number;
  readonly serial: number;
}

/** What is sure once some batches have finished. */
export interface Outcome extends Readonly<Record<Lines, Clock>> {
  readonly done: Clock;
  /** The commands that a barrier has handed to the host. `tagged` and `all` are those that L2 has written back. */
  readonly handedOver: Clock;
}

/** By the lines that they reached: the serials of the latest batches to invalidate L2, or 0. */
export type L2Invalidates = Readonly<Record<Lines, number>>;

const NONE: Clock = new Map();
export const NO_OUTCOME: Outcome = { done: NONE, handedOver: NONE, tagged: NONE, all: NONE };

export const covers = (clock: Clock, { lane, count }: Pick<Command, "lane" | "count">): boolean =>
  (clock.get(lane) ?? 0) >= count;

/** Returns `a` itself if `b` adds nothing. */
function join(a: Clock, b: Clock): Clock {
  const news = [...b].filter(([lane, count]) => !covers(a, { lane, count }));
  return news.length === 0 ? a : new Map([...a, ...news]);
}

export function joinOutcomes(a: Outcome, b: Outcome): Outcome {
  const both = (key: keyof Outcome): Clock => join(a[key], b[key]);
  return { done: both("done"), handedOver: both("handedOver"), tagged: both("tagged"), all: both("all") };
}

const through = (lanes: readonly Lane[]): Clock =>
  lanes.reduce((clock, lane) => join(join(clock, lane.after), new Map([[lane, lane.commands]])), NONE);

export class QueueOrder {
  readonly index: number;
  readonly lanes: readonly Lane[];
  l2: L2Invalidates = { tagged: 0, all: 0 };
  /** By the lines that it reached: what had been done before the latest invalidate of the L1s. */
  readonly l1: Record<Lines, { readonly done: Clock; readonly l2: L2Invalidates }> = {
    tagged: { done: NONE, l2: this.l2 },
    all: { done: NONE, l2: this.l2 },
  };
  /** By serial. `time` is when it was submitted. */
  readonly #batches = [{ outcome: NO_OUTCOME, time: 0 }];
  /** As of the latest step in the open batch. */
  #outcome = NO_OUTCOME;

  constructor(index: number, stages: readonly GpuStage[]) {
    this.index = index;
    this.lanes = stages.map((stage) => ({ queue: this, stage, commands: 0, after: NONE }));
  }

  /** Of the open batch. */
  get serial(): number {
    return this.#batches.length;
  }

  /** Says whether the barrier ordered anything that was not ordered yet. */
  barrier(from: readonly Stage[], to: readonly Stage[]): boolean {
    // A submit already orders the host's writes.
    const clock = through(from.filter((stage) => stage !== "host").map((stage) => laneFor(this, stage)));
    const lanes = to.filter((stage) => stage !== "host").map((stage) => laneFor(this, stage));
    const before = [this.#outcome.handedOver, ...lanes.map((lane) => lane.after)];
    for (const lane of lanes) lane.after = join(lane.after, clock);
    this.#learn({ done: clock, handedOver: to.includes("host") ? clock : NONE });
    return [this.#outcome.handedOver, ...lanes.map((lane) => lane.after)].some(
      (now, at) => now !== before[at],
    );
  }

  /** All later commands come after these batches, which this queue or the CPU has waited for. */
  follow(outcome: Outcome): void {
    for (const lane of this.lanes) lane.after = join(lane.after, outcome.done);
    this.#learn(outcome);
  }

  cacheOperation({ kind, lines }: CacheOperation): void {
    const { done } = this.#outcome;
    for (const reached of REACHES[lines]) {
      if (kind === "invalidateL1") this.l1[reached] = { done, l2: this.l2 };
      else this.#learn({ [reached]: done });
      if (kind === "invalidateL2") this.l2 = { ...this.l2, [reached]: this.serial };
    }
  }

  submit(time: number): void {
    const outcome = { ...this.#outcome, done: join(this.#outcome.done, through(this.lanes)) };
    this.#batches.push({ outcome, time });
  }

  outcomeOf(serial: number): Outcome {
    requireSubmitted(this.index, serial, this.serial - 1);
    return this.#batches[serial]!.outcome;
  }

  /** The open batch will be submitted after all that has happened. */
  submittedAt(serial: number): number {
    return this.#batches[serial]?.time ?? Number.POSITIVE_INFINITY;
  }

  #learn(news: Partial<Outcome>): void {
    this.#outcome = joinOutcomes(this.#outcome, { ...NO_OUTCOME, ...news });
  }
}
