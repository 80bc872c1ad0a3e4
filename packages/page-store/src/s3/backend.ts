import { randomInt } from "node:crypto";
import type { IoOptions } from "@spillway/core";
import { ArrayError, hasCode } from "@spillway/core";
import { missingStore } from "../local/folder.ts";
import type { Place } from "../pages/place.ts";
import type { Backend, Collected, Tracer } from "../store/backend.ts";
import {
  damagedRoot,
  decodeRoot,
  EMPTY_ROOT,
  encodeRoot,
  isSpared,
  type Root,
  refuseLaterFormat,
} from "../store/root.ts";
import type { Bucket } from "./bucket.ts";
import { collectGarbage } from "./collect.ts";
import { Fetcher } from "./fetcher.ts";
import { Lease } from "./lease.ts";
import { PACKS, Packer, packOf } from "./packs.ts";

const ROOT = "root";
const FIRST_ROOT: Root = {
  ...EMPTY_ROOT,
  sharing: { epoch: 0, floor: 0, spared: [], log: { entries: [] }, logFloor: 0 },
};

export interface S3BackendOptions {
  readonly readOnly: boolean;
  readonly create: boolean;
  readonly leaseMs: number;
  readonly readAheadBytes: number;
}

/** A store on S3: packs that never change, and one root that is replaced by conditional writes. */
export class S3Backend implements Backend {
  readonly name: string;
  readonly shared = true;
  readonly writer = randomInt(1, 2 ** 48 - 1);
  readonly readAheadBytes: number;
  readonly #bucket: Bucket;
  readonly #options: S3BackendOptions;
  readonly #packer: Packer;
  readonly #fetcher: Fetcher;
  readonly #lease: Lease;
  /** A root that has none is known only from the log, so a swap that starts from it has lost. */
  readonly #tags = new WeakMap<Root, string>();
  /** Ends the reads of the root that their callers have stopped waiting for. */
  readonly #stop = new AbortController();
  #newest: Root | undefined;
  /** The epoch when this process last had nothing uncommitted. */
  #settledEpoch: number | undefined;

  constructor(bucket: Bucket, options: S3BackendOptions) {
    this.name = bucket.name;
    this.readAheadBytes = options.readAheadBytes;
    this.#bucket = bucket;
    this.#options = options;
    this.#packer = new Packer(bucket, this.writer);
    this.#fetcher = new Fetcher(
      (place, into, signal) => this.#fetch(place, into, signal),
      options.readAheadBytes,
    );
    this.#lease = new Lease(bucket, this.writer, options.leaseMs);
  }

  read(place: Place, into: Uint8Array, options?: IoOptions): Promise<number> {
    return this.#fetcher.read(place, into, options?.signal);
  }

  expect(place: Place, byteLength: number): boolean {
    return this.#fetcher.expect(place, byteLength);
  }

  append(from: Uint8Array, blockBytes: number): Promise<Place[]> {
    return this.#packer.append(from, blockBytes);
  }

  sync(): Promise<void> {
    return this.#packer.sync();
  }

  async loadRoot(): Promise<Root> {
    const root = this.#newest ? await this.#getRoot() : await this.#attach();
    if (root) return root;
    throw damagedRoot(this.name);
  }

  async swapRoot(next: Root, base: Root, signal?: AbortSignal): Promise<boolean> {
    const IfMatch = this.#tags.get(base);
    if (!IfMatch || base.seq < this.#newest!.seq) return false;
    const tag = await this.#bucket.put(ROOT, encodeRoot(next), { IfMatch }, signal);
    if (tag) this.#remember(next, tag);
    return tag !== undefined;
  }

  adopt({ seq, sharing }: Root, settled: boolean): void {
    // An uncommitted snapshot may use pages of any root since the last settled one.
    if (!settled) return;
    this.#lease.terms = { ...this.#lease.terms, seq, firstPack: this.#packer.current };
    if (this.#settledEpoch === undefined && seq > 0) this.#lease.renewSoon();
    this.#settledEpoch = sharing!.epoch;
  }

  wantsCollection(): boolean {
    return false;
  }

  abandon(): void {}

  collect(tracer: Tracer): Promise<Collected> {
    return collectGarbage(this, this.#bucket, this.#lease, tracer);
  }

  stats(): { requests: Record<string, number> } {
    return { requests: { ...this.#bucket.requests } };
  }

  async close(): Promise<void> {
    this.#stop.abort(new ArrayError("CLOSED", `${this.name} is closed.`, { store: this.name }));
    await Promise.all([this.#packer.close(), this.#fetcher.close(), this.#lease.end()]);
    this.#bucket.close();
  }

  async #attach(): Promise<Root | undefined> {
    const { readOnly, create } = this.#options;
    await this.#lease.take().catch((error) => {
      // A reader that may not write goes without, and hears if a collection overtakes it.
      if (!(readOnly && hasCode(error, "IO") && error.details.status === 403)) throw error;
    });
    if (!readOnly) await this.#lease.requireConditionalWrites();
    const root = await this.#getRoot();
    if (root) return root;
    // A new root over old packs would have the next collection delete them.
    if ((await this.#bucket.list(PACKS, 1)).length > 0) return this.#getRoot();
    if (readOnly || !create) throw missingStore(this.name);
    const tag = await this.#bucket.put(ROOT, encodeRoot(FIRST_ROOT), { IfNoneMatch: "*" });
    return tag ? this.#remember(FIRST_ROOT, tag) : this.#getRoot();
  }

  async #getRoot(): Promise<Root | undefined> {
    const known = this.#newest;
    const object = await this.#bucket.get(ROOT, known && this.#tags.get(known), this.#stop.signal);
    if (object === "unchanged") return this.#newest;
    if (!object) return undefined;
    const root = decodeRoot(object.bytes);
    if (!root) refuseLaterFormat(object.bytes, this.name);
    if (!root?.sharing) throw damagedRoot(this.name);
    if (known && root.seq < known.seq) {
      const message = `${this.name} has gone back from commit ${known.seq} to ${root.seq}, so it was deleted or replaced while open. Open it again.`;
      throw new ArrayError("CORRUPT", message, { store: this.name });
    }
    return this.#remember(root, object.tag);
  }

  #remember(root: Root, tag: string): Root {
    this.#tags.set(root, tag);
    if (!this.#newest || root.seq >= this.#newest.seq) this.#newest = root;
    return root;
  }

  async #fetch(place: Place, into: Uint8Array, signal?: AbortSignal): Promise<number> {
    if (this.#packer.read(place, into)) return into.length;
    const { key, start } = packOf(place);
    const count = await this.#bucket.getRange(key, start, into, signal);
    if (count !== undefined) return count;
    if (isSpared((await this.loadRoot()).sharing!, this.writer, this.#settledEpoch!)) return 0;
    throw new ArrayError(
      "EXPIRED",
      `This process's lease on ${this.name} ran out, and garbage collection has removed pages that it was using. Open the store again, or raise leaseMs.`,
      { store: this.name, leaseMs: this.#options.leaseMs },
    );
  }
}
