import { ArrayError, accountSharedMemory, deserializeError } from "@spillway/core";
import { holdLifeline, threadToken } from "#platform";
import { FILLING, FrameTable } from "../core/frame-table.ts";
import { countPages, Geometry, listPages } from "../core/geometry.ts";
import { BEHIND, CLOSED, FAILED, PAUSED, WAITING } from "../core/holders.ts";
import { NONE } from "../core/page-table.ts";
import { cacheTooSmall } from "../core/pager.ts";
import { closedError } from "../core/state.ts";
import type { Letter, Reply } from "./mail.ts";
import { feelPulse, POLL_MS } from "./pulse.ts";
import {
  ATTACHED,
  DOORBELL,
  HITS,
  headerOf,
  MAX_THREADS,
  type Mailbox,
  ORPHANED,
  Slot,
  STATUS,
  TOKEN,
  USED,
  type VectorHandle,
  WRITES,
  WRITING,
} from "./slots.ts";
import type { PinRequest, Steps, Thread } from "./thread.ts";

function takeSlot({ slots }: VectorHandle, frameCount: number): Slot {
  const header = headerOf(slots);
  for (let index = 0; index < MAX_THREADS; index++) {
    // The owner must know of a slot before the slot can pin anything.
    Atomics.compareExchange(header, USED, index, index + 1);
    const slot = new Slot(slots, frameCount, index);
    if (Atomics.compareExchange(slot.words, TOKEN, 0, threadToken()) !== 0) continue;
    Atomics.add(header, ATTACHED, 1);
    return slot;
  }
  throw new ArrayError(
    "UNSUPPORTED",
    `A vector takes at most ${MAX_THREADS} attachments at once. Detach some.`,
  );
}

/** A worker's way into a vector. It pins hits by itself, and mails the rest to the owner and blocks. */
export class Guest implements Thread {
  readonly geometry: Geometry;
  readonly table: FrameTable;
  readonly memory: ArrayBufferLike;
  readonly writable: boolean;
  readonly recycles: boolean;
  /** Resolves once the owner would learn of this thread's death. */
  readonly watched: Promise<void>;
  readonly #cacheBytes: number;
  readonly #header: Int32Array;
  readonly #slot: Slot;
  /** The slot has a bit for each frame in here. */
  readonly #pins = new Map<number, number>();
  #detached = false;

  constructor(handle: VectorHandle) {
    if (!handle?.slots || !handle.layout)
      throw new ArrayError("INVALID_ARGUMENT", "attachVector takes the `handle` of a CPU vector.");
    if (handle.ownerToken === threadToken()) {
      const message =
        "A vector cannot be attached on its own thread, which would block its own I/O. Use it directly.";
      throw new ArrayError("INVALID_ARGUMENT", message);
    }
    const buffers = handle.table.values();
    const frameCount = handle.frames.byteLength / handle.layout.pageBytes;
    this.geometry = new Geometry(handle.layout);
    this.table = new FrameTable(frameCount, this.geometry, () => buffers.next().value!);
    this.memory = handle.frames;
    accountSharedMemory(handle.frames);
    this.writable = handle.writable;
    this.recycles = handle.recycles;
    this.#cacheBytes = handle.cacheBytes;
    this.#header = headerOf(handle.slots);
    this.requireUsable();
    const granted = holdLifeline(handle.ownerToken);
    this.#slot = takeSlot(handle, frameCount);
    this.watched = granted?.then(() => this.post({ op: "watch" })) ?? Promise.resolve();
  }

  get shareOfFrames(): number {
    return this.#cacheBytes / this.geometry.pageBytes / Math.max(1, Atomics.load(this.#header, ATTACHED));
  }

  get crowded(): boolean {
    return this.#has(WAITING);
  }

