/** About 1 GB/s. The system's page cache is several times faster, and a disk that is read on demand is slower. */
const FAST_BYTES_PER_MS = 1e6;
/** What a call costs before its first byte, on this thread and by way of another. */
const INLINE_CALL_MS = 0.02;
const POOLED_CALL_MS = 0.2;
const MAX_PAUSE = 64;

/**
 * Says when a transfer can be made on the calling thread: only while the last ones ran at the speed of memory.
 * Each slow one on that thread doubles the number of fast ones that it takes to be trusted again.
 */
export class InlinePolicy {
  #fastInARow = 0;
  #needed = 1;

  get allowed(): boolean {
    return this.#fastInARow >= this.#needed;
  }

  record(byteLength: number, elapsedMs: number, wasInline: boolean): void {
    if (byteLength >= FAST_BYTES_PER_MS * (elapsedMs - (wasInline ? INLINE_CALL_MS : POOLED_CALL_MS))) {
      if (++this.#fastInARow > MAX_PAUSE) this.#needed = 1;
      return;
    }
    this.#fastInARow = 0;
    if (wasInline) this.#needed = Math.min(2 * this.#needed, MAX_PAUSE);
  }
}
