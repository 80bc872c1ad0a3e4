import type { Access } from "@spillway/coherency";
import { roundUp } from "@spillway/slab-alloc";
import { accessOf, type Backend, type Memory, type Purpose, type Span, wholeOf } from "./backend.ts";
import { CallOrder } from "./call-order.ts";
import { GpuError } from "./errors.ts";
import { Pool, type PoolLimits } from "./memory/pool.ts";
import { StagingPool } from "./memory/staging.ts";
import { UniformRing } from "./memory/uniform-ring.ts";
import { Timeline } from "./timeline.ts";
import { ReadBatcher } from "./transfers/read-batch.ts";

export interface LiveBuffer {
  readonly label: string;
  readonly byteLength: number;
}

/** The parts behind one Gpu, which its buffers and dispatches share. */
export class Engine {
  readonly backend: Backend;
  readonly timeline: Timeline;
  readonly pool: Pool;
  readonly staging: StagingPool;
  readonly order: CallOrder = new CallOrder();
  readonly reads: ReadBatcher = new ReadBatcher(this);
  readonly uniforms: UniformRing = new UniformRing(this);
  /** The user's buffers that have not been freed. Each knows its place, so that it leaves without a search. */
  readonly live: (LiveBuffer & { liveIndex: number })[] = [];
  #closing: Promise<void> | undefined;

  constructor(backend: Backend, limits: PoolLimits & { readonly stagingBytes: number }) {
    this.backend = backend;
    this.timeline = new Timeline(backend);
    this.pool = new Pool(backend, limits);
    this.staging = new StagingPool(this.pool, this.timeline, this.order, limits.stagingBytes);
  }

  get closed(): boolean {
    return this.#closing !== undefined;
  }

  requireOpen(): void {
    if (this.#closing) throw new GpuError("CLOSED", "The Gpu is closed.");
    this.timeline.throwIfFailed();
  }

  /** A whole block for the Gpu's own use. */
  allocate(byteLength: number, purpose: Purpose, label: string): Memory {
    const memory = this.pool.allocate(byteLength, purpose, label, false);
    this.timeline.track(memory);
    return memory;
  }

  /** Releases tracked memory, by default to the pool, once earlier calls and the GPU are done with it. */
  free(memory: Memory, release?: () => void): void {
    const access = accessOf(wholeOf(memory), true);
    const leavingBytes = release || memory.byteLength < memory.block.byteLength ? 0 : memory.byteLength;
    this.pool.leavingBytes += leavingBytes;
    const finish = (): void => {
      this.pool.leavingBytes -= leavingBytes;
      this.timeline.untrack(memory);
      if (release) release();
      else this.pool.release(memory);
    };
    this.order.run([access], () => this.timeline.whenDone(access, finish));
  }

  /**
   * Moves carved memory into a block of its own, where WebGPU's rules for whole buffers cannot mix it up with its
   * neighbours. Such memory is never mapped, and calls that are put off look up its place when they are recorded.
   */
  isolate(memory: Memory): void {
    if (!this.backend.tracksWholeBlocks || !this.pool.isCarved(memory)) return;
    const other = this.allocate(memory.byteLength, memory.block.purpose as Purpose, "A small buffer");
    this.timeline.copy(wholeOf(memory), wholeOf(other), "compute");
    this.pool.swapPlaces(memory, other);
    this.free(other);
  }

  /** Throws at the call if a write could never get its staging. Failing later would fail all that is queued behind it. */
  requireStaging({ buffer }: Span, byteLength: number): void {
    if (buffer.block.mappable) return;
    const neededBytes = roundUp(Math.max(1, byteLength), 256);
    const { roomBytes } = this.staging;
    if (neededBytes <= roomBytes) return;
    throw new GpuError(
      "OVER_BUDGET",
      `This write needs ${neededBytes} bytes of staging, and the GPU budget leaves ${roomBytes}. Free a buffer, or fill a smaller range.`,
      { neededBytes },
    );
  }

  /** Whether no unfinished call stands in the way of this access. */
  isFree(access: Access<Memory>): boolean {
    return !this.order.hasClaimsOn(access.buffer) || this.order.isFree(this.timeline.footprint(access));
  }

  /** Runs a call in its turn among those that touch the same bytes. */
  inTurn<T>(accesses: readonly Access<Memory>[], action: () => T | Promise<T>): T | Promise<T> {
    return this.order.run(
      accesses.map((access) => this.timeline.footprint(access)),
      action,
    );
  }

  /** The same for a call that has no promise to reject: if it fails after being put off, the Gpu fails. */
  enqueue(accesses: readonly Access<Memory>[], action: () => void | Promise<void>): void {
    const result = this.inTurn(accesses, action);
    if (result instanceof Promise) result.catch(this.timeline.fail);
  }

  async idle(): Promise<void> {
    await this.order.settled();
    await this.timeline.settleAll();
    await this.staging.returned();
  }

  close(): Promise<void> {
    this.#closing ??= (async () => {
      while (this.order.busy) await this.order.settled();
      // Nothing can be read any more, so a failure here loses nothing.
      await this.timeline.settleAll().catch(this.timeline.fail);
      await this.backend.close();
    })();
    return this.#closing;
  }
}
