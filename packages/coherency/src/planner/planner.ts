import { hasTaggedCaches, laneFor, queueAt, stagesByQueue } from "../device.ts";
import { Registry } from "../registry.ts";
import type {
  Access,
  AnyOperation,
  BufferDescription,
  DeviceOptions,
  GpuStage,
  Planner,
  PlannerOptions,
  Range,
  Wait,
} from "../types.ts";
import { conflict, PlannedBuffer } from "./buffer.ts";
import { CpuCache } from "./cpu-cache.ts";
import { GpuCaches } from "./gpu-caches.ts";
import { createQueues, doneBefore, type Lane, type Queue } from "./queue.ts";

class RangePlanner<Buffer extends object> implements Planner<Buffer, AnyOperation<Buffer>> {
  readonly #buffers: Registry<Buffer, PlannedBuffer<Buffer>>;
  readonly #queues: readonly Queue[];
  readonly #cpuCache: CpuCache<Buffer>;
  readonly #gpuCaches: GpuCaches<Buffer> | undefined;

  constructor(options: DeviceOptions) {
    this.#buffers = new Registry(PlannedBuffer<Buffer>, options);
    this.#queues = createQueues(stagesByQueue(options));
    this.#cpuCache = new CpuCache(this.#queues);
    this.#gpuCaches = hasTaggedCaches(options) ? new GpuCaches(this.#queues) : undefined;
  }

  track(buffer: Buffer, description: BufferDescription): void {
    this.#buffers.add(buffer, description);
  }

