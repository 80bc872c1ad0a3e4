import { type ArrayDescriptor, findProvider } from "../array/descriptor.ts";
import type { IoOptions, PagedArray } from "../array/paged-array.ts";
import { limitConcurrency } from "../async/lanes.ts";
import { countReadyWorkers } from "../pool/pool.ts";
import { TransferSession } from "./session.ts";

/** A shorter transfer takes less time than waking a worker. */
const MIN_TRANSFER_BYTES = 256 << 10;
const READ_PIECE_BYTES = 1 << 20;
/** A shorter job ends before new workers have started. */
const MIN_COLD_BYTES = 128 << 20;
const MIN_WARM_BYTES = 16 << 20;
/** A session holds its workers, their file descriptors and the process, so it ends soon after its last transfer. */
const IDLE_TIMEOUT_MS = 100;

/**
 * Reads and writes an array as its own methods do, but on the pool's workers when the array has a descriptor and the
 * memory is a SharedArrayBuffer. Node's asynchronous I/O is limited to libuv's four threads, and these are not.
 */
export class ThreadedIo {
  readonly #array: PagedArray;
  readonly #threadCount: number;
  #session: TransferSession | undefined;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;
  #pendingCount = 0;
  /** Requested since the last session ended. */
  #requestedBytes = 0;

  constructor(array: PagedArray, threadCount: number) {
    this.#array = array;
    this.#threadCount = Math.max(1, Math.min(threadCount, array.descriptor?.maxThreadCount ?? Infinity));
  }

  read(byteOffset: number, into: Uint8Array, options: IoOptions): Promise<void> {
    return this.#transfer("read", byteOffset, into, options) ?? this.#array.read(byteOffset, into, options);
  }

  /** A file system locks the file for each write, so a third writer would only spin behind the second. */
  readonly write: (byteOffset: number, from: Uint8Array, options: IoOptions) => Promise<void> =
    limitConcurrency(
      2,
      (byteOffset, from, options) =>
        this.#transfer("write", byteOffset, from, options) ?? this.#array.write!(byteOffset, from, options),
    );

  /** Starts workers ahead of a job that will transfer this many bytes, if it is long enough to gain from them. */
  prepare(byteLength: number): void {
    const { descriptor } = this.#array;
    if (descriptor) this.#startSession(descriptor, byteLength);
  }

  /** Ends the session, if there is one. No transfer may be pending. */
  async close(): Promise<void> {
    clearTimeout(this.#idleTimer);
    const session = this.#session;
    this.#session = undefined;
    this.#requestedBytes = 0;
    await session?.close();
  }

  #startSession(descriptor: ArrayDescriptor, expectedBytes: number): void {
    if (this.#session && !this.#session.closed) return;
    if (expectedBytes < MIN_WARM_BYTES) return;
    if (expectedBytes < MIN_COLD_BYTES && countReadyWorkers(findProvider(descriptor)?.program) === 0) return;
    this.#session = new TransferSession(descriptor, this.#threadCount);
    this.#idleTimer = setTimeout(() => {
      if (this.#pendingCount === 0) this.close();
    }, IDLE_TIMEOUT_MS);
  }

  #transfer(
    direction: "read" | "write",
    byteOffset: number,
    bytes: Uint8Array,
    { signal }: IoOptions,
  ): Promise<void> | undefined {
    const { descriptor } = this.#array;
    const write = direction === "write";
    if (!descriptor || (write && !descriptor.writable) || signal?.aborted) return undefined;
    const { blockBytes = 0 } = descriptor;
    if (bytes.buffer instanceof ArrayBuffer || bytes.length < Math.max(MIN_TRANSFER_BYTES, blockBytes))
      return undefined;
    this.#requestedBytes += bytes.length;
    this.#startSession(descriptor, this.#requestedBytes);
    const pieceBytes = write ? Number.MAX_SAFE_INTEGER : blockBytes || READ_PIECE_BYTES;
    const running = this.#session?.submit(write, byteOffset, bytes, pieceBytes);
    this.#idleTimer?.refresh();
    if (!running) return undefined;
    this.#pendingCount++;
    return running
      .then(() => this.#array.recordTransfer?.(direction, bytes.length))
      .finally(() => {
        this.#pendingCount--;
        this.#idleTimer?.refresh();
      });
  }
}
