import { GPU_STAGES, requireSubmitted } from "../device.ts";
import type { GpuStage, Operation, Stage, Wait } from "../types.ts";

/** One stage of one queue. */
export interface Lane {
  /** Counts through all queues. */
  readonly index: number;
  readonly queue: Queue;
  readonly stage: GpuStage;
  /** Its stage's place in a set of stages. */
  readonly bit: number;
  /** By lane: the epoch through which barriers and waits put that lane's commands before this one's next. */
  readonly after: number[];
}

type Barrier = Extract<Operation<never>, { kind: "barrier" }>;

/** There are only nine barriers, so they are shared and a chain of dispatches makes none. */
function barriersTo(stage: Stage): Barrier[] {
  const to = Object.freeze([stage]);
  return [1, 2, 3].map((bits) => {
    const from = Object.freeze(GPU_STAGES.filter((_, place) => bits & (1 << place)));
    return Object.freeze({ kind: "barrier", from, to });
  });
}

/** A queue's commands are cut into epochs, which count from 1, by its barriers and submits. */
export class Queue {
  readonly index: number;
  readonly lanes: readonly Lane[];
  epoch = 1;
  /** The CPU has seen the commands up to this epoch finish. */
  finishedEpoch = 0;
  /** The stages whose writes the open batch must hand to the host. */
  owedToHost = 0;
  #finishedSerial = 0;
  /** The last epoch of each batch that is submitted and not finished. */
  readonly #batchEnds: number[] = [];
  readonly #barriers = {
    compute: barriersTo("compute"),
    transfer: barriersTo("transfer"),
    host: barriersTo("host"),
  };

  constructor(index: number, stages: readonly GpuStage[], firstLane: number, laneCount: number) {
    this.index = index;
    this.lanes = stages.map((stage, place) => ({
      index: firstLane + place,
      queue: this,
      stage,
      bit: 1 << GPU_STAGES.indexOf(stage),
      after: Array.from({ length: laneCount }, () => 0),
    }));
  }

  /** Puts the commands so far of a set of stages before a lane's next. Barriers chain, so what preceded them does too. */
  barrier(fromBits: number, to: Lane): Barrier {
    for (const from of this.lanes) {
      if (!(fromBits & from.bit)) continue;
      for (const { index } of this.lanes) to.after[index] = Math.max(to.after[index]!, from.after[index]!);
      to.after[from.index] = this.epoch;
    }
    this.epoch++;
    return this.#barriers[to.stage][fromBits - 1]!;
  }

  /** The wait for the batch that holds an epoch. A queue that takes it has all its later commands ordered by it. */
  wait(epoch: number, waiter?: Queue): Wait {
    const ends = this.#batchEnds;
    let place = 0;
    for (let high = ends.length; place < high; ) {
      const middle = (place + high) >> 1;
      if (ends[middle]! >= epoch) high = middle;
      else place = middle + 1;
    }
    for (const { after } of waiter?.lanes ?? []) {
      for (const { index } of this.lanes) after[index] = ends[place] ?? this.epoch;
    }
    return { kind: "wait", queue: this.index, serial: this.#finishedSerial + place + 1 };
  }

  /** Ends the open batch, with the barrier to the host if one is owed. */
  submit(): Barrier | undefined {
    const owed = this.owedToHost;
    this.owedToHost = 0;
    this.#batchEnds.push(this.epoch++);
    return owed === 0 ? undefined : this.#barriers.host[owed - 1];
  }

  finish(serial: number): void {
    requireSubmitted(this.index, serial, this.#finishedSerial + this.#batchEnds.length);
    if (serial <= this.#finishedSerial) return;
    this.finishedEpoch = this.#batchEnds.splice(0, serial - this.#finishedSerial).pop()!;
    this.#finishedSerial = serial;
  }
}

/** The epoch through which `earlier`'s commands are sure to be done when `lane`'s next one starts. */
export function doneBefore(lane: Lane, earlier: Lane): number {
  return Math.max(lane.after[earlier.index]!, earlier.queue.finishedEpoch);
}

export function createQueues(stagesByQueue: readonly (readonly GpuStage[])[]): Queue[] {
  const lanesBefore = (queue: number): number => stagesByQueue.slice(0, queue).flat().length;
  const laneCount = lanesBefore(stagesByQueue.length);
  return stagesByQueue.map((stages, queue) => new Queue(queue, stages, lanesBefore(queue), laneCount));
}
