import { cpuVector } from "@spillway/paged-vector/cpu";
import { expect, vi } from "vitest";
import { startThread } from "#testing";
import { generate, inMemory } from "../arrays.ts";

export const TASKS = new URL("tasks.ts", import.meta.url);
/** Elements on a page of the vectors below. */
export const PAGE = 64;
export const frames = (count) => ({ pageBytes: 4 * PAGE, cacheBytes: count * 4 * PAGE });
export const flag = () => new Int32Array(new SharedArrayBuffer(4));
export const failsWith = (code) => expect.objectContaining({ code });

/** A vector of u32 in which each element is its index, and the array under it. */
export async function ramp(pages, frameCount, { before, ...options } = {}) {
  const array = inMemory(
    "u32",
    generate(pages * PAGE, (i) => i),
    { writable: true, before },
  );
  return [await cpuVector(array, { ...frames(frameCount), ...options }), array];
}

export const byHand = (vector, data) =>
  startThread(new URL("by-hand.ts", import.meta.url), { handle: vector.handle, ...data });

/** A worker that has fetched the range, and perhaps holds it for writing. */
export async function parked(vector, range, write = false) {
  const parking = flag();
  const thread = byHand(vector, { task: "pin", range, write, flag: parking });
  await vi.waitUntil(() => Atomics.load(parking, 0) === 1, { timeout: 30_000, interval: 2 });
  const resume = () => {
    Atomics.store(parking, 0, 2);
    Atomics.notify(parking, 0);
  };
  return { ...thread, resume };
}
