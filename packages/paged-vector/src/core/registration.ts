import type { ArrayCache, Keeper, WaitOptions } from "@spillway/core";

const collected = new FinalizationRegistry<() => void>((unregister) => unregister());

/**
 * A cache as its store knows it. The store keeps it alive only once it may hold writes, so that snapshots which
 * nobody disposes do not pile up in a loop of checkpoints.
 */
export class Registration implements ArrayCache {
  readonly unregister: () => void;
  #cache: { deref(): ArrayCache | undefined };

  constructor(keeper: Keeper, cache: ArrayCache) {
    this.#cache = new WeakRef(cache);
    this.unregister = keeper.register(this);
    collected.register(cache, this.unregister, this);
  }

  get drained(): boolean {
    return this.#cache.deref()?.drained ?? true;
  }

  retain(cache: ArrayCache): void {
    if (!(this.#cache instanceof WeakRef)) return;
    this.#cache = { deref: () => cache };
    // The registry holds this, and so would now keep the cache for ever.
    collected.unregister(this);
  }

  pause(): () => void {
    return this.#cache.deref()?.pause() ?? (() => {});
  }

  async drain(options?: WaitOptions): Promise<void> {
    await this.#cache.deref()?.drain(options);
  }

  invalidate(...why: Parameters<ArrayCache["invalidate"]>): void {
    this.#cache.deref()?.invalidate(...why);
  }

  outdate(): void {
    this.#cache.deref()?.outdate?.();
  }
}
