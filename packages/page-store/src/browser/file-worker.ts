import { ArrayError } from "@spillway/core";

/** It goes to the worker as text, so that no bundler has to find and serve a second file. */
const SOURCE = `
const handles = [];
const verbs = {
  open: async ({ file, handle }) => void (handles[file] = await handle.createSyncAccessHandle()),
  read: ({ file, at, bytes }) => handles[file].read(bytes, { at }),
  write: ({ file, at, bytes }) => handles[file].write(bytes, { at }),
  sync: ({ file }) => handles[file].flush(),
  size: ({ file }) => handles[file].getSize(),
  truncate: ({ file, at }) => handles[file].truncate(at),
  close: () => handles.forEach((handle) => handle.close()),
};
onmessage = async ({ data }) => {
  const reply = { id: data.id, bytes: data.bytes };
  try {
    reply.value = await verbs[data.verb](data);
  } catch ({ name, message }) {
    reply.failure = { name, message };
  }
  postMessage(reply, data.bytes ? [data.bytes.buffer] : []);
};`;

export interface Request {
  readonly verb: "open" | "read" | "write" | "sync" | "size" | "truncate" | "close";
  readonly file?: number;
  readonly handle?: FileSystemFileHandle;
  readonly at?: number;
  /** Its buffer moves to the worker, and comes back in the reply. */
  readonly bytes?: Uint8Array;
}

export interface Reply {
  readonly id: number;
  readonly value: number;
  readonly bytes?: Uint8Array;
  readonly failure?: { readonly name: string; readonly message: string };
}

/** Holds the private file system's synchronous handles, which exist only in a worker. */
export class FileWorker {
  readonly #url = URL.createObjectURL(new Blob([SOURCE], { type: "text/javascript" }));
  readonly #worker = new Worker(this.#url);
  readonly #waiting = new Map<number, PromiseWithResolvers<Reply>>();
  #count = 0;
  #failure: ArrayError | undefined;

  constructor() {
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      this.#waiting.get(data.id)?.resolve(data);
      this.#waiting.delete(data.id);
    };
    this.#worker.onerror = () => {
      const message =
        "The store's worker could not run. If the page has a Content Security Policy, allow blob: in its worker-src.";
      this.#failure = new ArrayError("UNSUPPORTED", message);
      for (const { reject } of this.#waiting.values()) reject(this.#failure);
    };
  }

  async call(request: Request): Promise<Reply> {
    if (this.#failure) throw this.#failure;
    const waiter = Promise.withResolvers<Reply>();
    this.#worker.postMessage({ ...request, id: ++this.#count }, request.bytes ? [request.bytes.buffer] : []);
    this.#waiting.set(this.#count, waiter);
    return waiter.promise;
  }

  async close(): Promise<void> {
    if (!this.#failure) await this.call({ verb: "close" });
    this.#worker.terminate();
    URL.revokeObjectURL(this.#url);
  }
}
