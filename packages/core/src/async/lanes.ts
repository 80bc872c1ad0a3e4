// Plumbing for concurrent work, which the other packages share.

/**
 * Works through the items in order, `width` at a time, and tells each which lane it is in. After a failure it starts
 * no more, and rejects once the running ones have settled, so that no memory is still in use.
 */
export async function inLanes<T>(
  items: Iterable<T>,
  width: number,
  work: (item: T, lane: number) => unknown,
): Promise<void> {
  const iterator = items[Symbol.iterator]();
  const failures: unknown[] = [];
  const drain = async (step: IteratorResult<T>, lane: number): Promise<void> => {
    try {
      for (; !step.done && failures.length === 0; step = iterator.next()) await work(step.value, lane);
    } catch (error) {
      failures.push(error);
    }
  };
  const lanes: Promise<void>[] = [];
  while (lanes.length < width) {
    const step = iterator.next();
    if (step.done) break;
    lanes.push(drain(step, lanes.length));
  }
  for (const lane of lanes) await lane;
  if (failures.length > 0) throw failures[0];
}

/** The whole numbers below `count`. */
export function* upTo(count: number): Generator<number> {
  for (let index = 0; index < count; index++) yield index;
}

/** Stops waiting when the signal aborts. The task goes on, and how it ends is not heard of. */
export function unlessAborted<T>(task: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return task;
  return new Promise((resolve, reject) => {
    // Through a signal of its own, since Node warns of a leak at a signal's eleventh listener.
    const own = AbortSignal.any([signal]);
    const stop = (): void => reject(signal.reason);
    if (signal.aborted) stop();
    own.addEventListener("abort", stop);
    task.then(resolve, reject).finally(() => own.removeEventListener("abort", stop));
  });
}

/** Lets `width` calls run at a time. The rest wait, and start in the order that they were made. */
export function limitConcurrency<Args extends unknown[], T>(
  width: number,
  work: (...args: Args) => Promise<T>,
): (...args: Args) => Promise<T> {
  const waiting = new Set<() => void>();
  let running = 0;
  return async (...args) => {
    if (running < width) running++;
    else await new Promise<void>((resolve) => waiting.add(resolve));
    try {
      return await work(...args);
    } finally {
      const [next] = waiting;
      if (next && waiting.delete(next)) next();
      else running--;
    }
  };
}