  untrack(buffer: Buffer): AnyOperation<Buffer>[] {
    const state = this.#buffers.remove(buffer);
    const operations: AnyOperation<Buffer>[] = [];
    this.#cpuCache.flush(state, 0, state.byteLength, operations);
    if (this.#gpuCaches) operations.push(...this.#gpuCaches.evict(state));
    return operations;
  }

  gpuCommand(
    queueIndex: number,
    stage: GpuStage,
    accesses: readonly Access<Buffer>[],
  ): AnyOperation<Buffer>[] {
    const queue = queueAt(this.#queues, queueIndex);
    const lane = laneFor(queue, stage);
    // Nothing changes until every access has been accepted.
    const states = new Array<PlannedBuffer<Buffer>>(accesses.length);
    let fromBits = 0;
    let awaited: number[] | undefined;
    for (let index = 0; index < accesses.length; index++) {
      const access = accesses[index]!;
      const state = this.#buffers.forGpu(access, stage);
      states[index] = state;
      const { byteOffset, byteLength, write } = access;
      if (byteLength === 0) continue;
      for (const history of state.histories) {
        const other = history.lane;
        const epoch = conflict(history, doneBefore(lane, other), byteOffset, byteOffset + byteLength, write);
        if (epoch === 0) continue;
        if (other.queue === queue) fromBits |= other.bit;
        else awaited = this.#raise(awaited, other.queue, epoch);
      }
    }
    let operations: AnyOperation<Buffer>[] = fromBits === 0 ? [] : [queue.barrier(fromBits, lane)];
    if (awaited) operations = [...this.#waits(awaited, queue), ...operations];
    if (this.#gpuCaches) operations.push(...this.#gpuCaches.acquire(lane, accesses, states));
    for (let index = 0; index < accesses.length; index++)
      this.#record(lane, states[index]!, accesses[index]!);
    return operations;
  }

  submit(queueIndex: number): AnyOperation<Buffer>[] {
    const queue = queueAt(this.#queues, queueIndex);
    const flushes = this.#cpuCache.submit(queue);
    const barrier = queue.submit();
    const operations: AnyOperation<Buffer>[] = barrier ? [...flushes, barrier] : flushes;
    if (!this.#gpuCaches) return operations;
    for (const { buffer, byteOffset, byteLength } of flushes) {
      this.#gpuCaches.cpuWrote(this.#buffers.get(buffer), byteOffset, byteOffset + byteLength);
    }
    return [...operations, ...this.#gpuCaches.release(queue)];
  }

  finished(queue: number, serial: number): void {
    queueAt(this.#queues, queue).finish(serial);
  }

  pending(access: Access<Buffer>): Wait[] {
    return this.#cpuWaits(this.#buffers.at(access), access);
  }

  beginCpu(access: Access<Buffer>): AnyOperation<Buffer>[] {
    const state = this.#buffers.at(access);
    if (!state.shared && access.byteLength > 0) this.#share(state);
    const operations: AnyOperation<Buffer>[] = this.#cpuWaits(state, access);
    this.#cpuCache.begin(state, access, operations);
    return operations;
  }

  endCpu(access: Access<Buffer>): AnyOperation<Buffer>[] {
    const state = this.#buffers.at(access);
    if (!state.coherent) this.#cpuCache.end(state, access);
    else if (access.write)
      this.#gpuCaches?.cpuWrote(state, access.byteOffset, access.byteOffset + access.byteLength);
    return [];
  }

  footprint(range: Range<Buffer>): Range<Buffer> {
    const state = this.#buffers.at(range);
    const [start, end] = state.footprint(range);
    return state.range(start, end);
  }

  #record(lane: Lane, state: PlannedBuffer<Buffer>, { byteOffset, byteLength, write }: Access<Buffer>): void {
    if (byteLength === 0) return;
    const { queue } = lane;
    let retired = queue.finishedEpoch;
    if (write && this.#gpuCaches)
      retired = Math.min(retired, this.#gpuCaches.acquiredByAll(lane, state.type));
    state.record(lane, byteOffset, byteOffset + byteLength, write, retired);
    if (write && state.shared) this.#oweToHost(lane, state);
    if (!state.coherent) this.#cpuCache.gpuAccess(queue, state, byteOffset, byteOffset + byteLength, write);
  }

  #oweToHost({ queue, bit }: Lane, state: PlannedBuffer<Buffer>): void {
    queue.owedToHost |= bit;
    this.#gpuCaches?.oweWriteBack(queue, state.type);
  }

  /** The writes so far were never handed to the host, so each writer's open batch must do it, even if empty. */
  #share(state: PlannedBuffer<Buffer>): void {
    state.shared = true;
    for (const history of state.histories) {
      if (!history.writes) continue;
      this.#oweToHost(history.lane, state);
      history.handover = history.lane.queue.epoch;
    }
  }

  #cpuWaits(state: PlannedBuffer<Buffer>, access: Access<Buffer>): Wait[] {
    if (access.byteLength === 0 || state.histories.length === 0) return [];
    const [start, end] = state.footprint(access);
    let awaited: number[] | undefined;
    for (const history of state.histories) {
      const { queue } = history.lane;
      const epoch = Math.max(
        history.handover,
        conflict(history, queue.finishedEpoch, start, end, access.write),
      );
      if (epoch > queue.finishedEpoch) awaited = this.#raise(awaited, queue, epoch);
    }
    return awaited ? this.#waits(awaited) : [];
  }

  /** `awaited` holds, by queue, the latest epoch to wait for, or 0. */
  #raise(awaited: number[] | undefined, { index }: Queue, epoch: number): number[] {
    const epochs = awaited ?? this.#queues.map(() => 0);
    epochs[index] = Math.max(epochs[index]!, epoch);
    return epochs;
  }

  #waits(awaited: readonly number[], waiter?: Queue): Wait[] {
    const waits: Wait[] = [];
    for (const queue of this.#queues) {
      if (awaited[queue.index]! > 0) waits.push(queue.wait(awaited[queue.index]!, waiter));
    }
    return waits;
  }
}

/** Unless `gpuCaches` is `"tagged"`, the only steps are flushes, invalidates, barriers and waits. */
export function createPlanner<Buffer extends object>(
  options?: PlannerOptions & { readonly gpuCaches?: "driver" },
): Planner<Buffer>;
export function createPlanner<Buffer extends object>(
  options: DeviceOptions,
): Planner<Buffer, AnyOperation<Buffer>>;
export function createPlanner<Buffer extends object>(
  options: DeviceOptions = {},
): Planner<Buffer, AnyOperation<Buffer>> {
  return new RangePlanner(options);
}
