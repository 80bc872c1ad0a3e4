import type { WaitOptions } from "@spillway/core";
import { ArrayError, hasCode } from "@spillway/core";
import { Home } from "../pages/home.ts";
import { MAX_CACHED_NODES } from "../pages/nodes.ts";
import { createStorage, type Storage } from "../pages/storage.ts";
import { ignore, within } from "../pages/tasks.ts";
import type { Tier } from "../tiers/tier.ts";
import type { Backend, Collected } from "./backend.ts";
import { Catalog } from "./catalog.ts";
import { Committer, type MetaEdit, type Part } from "./commit.ts";
import { takeCut } from "./cut.ts";
import { Gate } from "./locks.ts";
import { rebase } from "./merge.ts";
import type { Root } from "./root.ts";
import { tracerOf } from "./trace.ts";

/** What a store and the handles to its arrays share. */
export class Engine {
  readonly backend: Backend;
  readonly storage: Storage;
  readonly catalog: Catalog;
  readonly gate = new Gate();
  /**
   * Inside the gate and the page locks. A write that has run out of space takes it alone to sweep, and so keeps its
   * place ahead of later calls.
   */
  readonly transfers = new Gate();
  readonly readOnly: boolean;
  /** Called whenever a generation may have come or gone. */
  readonly watchers = new Set<() => void>();
  readonly #committer: Committer;
  #tidying = false;
  #refreshing: Promise<void> | undefined;
  #closing: Promise<void> | undefined;

  constructor(backend: Backend, root: Root, tiers: readonly Tier[], readOnly: boolean) {
    this.backend = backend;
    this.storage = createStorage(new Home(backend), tiers);
    this.catalog = new Catalog(this.storage, root);
    this.#committer = new Committer(this.catalog);
    this.readOnly = readOnly;
    backend.adopt(root, true);
  }

  get closed(): boolean {
    return this.#closing !== undefined;
  }

  /** Settles once the last commit has been synced. */
  get durable(): Promise<void> {
    return this.#committer.durable;
  }

  get failed(): boolean {
    return this.#committer.failure !== undefined;
  }

  checkOpen(): void {
    if (this.#closing)
      throw new ArrayError("CLOSED", `${this.backend.name} is closed.`, { store: this.backend.name });
  }

  checkWritable(): void {
    this.checkOpen();
    if (this.#committer.failure) throw this.#committer.failure;
    if (!this.readOnly) return;
    throw new ArrayError(
      "READ_ONLY",
      `${this.backend.name} was opened read-only. Open it without readOnly to change it.`,
      {
        store: this.backend.name,
      },
    );
  }

  /** Changes the store's structure, with no read or write under way. */
  change<T>(work: () => Promise<T> | T): Promise<T> {
    return this.gate.alone(async () => {
      this.checkWritable();
      try {
        return await work();
      } finally {
        this.notify();
      }
    });
  }

  /** The same, after the caches have been drained. They stay paused until it is done. */
  async changeAtCut<T>(options: WaitOptions | undefined, work: () => Promise<T> | T): Promise<T> {
    this.checkWritable();
    return takeCut(this.catalog, options, () => this.change(work));
  }

  /** Commits all changes at one cut. `then` runs in the same turn at the gate, once they are durable, with the caches still paused. */
  async commit(options?: WaitOptions, edit?: MetaEdit, then?: () => Promise<void>): Promise<void> {
    this.checkWritable();
    let committing!: Promise<void>;
    // Caches go on as soon as the commit has its place at the gate: what they write queues behind it.
    await takeCut(this.catalog, options, () => {
      committing = this.publishing(options, async (signal) => {
        await this.commitNow(edit, undefined, signal);
        if (!then) return;
        // A caller that has given up has let the caches go on.
        if (this.backend.shared) signal?.throwIfAborted();
        await this.#committer.durable;
        await then();
      });
      committing.catch(ignore);
      return then && committing;
    });
    await committing;
    await this.#committer.durable;
  }

  /**
   * A change that commits. A distant backend may be slow, so there the caller stops waiting at its signal, or at its
   * `timeoutMs` if it gave one. `work` keeps the gate until it notices its own signal.
   */
  publishing(options: WaitOptions | undefined, work: (signal?: AbortSignal) => Promise<void>): Promise<void> {
    const start = (signal?: AbortSignal): Promise<void> =>
      this.change(() => {
        signal?.throwIfAborted();
        return work(signal);
      });
    if (!this.backend.shared || !options) return start(options?.signal);
    const { timeoutMs } = options;
    const message = `A commit to ${this.backend.name} did not finish within ${timeoutMs} ms. Its writes are kept, so commit again, or raise timeoutMs.`;
    return within(options, () => new ArrayError("TIMEOUT", message, { timeoutMs }), start);
  }

  /** For a caller inside `change`. */
  async commitNow(edit?: MetaEdit, part?: Part, signal?: AbortSignal): Promise<void> {
    let pendingBytes = 0;
    for (const { contents } of this.catalog.entries.values())
      pendingBytes += contents.pending.size * contents.blockBytes;
    if (pendingBytes > 0 && this.backend.wantsCollection(pendingBytes))
      await this.collect(false).catch(ignore);
    await this.#committer.commit(edit, part, signal).catch(async (error) => {
      if (!hasCode(error, "NO_SPACE") || this.backend.shared || this.failed) throw error;
      await this.collect(false);
      await this.#committer.commit(edit, part);
    });
  }

