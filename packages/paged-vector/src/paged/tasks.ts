import { kernelFault, type Place } from "./faults.ts";

/** A job's transfers in flight. The first failure stops the rest. */
export class Tasks {
  readonly signal: AbortSignal;
  readonly #stop = new AbortController();
  readonly #running = new Set<Promise<void>>();
  #wake: (() => void) | undefined;

  constructor(signal: AbortSignal | undefined) {
    this.signal = signal ? AbortSignal.any([this.#stop.signal, signal]) : this.#stop.signal;
  }

  get count(): number {
    return this.#running.size;
  }

  /** Without `place`, a failure is of no consequence. `then` runs after a success. */
  run(work: Promise<unknown>, place: (() => Place | undefined) | undefined, then?: () => void): void {
    const failed = (error: unknown): void => {
      const where = place?.();
      if (where)
        this.#stop.abort(
          kernelFault(
            { reason: "failed transfer", ...where },
            (error as Error)?.message ?? `${error}`,
            error,
          ),
        );
    };
    const task = work.then(then, failed).then(() => {
      this.#running.delete(task);
      this.#wake?.();
    });
    this.#running.add(task);
  }

  /** Resolves once `done` holds after a task has ended, or none is left, or the job has been stopped. */
  until(done: () => boolean, timeoutMs?: number): Promise<void> {
    return new Promise((resolve) => {
      const finish = (): void => {
        clearTimeout(timer);
        this.#wake = undefined;
        resolve();
      };
      const timer = timeoutMs === undefined ? undefined : setTimeout(finish, timeoutMs);
      this.#wake = () => void ((this.count === 0 || this.signal.aborted || done()) && finish());
      if (this.count === 0) finish();
    });
  }

  /** Resolves once no transfer is using a frame. */
  async stop(): Promise<void> {
    this.#stop.abort();
    while (this.count > 0) await Promise.all(this.#running);
  }
}
