import type { WaitOptions } from "@spillway/core";

export const DEFAULT_TIMEOUT_MS = 30_000;
const TICK_MS = 20;
/**
 * For this share of each second that the first waiter has waited, those who can afford to stay behind it, so
 * that a large request is not starved by small ones. For the rest they pass, in case it is waiting for them.
 */
const COURTESY_MS = 250;

export interface Wait<T> extends WaitOptions {
  /** Returns undefined to go on waiting. If it throws, so does the wait. `full` says that an earlier waiter found no frame at all. */
  attempt(full: boolean): T | undefined;
  /** It needs only one frame. */
  readonly single?: boolean;
  /** Without this it waits for ever. */
  timedOut?(): Error;
  /** It wants frames, and so takes its place in line. Only one who holds pins may pass, or all could deadlock. */
  readonly place?: "in-line" | "holding" | undefined;
}

interface Waiter {
  readonly wait: Wait<unknown>;
  readonly sinceMs: number;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/** Those who wait for frames or for write holds. Each tries again, in order, whenever something is released. */
export class Waiters {
  readonly #waiting = new Set<Waiter>();
  readonly #onChange: (anyWaiting: boolean) => void;
  #timer: ReturnType<typeof setInterval> | undefined;
  #woken = false;
  /** When the line last moved. A long line that moves does not time out. */
  #movedMs = 0;

  constructor(onChange: (anyWaiting: boolean) => void) {
    this.#onChange = onChange;
  }

  get anyWantFrames(): boolean {
    for (const { wait } of this.#waiting) if (wait.place) return true;
    return false;
  }

  /** Gives the result at once if it can. */
  until<T>(wait: Wait<T>): T | Promise<T> {
    wait.signal?.throwIfAborted();
    const result = wait.place === "in-line" && this.anyWantFrames ? undefined : wait.attempt(false);
    if (result !== undefined) return result;
    return new Promise((resolve, reject) => {
      this.#waiting.add({ wait, sinceMs: performance.now(), resolve: resolve as Waiter["resolve"], reject });
      if (this.#timer === undefined) {
        this.#timer = setInterval(() => this.#retry(true), TICK_MS);
        this.#onChange(true);
      }
      // Another thread may have released its pins just before it could see that anyone waits.
      this.wake();
    });
  }

  wake(): void {
    if (this.#waiting.size === 0 || this.#woken) return;
    this.#woken = true;
    queueMicrotask(() => {
      this.#woken = false;
      this.#retry(false);
    });
  }

  #retry(isTick: boolean): void {
    const nowMs = performance.now();
    let blocked: Waiter | undefined;
    let passedOver = 0;
    let full = false;
    for (const waiter of this.#waiting) {
      const { wait } = waiter;
      const defers = blocked && wait.place === "in-line" && (nowMs - blocked.sinceMs) % 1000 < COURTESY_MS;
      // Between ticks only the front of a long line is tried, which keeps the work linear.
      if (!isTick && passedOver++ > 64) break;
      try {
        wait.signal?.throwIfAborted();
        const { timeoutMs = DEFAULT_TIMEOUT_MS } = wait;
        const late = nowMs - Math.max(waiter.sinceMs, wait.place ? this.#movedMs : 0) >= timeoutMs;
        const result = defers && !late ? undefined : wait.attempt(full);
        if (result === undefined) {
          if (late && wait.timedOut) throw wait.timedOut();
          if (wait.place) blocked ??= waiter;
          full ||= !defers && wait.single === true;
          continue;
        }
        if (wait.place && !blocked) this.#movedMs = nowMs;
        passedOver = 0;
        waiter.resolve(result);
      } catch (error) {
        waiter.reject(error);
      }
      this.#waiting.delete(waiter);
    }
    if (this.#waiting.size > 0 || this.#timer === undefined) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#onChange(false);
  }
}
