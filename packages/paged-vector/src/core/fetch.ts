// Getting pages into frames, and dirty elements out, for callers that work by ranges.
import { ArrayError, inLanes, type PagedArray, upTo, type WaitOptions } from "@spillway/core";
import type { Demand } from "./eviction.ts";
import type { Frames } from "./frames.ts";
import { countPages, listPages, type PageSpan, type Range } from "./geometry.ts";
import { NONE } from "./page-table.ts";
import type { Pager } from "./pager.ts";
import { settleAll } from "./settle.ts";

export interface GenerationOptions extends WaitOptions {
  /** A fetch waits for exactly this stamp on its ranges, and reads them afresh. A flush gives the stamp. */
  readonly generation?: number | undefined;
}

export interface ClaimOptions extends WaitOptions {
  /** Default "access". */
  readonly demand?: Demand | undefined;
  /** The caller has other pins, so it must not queue behind requests that may be waiting for those. */
  readonly holding?: boolean | undefined;
}

export function capability<Name extends "snapshots" | "generations" | "hints">(
  array: PagedArray,
  name: Name,
): NonNullable<PagedArray[Name]> {
  if (array[name]) return array[name];
  const message = `This vector's array has no ${name}. Use an array from openStore().`;
  throw new ArrayError("UNSUPPORTED", message, { capability: name });
}

/** Reads once the ranges have the generation, if one is given, and fails if they lost it before that ended. */
export async function inGeneration(
  pager: Pager<Frames>,
  ranges: readonly Range[],
  { generation, signal, timeoutMs = pager.timeoutMs }: GenerationOptions,
  read: () => Promise<void>,
): Promise<void> {
  const generations = generation === undefined ? undefined : capability(pager.array, "generations");
  if (!generations) return read();
  const byteRanges = pager.geometry.bytesOf(ranges);
  await generations.wait(byteRanges, generation!, { signal, timeoutMs });
  await read();
  await generations.wait(byteRanges, generation!, { signal, timeoutMs });
}

/** Writes back pinned victims, with the dirty pages after each so that a sequential writer pays once a stretch. */
async function makeRoom(
  pager: Pager<Frames>,
  victims: readonly number[],
  signal?: AbortSignal,
): Promise<void> {
  const { cache, geometry, transfers } = pager;
  const pages = new Set(victims.map((frame) => cache.pageOf(frame)));
  const isCold = (frame: number): boolean =>
    frame !== NONE && cache.isDirty(frame) && !cache.isPinned(frame) && cache.table.uses[frame]! <= 1;
  for (const first of [...pages]) {
    for (let page = first + 1; page < first + transfers.maxPages && isCold(cache.frameOf(page)); page++)
      pages.add(page);
  }
  try {
    const ranges = [...pages].sort((a, b) => a - b).map((page) => geometry.rangeOf([page, page + 1]));
    await transfers.flush(ranges, signal);
    await transfers.settled(victims);
  } finally {
    pager.unpin(victims);
  }
  for (const frame of victims) cache.evict(frame);
}

/**
 * Pins a frame for each of these distinct pages, all at once, so that requests which fit cannot deadlock.
 * New frames are not loaded. With `patient` false it returns nothing rather than wait for pins.
 */
export async function claimPages(
  pager: Pager<Frames>,
  pages: readonly number[],
  { demand = "access", holding, signal, timeoutMs = pager.timeoutMs }: ClaimOptions,
  patient = true,
): Promise<number[] | undefined> {
  const attempt = (full: boolean): ReturnType<typeof pager.cache.claim> => {
    pager.requireUsable();
    if (full && pages.some((page) => pager.cache.frameOf(page) === NONE)) return undefined;
    return pager.cache.claim(pages, demand);
  };
  const timedOut = (): Error => {
    const { frameCount } = pager.cache;
    const message = `Waited ${timeoutMs} ms for ${pages.length} of the cache's ${frameCount} frames. ${pager.holders.describe()}. Unpin sooner, or raise cacheBytes.`;
    return new ArrayError("TIMEOUT", message, { timeoutMs, pages: pages.length, frameCount });
  };
  for (let place: "in-line" | "holding" = holding ? "holding" : "in-line"; ; place = "holding") {
    const wait = { attempt, timedOut, place, signal, timeoutMs, single: pages.length === 1 };
    let claim = patient ? pager.waiters.until(wait) : attempt(false);
    if (claim instanceof Promise) claim = await claim;
    if (!claim || "frames" in claim) return claim?.frames;
    if (claim.dirty.length > 0) await makeRoom(pager, claim.dirty, signal);
  }
}

