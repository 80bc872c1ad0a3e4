// Copies between the caller's memory and the array. They go round the cache, and stay consistent with it.

import { inLanes, upTo } from "@spillway/core";
import { bytesOf, type Elements, elementsType } from "./elements.ts";
import { type GenerationOptions, inGeneration } from "./fetch.ts";
import type { Frames } from "./frames.ts";
import type { PageSpan, Range } from "./geometry.ts";
import type { JobOptions } from "./job.ts";
import type { Pager } from "./pager.ts";
import { settleAll } from "./settle.ts";

const CHUNK_BYTES = 2 << 20;
const LANES = 4;

export type PageCallback<T> = (data: T, page: number) => unknown;

function progressOf(totalBytes: number, { onProgress }: JobOptions): (byteLength: number) => void {
  let doneBytes = 0;
  return (byteLength) => {
    doneBytes += byteLength;
    onProgress?.({ doneBytes, totalBytes });
  };
}

function inChunks(
  bytes: Uint8Array,
  options: JobOptions,
  move: (chunk: Uint8Array, byteOffset: number) => Promise<void>,
): Promise<void> {
  const advance = progressOf(bytes.length, options);
  return inLanes(upTo(Math.ceil(bytes.length / CHUNK_BYTES)), LANES, async (index) => {
    options.signal?.throwIfAborted();
    const chunk = bytes.subarray(index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES);
    await move(chunk, index * CHUNK_BYTES);
    advance(chunk.length);
  });
}

/** Older dirty elements go first, so that they cannot land on these later. Cached copies are then updated. */
export async function put(
  pager: Pager<Frames>,
  byteOffset: number,
  bytes: Uint8Array,
  signal?: AbortSignal,
): Promise<void> {
  const { itemBytes } = pager.geometry;
  const offset = byteOffset / itemBytes;
  await pager.transfers.flush([[offset, bytes.length / itemBytes]], signal);
  pager.writes++;
  await pager.write(byteOffset, bytes, { cached: true, signal });
  await pager.transfers.update(offset, bytes);
}

export function preload(
  pager: Pager<Frames>,
  source: Elements,
  offset: number,
  options: JobOptions,
): Promise<void> {
  pager.geometry.checkRange(offset, source.length);
  const base = offset * pager.geometry.itemBytes;
  return inChunks(bytesOf(source), options, (chunk, at) => put(pager, base + at, chunk, options.signal));
}

export async function download(
  pager: Pager<Frames>,
  target: Elements,
  range: Range,
  options: JobOptions & GenerationOptions,
): Promise<void> {
  const { signal } = options;
  const ranges = [range];
  const base = range[0] * pager.geometry.itemBytes;
  await pager.transfers.flush(ranges, signal);
  await inGeneration(pager, ranges, options, () =>
    inChunks(bytesOf(target), options, (chunk, at) => pager.read(base + at, chunk, { cached: true, signal })),
  );
}

/**
 * Calls `visit` with each page in order, and moves stretches of them meanwhile. With "in" the pages start as
 * zeros and are written afterwards; with "out" they are read first.
 */
export async function eachPage<T extends Elements>(
  pager: Pager<Frames>,
  direction: "in" | "out",
  [first, end]: PageSpan,
  visit: PageCallback<T>,
  options: JobOptions,
): Promise<void> {
  const { geometry, pageBytes } = pager;
  const { signal } = options;
  geometry.checkSpan(first, end);
  const Type = elementsType<T>(geometry.dtype);
  const whole: Range = geometry.rangeOf([first, end]);
  const advance = progressOf(whole[1] * geometry.itemBytes, options);
  const step = Math.max(1, Math.min(end - first, Math.floor(CHUNK_BYTES / pageBytes)));
  const buffers: Uint8Array[] = [];
  const moving: Promise<void>[] = [];
  const slotOf = (page: number): number => ((page - first) / step) % LANES;
  const bytesAt = (page: number): Uint8Array => {
    buffers[slotOf(page)] ??= new Uint8Array(step * pageBytes);
    const [, count] = geometry.rangeOf([page, Math.min(end, page + step)]);
    return buffers[slotOf(page)]!.subarray(0, count * geometry.itemBytes);
  };
  const move = (page: number): void => {
    if (page >= end) return;
    const [at, bytes] = [page * pageBytes, bytesAt(page)];
    const moved =
      direction === "in" ? put(pager, at, bytes, signal) : pager.read(at, bytes, { cached: true, signal });
    moved.catch(() => {});
    moving[slotOf(page)] = moved;
  };

  if (direction === "out") await pager.transfers.flush([whole], signal);
  try {
    if (direction === "out") for (let lane = 0; lane < LANES; lane++) move(first + lane * step);
    for (let at = first; at < end; at += step) {
      await moving[slotOf(at)];
      const bytes = direction === "in" ? bytesAt(at).fill(0) : bytesAt(at);
      for (let page = at; page < Math.min(end, at + step); page++) {
        signal?.throwIfAborted();
        pager.requireUsable();
        await visit(new Type(bytes.buffer, (page - at) * pageBytes, geometry.lengthOf(page)), page);
      }
      advance(bytes.length);
      move(direction === "in" ? at : at + LANES * step);
    }
  } finally {
    await Promise.allSettled(moving);
  }
  await settleAll(moving);
}
