import {
  type Access,
  type BufferType,
  createPlanner,
  type GpuStage,
  type Operation,
  type Planner,
} from "@spillway/coherency";
import { accessOf, type Backend, type Block, type Memory, type Pipeline, type Span } from "./backend.ts";

const TYPES: Record<Block["purpose"], BufferType> = {
  upload: "RO",
  uniforms: "RO",
  stageIn: "RO",
  scratch: "PV",
  deviceOnly: "GC",
  readback: "SC",
  bidirectional: "SC",
  resident: "SC",
  stageOut: "SC",
  imported: "SC",
  wrapped: "SC",
  control: "UC",
};

interface QueueState {
  submitted: number;
  /** Commands are recorded and not yet submitted. */
  open: boolean;
}

/**
 * The one place where work reaches a backend. Every access goes past the planner first, and the planner's
 * steps are the only flushes, invalidates, barriers and waits there are.
 */
export class Timeline {
  readonly #backend: Backend;
  readonly #planner: Planner<Memory>;
  readonly #queues: QueueState[];
  #submitScheduled = false;
  #failure: { error: unknown } | undefined;

  constructor(backend: Backend) {
    this.#backend = backend;
    this.#planner = createPlanner({ atomBytes: backend.atomBytes, queues: backend.queues });
    this.#queues = backend.queues.map(() => ({ submitted: 0, open: false }));
  }

  /** Once a command is lost no later result can be trusted, so every later call throws the same error. */
  readonly fail = (error: unknown): void => {
    this.#failure ??= { error };
  };

