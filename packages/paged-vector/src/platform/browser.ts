// Threads and polyfills in a browser. `node.ts` has the same exports.
import { Float16Array } from "@petamoriken/float16";
import type { WorkerProgram } from "@spillway/core";
import type { ThreadWatcher } from "./types.ts";

let token: number | undefined;

export function threadToken(): number {
  token ??= 1 + (crypto.getRandomValues(new Uint32Array(1))[0]! >>> 2);
  return token;
}

export function moduleUrl(module: string | URL): string {
  return new URL(module, location.href).href;
}

/** Bundlers recognize only this form. */
const startWorker = (): Worker =>
  new Worker(new URL("../cpu/worker.js", import.meta.url), { type: "module" });

export function getWorkerProgram(): WorkerProgram {
  return startWorker;
}

const lockOf = (thread: number): string => `spillway-thread-${thread}`;

let lifeline: Promise<void> | undefined;

/** Takes a lock that the browser releases when this thread ends, however it does. */
export function holdLifeline(_ownerToken: number): Promise<void> | undefined {
  lifeline ??= new Promise((granted) =>
    navigator.locks.request(lockOf(threadToken()), () => new Promise(() => granted())),
  );
  return lifeline;
}

export function watchThreads(onDeath: (token: number) => void): ThreadWatcher {
  const stopped = new AbortController();
  const watched = new Set<number>();
  return {
    watch(thread) {
      if (watched.has(thread)) return;
      watched.add(thread);
      navigator.locks
        .request(lockOf(thread), { signal: stopped.signal }, () => onDeath(thread))
        .catch(() => {});
    },
    stop: () => stopped.abort(),
  };
}

export function getFloat16Polyfill(): unknown {
  return Float16Array;
}
