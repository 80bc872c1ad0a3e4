import { roundUp } from "@spillway/slab-alloc";
import { type Memory, type Span, subspan, wholeOf } from "../backend.ts";
import type { CallOrder } from "../call-order.ts";
import type { GpuError } from "../errors.ts";
import type { Timeline } from "../timeline.ts";
import type { Pool } from "./pool.ts";

type Direction = "stageIn" | "stageOut";

const GRAIN_BYTES = 256;
/** A request may borrow a stage up to this many times its size. */
const MAX_OVERSIZE = 4;
/**
 * Those who hold the stages may be waiting for the one who asks, as when one `view` is made inside another. So
 * after a stall the pool grows past its capacity, and if the budget forbids that for 30 s, the request fails.
 */
const STALL_MS = 100;
const MAX_STALLS = 300;

/** Mappable memory for transfers to and from memory that is not. When it is all in use, callers wait. */
export class StagingPool {
  readonly capacityBytes: number;
  heldBytes = 0;
  readonly #pool: Pool;
  readonly #timeline: Timeline;
  readonly #order: CallOrder;
  /** Least recently used first. */
  readonly #idle: Memory[] = [];
  #lent = 0;
  /** Stages that only the GPU still needs. */
  readonly #returning = new Set<unknown>();
  #waiting = 0;
  #line: Promise<unknown> = Promise.resolve();
  #onReturn: (() => void) | undefined;

  constructor(pool: Pool, timeline: Timeline, order: CallOrder, capacityBytes: number) {
    this.#pool = pool;
    this.#timeline = timeline;
    this.#order = order;
    this.capacityBytes = capacityBytes;
    pool.onPressure = () => this.#evict();
  }

  /** The most that the budget leaves for staging, once all that is on its way back has arrived. */
  get roomBytes(): number {
    const pool = this.#pool;
    return pool.budgetBytes - (pool.heldBytes - pool.idleBytes - pool.leavingBytes - this.heldBytes);
  }

  /** A stage, if one can be had at once and nobody is waiting. */
  tryTake(direction: Direction, byteLength: number): Span | undefined {
    try {
      return this.#waiting > 0 ? undefined : this.#find(direction, byteLength, false);
    } catch (error) {
      // The caller goes on to `take`, which tries again and reports it.
      if ((error as GpuError).code === "OUT_OF_MEMORY") return undefined;
      throw error;
    }
  }

  /** First come, first served. A request above the capacity gets its stage once it would be the only one. */
  take(direction: Direction, byteLength: number, sharedViews = false): Promise<Span> {
    this.#waiting++;
    const taken = this.#line.then(async () => {
      for (let stalls = 0; ; stalls = (await this.#nextReturn()) ? 0 : stalls + 1) {
        if (this.#returning.size > 0) stalls = 0;
        const overdue = this.#lent === 0 || stalls > 0;
        const hopeless = stalls === MAX_STALLS || (this.#lent === 0 && byteLength > this.roomBytes);
        const stage = this.#find(
          direction,
          byteLength,
          hopeless || (overdue && this.#makeRoom(byteLength, false)),
          sharedViews,
        );
        if (stage) return stage;
      }
    });
    const leave = (): number => this.#waiting--;
    this.#line = taken.then(leave, leave);
    return taken;
  }

  /** Takes the stage back once the GPU is done with it. */
  give(stage: Span): void {
    const giveNow = (): void => {
      this.#lent--;
      this.#idle.push(stage.buffer);
      while (this.heldBytes > this.capacityBytes && this.#evict());
      this.#onReturn?.();
    };
    const returning = this.#order.run([], () => this.#timeline.whenDone(stage, giveNow));
    if (!returning) return;
    this.#returning.add(returning);
    returning.then(() => this.#returning.delete(returning));
  }

  /** Resolves once the stages given back so far are idle. */
  async returned(): Promise<void> {
    await Promise.all(this.#returning);
  }

  /** Frees idle stages until a new one fits the budget, and if asked the capacity. Says whether it does. */
  #makeRoom(byteLength: number, withinCapacity: boolean): boolean {
    const stageBytes = roundUp(byteLength, GRAIN_BYTES);
    while (
      !this.#pool.fits(stageBytes) ||
      (withinCapacity && this.heldBytes + stageBytes > this.capacityBytes)
    ) {
      if (!this.#evict()) return false;
    }
    return true;
  }

  #find(direction: Direction, byteLength: number, force: boolean, sharedViews = false): Span | undefined {
    const stageBytes = roundUp(byteLength, GRAIN_BYTES);
    const index = this.#idle.findLastIndex(
      ({ block }) =>
        block.purpose === direction &&
        (block.sharedViews || !sharedViews) &&
        block.byteLength >= stageBytes &&
        block.byteLength <= MAX_OVERSIZE * stageBytes,
    );
    let memory = index < 0 ? undefined : this.#idle.splice(index, 1)[0];
    if (!memory) {
      if (!force && !this.#makeRoom(byteLength, true)) return undefined;
      memory = this.#pool.allocate(stageBytes, direction, "Staging", false, sharedViews);
      this.#timeline.track(memory);
      this.heldBytes += stageBytes;
    }
    this.#lent++;
    return subspan(wholeOf(memory), 0, byteLength);
  }

  #evict(): boolean {
    const memory = this.#idle.shift();
    if (!memory) return false;
    this.heldBytes -= memory.byteLength;
    this.#timeline.untrack(memory);
    this.#pool.release(memory);
    return true;
  }

  /** True when a stage comes back, and false if none does in time. */
  #nextReturn(): Promise<boolean> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, STALL_MS, false);
      this.#onReturn = () => {
        clearTimeout(timer);
        resolve(true);
      };
    });
  }
}
