import type { ArrayCache, WaitOptions } from "@spillway/core";
import { ArrayError } from "@spillway/core";
import { sleep } from "../pages/tasks.ts";
import type { Catalog } from "./catalog.ts";

export const DEFAULT_TIMEOUT_MS = 30_000;

/** Calls `capture` in a tick in which every cache is drained, and keeps them paused until its result settles. */
export async function takeCut<T>(
  catalog: Catalog,
  options: WaitOptions | undefined,
  capture: () => Promise<T> | T,
): Promise<T> {
  const timeoutMs = options?.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const resumes = new Map<ArrayCache, () => void>();
  let deadline = Infinity;
  try {
    for (let round = 0; ; round++) {
      options?.signal?.throwIfAborted();
      // A cache may register while the others drain.
      const { caches } = catalog;
      for (const cache of caches) if (!resumes.has(cache)) resumes.set(cache, cache.pause());
      const undrained = caches.filter((cache) => !cache.drained);
      if (undrained.length === 0) return await capture();
      if (performance.now() > deadline) {
        const message = `The store's vectors were still being written after ${timeoutMs} ms. Release their write holds and let their jobs end first.`;
        throw new ArrayError("TIMEOUT", message, { timeoutMs });
      }
      // Writers that are already under way need a turn of the event loop.
      if (round > 1) await sleep(1);
      const results = await Promise.allSettled(undrained.map((cache) => cache.drain(options)));
      for (const result of results) if (result.status === "rejected") throw result.reason;
      // A drain has its own timeout, and may take as long as it needs to write.
      if (round === 1) deadline = performance.now() + timeoutMs;
    }
  } finally {
    for (const resume of resumes.values()) resume();
  }
}
