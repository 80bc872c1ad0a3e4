// Starts workers in Node. `../browser/spawn.ts` has the same exports.
import type { WorkerProgram } from "../../array/descriptor.ts";
import type { Thread, ThreadListener } from "../types.ts";

export type { Thread, ThreadListener };

/** The cores that this process may use. */
export function getCoreCount(): number {
  return process.getBuiltinModule("node:os").availableParallelism();
}

/** Every worker starts from the same module, and imports programs when they are needed. */
export function spawnThread(
  _program: WorkerProgram | undefined,
  { onMessage, onExit }: ThreadListener,
): Thread {
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  // A worker that starts from a file refuses an inherited --input-type, so it starts from an import of the file.
  const source = `import ${JSON.stringify(import.meta.resolve("#worker-main"))};`;
  const worker = new Worker(new URL(`data:text/javascript,${encodeURIComponent(source)}`));
  worker.on("message", onMessage);
  worker.on("error", onExit);
  worker.on("exit", (code) => onExit(new Error(`A worker exited with code ${code} before it had finished.`)));
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    setKeepAlive: (keepAlive) => (keepAlive ? worker.ref() : worker.unref()),
    terminate: () => worker.terminate(),
  };
}
