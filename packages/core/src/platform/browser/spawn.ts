// Starts workers in a browser. `../node/spawn.ts` has the same exports.
import type { WorkerProgram } from "../../array/descriptor.ts";
import type { Thread, ThreadListener } from "../types.ts";

export type { Thread, ThreadListener };

export function getCoreCount(): number {
  return navigator.hardwareConcurrency;
}

export function spawnThread(
  program: WorkerProgram | undefined,
  { onMessage, onExit }: ThreadListener,
): Thread {
  // Bundlers recognize only this form.
  const worker =
    typeof program === "function"
      ? program()
      : new Worker(new URL("../../pool/main.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => onMessage(data);
  worker.onerror = (event) => {
    // Otherwise the error is also reported as uncaught on this thread.
    event.preventDefault();
    onExit(new Error(event.message ?? "A worker could not be started."));
  };
  return {
    post: (message, transfer) => worker.postMessage(message, [...transfer]),
    setKeepAlive() {},
    terminate: () => void worker.terminate(),
  };
}
