import { laneFor, requireSubmitted } from "../device.ts";
import type { GpuStage, Stage } from "../types.ts";

/** A piece of the GPU's work. Nothing but `after` says when it runs. */
export interface Task {
  after: Task[];
  action: (() => void) | undefined;
}

interface Lane {
  readonly stage: Stage;
  /** What its next command starts after. */
  gate: Task;
  /** Done when its commands so far are. */
  commands: Task;
}

const task = (after: Task[], action?: () => void): Task => ({ after, action });

/** Runs a task, and first whatever it comes after, in a random order. */
export function run(goal: Task, random: () => number): void {
  const path = [goal];
  for (let top = path.at(-1); top; top = path.at(-1)) {
    if (top.after.length > 0) {
      path.push(...top.after.splice(Math.floor(random() * top.after.length), 1));
      continue;
    }
    const { action } = path.pop()!;
    top.action = undefined;
    action?.();
  }
}

/** One queue's work as a graph. Commands may overtake each other, across batches too, unless a step forbids it. */
export class QueueSchedule {
  readonly index: number;
  readonly lanes: readonly Lane[];
  /** By serial: done when that batch and all earlier ones are. */
  readonly #batches: Task[] = [task([])];
  readonly #onBatchStart: (() => void) | undefined;
  #recorded: Task[] = [];

  constructor(index: number, stages: readonly GpuStage[], onBatchStart: (() => void) | undefined) {
    this.index = index;
    this.lanes = [...stages, "host" as const].map((stage) => ({ stage, gate: task([]), commands: task([]) }));
    this.#onBatchStart = onBatchStart;
    this.#gate(this.lanes, task([], onBatchStart));
  }

  command(lane: Lane, action: () => void): void {
    const command = task([lane.gate], action);
    lane.commands = task([lane.commands, command]);
    this.#recorded.push(command);
  }

  barrier(from: readonly Stage[], to: readonly Stage[], action?: () => void): void {
    const before = from.map((stage) => laneFor(this, stage)).flatMap((lane) => [lane.gate, lane.commands]);
    this.#gate(
      to.map((stage) => laneFor(this, stage)),
      task(before, action),
    );
  }

  wait(batch: Task, action?: () => void): void {
    this.#gate(this.lanes, task([batch], action));
  }

  /** Comes after the earlier steps and before all that follows, but waits for no command by itself. */
  cacheOperation(action: () => void): void {
    this.#gate(
      this.lanes,
      task(
        this.lanes.map((lane) => lane.gate),
        action,
      ),
    );
  }

  /** Ends the open batch, and returns its tasks, which may run from now on. */
  submit(): Task[] {
    const tasks = this.#recorded;
    this.#recorded = [];
    this.#batches.push(task(this.lanes.flatMap((lane) => [lane.gate, lane.commands])));
    this.#gate(this.lanes, task([], this.#onBatchStart));
    return tasks;
  }

  batch(serial = this.#batches.length - 1): Task {
    requireSubmitted(this.index, serial, this.#batches.length - 1);
    return this.#batches[serial]!;
  }

  #gate(lanes: readonly Lane[], step: Task): void {
    for (const lane of lanes) lane.gate = task([lane.gate, step]);
    if (step.action) this.#recorded.push(step);
  }
}
