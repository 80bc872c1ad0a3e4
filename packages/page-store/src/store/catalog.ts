import type { ArrayCache, Invalidation } from "@spillway/core";
import { ArrayError } from "@spillway/core";
import { Contents } from "../pages/contents.ts";
import { EVERYTHING, RangeLog } from "../pages/ranges.ts";
import type { Storage } from "../pages/storage.ts";
import { PageLocks } from "./locks.ts";
import { type ArrayRecord, type Root, sameLayout } from "./root.ts";

export interface Writer {
  /** Whether it has written since the last commit. */
  readonly wrote: boolean;
}

/** An array for as long as handles to it work: until it is deleted, or replaced by one of another layout. */
export class Entry {
  contents: Contents;
  /** How it was made, for as long as no commit holds it. */
  birth: { contents: Contents; readonly isCopy: boolean } | undefined;
  /** It was reverted to its birth and not written since, so dropping it loses nothing. */
  pristine = false;
  /** Each with the handle that it writes through. */
  readonly caches = new Map<ArrayCache, Writer>();
  readonly locks = new PageLocks();
  /** What became of it, for the message that its handles then give. */
  fate: string | undefined;

  constructor(contents: Contents) {
    this.contents = contents;
  }

  setBirth(birth: Entry["birth"]): void {
    this.birth?.contents.release();
    this.birth = birth;
    this.pristine = false;
  }
}

/** The arrays as this process sees them: a committed root, and the changes since. */
export class Catalog {
  readonly storage: Storage;
  readonly entries = new Map<string, Entry>();
  /** The arrays that differ from the base. Where other writers may commit, it knows in which bytes. */
  readonly changes = new Map<string, RangeLog>();
  /** For each key of the metadata, the last commit in which another writer is known to have changed it. */
  readonly foreignMeta = new Map<string, number>();
  /** The logs of changes that a revert has dropped. */
  readonly dropped = new WeakSet<RangeLog>();
  /**
   * Set while an attempt to replace the base may have got through unseen, or still may. It holds the arrays that
   * such attempts changed.
   */
  doubted: Set<string> | undefined;
  /** The entries that have caches, so that a cut need not look at the rest. */
  readonly #cached = new Set<Entry>();
  #base!: Root;
  #committed!: Map<string, ArrayRecord>;

  constructor(storage: Storage, base: Root) {
    this.storage = storage;
    this.base = base;
    for (const record of base.arrays) this.entries.set(record.name, new Entry(new Contents(storage, record)));
  }

  get base(): Root {
    return this.#base;
  }

  set base(root: Root) {
    this.#base = root;
    this.doubted = undefined;
    this.#committed = new Map(root.arrays.map((record) => [record.name, record]));
    for (const [name, entry] of this.entries) if (this.#committed.has(name)) entry.setBirth(undefined);
  }

  get committed(): ReadonlyMap<string, ArrayRecord> {
    return this.#committed;
  }

  get caches(): ArrayCache[] {
    return [...this.#cached].flatMap((entry) => (entry.fate ? [] : [...entry.caches.keys()]));
  }

  /** Returns the function that undoes it. */
  register(entry: Entry, cache: ArrayCache, writer: Writer): () => void {
    entry.caches.set(cache, writer);
    this.#cached.add(entry);
    return () => {
      entry.caches.delete(cache);
      if (entry.caches.size === 0) this.#cached.delete(entry);
    };
  }

  require(name: string): Entry {
    const entry = this.entries.get(name);
    if (entry) return entry;
    const names = [...this.entries.keys()].sort();
    const listed = names.slice(0, 10).map((each) => JSON.stringify(each));
    const holds =
      names.length === 0 ? "no arrays" : listed.join(", ") + (names.length > 10 ? " and more" : "");
    throw new ArrayError(
      "NOT_FOUND",
      `There is no array ${JSON.stringify(name)} in ${this.storage.home.backend.name}. It holds ${holds}.`,
      { array: name, names },
    );
  }

  /** The array's log of changes, which is a new object after each commit. */
  changed(name: string): RangeLog {
    if (!this.changes.has(name)) this.changes.set(name, new RangeLog());
    return this.changes.get(name)!;
  }

  written(name: string, start: number, end: number): RangeLog {
    const log = this.changed(name);
    this.entries.get(name)!.pristine = false;
    if (this.storage.home.backend.shared) log.add(start, end);
    return log;
  }

  /** Gives a name other contents, or none. Its handles go on working if the layout is the same. */
  set(name: string, contents: Contents | undefined, fate: string): void {
    const entry = this.entries.get(name);
    entry?.contents.release();
    if (entry && contents && sameLayout(entry.contents.layout, contents.layout)) {
      entry.contents = contents;
      return;
    }
    entry?.setBirth(undefined);
    if (entry) entry.fate = fate;
    if (contents) this.entries.set(name, new Entry(contents));
    else this.entries.delete(name);
  }

  create(contents: Contents): Entry {
    this.set(contents.name, contents, "");
    this.changed(contents.name);
    this.#noteBirth(contents, false);
    return this.require(contents.name);
  }

  /** Deletes an array, or makes it a copy, as a change to commit. */
  replace(name: string, contents: Contents | undefined, fate: string): void {
    if (contents || this.#committed.has(name) || this.doubted?.has(name))
      this.changed(name).reset(EVERYTHING);
    else this.changes.delete(name);
    const notify = this.#swap(name, contents, fate, () => false);
    if (contents) this.#noteBirth(contents, true);
    notify();
  }

  /** Puts an array back as the last commit has it. If that has none, it goes back to its birth or is removed. */
  revert(name: string, by: Writer, removes: boolean): void {
    const entry = this.require(name);
    const record = this.#committed.get(name);
    const birth = removes ? undefined : entry.birth;
    const contents = record ? new Contents(this.storage, record) : birth?.contents.clone();
    const loses = (cache: ArrayCache, writer: Writer): boolean =>
      writer !== by && (writer.wrote || !cache.drained);
    const notify = this.#swap(name, contents, "dropped with its uncommitted writes", loses);
    if (this.changes.has(name)) this.dropped.add(this.changed(name));
    this.changes.delete(name);
    if (birth) this.changed(name).reset(birth.isCopy ? EVERYTHING : []);
    entry.pristine = birth !== undefined;
    notify();
  }

  /** Takes contents that hold another process's commit. */
  adopt(name: string, contents: Contents | undefined): void {
    const entry = this.entries.get(name);
    this.set(name, contents, "deleted or replaced by another process");
    for (const cache of [...(entry?.caches.keys() ?? [])]) {
      if (entry!.fate) cache.invalidate(cache.drained ? "discarded" : "lost");
      else cache.outdate?.();
    }
  }

  #noteBirth(contents: Contents, isCopy: boolean): void {
    if (!this.#committed.has(contents.name))
      this.require(contents.name).setBirth({ contents: contents.clone(), isCopy });
  }

  /** Returns a function that tells the caches, to be called once the catalog is in order again. */
  #swap(
    name: string,
    contents: Contents | undefined,
    fate: string,
    loses: (cache: ArrayCache, writer: Writer) => boolean,
  ): () => void {
    const entry = this.entries.get(name);
    const caches = [...(entry?.caches ?? [])].map(([cache, writer]) => ({
      cache,
      lost: loses(cache, writer),
    }));
    this.set(name, contents, fate);
    if (entry) this.storage.tiers.dropCopies((copy) => copy.arrayName === name);
    const why: Invalidation = entry?.fate ? "discarded" : "replaced";
    return () => {
      for (const { cache, lost } of caches) cache.invalidate(lost ? "lost" : why);
    };
  }
}
