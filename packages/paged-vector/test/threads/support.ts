import { Worker } from "node:worker_threads";
import { onTestFinished, vi } from "vitest";

/** Returns a function that counts the calls of a method that this thread has sent to the pool's workers. */
export function watchWorkerCalls() {
  const spy = vi.spyOn(Worker.prototype, "postMessage");
  onTestFinished(() => spy.mockRestore());
  return (method) => spy.mock.calls.filter(([message]) => message.method === method).length;
}

/** Counts the bytes that pass through an array's descriptor, in `array.directBytes`. */
export function countDirectBytes(array) {
  const { recordTransfer } = array;
  return Object.assign(array, {
    directBytes: 0,
    recordTransfer(direction, byteLength) {
      array.directBytes += byteLength;
      return recordTransfer(direction, byteLength);
    },
  });
}
