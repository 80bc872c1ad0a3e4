const TIME_SLICE_MS = 12;

let sliceStartMs = 0;
let pendingYield: Promise<void> | undefined;

/** A timer would add its minimum delay, which in a hidden page is a second. Node's first message event loads all of fetch. */
const scheduleTask: (callback: () => void) => void =
  globalThis.setImmediate ??
  ((callback: () => void) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      callback();
    };
    port2.postMessage(0);
  });

/** Resolves in a later task, after the messages and timers that are due. */
export function yieldToEventLoop(): Promise<void> {
  pendingYield ??= new Promise<void>((resolve) => scheduleTask(resolve)).then(() => {
    pendingYield = undefined;
    sliceStartMs = performance.now();
  });
  return pendingYield;
}

/** Await this between synchronous steps. It yields to the event loop once in each time slice. */
export function yieldIfDue(): Promise<void> | undefined {
  return performance.now() - sliceStartMs < TIME_SLICE_MS ? undefined : yieldToEventLoop();
}