  /** Before a write: queues the upkeep that bounds the folder's size and the tree's memory, if any is due. */
  tidy(byteLength: number): void {
    const { nodes } = this.storage;
    const collects = this.backend.wantsCollection(byteLength);
    if (this.#tidying || !(collects || nodes.unsaved > MAX_CACHED_NODES)) return;
    this.#tidying = true;
    // A fault that stops the upkeep loses nothing, and the write or the commit that meets it too reports it.
    this.change(async () => {
      this.#tidying = false;
      if (collects) await this.collect(false);
      if (nodes.unsaved <= MAX_CACHED_NODES) return;
      nodes.unsaved = 0;
      for (const name of this.catalog.changes.keys())
        await this.catalog.entries.get(name)?.contents.tree.save();
    }).catch(ignore);
  }

  /** For a caller inside `change`, or alone in `transfers`. */
  async collect(shrink: boolean): Promise<Collected> {
    // The places of the commit before are needed until the last one is synced.
    await this.#committer.durable;
    return this.backend.collect(tracerOf(this.catalog), shrink);
  }

  /** The same, and a folder's root then tells the next opening what is free. */
  async collectAndRecord(): Promise<Collected> {
    const collected = await this.collect(true);
    if (!this.backend.shared && collected.freedBytes > 0) await this.#committer.republish();
    return collected;
  }

  /** Catches up with other processes' commits. Callers that overlap share one look. */
  refresh(): Promise<void> {
    this.#refreshing ??= this.#refresh().finally(() => {
      this.#refreshing = undefined;
    });
    return this.#refreshing;
  }

  /** The same, with a look that begins after this call. */
  async refreshAnew(): Promise<void> {
    await this.#refreshing?.catch(ignore);
    await this.refresh();
  }

  async #refresh(): Promise<void> {
    this.checkOpen();
    if (!this.backend.shared && !this.readOnly) return;
    const newest = await this.backend.loadRoot();
    if (newest.seq <= this.catalog.base.seq) return;
    await this.gate.alone(async () => {
      this.checkOpen();
      if (newest.seq > this.catalog.base.seq) await rebase(this.catalog, newest);
    });
    this.notify();
  }

  notify(): void {
    for (const watcher of this.watchers) watcher();
  }

  /** Refuses all that has not passed the gate yet, and lets go of everything once the rest has ended. */
  close(why: "closed" | "discarded"): Promise<void> {
    if (this.#closing) return this.#closing;
    this.#closing = this.gate.alone(async () => {
      await Promise.allSettled([this.#committer.durable]);
      const results = await Promise.allSettled([
        this.backend.close(),
        ...this.storage.tiers.shelves.map(async ({ tier }) => tier.close?.()),
      ]);
      for (const result of results) if (result.status === "rejected") throw result.reason;
    });
    for (const cache of this.catalog.caches) cache.invalidate(why);
    this.notify();
    return this.#closing;
  }
}
