export interface ThreadWatcher {
  /** That thread's `holdLifeline` has resolved. */
  watch(token: number): void;
  stop(): void;
}
