import { hasTaggedCaches, laneFor, queueAt, stagesByQueue } from "../device.ts";
import { invalid, requireWholeNumber } from "../errors.ts";
import { requireKnown } from "../operations.ts";
import { RangeMap } from "../range-map.ts";
import { Registry } from "../registry.ts";
import type {
  Access,
  AnyOperation,
  BufferDescription,
  DeviceOptions,
  GpuStage,
  Machine,
  Range,
} from "../types.ts";
import { type Fault, MissingStepError } from "./missing-step.ts";
import { type Command, joinOutcomes, NO_OUTCOME, QueueOrder } from "./order.ts";
import { CheckedBuffer, cpuFaults, flushFaults, gpuFaults, releaseFaults, spanOf } from "./rules.ts";
import { type Waste, WasteLog } from "./waste.ts";

export interface CheckerOptions extends DeviceOptions {
  /** The unit in which UC memory is moved, for the reports of waste. Default 64. */
  readonly lineBytes?: number;
}

/** Throws a `MissingStepError` from the first call that lacks a step. A call that throws changes nothing. */
export interface Checker<Buffer> extends Machine<Buffer> {
  waste(): Waste<Buffer>[];
}

/** An access of an open batch, whose flush may come at any time up to the submit. */
interface Unsubmitted<Buffer> {
  readonly state: CheckedBuffer<Buffer>;
  readonly access: Access<Buffer>;
  readonly label: string;
}

const deedOf = (label: string, { write }: Access<unknown>): string =>
  `${label} ${write ? "writes" : "reads"}`;

function refuse<Buffer>(state: CheckedBuffer<Buffer>, deed: string, [fault]: Iterable<Fault<Buffer>>): void {
  if (fault) throw new MissingStepError(state, deed, fault);
}

class RuleChecker<Buffer extends object> implements Checker<Buffer> {
  readonly #buffers: Registry<Buffer, CheckedBuffer<Buffer>>;
  readonly #queues: QueueOrder[];
  readonly #unsubmitted: Unsubmitted<Buffer>[][];
  readonly #tagged: boolean;
  readonly #waste: WasteLog<Buffer>;
  #seenByCpu = NO_OUTCOME;
  /** Orders the CPU's writes and flushes against its submits. */
  #time = 0;

  constructor(options: CheckerOptions) {
    const { lineBytes = 64 } = options;
    requireWholeNumber("lineBytes", lineBytes, 1);
    this.#buffers = new Registry(CheckedBuffer<Buffer>, options);
    this.#queues = stagesByQueue(options).map((stages, index) => new QueueOrder(index, stages));
    this.#unsubmitted = this.#queues.map(() => []);
    this.#tagged = hasTaggedCaches(options);
    this.#waste = new WasteLog(lineBytes);
  }

  track(buffer: Buffer, description: BufferDescription): void {
    this.#buffers.add(buffer, description);
  }

