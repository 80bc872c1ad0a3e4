// One way for a test to start a thread, in Node and in a page. Threads import this file by its path.
const node = globalThis.process?.getBuiltinModule?.("node:worker_threads");

export interface Thread {
  /** The next message, or the thread's error. */
  message(): Promise<unknown>;
  /** Resolves once the thread has stopped. */
  terminate(): Promise<unknown>;
}

/** Runs the module at `url`, which calls `joinParent()` to get `data`. */
export function startThread(url: URL, data: unknown): Thread {
  if (node) {
    const { once } = process.getBuiltinModule("node:events");
    const worker = new node.Worker(url, { workerData: data });
    return { message: async () => (await once(worker, "message"))[0], terminate: () => worker.terminate() };
  }
  const name = crypto.randomUUID();
  const worker = new Worker(url, { type: "module", name });
  worker.postMessage(data);
  return {
    message: () =>
      new Promise((resolve, reject) => {
        worker.addEventListener("message", (event) => resolve(event.data), { once: true });
        worker.addEventListener("error", (event) => reject(new Error(event.message)), { once: true });
      }),
    terminate() {
      worker.terminate();
      // A page's worker runs on after that call. The lock that it holds tells when it has stopped.
      return navigator.locks.request(name, () => {});
    },
  };
}

export async function joinParent(): Promise<{ data: unknown; post(message: unknown): void }> {
  if (node) return { data: node.workerData, post: (message) => node.parentPort!.postMessage(message) };
  const { data } = await new Promise<MessageEvent>((resolve) =>
    addEventListener("message", resolve, { once: true }),
  );
  await new Promise((held) => navigator.locks.request(self.name, () => new Promise(() => held(undefined))));
  return { data, post: (message) => postMessage(message) };
}
