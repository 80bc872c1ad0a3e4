import type { SerializedError } from "../array/errors.ts";

export interface WorkerRequest {
  readonly id: number;
  readonly method: string;
  readonly argument: unknown;
}

/** Any number of events, then one result or error. */
export type WorkerReply = { readonly id: number } & (
  | { readonly event: unknown }
  | { readonly result: unknown }
  | { readonly error: SerializedError }
);
