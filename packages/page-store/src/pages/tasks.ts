import type { WaitOptions } from "@spillway/core";
import { unlessAborted } from "@spillway/core";

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Stops waiting at the signal, or at the time limit if there is one. `work` gets a signal for both. */
export async function within<T>(
  { timeoutMs = Infinity, signal }: WaitOptions,
  timedOut: () => Error,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const clock = new AbortController();
  const timer = timeoutMs < 2 ** 31 ? setTimeout(() => clock.abort(timedOut()), timeoutMs) : undefined;
  const either = signal ? AbortSignal.any([signal, clock.signal]) : clock.signal;
  try {
    return await unlessAborted(work(either), either);
  } finally {
    clearTimeout(timer);
  }
}

export function ignore(): void {}

/** Working memory that is used again, so that nothing is allocated per page. */
export class Scratch {
  readonly #idle = new Map<number, ArrayBuffer[]>();
  readonly #maxIdleBytes: number;
  #idleBytes = 0;

  constructor(maxIdleBytes = 32 << 20) {
    this.#maxIdleBytes = maxIdleBytes;
  }

  /** Its contents are left over from earlier. */
  take(byteLength: number): Uint8Array {
    const size = 2 ** Math.ceil(Math.log2(byteLength || 1));
    const buffer = this.#idle.get(size)?.pop();
    if (buffer) this.#idleBytes -= size;
    return new Uint8Array(buffer ?? new ArrayBuffer(size), 0, byteLength);
  }

  give({ buffer }: Uint8Array): void {
    const size = buffer.byteLength;
    if (this.#idleBytes + size > this.#maxIdleBytes) return;
    this.#idleBytes += size;
    if (!this.#idle.has(size)) this.#idle.set(size, []);
    this.#idle.get(size)!.push(buffer as ArrayBuffer);
  }

  async lend<T>(byteLength: number, work: (bytes: Uint8Array) => Promise<T>): Promise<T> {
    const bytes = this.take(byteLength);
    try {
      return await work(bytes);
    } finally {
      this.give(bytes);
    }
  }
}
