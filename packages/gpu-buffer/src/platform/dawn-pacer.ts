import type { Pacer } from "../webgpu/monitor.ts";

/** A wait shorter than this is left to spin, because a sleeping thread wakes later than such work ends. */
const SPIN_MS = 0.4;
const NAP_MS = 0.02;

/**
 * While any of its promises is pending, Dawn polls on every turn of the event loop, which takes a whole core
 * from the file reads (and from the kernels, on a software driver). This puts a short sleep between the turns.
 */
export function createDawnPacer(): Pacer {
  let cell: Int32Array | undefined;
  let pending = 0;
  let napsFrom = 0;
  let scheduled = false;

  const turn = (): void => {
    scheduled = pending > 0;
    if (!scheduled) return;
    cell ??= new Int32Array(new SharedArrayBuffer(4));
    if (performance.now() >= napsFrom) Atomics.wait(cell, 0, 0, NAP_MS);
    setImmediate(turn);
  };
  return (waiting) => {
    pending++;
    napsFrom = performance.now() + SPIN_MS;
    waiting.then(() => pending--);
    if (!scheduled) setImmediate(turn);
    scheduled = true;
  };
}
