// Drives two videos through some slots, each of which has one batch on its way at a time.
import { CommandError } from "../output.ts";
import type { OnProgress } from "../progress.ts";
import { type Batch, batchesOf, paddedLength } from "./batches.ts";
import { describeSamples, describeSize } from "./format.ts";
import type { ErrorKernel } from "./kernel.ts";
import type { Video } from "./y4m.ts";

export type VideoPair = readonly [a: Video, b: Video];

/** Reads a batch of both videos, runs the kernel on it, and lends the partial sums to `collect`. */
export type Slot = (batch: Batch, collect: (partials: Uint32Array) => void) => Promise<void>;

export interface Pipeline {
  readonly kernel: ErrorKernel;
  readonly batchBytes: number;
  readonly slots: readonly Slot[];
}

export interface CompareOptions {
  readonly signal: AbortSignal;
  readonly onProgress?: OnProgress | undefined;
}

/** Throws unless the videos can be compared sample by sample. */
export function requireAlike([a, b]: VideoPair): void {
  const traits: Record<string, (video: Video) => string | undefined> = {
    size: ({ format }) => describeSize(format),
    format: ({ format }) => describeSamples(format),
    "colour range": ({ format }) => format.range && `${format.range} range`,
    "frame count": ({ frameCount }) => `${frameCount} ${frameCount === 1 ? "frame" : "frames"} long`,
  };
  for (const [trait, of] of Object.entries(traits)) {
    if (of(a) === undefined || of(b) === undefined || of(a) === of(b)) continue;
    throw new CommandError(
      `The videos differ in ${trait}: ${a.name} is ${of(a)}, and ${b.name} is ${of(b)}.`,
    );
  }
}

/** For each plane, each frame's sum of squared differences. No slot is still at work when this settles. */
export async function squaredErrors(
  [{ format, frameCount }]: VideoPair,
  { kernel, batchBytes, slots }: Pipeline,
  { signal, onProgress }: CompareOptions,
): Promise<Float64Array[]> {
  const sums = format.planeBytes.map(() => new Float64Array(frameCount));
  const totalBytes = paddedLength(format, frameCount);
  let doneBytes = 0;
  // The slots share one generator. A slot that fails closes it, which stops the others.
  const batches = batchesOf(format, frameCount, batchBytes);
  const runs = slots.map(async (slot) => {
    for (const batch of batches) {
      signal.throwIfAborted();
      await slot(batch, (partials) => {
        for (const { frame, plane, byteOffset, paddedBytes } of batch.segments)
          sums[plane]![frame]! += kernel.total(partials, byteOffset, paddedBytes);
      });
      doneBytes += batch.byteLength;
      onProgress?.({ doneBytes, totalBytes });
    }
  });
  await allDone(runs);
  return sums;
}

/** Like `Promise.all`, but a failure too waits for the rest, so that no read outlives its memory or its file. */
export async function allDone(work: readonly Promise<unknown>[]): Promise<void> {
  await Promise.allSettled(work);
  await Promise.all(work);
}
