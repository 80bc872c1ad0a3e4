import { ArrayError } from "@spillway/core";
import type { LocalFile } from "../local/folder.ts";
import { Scratch, sleep } from "../pages/tasks.ts";
import { FileWorker, type Reply, type Request } from "./file-worker.ts";

/** A page that was just closed or reloaded lets go of its handles a moment later. */
const RELEASE_WAIT_MS = 1000;
const IN_USE = "NoModificationAllowedError";

export function explain(
  { name, message }: { name: string; message: string },
  verb: string,
  store: string,
): ArrayError {
  const details = { store, reason: name };
  if (name === IN_USE)
    return new ArrayError(
      "LOCKED",
      `${store} is open in another tab or worker, and a browser allows one at a time. Close it there first.`,
      details,
    );
  if (name === "QuotaExceededError")
    return new ArrayError(
      "NO_SPACE",
      `Could not ${verb} ${store}: the browser's storage quota for this site is used up.`,
      details,
    );
  return new ArrayError(
    name === "NotFoundError" ? "NOT_FOUND" : "IO",
    `Could not ${verb} ${store}: ${message}`,
    details,
  );
}

export interface OpenFiles {
  readonly files: LocalFile[];
  close(): Promise<void>;
}

/** Opens files for this store alone, until it closes them or its page goes. */
export async function openFiles(store: string, handles: readonly FileSystemFileHandle[]): Promise<OpenFiles> {
  const worker = new FileWorker();
  const scratch = new Scratch();
  const call = async (request: Request): Promise<Reply> => {
    const reply = await worker.call(request);
    if (reply.failure) throw explain(reply.failure, request.verb, store);
    return reply;
  };
  try {
    const deadline = performance.now() + RELEASE_WAIT_MS;
    for (const [file, handle] of handles.entries()) {
      for (;;) {
        const { failure } = await worker.call({ verb: "open", file, handle });
        if (!failure) break;
        if (failure.name !== IN_USE || performance.now() > deadline) throw explain(failure, "open", store);
        await sleep(50);
      }
    }
  } catch (error) {
    await worker.close();
    throw error;
  }
  const files = handles.map(
    (_, file): LocalFile => ({
      async read(at, into) {
        const { value, bytes } = await call({ verb: "read", file, at, bytes: scratch.take(into.length) });
        into.set(bytes!.subarray(0, value));
        scratch.give(bytes!);
        return value;
      },
      async write(at, from) {
        const copy = scratch.take(from.length);
        copy.set(from);
        const { value, bytes } = await call({ verb: "write", file, at, bytes: copy });
        scratch.give(bytes!);
        if (value !== from.length) throw explain({ name: "QuotaExceededError", message: "" }, "write", store);
      },
      sync: async () => void (await call({ verb: "sync", file })),
      size: async () => (await call({ verb: "size", file })).value,
      truncate: async (at) => void (await call({ verb: "truncate", file, at })),
    }),
  );
  return { files, close: () => worker.close() };
}
