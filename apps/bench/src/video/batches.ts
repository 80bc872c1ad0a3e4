// Cuts a video's planes into batches of one size, so that a frame may be larger than the GPU's memory, and
// many small frames share one dispatch.
//
//   | Y of frame 7 ...... 000 | U of 7 .. 00 | V of 7 .. 00 | start of Y of frame 8 ...... |
//
// Zeros pad each segment to whole blocks. They add nothing to a sum, and no block mixes two planes.
import { roundUp } from "@spillway/slab-alloc";
import type { VideoFormat } from "./format.ts";
import { BLOCK_BYTES } from "./kernel.ts";

/** A plane, or a part of one. */
export interface Segment {
  readonly frame: number;
  readonly plane: number;
  /** From the frame's first sample, in bytes. */
  readonly frameOffset: number;
  /** From the batch's start. */
  readonly byteOffset: number;
  readonly byteLength: number;
  readonly paddedBytes: number;
}

export interface Batch {
  readonly segments: readonly Segment[];
  readonly byteLength: number;
}

const padded = (byteLength: number): number => roundUp(byteLength, BLOCK_BYTES);

/** The length of all the batches together. */
export function paddedLength({ planeBytes }: VideoFormat, frameCount: number): number {
  return frameCount * planeBytes.reduce((sum, bytes) => sum + padded(bytes), 0);
}

/** `batchBytes` is a whole number of blocks. Only the last batch is shorter. */
export function* batchesOf(format: VideoFormat, frameCount: number, batchBytes: number): Generator<Batch> {
  let segments: Segment[] = [];
  let byteOffset = 0;
  for (let frame = 0; frame < frameCount; frame++) {
    let frameOffset = 0;
    for (const [plane, planeBytes] of format.planeBytes.entries()) {
      for (const end = frameOffset + planeBytes; frameOffset < end; ) {
        const byteLength = Math.min(end - frameOffset, batchBytes - byteOffset);
        segments.push({ frame, plane, frameOffset, byteOffset, byteLength, paddedBytes: padded(byteLength) });
        frameOffset += byteLength;
        byteOffset += padded(byteLength);
        if (byteOffset < batchBytes) continue;
        yield { segments, byteLength: byteOffset };
        segments = [];
        byteOffset = 0;
      }
    }
  }
  if (byteOffset > 0) yield { segments, byteLength: byteOffset };
}
