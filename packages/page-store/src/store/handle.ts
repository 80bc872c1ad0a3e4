import type { ArrayCache, DType, Generations, Hints, Keeper } from "@spillway/core";
import { ArrayError, checkByteRange, elementCount, hasCode, type IoOptions, inLanes } from "@spillway/core";
import type { Contents } from "../pages/contents.ts";
import type { RangeLog } from "../pages/ranges.ts";
import { readBytes } from "../pages/read.ts";
import { type Patch, writeBytes } from "../pages/write.ts";
import { groupParts } from "./arguments.ts";
import type { Entry } from "./catalog.ts";
import type { Engine } from "./engine.ts";
import { generationsOf } from "./generations.ts";
import { HintQueue } from "./hints.ts";
import { ReadAhead } from "./read-ahead.ts";
import { copyArray, materialize } from "./snapshots.ts";
import type { StoredArray, StoredSnapshots } from "./types.ts";

type Retry = (error: unknown) => Promise<void>;

/** One opening of a stored array. */
export class Handle implements StoredArray {
  readonly name: string;
  readonly dtype: DType;
  readonly shape: readonly number[];
  readonly length: number;
  readonly pageBytes: number;
  readonly snapshots: StoredSnapshots;
  readonly generations: Generations = generationsOf(this);
  readonly hints: Hints = new HintQueue(this);
  readonly keeper: Keeper;
  readonly #engine: Engine;
  readonly #entry: Entry;
  /** The array's log of changes when this handle last added to it. A commit leaves it behind. */
  #lastChange: RangeLog | undefined;
  /** The same, leaving out the making of the array. */
  #wroteTo: RangeLog | undefined;
  /** Another handle's revert has dropped writes of this one's. */
  #lost = false;
  /** The array's birth, if this handle made it. */
  readonly #birth: Entry["birth"];
  readonly #writes = new Set<Promise<void>>();
  readonly #readAhead: ReadAhead | undefined;
  #closed = false;

  /** `made` says that this handle brought the array into being, so that closing it commits. */
  constructor(engine: Engine, entry: Entry, made: boolean) {
    this.#engine = engine;
    this.#entry = entry;
    this.name = entry.contents.name;
    ({ dtype: this.dtype, shape: this.shape, pageBytes: this.pageBytes } = entry.contents.layout);
    this.length = elementCount(this);
    if (engine.backend.readAheadBytes) this.#readAhead = new ReadAhead(this, engine.backend.readAheadBytes);
    if (made) this.#lastChange = engine.catalog.changes.get(this.name);
    if (made) this.#birth = entry.birth;
    // The contract knows a read-only array by its lack of `write`.
    if (engine.readOnly)
      Object.defineProperties(this, { write: { value: undefined }, writeParts: { value: undefined } });
    this.snapshots = {
      copy: async (name, options) => {
        this.check();
        return new Handle(engine, await copyArray(engine, () => this.contents, name, options), true);
      },
      materializeAll: async () => {
        this.check();
        engine.tidy(this.contents.byteLength);
        return engine.change(() =>
          materialize(engine.catalog, this.contents, (start, end) => this.noteWritten(start, end)),
        );
      },
    };
    this.keeper = {
      register: (cache: ArrayCache) => {
        this.check();
        return engine.catalog.register(entry, cache, this);
      },
      revert: (unflushed = false) => this.#revert(unflushed, false),
    };
  }

  get engine(): Engine {
    return this.#engine;
  }

  get contents(): Contents {
    this.#engine.checkOpen();
    const { fate, contents } = this.#entry;
    if (!fate) return contents;
    throw new ArrayError("CLOSED", `Array ${JSON.stringify(this.name)} was ${fate}.`, { array: this.name });
  }

  check(): void {
    if (this.#closed || !this.contents)
      throw new ArrayError("CLOSED", `Array ${JSON.stringify(this.name)} is closed.`, { array: this.name });
  }

  async read(byteOffset: number, into: Uint8Array, options?: IoOptions): Promise<void> {
    const bytes = this.#checkedBytes(byteOffset, into, options);
    this.#readAhead?.note(byteOffset, bytes.length);
    await this.#withBytes(byteOffset, bytes.length, (contents) =>
      readBytes(contents, byteOffset, bytes, options),
    );
  }

  async write(byteOffset: number, view: Uint8Array, options?: IoOptions): Promise<void> {
    const from = this.#checkedBytes(byteOffset, view, options);
    await this.#write({ byteOffset, from, ranges: [byteOffset, byteOffset + from.length] }, options);
  }

