/** Smaller buffers may be parts of one that Node shares out, and cost the collector little. */
const MIN_FREED_BYTES = 64 << 10;
const MAX_SLACK_BYTES = 256;
/** glibc hands free pages back to the system once they come to twice the largest block that it has ever freed. */
const KEPT_BYTES = 32 << 20;

let hasFreed = false;

/**
 * Gives back, at once, a buffer that a library made and nobody else holds. The next then reuses its warm pages, where
 * garbage would bring on a full collection every few dozen megabytes.
 */
export function freeNow({ buffer, byteLength }: Uint8Array): void {
  if (byteLength < MIN_FREED_BYTES || buffer.byteLength - byteLength > MAX_SLACK_BYTES) return;
  (buffer as ArrayBuffer).transfer(0);
  if (!hasFreed) new ArrayBuffer(KEPT_BYTES / 2).transfer(0);
  hasFreed = true;
}

/** Reuses working memory, since the system has to zero and map every page of a fresh buffer. */
export class BufferPool {
  readonly #spare: ArrayBuffer[] = [];

  /** Holds whatever its last user left. */
  take(byteLength: number): Uint8Array<ArrayBuffer> {
    const spare = this.#spare.pop();
    return new Uint8Array(
      spare && spare.byteLength >= byteLength ? spare : new ArrayBuffer(byteLength),
      0,
      byteLength,
    );
  }

  give({ buffer }: Uint8Array<ArrayBuffer>): void {
    this.#spare.push(buffer);
  }

  async lend<T>(byteLength: number, use: (bytes: Uint8Array<ArrayBuffer>) => Promise<T>): Promise<T> {
    const bytes = this.take(byteLength);
    try {
      return await use(bytes);
    } finally {
      this.give(bytes);
    }
  }
}
