// The atomic part of `sw_out`, where kernels say which frames they have used and which elements they have written.
import type { BidirectionalBuffer } from "@spillway/gpu-buffer";
import { roundUp } from "@spillway/slab-alloc";
import { appendBits, type Extent } from "../core/element-sets.ts";
import { NONE } from "../core/page-table.ts";
import { settleAll, stretches } from "../core/settle.ts";
import { FAULT, MARK } from "../wgsl/layout.ts";
import type { Residency } from "./residency.ts";

/** Unmarked frames between two marked ones are read too, while that is cheaper than another read. */
const MERGED_GAP_WORDS = 1024;
const MAX_READ_WORDS = 1 << 16;

export interface MarkPlan {
  /** For each vector. */
  readonly dirtyBits: readonly number[];
  readonly frameMarks: readonly number[];
  /** Where the part that is read each round starts. */
  readonly readFrom: number;
  readonly words: number;
}

/** The size is a constant of the kernel's code, so it is rounded up for caches of about one size to share that. */
export function planMarks(vectors: readonly Residency[]): MarkPlan {
  let end = 0;
  const take = (words: number): number => {
    end += words;
    return end - words;
  };
  const dirtyBits = vectors.map(({ pager, written }) =>
    take(written ? (pager.cache.frameCount * pager.geometry.pageLength) / 32 : 0),
  );
  const marks = vectors.map(({ pager }) => Math.ceil(pager.cache.frameCount / MARK.framesPerWord));
  const readWords = marks.reduce((sum, words) => sum + words, FAULT.words);
  const words = roundUp(end + readWords, Math.max(4096, 2 ** (28 - Math.clz32(end + readWords))));
  end = words - readWords;
  return { dirtyBits, frameMarks: marks.map(take), readFrom: words - readWords, words };
}

async function takeBits(
  out: BidirectionalBuffer,
  start: number,
  { pager }: Residency,
  frames: readonly number[],
): Promise<void> {
  const frameWords = pager.geometry.pageLength / 32;
  const first = frames[0]!;
  const range = out.range(4 * (start + first * frameWords), 4 * (frames.at(-1)! + 1 - first) * frameWords);
  const bits = await range.read(Int32Array);
  range.clear();
  for (const frame of frames) {
    const extents: Extent[] = [];
    const base = (frame - first) * frameWords;
    for (let word = 0; word < frameWords; word++)
      if (bits[base + word] !== 0) appendBits(extents, word, bits[base + word]!);
    for (const extent of extents) pager.markDirty(frame, extent[0], extent[1]);
  }
}

/** Moves a round's marks into the caches. `read` is `sw_out` from `readFrom` on. */
export function takeMarks(
  out: BidirectionalBuffer,
  plan: MarkPlan,
  vectors: readonly Residency[],
  read: Uint32Array,
): Promise<void> {
  const reads: Promise<void>[] = [];
  let marked = false;
  for (const [i, vector] of vectors.entries()) {
    const { pager } = vector;
    const { frameCount } = pager.cache;
    const { pageLength } = pager.geometry;
    const start = plan.frameMarks[i]! - plan.readFrom;
    const partly: number[] = [];
    for (let first = 0; first < frameCount; first += MARK.framesPerWord) {
      let marks = read[start + first / MARK.framesPerWord]!;
      for (let frame = first; marks !== 0; frame++, marks >>>= MARK.bits) {
        marked = true;
        if (pager.cache.pageOf(frame) === NONE) continue;
        if (marks & MARK.used) vector.used(frame);
        if (marks & MARK.wholly) pager.markDirty(frame, 0, pageLength);
        if (marks & MARK.partly) partly.push(frame);
      }
    }
    const frameWords = pageLength / 32;
    const near = (before: number, frame: number): boolean =>
      (frame - before - 1) * frameWords <= MERGED_GAP_WORDS &&
      Math.floor((before * frameWords) / MAX_READ_WORDS) ===
        Math.floor((frame * frameWords) / MAX_READ_WORDS);
    for (const frames of stretches(partly, frameCount, near))
      reads.push(takeBits(out, plan.dirtyBits[i]!, vector, frames));
  }
  if (marked) out.range(4 * plan.readFrom, 4 * (plan.words - plan.readFrom)).clear();
  return settleAll(reads);
}
