// Threads and polyfills in Node. `browser.ts` has the same exports.
import type { MessagePort } from "node:worker_threads";
import type { WorkerProgram } from "@spillway/core";
import type { ThreadWatcher } from "./types.ts";

/** Loaded on demand, since most short jobs use no thread. */
const getThreads = (): typeof import("node:worker_threads") =>
  process.getBuiltinModule("node:worker_threads");

/** Names this thread. It is never 0. */
export function threadToken(): number {
  return getThreads().threadId + 1;
}

/** A string that is not a URL is a path. */
export function moduleUrl(module: string | URL): string {
  return module instanceof URL || /^\w\w+:/.test(module)
    ? String(module)
    : process.getBuiltinModule("node:url").pathToFileURL(module).href;
}

/** The module that serves `parallel` on the pool's workers. */
export function getWorkerProgram(): WorkerProgram {
  return import.meta.resolve("#worker");
}

interface Lifeline {
  readonly spillwayLifeline?: MessagePort;
}

/** By owner. Each is kept open for as long as this thread lives. */
const lifelines = new Map<number, MessagePort>();

/** Gives the owner a port that closes when this thread ends, however it does. Here that takes effect at once. */
export function holdLifeline(ownerToken: number): Promise<void> | undefined {
  if (lifelines.has(ownerToken)) return;
  const { port1, port2 } = new (getThreads().MessageChannel)();
  lifelines.set(ownerToken, port1);
  // It fails only if the owner has ended, and then nobody is left to tell.
  getThreads()
    .postMessageToThread(ownerToken - 1, { spillwayLifeline: port2 } satisfies Lifeline, [port2])
    .catch(() => {});
  return undefined;
}

let watchers: Set<(token: number) => void> | undefined;

export function watchThreads(onDeath: (token: number) => void): ThreadWatcher {
  if (!watchers) {
    watchers = new Set();
    process.on("workerMessage", (message, source) => {
      const port = (message as Lifeline | undefined)?.spillwayLifeline;
      port?.on("close", () => {
        for (const watcher of [...watchers!]) watcher(source + 1);
      });
      port?.unref();
    });
  }
  watchers.add(onDeath);
  return { watch() {}, stop: () => watchers!.delete(onDeath) };
}

/** Loaded on demand, since it is a dozen modules and only Node 22 needs it. */
export function getFloat16Polyfill(): unknown {
  const { createRequire } = process.getBuiltinModule("node:module");
  return createRequire(import.meta.url)("@petamoriken/float16").Float16Array;
}
