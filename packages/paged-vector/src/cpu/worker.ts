// The program that serves `parallel` on the pool's workers.
import { ArrayError } from "@spillway/core";
import { serveCalls, type WorkerMethod } from "@spillway/core/worker";
import { holdLifeline, threadToken } from "#platform";
import { type AttachedVector, attachVector } from "./attached.ts";
import type { Share, ShareEvent, ShareTask } from "./parallel.ts";

async function loadWork(module: string): Promise<(vector: AttachedVector, share: Share) => unknown> {
  const { default: work } = await import(/* @vite-ignore */ module);
  if (typeof work === "function") return work;
  const message = `${module} must have a default export: a function of the vector and the worker's share.`;
  throw new ArrayError("INVALID_ARGUMENT", message, { module });
}

/** If the work throws, the caller terminates this thread, and the owner releases whatever it held. */
const runShare: WorkerMethod = async ({ module, handle, handles, ...share }: ShareTask, context) => {
  const emit: (event: ShareEvent) => void = context.emit;
  await holdLifeline(handle.ownerToken);
  emit({ token: threadToken() });
  const work = await loadWork(module);
  const vector = attachVector(handle);
  const vectors = Object.fromEntries(
    Object.entries(handles).map(([name, each]) => [name, attachVector(each)]),
  );
  const attached = [vector, ...Object.values(vectors)];
  await Promise.all(attached.map(({ watched }) => watched));
  const result = await work(vector, { ...share, vectors, progress: (done) => emit({ done }) });
  for (const each of attached) each.detach();
  return result;
};

serveCalls({ runShare });
