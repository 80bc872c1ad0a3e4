import { ArrayError } from "@spillway/core";
import type { Elements } from "./elements.ts";
import type { Frames } from "./frames.ts";
import { CLOSED, FAILED } from "./holders.ts";
import type { Pager } from "./pager.ts";
import type { Vector } from "./vector.ts";

export interface Failure {
  readonly error: unknown;
  readonly afterWriting: boolean;
}

export interface WritingJob {
  /** False for a parallel run that has only read so far. */
  isWriting(): boolean;
}

/** A commit, a copy or a close that is waiting to take its cut. */
export interface Pause {
  /** The writing jobs that were started before it, and so come before the cut. */
  readonly jobs: readonly WritingJob[];
  readonly ended: Promise<void>;
}

export function failedError(cause: unknown, consequence: string): ArrayError {
  const message = `Writing this vector failed (${(cause as Error)?.message}), so ${consequence}.`;
  return new ArrayError("FAILED", message, {}, cause);
}

export function closedError(reason?: string): ArrayError {
  return new ArrayError("CLOSED", `The vector is closed${reason ? `: ${reason}` : ""}.`);
}

export function readOnlyError(): ArrayError {
  const message = "That vector's array is read-only. Write to one from createArray() or from a store.";
  return new ArrayError("UNSUPPORTED", message);
}

/** What jobs know about a vector, and its users do not. */
export class VectorState<F extends Frames> {
  readonly pager: Pager<F>;
  /** Settles when the jobs started so far have ended. */
  turn: Promise<unknown> = Promise.resolve();
  /** Jobs that write, from their call to their end. */
  readonly writingJobs: Set<WritingJob> = new Set();
  /** Oldest first. */
  readonly pauses: Pause[] = [];
  /** Set once a close or a disposal has been called. It is unset again if a close is refused. */
  ending: Promise<void> | undefined;
  #failure: Failure | undefined;
  /** Its store closed while it had writes that the store never got. */
  lostWrites = false;
  /** The array has moved on to another process's commit, so the next job starts with an empty cache. */
  outdated = false;
  /** Called before the vector may come to hold writes. */
  retain: () => void = () => {};
  #closed: { readonly reason: string | undefined } | undefined;

  constructor(pager: Pager<F>) {
    this.pager = pager;
    pager.requireUsable = () => {
      if (this.#closed) throw closedError(this.#closed.reason);
      if (this.#failure?.afterWriting)
        throw failedError(this.#failure.error, "its contents are partial. Call discard()");
    };
  }

  /** Goes up with every write. */
  get writes(): number {
    return this.pager.writes + this.pager.holders.writes;
  }

  /** Set by the last job that meant to write, if it failed. */
  get failure(): Failure | undefined {
    return this.#failure;
  }

  set failure(failure: Failure | undefined) {
    this.#failure = failure;
    this.pager.holders.announce(FAILED, failure?.afterWriting === true);
    this.pager.waiters.wake();
  }

  /** The oldest pause, or with none a cut taken now, has jobs to wait for. */
  get cutAwaitsJobs(): boolean {
    const jobs = this.pauses[0]?.jobs ?? [...this.writingJobs];
    return jobs.some((job) => this.writingJobs.has(job) && job.isWriting());
  }

  get closed(): boolean {
    return this.#closed !== undefined;
  }

  /** The contents are partial. The first cause is kept. */
  fail(error: unknown): void {
    if (!this.#failure?.afterWriting) this.failure = { error, afterWriting: true };
  }

  markClosed(reason?: string): void {
    this.#closed ??= { reason };
    this.pager.holders.announce(CLOSED, true);
    this.pager.waiters.wake();
  }
}

const states = new WeakMap<object, VectorState<Frames>>();

export function createState<F extends Frames>(vector: object, pager: Pager<F>): VectorState<F> {
  const state = new VectorState(pager);
  states.set(vector, state);
  return state;
}

export function stateOf<F extends Frames>(vector: Vector<F, Elements>): VectorState<F> {
  const state = states.get(vector);
  if (!state)
    throw new ArrayError("INVALID_ARGUMENT", "Expected a vector, as made by cpuVector() or gpuVector().");
  return state as VectorState<F>;
}
