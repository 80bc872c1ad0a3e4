import { below, mixedSize, seed, uniformSize, xorshift } from "./random.ts";

// Each workload has a twin in twin.c that makes the same requests in the same order, so their checksums agree.

export interface Workload {
  readonly kind: "larson" | "handoff" | "mixed" | "grow";
  /** In each thread's set. */
  readonly slots: number;
  readonly minBytes: number;
  readonly maxBytes: number;
  /** Allocations by each allocating thread in a round. */
  readonly steps: number;
  readonly rounds: number;
}

/** One thread's part in a run. */
export interface Seat {
  readonly alloc: (bytes: number) => number;
  readonly free: (offset: number) => void;
  /** The allocator's memory. Each block gets a stamp in its first word. */
  readonly words: Int32Array;
  /** Every thread's set of slots, shared. */
  readonly slots: Int32Array;
  readonly thread: number;
  readonly threads: number;
  /** Returns when every thread has called it. */
  readonly barrier: () => void;
}

/** Steps in one call. V8 compiles a function that returns now and then better than a loop that it enters midway. */
const STEPS_PER_CALL = 1000;
/** A prime, so that stepping by it visits every slot in a scattered order. */
const SCATTER = 7919;

/** Allocation-and-free pairs in a run, over all threads. Churn also fills its slots first and empties them last. */
export function pairsIn({ kind, slots, steps, rounds }: Workload, threads: number): number {
  const each = steps * rounds + (kind === "larson" || kind === "mixed" ? slots : 0);
  return each * (kind === "handoff" ? Math.ceil(threads / 2) : threads);
}

/** The result runs one thread's part, frees all that it holds, and returns the sum of those blocks' stamps. */
export function prepareWorkload(seat: Seat, load: Workload): () => number {
  const { alloc, free, words, slots, thread, threads, barrier } = seat;
  const { kind, slots: count, minBytes, maxBytes, steps, rounds } = load;
  const mixed = kind === "mixed";

  const put = (slot: number, bytes: number, stamp: number): void => {
    const at = alloc(bytes);
    words[at >> 2] = stamp;
    slots[slot] = at;
  };

  const fill = (set: number, start: number): void => {
    for (let slot = set * count, end = slot + count, random = start | 0; slot < end; slot++) {
      random = xorshift(random);
      put(slot, uniformSize(random, minBytes, maxBytes), random);
    }
  };

  const empty = (set: number, stride: number): number => {
    let sum = 0;
    for (let left = count, slot = 0; left > 0; left--) {
      const at = slots[set * count + slot]!;
      sum = (sum + words[at >> 2]!) | 0;
      free(at);
      slot += stride;
      if (slot >= count) slot -= count;
    }
    return sum;
  };

  const replace = (set: number, start: number, times: number): number => {
    const base = (set * count) | 0;
    let random = start | 0;
    for (let left = times | 0; left > 0; left--) {
      random = xorshift(random);
      const slot = (base + below(random, count)) | 0;
      free(slots[slot]!);
      put(slot, mixed ? mixedSize(random) : uniformSize(random, minBytes, maxBytes), random);
    }
    return random;
  };

  /** Each round, a thread replaces blocks in one set and then hands the set to the next thread. */
  function churn(): number {
    fill(thread, seed(thread, -1));
    for (let round = 0; round < rounds; round++) {
      for (let left = steps, random = seed(thread, round); left > 0; left -= STEPS_PER_CALL) {
        random = replace((thread + round) % threads, random, Math.min(left, STEPS_PER_CALL));
      }
      barrier();
    }
    return empty(thread, 1);
  }

  /** Even threads fill one set while their odd partners free the last. A lone thread plays both parts. */
  function handoff(): number {
    let sum = 0;
    for (let round = 0; round <= rounds; round++) {
      const filling = (thread & ~1) + (round & 1);
      if (thread % 2 === 0 && round < rounds) fill(filling, seed(thread, round));
      if ((thread % 2 === 1 || threads === 1) && round > 0) sum += empty(filling ^ 1, 1);
      barrier();
    }
    return sum | 0;
  }

  function grow(): number {
    let sum = 0;
    for (let round = 0; round < rounds; round++) {
      fill(thread, seed(thread, round));
      sum += empty(thread, SCATTER % count);
    }
    return sum | 0;
  }

  return { larson: churn, mixed: churn, handoff, grow }[kind];
}
