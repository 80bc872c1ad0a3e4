// The commit protocol: changed pages and nodes go to fresh places, those are synced, and the root is swapped.

import { ArrayError, elementCount, itemBytes, unlessAborted } from "@spillway/core";
import { Contents } from "../pages/contents.ts";
import { intersect, isEverything, type Ranges, subtract } from "../pages/ranges.ts";
import { ignore, sleep } from "../pages/tasks.ts";
import type { Catalog } from "./catalog.ts";
import { extendLog } from "./log.ts";
import { conflict, missedEntries, rebase, transplant } from "./merge.ts";
import type { ArrayRecord, Meta, Root } from "./root.ts";

/** New metadata, and the root that its author had seen. */
export interface MetaEdit {
  readonly meta: Meta;
  readonly seen: Root;
}

/** The bytes that a stamp commits. */
export interface Part {
  readonly name: string;
  readonly ranges: Ranges;
}

/** An array as the next root will have it, the bytes that this changes, and those that stay uncommitted. */
interface Draft {
  readonly name: string;
  readonly record: ArrayRecord | undefined;
  readonly ranges: Ranges;
  readonly left: Ranges;
}

const MAX_RACE_MS = 300_000;

export class Committer {
  readonly #catalog: Catalog;
  #attempts = 0;
  /** For each key of the metadata, the last commit in which this writer has tried to change it. */
  readonly #ownMeta = new Map<string, number>();
  /** Settles when the last commit is durable, or has failed the store. */
  durable: Promise<void> = Promise.resolve();
  failure: ArrayError | undefined;

  constructor(catalog: Catalog) {
    this.#catalog = catalog;
  }

  /** Needs the store to itself until it resolves. The commit has happened once `durable` resolves too. */
  async commit(edit?: MetaEdit, part?: Part, signal?: AbortSignal): Promise<void> {
    const catalog = this.#catalog;
    const keepsMeta = !edit || changedKeys(catalog.base.meta, edit.meta).length === 0;
    if (catalog.changes.size === 0 && keepsMeta && !catalog.doubted) return;
    if (catalog.storage.home.backend.shared) return this.#race(edit, part, signal);
    await this.durable;
    const { base } = catalog;
    const drafts = await this.#draft();
    const next = { seq: base.seq + 1, meta: edit?.meta ?? base.meta, arrays: this.#arraysWith(drafts) };
    // With no other writer, only a failure that ends the store can stop it now. So work goes on during the syncs.
    this.#accept(next, drafts);
    this.durable = this.#publish(next, base);
    this.durable.catch(ignore);
  }

  /** Writes a folder's root again, with the same arrays. Needs the store to itself, and the last commit durable. */
  republish(): Promise<void> {
    const { base } = this.#catalog;
    this.#catalog.base = { ...base, seq: base.seq + 1 };
    this.durable = this.#publish(this.#catalog.base, base);
    return this.durable;
  }

  async #publish(next: Root, base: Root): Promise<void> {
    const { backend } = this.#catalog.storage.home;
    try {
      await backend.sync();
      await backend.swapRoot(next, base);
    } catch (cause) {
      // The system reports a failed sync once, and a second one would succeed with the data lost.
      this.failure = new ArrayError(
        "FAILED",
        `A commit to ${backend.name} failed, and the store takes no more writes. Open it again, which gives that commit or the one before. ${(cause as Error).message}`,
        { store: backend.name },
        cause,
      );
      throw cause;
    }
  }