  async writeParts(
    byteOffset: number,
    view: Uint8Array,
    parts: readonly number[],
    options?: IoOptions,
  ): Promise<void> {
    const from = this.#checkedBytes(byteOffset, view, options);
    const groups = groupParts(parts, byteOffset, from.length, this.#entry.contents.blockBytes);
    // All take their places at once, ahead of any later call.
    await inLanes(groups, Infinity, (ranges) => this.#write({ byteOffset, from, ranges }, options));
  }

  async close(options?: Pick<IoOptions, "signal">): Promise<void> {
    if (this.#closed) return;
    await Promise.allSettled(this.#writes);
    if (this.#hasLost()) {
      const message = `Another handle has reverted array ${JSON.stringify(this.name)}, which dropped what was written through this one. Abort this handle, and write again.`;
      throw new ArrayError("FAILED", message, { array: this.name });
    }
    try {
      if (this.#isCurrent(this.#lastChange)) await this.#engine.commit(options);
      else if (this.#lastChange) await this.#engine.durable;
    } catch (error) {
      if (options?.signal?.aborted && error === options.signal.reason) await this.abort();
      throw error;
    }
    this.#closed = true;
  }

  async abort(): Promise<void> {
    if (this.#closed) return;
    await this.#revert(false, true);
    this.#closed = true;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#closed = true;
    await Promise.allSettled(this.#writes);
  }

  noteWritten(start: number, end: number): void {
    this.#lost = this.#hasLost();
    this.#lastChange = this.#engine.catalog.written(this.name, start, end);
    this.#wroteTo = this.#lastChange;
  }

  /** `retry` may make a failure good, before any later call has those pages or the store. */
  withPages(
    first: number,
    end: number,
    work: (contents: Contents) => Promise<void>,
    retry?: Retry,
  ): Promise<void> {
    const { gate, transfers } = this.#engine;
    return gate.together(() =>
      this.#entry.locks.hold(first, end, () => transfers.together(() => work(this.contents)).catch(retry)),
    );
  }

  get wrote(): boolean {
    return this.#isCurrent(this.#wroteTo);
  }

  #hasLost(): boolean {
    return this.#lost || (this.#wroteTo !== undefined && this.#engine.catalog.dropped.has(this.#wroteTo));
  }

  #isCurrent(log: RangeLog | undefined): boolean {
    return log !== undefined && !this.#entry.fate && log === this.#engine.catalog.changes.get(this.name);
  }

  async #revert(unflushed: boolean, aborts: boolean): Promise<void> {
    await Promise.allSettled(this.#writes);
    const engine = this.#engine;
    const entry = this.#entry;
    await engine.gate.alone(() => {
      const removes = aborts && this.#birth !== undefined && this.#birth === entry.birth;
      const due = unflushed || this.wrote || removes;
      if (due && !engine.closed && !entry.fate) engine.catalog.revert(this.name, this, removes);
      this.#wroteTo = undefined;
      this.#lost = false;
    });
    engine.notify();
  }

  async #write(patch: Patch, options: IoOptions | undefined): Promise<void> {
    const engine = this.#engine;
    const { ranges } = patch;
    const attempt = (contents: Contents): Promise<void> => {
      engine.checkWritable();
      return writeBytes(contents, patch, options, () => {
        let endsGeneration = false;
        for (let at = 0; at < ranges.length; at += 2) {
          this.noteWritten(ranges[at]!, ranges[at + 1]!);
          if (contents.stamps.end(ranges[at]!, ranges[at + 1]!)) endsGeneration = true;
        }
        if (endsGeneration) engine.notify();
      });
    };
    const byteLength = ranges.at(-1)! - ranges[0]!;
    engine.tidy(byteLength);
    const writing = this.#withBytes(ranges[0]!, byteLength, attempt, (error) => {
      if (!hasCode(error, "NO_SPACE") || engine.backend.shared) throw error;
      return engine.transfers.alone(async () => {
        await engine.collect(false);
        await attempt(this.contents);
      });
    });
    this.#writes.add(writing);
    try {
      await writing;
    } finally {
      this.#writes.delete(writing);
    }
  }

  #checkedBytes(byteOffset: number, view: ArrayBufferView, options: IoOptions | undefined): Uint8Array {
    this.check();
    options?.signal?.throwIfAborted();
    if (!ArrayBuffer.isView(view))
      throw new ArrayError("INVALID_ARGUMENT", "Reads and writes take a Uint8Array.");
    checkByteRange(this, byteOffset, view.byteLength);
    return view instanceof Uint8Array ? view : new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  }

  #withBytes(
    byteOffset: number,
    byteLength: number,
    work: (contents: Contents) => Promise<void>,
    retry?: Retry,
  ): Promise<void> {
    if (byteLength === 0) return Promise.resolve();
    const { blockBytes } = this.#entry.contents;
    return this.withPages(
      Math.floor(byteOffset / blockBytes),
      Math.ceil((byteOffset + byteLength) / blockBytes),
      work,
      retry,
    );
  }
}
