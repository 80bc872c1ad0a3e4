import type { WaitOptions } from "@spillway/core";
import { ArrayError, hasCode } from "@spillway/core";
import { Contents } from "../pages/contents.ts";
import { loadChecksum } from "../pages/place.ts";
import { ignore } from "../pages/tasks.ts";
import type { Tier } from "../tiers/tier.ts";
import { checkName, toLayout, toMeta } from "./arguments.ts";
import type { Backend, Collected } from "./backend.ts";
import { checkRoot } from "./check.ts";
import type { MetaEdit } from "./commit.ts";
import { Engine } from "./engine.ts";
import { Handle } from "./handle.ts";
import type { Meta } from "./root.ts";
import { alreadyExists, copyArray } from "./snapshots.ts";
import type {
  ArrayInfo,
  CheckReport,
  CommitOptions,
  CreateOptions,
  Store,
  StoredArray,
  StoreStats,
} from "./types.ts";

export interface StoreParts {
  readonly tiers: readonly Tier[];
  readonly readOnly: boolean;
  /** Nothing outlasts the closing, so nothing counts as lost then. */
  readonly temporary: boolean;
  openBackend(): Promise<Backend>;
}

export async function assembleStore({ tiers, readOnly, temporary, openBackend }: StoreParts): Promise<Store> {
  let backend: Backend | undefined;
  try {
    await loadChecksum();
    backend = await openBackend();
    return new PageStore(new Engine(backend, await backend.loadRoot(), tiers, readOnly), temporary);
  } catch (error) {
    await Promise.allSettled([backend?.close(), ...tiers.map(async (tier) => tier.close?.())]);
    throw error;
  }
}

class PageStore implements Store {
  readonly #engine: Engine;
  readonly #temporary: boolean;
  #closing: Promise<void> | undefined;
  /**
   * The last edit of the metadata, if its commit failed. That may have moved on to other writers' keys, which a
   * caller who has not seen them does not mean to remove. `read` says that `meta` has been read since.
   */
  #failed: { readonly edit: MetaEdit; readonly conflicted: boolean; read: boolean } | undefined;

  constructor(engine: Engine, temporary: boolean) {
    this.#engine = engine;
    this.#temporary = temporary;
  }

  get meta(): Meta {
    if (this.#failed) this.#failed.read = true;
    return structuredClone(this.#engine.catalog.base.meta);
  }

  get readOnly(): boolean {
    return this.#engine.readOnly;
  }

  get shared(): boolean {
    return this.#engine.backend.shared;
  }

  create(name: string, options: CreateOptions): Promise<StoredArray> {
    return this.#create(name, options, () => {
      throw alreadyExists(name, "Open it, or delete it first.");
    });
  }

  async open(name: string): Promise<StoredArray> {
    const engine = this.#engine;
    return engine.gate.together(async () => {
      engine.checkOpen();
      return new Handle(engine, engine.catalog.require(name), false);
    });
  }