  throwIfFailed(): void {
    if (this.#failure) throw this.#failure.error;
  }

  track(memory: Memory): void {
    const { purpose, coherent } = memory.block;
    this.#planner.track(memory, { type: TYPES[purpose], byteLength: memory.byteLength, coherent });
  }

  /** The GPU must be done with it. */
  untrack(memory: Memory): void {
    try {
      this.#applyOnCpu(this.#planner.untrack(memory));
    } catch (error) {
      this.fail(error);
    }
  }

  /** The bytes that no other call may write while this access is under way. */
  footprint(access: Access<Memory>): Access<Memory> {
    return access.buffer.block.coherent
      ? access
      : { ...this.#planner.footprint(access), write: access.write };
  }

  dispatch(
    pipeline: Pipeline,
    bound: readonly Span[],
    accesses: readonly Access<Memory>[],
    workgroups: readonly number[],
  ): void {
    this.#prepare(0, "compute", accesses);
    this.#backend.dispatch(pipeline, bound, workgroups);
  }

  /** The transfer queue is the last. Where it is a copy engine, it runs beside the kernels. */
  copy(source: Span, target: Span, queueName: "transfer" | "compute"): void {
    const queue = queueName === "transfer" ? this.#queues.length - 1 : 0;
    this.#prepare(queue, "transfer", [accessOf(source, false), accessOf(target, true)]);
    this.#backend.copy(queue, source, target);
  }

  clear(target: Span): void {
    this.#prepare(0, "transfer", [accessOf(target, true)]);
    this.#backend.clear(target);
  }

  /** Writes before returning, if that needs no wait. */
  tryWrite(target: Span, bytes: Uint8Array): boolean {
    this.throwIfFailed();
    if (!this.#backend.canWriteNow(target)) return false;
    const access = accessOf(target, true);
    if (target.buffer.block.mappable && this.isBusy(access)) return false;
    for (const operation of this.#planner.beginCpu(access)) {
      // Unmapped memory is written in queue order, so there it is enough that the earlier work is submitted.
      if (operation.kind === "wait") this.#submitThrough(operation.queue, operation.serial);
      else this.#backend.apply(operation, 0);
    }
    this.#backend.writeNow(target, bytes);
    this.#applyOnCpu(this.#planner.endCpu(access));
    return true;
  }

  /** Copies mapped memory that has settled. */
  readNow(access: Access<Memory>, into: Uint8Array): void {
    this.throwIfFailed();
    this.#applyOnCpu(this.#planner.beginCpu(access));
    try {
      into.set(this.#backend.bytesNow(access));
    } finally {
      this.#applyOnCpu(this.#planner.endCpu(access));
    }
  }

  /** Whether the CPU would have to wait for the GPU before this access. */
  isBusy(access: Access<Memory>): boolean {
    return this.#planner.pending(access).some(({ queue, serial }) => {
      if (serial > this.#queues[queue]!.submitted) return true;
      const finished = this.#backend.finished(queue);
      this.#planner.finished(queue, finished);
      return finished < serial;
    });
  }

  /** Lends mapped memory to `use` once the GPU is done with it. */
  async lend<T>(access: Access<Memory>, use: (bytes: Uint8Array) => T | Promise<T>): Promise<T> {
    this.throwIfFailed();
    const operations = this.#planner.beginCpu(access);
    for (const operation of operations) {
      if (operation.kind !== "wait") this.#backend.apply(operation, 0);
      else if (access.buffer.block.mapWaits) this.#submitThrough(operation.queue, operation.serial);
      else await this.#wait(operation.queue, operation.serial);
    }
    const mapping = await this.#backend.map(access);
    for (const operation of operations) {
      if (operation.kind === "wait") this.#planner.finished(operation.queue, operation.serial);
    }
    try {
      this.throwIfFailed();
      return await use(mapping.bytes);
    } finally {
      mapping.release();
      this.#applyOnCpu(this.#planner.endCpu(access));
    }
  }

  /** Resolves once the CPU need not wait for the GPU before this access. Returns nothing if that is so now. */
  settle(access: Access<Memory>): Promise<unknown> | undefined {
    const waits = this.#planner.pending(access).map(({ queue, serial }) => this.#wait(queue, serial));
    return waits.length > 1 ? Promise.all(waits) : waits[0];
  }

  /** Calls `action` once the GPU is done with the span, and at once if it is. A failed wait is on record already. */
  whenDone(span: Span, action: () => void): void | Promise<void> {
    return this.settle(accessOf(span, true))?.then(action, action) ?? action();
  }

  async settleAll(): Promise<void> {
    await Promise.all(this.#queues.map((state, queue) => this.#wait(queue, state.submitted + +state.open)));
  }

  /** Submits what has been recorded. */
  submit(): void {
    for (const [queue, state] of this.#queues.entries()) {
      if (state.open) this.#submitThrough(queue, state.submitted + 1);
    }
  }

  #applyOnCpu(operations: readonly Operation<Memory>[]): void {
    for (const operation of operations) this.#backend.apply(operation, 0);
  }

  #prepare(queue: number, stage: GpuStage, accesses: readonly Access<Memory>[]): void {
    this.throwIfFailed();
    for (const operation of this.#planner.gpuCommand(queue, stage, accesses)) {
      if (operation.kind === "wait") this.#submitThrough(operation.queue, operation.serial);
      this.#backend.apply(operation, queue);
    }
    this.#queues[queue]!.open = true;
    if (this.#submitScheduled) return;
    this.#submitScheduled = true;
    Promise.resolve().then(this.#submitOpen).catch(this.fail);
  }

  readonly #submitOpen = (): void => {
    this.#submitScheduled = false;
    this.submit();
  };

  #submitThrough(queue: number, serial: number): void {
    this.throwIfFailed();
    const state = this.#queues[queue]!;
    if (serial <= state.submitted) return;
    try {
      for (const operation of this.#planner.submit(queue)) this.#backend.apply(operation, queue);
      state.submitted++;
      state.open = false;
      this.#backend.submit(queue);
      this.#planner.finished(queue, this.#backend.finished(queue));
    } catch (error) {
      this.fail(error);
      throw error;
    }
  }

  async #wait(queue: number, serial: number): Promise<void> {
    this.#submitThrough(queue, serial);
    await this.#backend.wait(queue, serial).catch(this.fail);
    this.throwIfFailed();
    this.#planner.finished(queue, serial);
  }
}
