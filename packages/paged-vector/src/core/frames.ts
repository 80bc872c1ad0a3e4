import type { IoOptions } from "@spillway/core";
import type { Allocate } from "./page-table.ts";

/** Windows are padded with zeros to a multiple of this, so that a kernel can read whole vec4s. */
export const QUAD_BYTES = 16;

/** A stretch of frame memory. A GPU buffer's ranges have this shape as they are. */
export interface Frames {
  range(byteOffset: number, byteLength: number): this;
  fill(produce: (bytes: Uint8Array) => Promise<void>, options: { uninitialized: true }): Promise<void>;
  /** Needed only under an array that can be written. */
  view?(type: Uint8ArrayConstructor, consume: (bytes: Uint8Array) => Promise<void>): Promise<void>;
  clear(): void;
  /** Resolves once no kernel is using these bytes. */
  idle(): Promise<void>;
}

/** Where a vector's frames live. */
export interface FrameMemory<F extends Frames> {
  readonly maxBankBytes: number;
  /** The most to fill or view in one call, outside a scan. */
  readonly maxTransferBytes: number;
  /** What arrays are told about this memory and the kernels that use it. */
  readonly io: Omit<IoOptions, "signal">;
  /** How many of the pool's workers may move bytes to and from this memory. With 0, the array's own methods do. */
  readonly transferThreadCount: number;
  /** `free` is told at most how many of the bytes were ever used. */
  allocate(byteLength: number): { readonly frames: F; free(usedBytes: number): void };
  /** Where a new frame table gets its arrays. */
  tableMemory(): Allocate;
}

/** Has `read` fill the first `byteLength` bytes of the frames, and zeroes the padding after them. */
export function fillPadded(
  frames: Frames,
  byteLength: number,
  read: (into: Uint8Array) => Promise<void>,
): Promise<unknown> {
  return frames.fill((bytes) => read(bytes.fill(0, byteLength).subarray(0, byteLength)), {
    uninitialized: true,
  });
}
