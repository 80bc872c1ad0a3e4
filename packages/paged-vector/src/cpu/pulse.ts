// How a blocked worker learns that the owner's thread has ended, though it can hear no event and a busy owner can
// answer none. The owner keeps asynchronous waits on a word, which end with its thread. A worker takes one off
// the count and wakes it. The count rises only after a wait has begun, so if nothing wakes, the owner is gone.
import { CLOSED } from "../core/holders.ts";
import { ARMED, ORPHANED, PULSE, STATUS } from "./slots.ts";

/** A busy owner does not renew its waits, so each that is missing doubles the time to the next probe. These last for weeks. */
const WAITS = 24;
/** How often a blocked worker looks whether the vector has closed. */
export const POLL_MS = 100;

/** On the owner. Returns the function to call once the vector has closed. */
export function keepPulse(header: Int32Array): () => void {
  const keep = async (): Promise<void> => {
    while (!(Atomics.load(header, STATUS) & CLOSED)) {
      const { value } = Atomics.waitAsync(header, PULSE, 0);
      Atomics.add(header, ARMED, 1);
      await value;
    }
  };
  for (let count = 0; count < WAITS; count++) keep();
  return () => {
    Atomics.store(header, ARMED, 0);
    Atomics.notify(header, PULSE);
  };
}

/** On a worker that has been blocked for that long. If the owner has gone, it closes the vector for all. */
export function feelPulse(header: Int32Array, blockedMs: number): void {
  const armed = Atomics.load(header, ARMED);
  if (armed === 0 || blockedMs < POLL_MS * 2 ** (WAITS - armed)) return;
  if (Atomics.compareExchange(header, ARMED, armed, armed - 1) !== armed) return;
  if (Atomics.notify(header, PULSE, 1) > 0 || Atomics.load(header, STATUS) & CLOSED) return;
  Atomics.store(header, ORPHANED, 1);
  Atomics.or(header, STATUS, CLOSED);
}