  requireUsable(): void {
    if (!this.#detached && !this.#has(CLOSED | FAILED)) return;
    if (this.#detached) throw new ArrayError("CLOSED", "This thread has detached from the vector.");
    if (this.#has(CLOSED)) throw this.#closedError();
    throw new ArrayError(
      "FAILED",
      "Writing this vector failed, so its contents are partial. Its owner must discard().",
    );
  }

  /** The pin is recorded before the frame is checked, and the owner evicts in the opposite order. */
  tryPin(page: number, flags: number): number {
    const { table } = this;
    const frame = table.pages.frameOf(page);
    if (frame === NONE || this.#has(BEHIND)) return NONE;
    this.pin(frame);
    if (table.has(frame, flags) && table.pages.pageOf(frame) === page) return frame;
    this.unpin([frame]);
    return NONE;
  }

  pin(frame: number): void {
    const count = this.#pins.get(frame) ?? 0;
    if (count === 0) this.#slot.setPin(frame);
    this.#pins.set(frame, count + 1);
  }

  unpin(frames: readonly number[]): void {
    if (frames.length === 0 || this.#detached) return;
    for (const frame of frames) {
      const count = this.#pins.get(frame)! - 1;
      if (count > 0) this.#pins.set(frame, count);
      else {
        this.#pins.delete(frame);
        this.#slot.clearPin(frame);
      }
    }
    if (this.crowded) this.#ring();
  }

  waitWhileFilling(frame: number): void {
    this.#waitUntil(this.table.flags, frame, (flags) => !(flags & FILLING));
  }

  countHits(pages: number): void {
    this.#slot.counters[HITS]! += pages;
  }

  /** The write is counted before the pause is checked, and the owner pauses in the opposite order. */
  enterWrite(force: boolean): boolean {
    Atomics.add(this.#slot.words, WRITING, 1);
    if (!force && this.#has(PAUSED)) {
      this.leaveWrite();
      return false;
    }
    this.#slot.counters[WRITES]!++;
    return true;
  }

  leaveWrite(): void {
    Atomics.sub(this.#slot.words, WRITING, 1);
    if (this.crowded) this.#ring();
  }

  /** Waits only for the owner to take the letter before. It does nothing once the vector has closed. */
  post(letter: Letter): void {
    const { requests } = this.#slot;
    if (this.#detached) return;
    requests.send(letter);
    while (requests.sending && this.#waitFor(requests, true)) {
      requests.put();
      this.#ring();
    }
  }

  call(letter: Letter): unknown {
    const { replies } = this.#slot;
    this.requireUsable();
    for (this.post(letter); this.#waitFor(replies, false); this.post({ op: "more" })) {
      const reply = replies.take() as Reply | undefined;
      if (!reply) continue;
      if ("error" in reply) throw deserializeError(reply.error);
      return reply.value;
    }
    throw this.#closedError();
  }

  run<Result>(steps: Steps<Result>): Result {
    let step = steps.next();
    while (!step.done) {
      let frames: number[];
      try {
        if (step.value.op === "pin") this.#requireRoom(step.value);
        frames = this.call(step.value) as number[];
      } catch (error) {
        step = steps.throw(error);
        continue;
      }
      for (const frame of frames) this.pin(frame);
      step = steps.next(frames);
    }
    return step.value;
  }

  detach(): void {
    this.post({ op: "detach" });
    this.#detached = true;
  }

  /** A blocked thread cannot give its own pins back, so they count against its request. */
  #requireRoom({ ranges }: PinRequest): void {
    const { geometry, table } = this;
    const spans = geometry.spansOf(ranges);
    const frameCount = table.uses.length;
    const wanted = countPages(spans);
    if (wanted > frameCount || wanted + this.#pins.size <= frameCount) return;
    const own = [...this.#pins.keys()].map((frame) => table.pages.pageOf(frame));
    const needed = new Set([...own, ...listPages(spans)]).size;
    if (needed > frameCount)
      throw cacheTooSmall(
        this.#cacheBytes,
        needed * geometry.pageBytes,
        `the ${needed} pages that this thread would pin`,
      );
  }

  #has(status: number): boolean {
    return (Atomics.load(this.#header, STATUS) & status) !== 0;
  }

  #ring(): void {
    Atomics.add(this.#header, DOORBELL, 1);
    Atomics.notify(this.#header, DOORBELL);
  }

  #closedError(): ArrayError {
    return closedError(
      Atomics.load(this.#header, ORPHANED) ? "the thread that owned it has ended" : undefined,
    );
  }

  #waitFor({ word }: Mailbox, empty: boolean): boolean {
    return this.#waitUntil(word, 0, (seen) => (seen === 0) === empty);
  }

  /** Returns false if the vector closes first. */
  #waitUntil(words: Int32Array, index: number, isDone: (seen: number) => boolean): boolean {
    let blockedMs = 0;
    for (let seen = Atomics.load(words, index); !isDone(seen); seen = Atomics.load(words, index)) {
      if (this.#has(CLOSED)) return false;
      if (Atomics.wait(words, index, seen, POLL_MS) !== "timed-out") continue;
      blockedMs += POLL_MS;
      feelPulse(this.#header, blockedMs);
    }
    return true;
  }
}
