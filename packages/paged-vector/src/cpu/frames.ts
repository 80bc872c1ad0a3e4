import { accountSharedMemory } from "@spillway/core";
import type { FrameMemory, Frames } from "../core/frames.ts";
import type { Allocate } from "../core/page-table.ts";

/** malloc may clear a bank up to this size, which is wasted on a job that bypasses the cache. */
const MAX_DEFERRED_BYTES = 32 << 20;

export class CpuFrames implements Frames {
  #bytes: Uint8Array | (() => Uint8Array);

  /** A function allocates the bytes on their first use. */
  constructor(bytes: Uint8Array | (() => Uint8Array)) {
    this.#bytes = bytes;
  }

  get bytes(): Uint8Array {
    if (typeof this.#bytes === "function") this.#bytes = this.#bytes();
    return this.#bytes;
  }

  range(byteOffset: number, byteLength: number): this {
    return new CpuFrames(this.bytes.subarray(byteOffset, byteOffset + byteLength)) as this;
  }

  fill(produce: (bytes: Uint8Array) => Promise<void>): Promise<void> {
    return produce(this.bytes);
  }

  view(_type: Uint8ArrayConstructor, consume: (bytes: Uint8Array) => Promise<void>): Promise<void> {
    return consume(this.bytes);
  }

  clear(): void {
    this.bytes.fill(0);
  }

  /** CPU kernels are synchronous, so there is never anything to wait for. */
  async idle(): Promise<void> {}
}

/** A page that is not cross-origin isolated has no shared memory, and so no workers on a vector. */
export function canShare(): boolean {
  return typeof SharedArrayBuffer === "function";
}

/** One bank, of which the system commits only the parts that are touched. */
export class CpuMemory implements FrameMemory<CpuFrames> {
  readonly maxBankBytes: number = Number.MAX_SAFE_INTEGER;
  readonly maxTransferBytes: number = Number.MAX_SAFE_INTEGER;
  readonly io = { cached: true };
  readonly transferThreadCount = 0;
  /** The buffers of the latest frame table, in the order in which it asked for them. */
  table: ArrayBufferLike[] = [];
  readonly #Buffer = canShare() ? SharedArrayBuffer : ArrayBuffer;

  allocate(byteLength: number): { readonly frames: CpuFrames; free(usedBytes: number): void } {
    let buffer: ArrayBufferLike | undefined;
    const createBytes = (): Uint8Array => {
      buffer = new this.#Buffer(byteLength);
      return new Uint8Array(buffer);
    };
    return {
      frames: new CpuFrames(byteLength <= MAX_DEFERRED_BYTES ? createBytes : createBytes()),
      free: (usedBytes) => buffer && accountSharedMemory(buffer, usedBytes),
    };
  }

  tableMemory(): Allocate {
    this.table = [];
    return (byteLength) => this.table[this.table.push(new this.#Buffer(byteLength)) - 1]!;
  }
}
