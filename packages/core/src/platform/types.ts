/** A running worker, as Node and browsers both provide it. */
export interface Thread {
  post(message: unknown, transfer: readonly ArrayBuffer[]): void;
  /** Whether the worker keeps the process alive. */
  setKeepAlive(keepAlive: boolean): void;
  terminate(): Promise<unknown> | undefined;
}

export interface ThreadListener {
  onMessage(message: unknown): void;
  /** The worker failed, or exited by itself. */
  onExit(error: Error): void;
}

/** Sends a message from a worker to the thread that started it. */
export type PostToParent = (message: unknown, transfer?: readonly ArrayBuffer[]) => void;
