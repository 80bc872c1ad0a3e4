import type { ByteRange, Generations, WaitOptions } from "@spillway/core";
import { ArrayError, checkByteRange } from "@spillway/core";
import { normalize, pairs, type Ranges } from "../pages/ranges.ts";
import { within } from "../pages/tasks.ts";
import { DEFAULT_TIMEOUT_MS } from "./cut.ts";
import type { Handle } from "./handle.ts";

const MAX_POLL_MS = 250;

export function generationsOf(handle: Handle): Generations {
  return {
    stamp: (ranges, generation, options) => stamp(handle, ranges, generation, options),
    wait: (ranges, generation, options) => wait(handle, ranges, generation, options),
  };
}

function checked(handle: Handle, ranges: readonly ByteRange[], generation: number): Ranges {
  handle.check();
  if (!Number.isSafeInteger(generation) || generation < 0) {
    const message = `A generation is a whole number from 0 up, not ${generation}.`;
    throw new ArrayError("INVALID_ARGUMENT", message, { generation });
  }
  for (const [byteOffset, byteLength] of ranges) {
    if (!Number.isSafeInteger(byteLength) || byteLength < 0)
      throw new ArrayError("INVALID_ARGUMENT", `A range cannot be ${byteLength} bytes long.`, { byteLength });
    checkByteRange(handle, byteOffset, byteLength);
  }
  return normalize(ranges.flatMap(([byteOffset, byteLength]) => [byteOffset, byteOffset + byteLength]));
}

async function stamp(
  handle: Handle,
  byteRanges: readonly ByteRange[],
  generation: number,
  options?: WaitOptions,
): Promise<void> {
  const ranges = checked(handle, byteRanges, generation);
  const { engine, name } = handle;
  await engine.publishing(options, async (signal) => {
    const { stamps } = handle.contents;
    for (const [start, end] of pairs(ranges)) {
      stamps.set(start, end, generation);
      handle.noteWritten(start, end);
    }
    if (engine.backend.shared && ranges.length > 0)
      await engine.commitNow(undefined, { name, ranges }, signal);
  });
}

async function wait(
  handle: Handle,
  byteRanges: readonly ByteRange[],
  generation: number,
  options?: WaitOptions,
): Promise<void> {
  const ranges = checked(handle, byteRanges, generation);
  const { engine, name } = handle;
  const { timeoutMs = DEFAULT_TIMEOUT_MS, signal } = options ?? {};
  const polls = engine.backend.shared || engine.readOnly;
  const startMs = performance.now();
  const label = `Generation ${generation} of array ${JSON.stringify(name)}`;
  const timedOut = (): ArrayError => {
    const message = `${label} did not come within ${timeoutMs} ms. Check that its writer is running and stamps these bytes, or raise timeoutMs.`;
    return new ArrayError("TIMEOUT", message, { array: name, generation, timeoutMs });
  };
  // Other waits share a look, so one at a distant root is left to go on.
  const finish = (look: Promise<void>): Promise<void> =>
    engine.backend.shared
      ? within(
          { timeoutMs: Math.max(0, timeoutMs - (performance.now() - startMs)), signal },
          timedOut,
          () => look,
        )
      : look;
  for (let looks = 0; ; looks++) {
    signal?.throwIfAborted();
    handle.check();
    const state = handle.contents.stamps.test(ranges, generation);
    if (state === true) return;
    if (polls && looks === 0) {
      await finish(engine.refreshAnew());
      continue;
    }
    if (state) {
      const [start, end, found] = state;
      const since = found > generation ? `are at generation ${found}` : "have been written since";
      throw new ArrayError(
        "GENERATION_GONE",
        `${label} has gone: bytes ${start} to ${end} ${since}. Let readers finish before the next write, or write it elsewhere.`,
        { array: name, generation, found, byteOffset: start, byteLength: end - start },
      );
    }
    const waitedMs = performance.now() - startMs;
    if (waitedMs >= timeoutMs) throw timedOut();
    // Looking after a quarter of the time waited so far adds at most that much to the wait.
    const pauseMs = polls ? Math.min(MAX_POLL_MS, 1 + waitedMs / 4) : 2 ** 30;
    const { promise, resolve } = Promise.withResolvers<void>();
    const wake = (): void => resolve();
    const timer = setTimeout(wake, Math.min(pauseMs, timeoutMs - waitedMs));
    engine.watchers.add(wake);
    signal?.addEventListener("abort", wake);
    await promise;
    clearTimeout(timer);
    engine.watchers.delete(wake);
    signal?.removeEventListener("abort", wake);
    if (polls && !signal?.aborted && handle.contents.stamps.test(ranges, generation) === false)
      await finish(engine.refresh());
  }
}
