import { availableParallelism } from "node:os";

const ARRIVED = 0;
const GENERATION = 16;
const SLEEPERS = 32;
export const BARRIER_WORDS = 48;

/** Spins for a while and then sleeps, as the one in twin.c does. */
export function createBarrier(words: Int32Array, threads: number, spins: number): () => void {
  return (): void => {
    const generation = Atomics.load(words, GENERATION);
    if (Atomics.add(words, ARRIVED, 1) === threads - 1) {
      Atomics.store(words, ARRIVED, 0);
      Atomics.add(words, GENERATION, 1);
      if (Atomics.load(words, SLEEPERS) > 0) Atomics.notify(words, GENERATION);
      return;
    }
    for (let spin = 0; Atomics.load(words, GENERATION) === generation; spin++) {
      if (spin < spins) continue;
      Atomics.add(words, SLEEPERS, 1);
      Atomics.wait(words, GENERATION, generation);
      Atomics.sub(words, SLEEPERS, 1);
    }
  };
}

/** Spinning only pays while every thread has a core. */
export function spinsFor(threads: number): number {
  return threads <= availableParallelism() ? 50_000 : 0;
}
