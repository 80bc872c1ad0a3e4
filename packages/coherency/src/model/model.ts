import { GPU_STAGES, hasTaggedCaches, laneFor, queueAt, stagesByQueue } from "../device.ts";
import { CoherencyError, requireOneOf } from "../errors.ts";
import { requireKnown } from "../operations.ts";
import { Registry } from "../registry.ts";
import type { Access, AnyOperation, BufferDescription, CacheOperation, GpuStage, Machine } from "../types.ts";
import { Region, type Store } from "./cache.ts";
import { Hierarchy, type HierarchyStats, type ModelOptions } from "./hierarchy.ts";
import { QueueSchedule, run, type Task } from "./schedule.ts";

/**
 * A simulated CPU and GPU. Submitted work runs as late as it may, or sooner through `advance`, and the call
 * during which a read finds anything but the latest write throws `STALE_READ`.
 */
export interface Model<Buffer> extends Machine<Buffer> {
  /** Runs one submitted command or step, picked at random, and whatever it must come after. */
  advance(): void;
  /** Runs all that is submitted. */
  drain(): void;
  stats(): HierarchyStats;
}

/** One side of an access: the values that it must find, or those that it leaves. */
interface Move {
  readonly region: Region;
  readonly start: number;
  readonly values: Uint32Array;
  readonly write: boolean;
}

function perform(store: Store, { region, start, values, write }: Move, who: string): void {
  if (values.length === 0) return;
  if (write) return void store.write(region, start, values);
  const found = new Uint32Array(values.length);
  store.read(region, start, found);
  const at = found.findIndex((value, index) => value !== values[index]);
  if (at < 0) return;
  const what = `write ${found[at]} in byte ${start + at} of ${region.label} (${region.type})`;
  throw new CoherencyError(
    "STALE_READ",
    `Stale read: ${who} found ${what}, in place of write ${values[at]}.`,
  );
}

class CacheModel<Buffer extends object> implements Model<Buffer> {
  readonly #regions: Registry<Buffer, Region<Buffer>>;
  readonly #hierarchy: Hierarchy;
  readonly #queues: QueueSchedule[];
  readonly #tagged: boolean;
  readonly #random: () => number;
  #runnable: Task[] = [];
  #nextBase = 0;
  #writes = 0;

  constructor(options: ModelOptions) {
    this.#regions = new Registry(Region<Buffer>, options);
    this.#hierarchy = new Hierarchy(options, this.#regions.atomBytes);
    this.#tagged = hasTaggedCaches(options);
    this.#random = options.random ?? Math.random;
    const onBatchStart = this.#byDriver("invalidateL2", "invalidateL1");
    this.#queues = stagesByQueue(options).map(
      (stages, index) => new QueueSchedule(index, stages, onBatchStart),
    );
  }

  track(buffer: Buffer, description: BufferDescription): void {
    const region = this.#regions.add(buffer, description);
    region.base = this.#nextBase;
    this.#nextBase += region.byteLength;
  }

  gpuCommand(
    queue: number,
    stage: GpuStage,
    accesses: readonly Access<Buffer>[],
    label = `a ${stage} command`,
  ): void {
    requireOneOf("stage", stage, GPU_STAGES);
    const schedule = queueAt(this.#queues, queue);
    const lane = laneFor(schedule, stage);
    for (const access of accesses) this.#regions.forGpu(access, stage);
    const isPrivate = (access: Access<Buffer>): boolean =>
      stage === "compute" && access.write && this.#regions.at(access).type === "PV";
    // A shader reads what it is about to write, except in private memory, where it reads what it has written.
    const reads = accesses.filter((access) => !access.write || (stage === "compute" && !isPrivate(access)));
    const moves = [
      ...reads.map((access) => this.#move(access, false)),
      ...accesses.filter((access) => access.write).map((access) => this.#move(access, true)),
      ...accesses.filter(isPrivate).map((access) => this.#move(access, false)),
    ];
    schedule.command(lane, () => {
      const firstUnit = Math.floor(this.#random() * this.#hierarchy.computeUnits);
      for (const move of moves) {
        if (stage === "compute") this.#spread(move, firstUnit, label);
        else perform(this.#hierarchy.forGpu(move.region), move, label);
      }
    });
  }

  cpuAccess(access: Access<Buffer>, label = "the CPU"): void {
    const move = this.#move(access, access.write);
    perform(this.#hierarchy.forCpu(move.region), move, label);
  }

  apply(operation: AnyOperation<Buffer>, queue?: number): void {
    requireKnown(operation);
    if ("buffer" in operation) {
      const { cpuCache } = this.#hierarchy;
      const region = this.#regions.at(operation);
      if (region.coherent || operation.byteLength === 0) return;
      const lines = cpuCache.linesAt(region, ...region.footprint(operation));
      if (operation.kind === "flush") cpuCache.writeBack(lines);
      else cpuCache.drop(lines);
    } else if (operation.kind === "wait") {
      const batch = queueAt(this.#queues, operation.queue).batch(operation.serial);
      if (queue === undefined) run(batch, this.#random);
      else queueAt(this.#queues, queue).wait(batch, this.#byDriver("invalidateL1"));
    } else if (operation.kind === "barrier") {
      const { from, to } = operation;
      const action = to.includes("host")
        ? this.#byDriver("invalidateL1", "writeBackL2")
        : this.#byDriver("invalidateL1");
      queueAt(this.#queues, queue).barrier(from, to, action);
    } else queueAt(this.#queues, queue).cacheOperation(() => this.#hierarchy.apply(operation));
  }

  submit(queue: number): void {
    const waiting = this.#runnable.filter((task) => task.action);
    this.#runnable = [...waiting, ...queueAt(this.#queues, queue).submit()];
  }

  advance(): void {
    this.#runnable = this.#runnable.filter((task) => task.action);
    const task = this.#runnable[Math.floor(this.#random() * this.#runnable.length)];
    if (task) run(task, this.#random);
  }

  drain(): void {
    run({ after: this.#queues.map((queue) => queue.batch()), action: undefined }, this.#random);
  }

  stats(): HierarchyStats {
    return this.#hierarchy.stats();
  }

  /** What a driver does to whole caches along with a step, unless the caches are left to the program. */
  #byDriver(...kinds: CacheOperation["kind"][]): (() => void) | undefined {
    if (this.#tagged) return undefined;
    return () => {
      for (const kind of kinds) this.#hierarchy.apply({ kind, lines: "all" });
    };
  }

  #move(access: Access<Buffer>, write: boolean): Move {
    const region = this.#regions.at(access);
    const start = access.byteOffset;
    const truth = region.truth.subarray(start, start + access.byteLength);
    if (write) truth.fill(++this.#writes);
    return { region, start, values: truth.slice(), write };
  }

  /** Deals a shader's lines out to the compute units in turn. */
  #spread({ region, start, values, write }: Move, firstUnit: number, who: string): void {
    const { lineBytes } = this.#hierarchy;
    for (let at = start; at < start + values.length; ) {
      const line = Math.floor(at / lineBytes);
      const end = (line + 1) * lineBytes;
      const piece = { region, start: at, values: values.subarray(at - start, end - start), write };
      perform(this.#hierarchy.forGpu(region, firstUnit + line), piece, who);
      at = end;
    }
  }
}

export function createModel<Buffer extends object>(options: ModelOptions = {}): Model<Buffer> {
  return new CacheModel(options);
}
