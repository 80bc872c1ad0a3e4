import type { NativeDevice } from "./addon.ts";
import type { Commands } from "./commands.ts";

/** Short jobs end sooner than a sleeping thread wakes. With the last poll, a spin stays under 100 µs. */
const SPIN_MS = 0.08;
const MAX_SPINS_SKIPPED = 32;
/** A wait that slept and ended this soon was mostly the waking of threads, which the next spin would save. */
const NEARLY_MS = 0.2;

interface Waiter extends PromiseWithResolvers<void> {
  readonly serial: number;
}

/** A queue numbers its submissions from 1, and they finish in that order. */
export interface Queue {
  /**
   * Records and submits the commands, and returns their serial. With `after`, they start once the device's
   * other queue has finished that serial. If any command is invalid, none runs.
   */
  submit(commands: Commands, options?: { readonly after?: number }): number;
  /** The last serial that has finished. */
  finished(): number;
  /** Resolves once the serial (by default the latest) has finished. Blocks for at most 100 µs. */
  wait(serial?: number): Promise<void>;
}

export class TimelineQueue implements Queue {
  readonly #native: NativeDevice;
  readonly #index: number;
  readonly #onWaitingChange: () => void;
  /** Lowest serial first. */
  #waiters: Waiter[] = [];
  #submitted = 0;
  #spinsToSkip = 0;
  #backoff = 0;

  constructor(native: NativeDevice, index: number, onWaitingChange: () => void) {
    this.#native = native;
    this.#index = index;
    this.#onWaitingChange = onWaitingChange;
  }

  get waiting(): boolean {
    return this.#waiters.length > 0;
  }

  submit(commands: Commands, { after = 0 }: { readonly after?: number } = {}): number {
    this.#submitted = this.#native.submit(this.#index, commands.encode(), after);
    return this.#submitted;
  }

  finished(): number {
    return this.#native.poll(this.#index);
  }

  async wait(serial: number = this.#submitted): Promise<void> {
    if (this.finished() >= serial || this.#spin(serial)) return;
    const start = performance.now();
    // This checks the serial too, so it comes before the waiter is listed.
    this.#native.watch(this.#index, serial);
    const waiter = { serial, ...Promise.withResolvers<void>() };
    const place = this.#waiters.findLastIndex((other) => other.serial <= serial) + 1;
    this.#waiters.splice(place, 0, waiter);
    if (place > 0) this.#native.watch(this.#index, this.#waiters[0]!.serial);
    this.#onWaitingChange();
    await waiter.promise;
    if (performance.now() - start < NEARLY_MS) this.#spinsToSkip = this.#backoff = 0;
  }

  /** Settles the waits that are over. The watcher thread calls for this. */
  settle(): void {
    if (!this.waiting) return;
    try {
      const finished = this.finished();
      const firstPending = this.#waiters.findIndex((waiter) => waiter.serial > finished);
      const over = this.#waiters.splice(0, firstPending < 0 ? this.#waiters.length : firstPending);
      for (const waiter of over) waiter.resolve();
      if (this.waiting) this.#native.watch(this.#index, this.#waiters[0]!.serial);
    } catch (error) {
      for (const waiter of this.#waiters.splice(0)) waiter.reject(error);
    }
    this.#onWaitingChange();
  }

  /** A spin that fails only takes a core from other work, so each failure doubles the waits that go without. */
  #spin(serial: number): boolean {
    if (this.waiting || this.#spinsToSkip-- > 0) return false;
    const deadline = performance.now() + SPIN_MS;
    let done = false;
    while (!done && performance.now() < deadline) done = this.finished() >= serial;
    this.#backoff = done ? 0 : Math.min(2 * this.#backoff + 1, MAX_SPINS_SKIPPED);
    this.#spinsToSkip = this.#backoff;
    return done;
  }
}