  async #race(edit: MetaEdit | undefined, part: Part | undefined, signal?: AbortSignal): Promise<void> {
    const catalog = this.#catalog;
    const { home } = catalog.storage;
    const { backend } = home;
    const deadline = performance.now() + MAX_RACE_MS;
    for (let losses = 0; ; losses++) {
      signal?.throwIfAborted();
      const { base } = catalog;
      const meta = edit ? this.#mergeMeta(edit) : base.meta;
      const drafts = await this.#draft(part);
      const attempt = ++this.#attempts;
      const metaKeys = changedKeys(base.meta, meta);
      const log = await extendLog(home, base.sharing!.log, {
        seq: base.seq + 1,
        writer: backend.writer,
        attempt,
        writes: drafts.map(({ name, ranges }) => [name, ranges]),
        metaKeys,
        replaced: drafts
          .flatMap(({ name }) => catalog.committed.get(name) ?? [])
          .map((old) => ({ ...old, stamps: [] })),
      });
      const next = {
        seq: base.seq + 1,
        meta,
        arrays: this.#arraysWith(drafts),
        sharing: { ...base.sharing!, log },
      };
      await unlessAborted(backend.sync(), signal);
      catalog.doubted = new Set([...(catalog.doubted ?? []), ...drafts.map(({ name }) => name)]);
      for (const key of metaKeys) this.#ownMeta.set(key, next.seq);
      const startMs = performance.now();
      if (await backend.swapRoot(next, base, signal)) return this.#accept(next, drafts);
      // Writers that lost together should not try again together.
      if (losses > 0) await sleep(Math.random() * Math.min(losses, 8) * 2 * (performance.now() - startMs));
      const newest = await unlessAborted(backend.loadRoot(), signal);
      const missed = await missedEntries(catalog, newest);
      if (missed[0]?.writer === backend.writer && missed[0].attempt === attempt)
        return this.#accept(next, drafts);
      await rebase(catalog, newest, missed);
      if (performance.now() > deadline) {
        const message = `Other writers kept this commit out of ${backend.name} for ${MAX_RACE_MS / 1000} s. Its writes are kept, so commit again.`;
        throw new ArrayError("TIMEOUT", message, { losses });
      }
    }
  }

  async #draft(part?: Part): Promise<Draft[]> {
    const { changes, entries, committed, storage } = this.#catalog;
    const drafts: Draft[] = [];
    for (const [name, { ranges }] of changes) {
      if (part && part.name !== name) continue;
      const contents = entries.get(name)?.contents;
      const left = part && !isEverything(ranges) ? subtract(ranges, part.ranges) : [];
      if (!contents || left.length === 0) {
        drafts.push({ name, record: await contents?.save(), ranges, left });
        continue;
      }
      const chosen = intersect(ranges, part!.ranges);
      const partial = new Contents(storage, committed.get(name) ?? { name, ...contents.layout, stamps: [] });
      try {
        await transplant(partial, contents, chosen, left);
        drafts.push({ name, record: await partial.save(), ranges: chosen, left });
      } finally {
        partial.release();
      }
    }
    return drafts;
  }

  #arraysWith(drafts: readonly Draft[]): ArrayRecord[] {
    const arrays = new Map(this.#catalog.committed);
    for (const { name, record } of drafts) {
      if (record) arrays.set(name, record);
      else arrays.delete(name);
    }
    return [...arrays.values()];
  }

  #accept(root: Root, drafts: readonly Draft[]): void {
    const catalog = this.#catalog;
    const { backend } = catalog.storage.home;
    for (const { name, record, left } of drafts) {
      const deleted = record ? undefined : catalog.committed.get(name);
      if (deleted) backend.abandon(elementCount(deleted) * itemBytes(deleted.dtype));
      if (left.length > 0) catalog.changes.get(name)!.reset(left);
      else catalog.changes.delete(name);
    }
    catalog.base = root;
    backend.adopt(root, catalog.changes.size === 0);
  }

  /** Applies the keys that the author changed to the metadata as it is now. */
  #mergeMeta({ meta, seen }: MetaEdit): Meta {
    const { base, foreignMeta } = this.#catalog;
    const merged = new Map(Object.entries(base.meta));
    const differing = changedKeys(base.meta, meta);
    // A key that is as the author saw it still undoes what this writer's own commits have made of it since.
    const undone = differing.filter((key) => (this.#ownMeta.get(key) ?? 0) > seen.seq);
    for (const key of [...changedKeys(seen.meta, meta), ...undone]) {
      if ((foreignMeta.get(key) ?? 0) > seen.seq && differing.includes(key))
        throw conflict(`Another process has also changed meta[${JSON.stringify(key)}].`, { metaKey: key });
      if (Object.hasOwn(meta, key)) merged.set(key, meta[key]);
      else merged.delete(key);
    }
    return Object.fromEntries(merged);
  }
}

function changedKeys(before: Meta, after: Meta): string[] {
  const text = (meta: Meta, key: string): string =>
    Object.hasOwn(meta, key) ? JSON.stringify(meta[key]) : "";
  return Object.keys({ ...before, ...after }).filter((key) => text(before, key) !== text(after, key));
}
