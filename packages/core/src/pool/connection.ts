import { spawnThread } from "#spawn";
import type { WorkerProgram } from "../array/descriptor.ts";
import { deserializeError } from "../array/errors.ts";
import type { Thread } from "../platform/types.ts";
import type { WorkerReply, WorkerRequest } from "./protocol.ts";

export interface CallOptions {
  /** Buffers of the argument to move, not copy. */
  readonly transfer?: readonly ArrayBuffer[] | undefined;
  readonly onEvent?: ((event: never) => void) | undefined;
}

export interface PoolWorker {
  /** The calls that have not settled, from all of the worker's users. */
  readonly pendingCount: number;
  /** Calls a method that a program gave to `serveCalls`. Rejects with its error, or if the worker exits. */
  call<Result>(method: string, argument?: unknown, options?: CallOptions): Promise<Result>;
  /** Ends the worker, and then rejects its pending calls. */
  terminate(): Promise<void>;
}

type PendingCall = PromiseWithResolvers<never> & Pick<CallOptions, "onEvent">;

/** Remote procedure calls to one worker, which keeps the process alive only while a call is pending. */
export class WorkerConnection implements PoolWorker {
  /** In a browser, the one program that the worker can run. */
  readonly #entry: WorkerProgram | undefined;
  readonly #thread: Thread;
  readonly #pending = new Map<number, PendingCall>();
  readonly #loads = new Map<WorkerProgram | undefined, Promise<void>>();
  readonly #loaded = new Set<WorkerProgram | undefined>();
  #lastId = 0;
  #exitError: Error | undefined;

  constructor(program: WorkerProgram | undefined) {
    this.#entry = program;
    this.#thread = spawnThread(program, {
      onMessage: (reply) => this.#handleReply(reply as WorkerReply),
      onExit: (error) => this.#handleExit(error),
    });
  }

  get pendingCount(): number {
    return this.#pending.size;
  }

  get exited(): boolean {
    return this.#exitError !== undefined;
  }

  canLoad(program: WorkerProgram | undefined): boolean {
    return typeof program !== "function" || program === this.#entry;
  }

  hasLoaded(program: WorkerProgram | undefined): boolean {
    return program === undefined ? this.#loaded.size > 0 : this.#loaded.has(program);
  }

  load(program: WorkerProgram | undefined): Promise<void> {
    const loading =
      this.#loads.get(program) ??
      this.call("loadProgram", typeof program === "string" ? program : undefined).then(
        () => void this.#loaded.add(program),
      );
    this.#loads.set(program, loading);
    return loading;
  }

  async call<Result>(method: string, argument?: unknown, options: CallOptions = {}): Promise<Result> {
    if (this.#exitError) throw this.#exitError;
    const id = ++this.#lastId;
    const call = { ...Promise.withResolvers<never>(), onEvent: options.onEvent };
    this.#thread.post({ id, method, argument } satisfies WorkerRequest, options.transfer ?? []);
    this.#pending.set(id, call);
    if (this.#pending.size === 1) this.#thread.setKeepAlive(true);
    return call.promise;
  }

  async terminate(): Promise<void> {
    this.#exitError ??= new Error("The worker was terminated.");
    await this.#thread.terminate();
    this.#handleExit(this.#exitError);
  }

  #handleReply(reply: WorkerReply): void {
    // A user's module may post messages of its own.
    const call = this.#pending.get(reply?.id);
    if (!call) return;
    if ("event" in reply) {
      call.onEvent?.(reply.event as never);
      return;
    }
    this.#pending.delete(reply.id);
    if (this.#pending.size === 0 && !this.#exitError) this.#thread.setKeepAlive(false);
    if ("error" in reply) call.reject(deserializeError(reply.error));
    else call.resolve(reply.result as never);
  }

  #handleExit(error: Error): void {
    // A browser's worker survives an uncaught error.
    if (!this.#exitError) this.#thread.terminate();
    this.#exitError ??= error;
    for (const call of this.#pending.values()) call.reject(this.#exitError);
    this.#pending.clear();
  }
}
