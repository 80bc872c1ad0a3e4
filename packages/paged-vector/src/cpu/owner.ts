import { ArrayError } from "@spillway/core";
import { threadToken } from "#platform";
import type { Elements } from "../core/elements.ts";
import type { FrameTable } from "../core/frame-table.ts";
import type { Geometry, Range } from "../core/geometry.ts";
import { type Holders, PAUSED, WAITING } from "../core/holders.ts";
import { NONE } from "../core/page-table.ts";
import type { Pager } from "../core/pager.ts";
import type { VectorState } from "../core/state.ts";
import { Access } from "./access.ts";
import { Crew } from "./crew.ts";
import { type CpuFrames, type CpuMemory, canShare } from "./frames.ts";
import type { Verb } from "./mail.ts";
import { Overflow } from "./overflow.ts";
import { Server } from "./server.ts";
import type { VectorHandle } from "./slots.ts";
import type { Request, Steps, Thread } from "./thread.ts";
import { WriteOrder } from "./write-order.ts";

function listOf(pages: readonly number[]): string {
  return pages.length > 8 ? `${pages.slice(0, 8).join(", ")} and ${pages.length - 8} more` : pages.join(", ");
}

/** The thread that made a CPU vector. It does the I/O and never blocks, and it answers for all the threads. */
export class Owner<T extends Elements> implements Thread, Holders {
  readonly geometry: Geometry;
  readonly table: FrameTable;
  readonly writable: boolean;
  readonly recycles: boolean;
  readonly access: Access<T>;
  readonly overflow: Overflow<T>;
  readonly #state: VectorState<CpuFrames>;
  readonly #pager: Pager<CpuFrames>;
  readonly #server: Server;
  readonly #call: (verb: Verb, args: readonly unknown[]) => unknown;
  readonly #order = new WriteOrder();
  #crew: Crew | undefined;
  #status = 0;
  #openWrites = 0;

  constructor(state: VectorState<CpuFrames>, call: (verb: Verb, args: readonly unknown[]) => unknown) {
    const { pager } = state;
    this.#state = state;
    this.#pager = pager;
    this.#call = call;
    this.#server = new Server(state);
    this.geometry = pager.geometry;
    this.table = pager.cache.table;
    this.writable = pager.array.write !== undefined;
    this.recycles = !pager.keepsScans;
    this.access = new Access(this);
    this.overflow = new Overflow(pager, this.access);
    pager.holders = this;
  }

  get memory(): ArrayBufferLike {
    return this.#pager.framesAt(0, 0).bytes.buffer;
  }

  get shareOfFrames(): number {
    return this.#pager.capacity / Math.max(1, this.#crew?.attached ?? 0);
  }

  get crowded(): boolean {
    return (this.#status & WAITING) !== 0;
  }

  get hits(): number {
    return this.#crew?.hits ?? 0;
  }

  get writes(): number {
    return this.#crew?.writes ?? 0;
  }

  get writing(): boolean {
    return this.#openWrites > 0 || this.#crew?.writing === true;
  }

  get behind(): boolean {
    return this.overflow.behind;
  }

  get handle(): VectorHandle {
    const pager = this.#pager;
    pager.requireUsable();
    if (!canShare()) {
      const message =
        "Workers on a vector need SharedArrayBuffer, so the page must be cross-origin isolated.";
      throw new ArrayError("UNSUPPORTED", message);
    }
    this.#state.retain();
    this.#crew ??= new Crew(this.#state, this.#server, this.#status, this.#call);
    const { dtype, shape, length, pageBytes } = this.geometry;
    return {
      layout: { dtype, shape, length, pageBytes },
      cacheBytes: pager.cacheBytes,
      writable: this.writable,
      recycles: this.recycles,
      ownerToken: threadToken(),
      frames: this.memory,
      table: (pager.memory as CpuMemory).table,
      slots: this.#crew.slots,
    };
  }

  /** Whether that thread is still attached. */
  hosts(token: number): boolean {
    return this.#crew?.has(token) === true;
  }

  /** Resolves once the writes called so far to these ranges, or to any, can be seen. Undefined if they can. */
  after(ranges?: readonly Range[]): Promise<unknown> | undefined {
    const earlier = this.#order.earlier(ranges && (() => this.geometry.spansOf(ranges)));
    return earlier || this.behind ? Promise.resolve(earlier).then(() => this.catchUp()) : undefined;
  }

  /** Has later calls on the range, and any commit, wait for a write. */
  track(range: Range, write: Promise<void>): Promise<void> {
    const { writingJobs } = this.#state;
    const job = { isWriting: () => true };
    const end = (): void => {
      writingJobs.delete(job);
      this.#pager.waiters.wake();
    };
    writingJobs.add(job);
    this.#order.add(this.geometry.spanOf(range), write.then(end, end));
    return write;
  }

  /** Runs an operation after the writes to its ranges before it. One that only hits is over before this returns. */
  async run<Result>(steps: Steps<Result>, ranges: readonly Range[], signal?: AbortSignal): Promise<Result> {
    signal?.throwIfAborted();
    const earlier = this.after(ranges);
    if (earlier) await earlier;
    let step = steps.next();
    while (!step.done) {
      step = await this.#server.serve(step.value, signal).then(
        (frames) => steps.next(frames),
        (error) => steps.throw(error),
      );
    }
    return step.value;
  }

  requireUsable(): void {
    this.#pager.requireUsable();
  }

  tryPin(page: number, flags: number): number {
    const frame = this.table.pages.frameOf(page);
    if (frame === NONE || !this.table.has(frame, flags)) return NONE;
    this.pin(frame);
    return frame;
  }

  pin(frame: number): void {
    this.#pager.cache.pin(frame);
  }

  unpin(frames: readonly number[]): void {
    this.#pager.unpin(frames);
  }

  countHits(pages: number): void {
    this.#pager.stats.hits += pages;
  }

  enterWrite(force: boolean): boolean {
    if (this.#status & PAUSED && !force) return false;
    this.#state.retain();
    this.#openWrites++;
    this.#pager.writes++;
    return true;
  }

  leaveWrite(): void {
    this.#openWrites--;
    this.#pager.waiters.wake();
  }

  post(request: Request): void {
    this.#server.serve(request);
  }

  pins(frame: number): boolean {
    return this.#crew?.pins(frame) === true;
  }

  describe(): string {
    const { cache } = this.#pager;
    const holding = (who: string, pages: readonly number[], writes: number): string =>
      `${who} pins ${pages.length > 0 ? `pages ${listOf(pages)}` : "no page"}${writes > 0 ? ` and has ${writes} write hold(s) open` : ""}`;
    const workers = (this.#crew?.holdings() ?? []).map(({ token, frames, openWrites }) =>
      holding(
        `worker ${token - 1}`,
        frames.map((frame) => cache.pageOf(frame)).sort((a, b) => a - b),
        openWrites,
      ),
    );
    const own = cache.pagesWhere((frame) => cache.ownerPins(frame));
    return [holding("The owning thread", own, this.#openWrites), ...workers].join("; ");
  }

  announce(status: number, on: boolean): void {
    this.#status = on ? this.#status | status : this.#status & ~status;
    this.#crew?.announce(this.#status);
  }

  catchUp(): Promise<void> {
    return this.overflow.catchUp();
  }

  forget(): void {
    this.overflow.forget();
    this.access.forgetView();
  }

  earlierWrites(): Promise<unknown> | undefined {
    return this.#order.earlier();
  }

  releaseOwn(): void {
    this.overflow.releaseAll();
    this.access.releaseAll();
  }
}
