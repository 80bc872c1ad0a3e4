// The worker's side of the pool.
import { connectToParent } from "#thread";
import { serializeError } from "../array/errors.ts";
import { BLOCK_METHODS } from "../blocks/task.ts";
import type { PostToParent } from "../platform/types.ts";
import { TRANSFER_METHODS } from "../transfers/consumer.ts";
import type { WorkerReply, WorkerRequest } from "./protocol.ts";

export interface CallContext {
  /** Calls the caller's `onEvent`. */
  emit(event: unknown): void;
  /** Buffers added here are moved to the caller with the result, not copied. */
  readonly transfer: ArrayBuffer[];
}

export type WorkerMethod = (argument: never, context: CallContext) => unknown;

const methods: Record<string, WorkerMethod> = {};
let post: PostToParent | undefined;

async function handleRequest({ id, method, argument }: WorkerRequest): Promise<void> {
  const context: CallContext = { emit: (event) => post!({ id, event } satisfies WorkerReply), transfer: [] };
  try {
    const result = await methods[method]!(argument as never, context);
    post!({ id, result } satisfies WorkerReply, context.transfer);
  } catch (error) {
    post!({ id, error: serializeError(error) } satisfies WorkerReply);
  }
}

async function loadProgram(url: string | undefined): Promise<void> {
  if (url !== undefined) await import(/* @vite-ignore */ url);
}

/** Called by a worker program. The worker then serves these methods, the pool's own, and those of its other programs. */
export function serveCalls(programMethods: Readonly<Record<string, WorkerMethod>> = {}): void {
  Object.assign(methods, { loadProgram }, BLOCK_METHODS, TRANSFER_METHODS, programMethods);
  post ??= connectToParent((request) => handleRequest(request as WorkerRequest));
}
