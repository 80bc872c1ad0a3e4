import type { SerializedError } from "@spillway/core";
import type { Request } from "./thread.ts";

/** The owner's verbs that a worker can call as they are. */
export type Verb =
  | "flush"
  | "flushResident"
  | "prefetch"
  | "clearCache"
  | "prefetchNow"
  | "drainPrefetch"
  | "scoreAllPages"
  | "stats";

export type Letter =
  | Request
  /** With a ticket the verb is only started, and an "end" gets its outcome. */
  | { readonly op: "verb"; readonly verb: Verb; readonly args: readonly unknown[]; readonly ticket?: number }
  | { readonly op: "end"; readonly ticket: number }
  /** The worker has taken a piece of a long reply, and wants the next. */
  | { readonly op: "more" }
  /** The worker now holds the lock whose release tells of its death. */
  | { readonly op: "watch" }
  | { readonly op: "detach" };

export type Reply = { readonly value: unknown } | { readonly error: SerializedError };