/** Pins the pages under the ranges and makes them valid. Returns their frames, in the pages' order. */
export async function fetchRanges(
  pager: Pager<Frames>,
  ranges: readonly Range[],
  options: ClaimOptions & GenerationOptions,
): Promise<number[]> {
  const { cache, geometry, transfers } = pager;
  const { generation, signal } = options;
  const spans = geometry.spansOf(ranges);
  pager.requireFrames(countPages(spans));
  const pages = listPages(spans);
  let frames: number[] = [];
  const read = async (): Promise<void> => {
    // The frames lose their pages if the array is restored meanwhile.
    do {
      if (frames.length > 0) pager.unpin(frames.splice(0));
      frames = (await claimPages(pager, pages, options))!;
      const older =
        generation === undefined ? [] : frames.filter((at) => cache.isValid(at) || transfers.isBusy(at));
      await transfers.load(frames, signal);
      if (older.length > 0) await transfers.refresh(ranges, new Set(older), signal);
    } while (frames.some((frame, i) => cache.pageOf(frame) !== pages[i]));
  };
  try {
    await inGeneration(pager, ranges, options, read);
    return frames;
  } catch (error) {
    pager.unpin(frames);
    throw error;
  }
}

/** Loads as many of these pages as fit without waiting for pins, and leaves them unpinned. */
export async function prefetchPages(
  pager: Pager<Frames>,
  [first, end]: PageSpan,
  options: ClaimOptions,
): Promise<void> {
  const { cache, transfers } = pager;
  const step = transfers.maxPages;
  const pinned: number[] = [];
  const fitting = Math.min(end - first, cache.frameCount);
  const load = async (pages: readonly number[]): Promise<void> => {
    const absent = pages.filter((page) => cache.frameOf(page) === NONE);
    const frames = await claimPages(pager, absent, options, false);
    if (!frames) return pages.length > 1 ? load(pages.slice(0, pages.length >> 1)) : undefined;
    for (const frame of frames) pinned.push(frame);
    await transfers.load(frames, options.signal);
  };
  // All stay pinned until the end, so that the last do not evict the first.
  for (let page = first; page < first + fitting; page++) {
    const frame = cache.frameOf(page);
    if (frame === NONE) continue;
    cache.pin(frame);
    pinned.push(frame);
  }
  try {
    const partial = transfers.load([...pinned], options.signal);
    const absent = inLanes(upTo(Math.ceil(fitting / step)), 4, (index) =>
      load(listPages([[first + index * step, first + Math.min(fitting, (index + 1) * step)]])),
    );
    await settleAll([partial, absent]);
  } finally {
    pager.unpin(pinned);
  }
}

/** Writes the dirty elements in the ranges, or all of them, and stamps the ranges if given a generation. */
export async function flushRanges(
  pager: Pager<Frames>,
  ranges: readonly Range[] | undefined,
  { generation, signal, timeoutMs }: GenerationOptions,
): Promise<void> {
  const { geometry } = pager;
  const generations = generation === undefined ? undefined : capability(pager.array, "generations");
  await pager.transfers.flush(ranges, signal);
  await generations?.stamp(geometry.bytesOf(ranges ?? [[0, geometry.length]]), generation!, {
    signal,
    timeoutMs,
  });
}
