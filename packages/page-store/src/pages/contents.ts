import { ArrayError, elementCount, itemBytes } from "@spillway/core";
import type { ArrayRecord, StoredLayout } from "../store/root.ts";
import { Resident } from "../tiers/shelf.ts";
import { fromRecord, MAX_BLOCK_BYTES, type Ref, SECTOR_BYTES, toRecord } from "./place.ts";
import { contains, pairs, RangeLog, type Ranges } from "./ranges.ts";
import { Stamps } from "./stamps.ts";
import type { Storage } from "./storage.ts";
import { PageTree } from "./tree.ts";

/** Where a page is. Undefined is a hole, which reads as zeros. */
export type Source = Ref | Resident | undefined;

/** Small enough to stay in the CPU's cache between the copy, the checksum and the write. */
const FLUSH_BYTES = 256 << 10;

export function homeOf(source: Source): Ref | undefined {
  return source instanceof Resident ? source.home : source;
}

/**
 * One version of an array. From here down, a "page" is a block of `blockBytes` with one checksum: the array's own
 * page, or a part of it if that is over 64 KiB.
 */
export class Contents {
  readonly storage: Storage;
  readonly name: string;
  readonly layout: StoredLayout;
  readonly byteLength: number;
  readonly blockBytes: number;
  readonly pageCount: number;
  tree: PageTree;
  /** Pages that were written to a tier. They override the tree. */
  readonly pending = new Map<number, Resident>();
  stamps: Stamps;

  constructor(storage: Storage, { name, dtype, shape, pageBytes, tree, stamps }: ArrayRecord) {
    this.storage = storage;
    this.name = name;
    this.layout = { dtype, shape: Object.freeze([...shape]), pageBytes };
    this.byteLength = elementCount(this.layout) * itemBytes(dtype);
    const wholeArray = Math.max(1, Math.ceil(this.byteLength / SECTOR_BYTES)) * SECTOR_BYTES;
    this.blockBytes = Math.min(pageBytes, MAX_BLOCK_BYTES, wholeArray);
    this.pageCount = Math.ceil(this.byteLength / this.blockBytes);
    this.tree = new PageTree(storage.nodes, this.pageCount, this.damage, tree && fromRecord(tree));
    this.stamps = new Stamps(stamps);
  }

  readonly damage = (block: number, blockCount = 1): ArrayError => {
    const byteOffset = block * this.blockBytes;
    const byteLength = Math.min(blockCount * this.blockBytes, this.byteLength - byteOffset);
    const page = Math.floor(byteOffset / this.layout.pageBytes);
    return new ArrayError(
      "CORRUPT",
      `Page ${page} of array ${JSON.stringify(this.name)} in ${this.storage.home.backend.name} is damaged: ` +
        `bytes ${byteOffset} to ${byteOffset + byteLength} are missing or fail their checksum. Restore the array from a backup.`,
      { array: this.name, page, byteOffset, byteLength },
    );
  };

  /** Copies no page. Whoever drops the result must `release` it. */
  clone(name = this.name): Contents {
    const clone = new Contents(this.storage, { name, ...this.layout, stamps: this.stamps.list });
    clone.tree = this.tree.clone(clone.damage);
    for (const [page, resident] of this.pending) clone.setPending(page, resident);
    return clone;
  }

  release(): void {
    for (const page of this.pending.keys()) this.setPending(page, undefined);
  }

  setPending(page: number, resident: Resident | undefined): void {
    const old = this.pending.get(page);
    if (resident) {
      resident.owners++;
      this.pending.set(page, resident);
    } else this.pending.delete(page);
    if (old) this.storage.tiers.disown(old);
  }

  async locate(first: number, end: number): Promise<Source[]> {
    const sources: Source[] = await this.tree.get(first, end);
    if (this.pending.size === 0) return sources;
    return sources.map((ref, at) => this.pending.get(first + at) ?? ref);
  }

  /** The pages that are not holes. With `skipped`, it passes over those under a node that cannot be read. */
  async storedPages(skipped?: (error: unknown) => void): Promise<Ranges> {
    const log = new RangeLog();
    await this.tree.walk({ page: (_, page) => log.add(page, page + 1), skipped });
    for (const page of this.pending.keys()) log.add(page, page + 1);
    return log.ranges;
  }

  /** Shares those pages with another version. This one must have none of them pending. */
  async graft(source: Contents, pages: Ranges): Promise<void> {
    for (const [first, end] of pairs(pages)) await this.tree.graft(source.tree, first, end);
    for (const [page, resident] of source.pending) if (contains(pages, page)) this.setPending(page, resident);
  }

  /** Moves the pending pages that have a home into the tree. */
  async fold(): Promise<void> {
    for (const [page, { home }] of this.pending) {
      if (!home) continue;
      (await this.tree.edit(page, page + 1))(page, home);
      this.setPending(page, undefined);
    }
  }

  /** Gives every page and node a home, and returns what a root needs to find them. */
  async save(): Promise<ArrayRecord> {
    const homeless = [...this.pending.keys()]
      .filter((page) => !this.pending.get(page)!.home)
      .sort((a, b) => a - b);
    const batch = Math.floor(FLUSH_BYTES / this.blockBytes);
    for (let at = 0; at < homeless.length; at += batch) {
      const pages = homeless.slice(at, at + batch);
      await this.storage.tiers.sendHome(
        pages.map((page) => this.pending.get(page)!),
        pages,
      );
    }
    await this.fold();
    await this.tree.save();
    const { top } = this.tree;
    return { name: this.name, ...this.layout, tree: top && toRecord(top), stamps: [...this.stamps.list] };
  }
}