  gpuCommand(queue: number, stage: GpuStage, accesses: readonly Access<Buffer>[], name?: string): void {
    const lane = laneFor(queueAt(this.#queues, queue), stage);
    const count = lane.commands + 1;
    const label = name ?? `${stage} command ${count} of queue ${queue}`;
    const uses = accesses.map((access) => ({
      state: this.#buffers.forGpu(access, stage),
      access: { ...access },
      label,
    }));
    for (const { state, access } of uses)
      refuse(state, deedOf(label, access), gpuFaults(state, access, lane, this.#tagged));

    lane.commands = count;
    const command: Command = { label, lane, count, serial: lane.queue.serial };
    this.#unsubmitted[queue]!.push(...uses);
    for (const { state, access } of uses) {
      const { start, end } = spanOf(access);
      this.#waste.access(state, access, false);
      if (access.write) {
        this.#overwrite(state, access, label);
        state.gpuWrites.set(start, end, command);
        if (!state.coherent) state.stale.set(start, end, command);
      } else {
        const reads = state.gpuReads.get(lane) ?? new RangeMap<Command>();
        state.gpuReads.set(lane, reads);
        reads.set(start, end, command);
      }
    }
  }

  cpuAccess(access: Access<Buffer>, label = "the CPU"): void {
    const state = this.#buffers.at(access);
    const deed = deedOf(label, access) + (access.write && !state.coherent ? " the atoms of" : "");
    refuse(state, deed, cpuFaults(state, access, this.#seenByCpu, this.#tagged));
    this.#waste.access(state, access, true);
    if (!access.write) return;
    const { start, end } = spanOf(access);
    this.#overwrite(state, access, label);
    state.cpuWrites.set(start, end, state.coherent ? ++this.#time : Number.POSITIVE_INFINITY);
    if (!state.coherent) state.dirty.set(start, end, label);
  }

  apply(operation: AnyOperation<Buffer>, queue?: number): void {
    requireKnown(operation);
    if ("buffer" in operation) this.#flushOrInvalidate(operation);
    else if (operation.kind === "wait") {
      const outcome = queueAt(this.#queues, operation.queue).outcomeOf(operation.serial);
      const followers = queue === undefined ? this.#queues : [queueAt(this.#queues, queue)];
      for (const follower of followers) follower.follow(outcome);
      if (queue === undefined) this.#seenByCpu = joinOutcomes(this.#seenByCpu, outcome);
    } else if (operation.kind !== "barrier") queueAt(this.#queues, queue).cacheOperation(operation);
    else if (!queueAt(this.#queues, queue).barrier(operation.from, operation.to))
      this.#waste.add("needless-barrier");
  }

  submit(queue: number): void {
    const order = queueAt(this.#queues, queue);
    for (const { state, access, label } of this.#unsubmitted[queue]!) {
      const { start, end } = spanOf(access);
      // A dirty atom would be written back whole, on top of what the GPU puts anywhere in it.
      const [from, to] = access.write ? state.footprint(access) : [start, end];
      refuse(
        state,
        deedOf(label, access) + (access.write ? " the atoms of" : ""),
        flushFaults(state, from, to),
      );
    }
    this.#unsubmitted[queue] = [];
    order.submit(++this.#time);
  }

  waste(): Waste<Buffer>[] {
    return this.#waste.list();
  }

  #overwrite(state: CheckedBuffer<Buffer>, access: Access<Buffer>, label: string): void {
    const { start, end } = spanOf(access);
    for (const map of [state.gpuWrites, state.cpuWrites, state.stale, ...state.gpuReads.values()])
      map.delete(start, end);
    state.writers.set(start, end, label);
  }

  #flushOrInvalidate(operation: { readonly kind: "flush" | "invalidate" } & Range<Buffer>): void {
    const { kind, byteOffset, byteLength } = operation;
    const state = this.#buffers.at(operation);
    const [start, end] = state.footprint(operation);
    if (start === end) return;
    if (end - start !== byteLength) {
      const fix = `Use ${end - start} bytes at offset ${start}`;
      throw invalid(
        `The ${kind} of ${byteLength} bytes at offset ${byteOffset} of ${state.label} splits an atom. ${fix}.`,
      );
    }
    if (kind === "invalidate") refuse(state, "an invalidate drops", flushFaults(state, start, end));
    if (!(kind === "flush" ? state.dirty : state.stale).overlaps(start, end)) {
      this.#waste.add(`needless-${kind}`, { state, start, end });
    } else if (kind === "flush") {
      const time = ++this.#time;
      for (const run of state.cpuWrites.within(start, end))
        state.cpuWrites.set(run.start, run.end, Math.min(time, run.value));
      state.dirty.delete(start, end);
    } else {
      // An invalidate that comes before a write has reached memory does nothing for it.
      for (const run of state.stale.within(start, end)) {
        const [early] = releaseFaults(state, run, run.value, this.#seenByCpu, this.#tagged);
        if (!early) state.stale.delete(run.start, run.end);
      }
    }
  }
}

export function createChecker<Buffer extends object>(options: CheckerOptions = {}): Checker<Buffer> {
  return new RuleChecker(options);
}