  async openOrCreate(name: string, options: CreateOptions): Promise<StoredArray> {
    const engine = this.#engine;
    const { dtype, shape } = toLayout(options);
    const array = await (engine.readOnly && this.info(name)
      ? this.open(name)
      : this.#create(name, options, () => new Handle(engine, engine.catalog.require(name), false)));
    if (array.dtype === dtype && String(array.shape) === String(shape)) return array;
    throw alreadyExists(
      name,
      `It is ${array.dtype} [${array.shape}], not ${dtype} [${shape}]. Delete it, or use another name.`,
    );
  }

  async list(): Promise<string[]> {
    const engine = this.#engine;
    return engine.gate.together(async () => {
      engine.checkOpen();
      return [...engine.catalog.entries.keys()].sort();
    });
  }

  info(name: string): ArrayInfo | undefined {
    this.#engine.checkOpen();
    const contents = this.#engine.catalog.entries.get(name)?.contents;
    return contents && { name, ...contents.layout, byteLength: contents.byteLength };
  }

  delete(name: string): Promise<void> {
    const { catalog } = this.#engine;
    return this.#engine.change(() => {
      catalog.require(name);
      catalog.replace(name, undefined, "deleted");
    });
  }

  async restore(name: string, snapshot: string, options?: WaitOptions): Promise<void> {
    const engine = this.#engine;
    await copyArray(engine, () => engine.catalog.require(snapshot).contents, name, {
      ...options,
      replace: true,
    });
  }

  commit(options?: CommitOptions): Promise<void> {
    return this.#commit(options);
  }

  refresh(): Promise<void> {
    return this.#engine.refreshAnew();
  }

  check(options?: Pick<WaitOptions, "signal">): Promise<CheckReport> {
    const engine = this.#engine;
    return engine.gate.together(async () => {
      engine.checkOpen();
      return checkRoot(engine.storage, engine.catalog.base, options?.signal);
    });
  }

  async gc(): Promise<Collected> {
    const engine = this.#engine;
    // This process's own lease would keep all that others have replaced since its base.
    await engine.refreshAnew();
    const collected = await engine.change(() => engine.collectAndRecord());
    await engine.refreshAnew();
    return collected;
  }

  stats(): StoreStats {
    const { catalog, storage, backend } = this.#engine;
    const tiers = storage.tiers.shelves.map(({ tier: { kind, capacityBytes }, score, usedBytes }) => ({
      kind,
      score,
      capacityBytes,
      usedBytes,
    }));
    const { bytesRead, bytesWritten } = storage.home;
    return { seq: catalog.base.seq, tiers, bytesRead, bytesWritten, ...backend.stats() };
  }

  close(options?: CommitOptions): Promise<void> {
    this.#closing ??= this.#close(options).catch((error) => {
      this.#closing = undefined;
      throw error;
    });
    return this.#closing;
  }

  async discard(): Promise<void> {
    await this.#closing?.catch(ignore);
    await this.#engine.close("discarded");
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#closing?.catch(ignore);
    const engine = this.#engine;
    if (engine.closed) return engine.close("discarded").catch(ignore);
    const dropped = await engine.gate.alone(() => this.#uncommitted());
    await engine.close("discarded");
    if (this.#temporary || dropped.length === 0) return;
    throw new ArrayError(
      "UNCOMMITTED",
      `${engine.backend.name} was disposed of with uncommitted changes to ${dropped.map((name) => JSON.stringify(name)).join(", ")}, which are dropped. Call commit() or close() to keep them, or discard() to drop them on purpose.`,
      { names: dropped },
    );
  }

  #uncommitted(): string[] {
    const { changes, entries } = this.#engine.catalog;
    const changed = [...changes.keys()].filter((name) => !entries.get(name)?.pristine);
    const dirty = [...entries].filter(([, { caches }]) => [...caches.keys()].some((cache) => !cache.drained));
    return [...new Set([...changed, ...dirty.map(([name]) => name)])];
  }

  async #close(options: CommitOptions | undefined): Promise<void> {
    const engine = this.#engine;
    if (engine.readOnly && options?.meta !== undefined) engine.checkWritable();
    if (this.#temporary) await engine.gate.alone(() => engine.catalog.changes.clear());
    if (engine.closed && engine.catalog.changes.size > 0) engine.checkOpen();
    if (engine.closed || engine.readOnly || this.#temporary) return engine.close("closed");
    try {
      await this.#commit(options, async () => {
        if (engine.backend.wantsCollection("closing")) await engine.collect(true).catch(ignore);
        engine.close("closed").catch(ignore);
      });
    } catch (error) {
      if (engine.failed) await engine.close("discarded").catch(ignore);
      throw error;
    }
    await engine.close("closed");
  }

  async #commit(options: CommitOptions | undefined, then?: () => Promise<void>): Promise<void> {
    if (options?.meta === undefined) return this.#engine.commit(options, undefined, then);
    const edit = this.#edit(toMeta(options.meta));
    try {
      await this.#engine.commit(options, edit, then);
      this.#failed = undefined;
    } catch (error) {
      this.#failed = { edit, conflicted: hasCode(error, "CONFLICT"), read: false };
      throw error;
    }
  }

  #edit(meta: Meta): MetaEdit {
    const { base } = this.#engine.catalog;
    if (!this.#failed) return { meta, seen: base };
    const { edit, conflicted, read } = this.#failed;
    const isRetry = !conflicted && JSON.stringify(meta) === JSON.stringify(edit.meta);
    return { meta, seen: read && !isRetry ? base : edit.seen };
  }

  async #create(name: string, options: CreateOptions, ifExists: () => Handle): Promise<StoredArray> {
    checkName(name);
    const layout = toLayout(options);
    const engine = this.#engine;
    const { catalog } = engine;
    return engine.change(() => {
      if (catalog.entries.has(name)) return ifExists();
      const entry = catalog.create(new Contents(engine.storage, { name, ...layout, stamps: [] }));
      return new Handle(engine, entry, true);
    });
  }
}
