import type { IoOptions } from "@spillway/core";
import { ArrayError } from "@spillway/core";
import type { Place } from "../pages/place.ts";
import { ignore, sleep } from "../pages/tasks.ts";
import type { Backend, Collected, Mark, Tracer } from "../store/backend.ts";
import {
  damagedRoot,
  decodeRoot,
  EMPTY_ROOT,
  encodeRoot,
  type Root,
  refuseLaterFormat,
} from "../store/root.ts";
import type { StoreOptions } from "../store/types.ts";
import type { Folder, LocalFile } from "./folder.ts";
import { FreeSpace, Marks } from "./free-space.ts";

/** A store in a folder of this machine or of the browser: one writer, one page file, and space that is reused. */
export class LocalBackend implements Backend {
  readonly name: string;
  readonly shared = false;
  readonly writer = 0;
  readonly #folder: Folder;
  readonly #options: StoreOptions;
  #space = new FreeSpace();
  #fileBytes = 0;
  /** The end of the page file as the root on disk has it. Undefined while that is not known. */
  #committedEnd: number | undefined;
  #abandoned = false;
  /** A reader's holds, by the commit that each keeps. */
  readonly #holds = new Map<number, () => Promise<void>>();
  #releasing: Promise<unknown> = Promise.resolve();

  constructor(folder: Folder, options: StoreOptions) {
    this.name = folder.name;
    this.#folder = folder;
    this.#options = options;
  }

  read({ offset }: Place, into: Uint8Array, options?: IoOptions): Promise<number> {
    return this.#folder.pages.read(offset, into, options);
  }

  async append(from: Uint8Array, blockBytes: number, options?: IoOptions): Promise<Place[]> {
    const { capacityBytes = Infinity } = this.#options;
    const offsets = this.#space.take(blockBytes, from.length / blockBytes, capacityBytes, this.#fileBytes);
    if (!offsets) {
      const message = `${this.name} and its tiers are full: it may hold ${capacityBytes} bytes, with changed pages counted twice until they are committed. Delete an array, or raise capacityBytes.`;
      throw new ArrayError("NO_SPACE", message, { capacityBytes });
    }
    this.#fileBytes = Math.max(this.#fileBytes, this.#space.endBytes);
    for (let first = 0, end = 1; first < offsets.length; end++) {
      if (offsets[end] === offsets[end - 1]! + blockBytes) continue;
      await this.#folder.pages.write(
        offsets[first]!,
        from.subarray(first * blockBytes, end * blockBytes),
        options,
      );
      first = end;
    }
    return offsets.map((offset) => ({ volume: 0, offset }));
  }

  sync(): Promise<void> {
    return this.#sync(this.#folder.pages);
  }

  async loadRoot(): Promise<Root> {
    return this.#options.readOnly ? this.#holdRoot() : this.#takeRoot();
  }

  async swapRoot(next: Root): Promise<boolean> {
    const space = this.#space.toRecord();
    const bytes = encodeRoot({ ...next, space });
    this.#committedEnd = undefined;
    for (const file of this.#folder.roots) await this.#writeRoot(file, bytes);
    this.#committedEnd = space.endBytes;
    return true;
  }

  adopt({ seq }: Root): void {
    for (const [held, release] of this.#holds) {
      if (held >= seq) continue;
      this.#holds.delete(held);
      this.#releasing = Promise.allSettled([this.#releasing, release()]);
    }
  }

  wantsCollection(byteLength: number | "closing"): boolean {
    if (byteLength !== "closing") return this.#space.wantsSweep(byteLength, this.#fileBytes);
    return this.#abandoned && this.#space.wantsSweep(Infinity, 0);
  }

  abandon(byteLength: number): void {
    this.#space.unsweptBytes += Math.min(byteLength, this.#space.endBytes);
    this.#abandoned = true;
  }

  async collect(tracer: Tracer, shrink: boolean): Promise<Collected> {
    const before = this.#space;
    // A sweep that fails is not tried again at once.
    before.unsweptBytes = 0;
    const marks = new Marks(before.endBytes);
    const mark: Mark = ({ offset }, byteLength) => marks.add(offset, byteLength);
    // What lay under a damaged node is freed too: a page file cannot be put back in part.
    await tracer.own(mark);
    for (const bytes of (await this.#folder.held?.()) ?? []) {
      // A hold that is still being written has a root that this writer has marked, or one that its reader will give up.
      const root = decodeRoot(bytes);
      if (root) await tracer.arrays(root.arrays, mark);
    }
    this.#space = FreeSpace.from(marks);
    if (shrink) await this.#truncate(this.#space.endBytes);
    return { freedBytes: before.usedBytes - this.#space.usedBytes, deletedObjects: 0 };
  }

  stats(): { usedBytes: number } {
    return { usedBytes: this.#space.usedBytes };
  }

  async close(): Promise<void> {
    this.adopt({ ...EMPTY_ROOT, seq: Infinity });
    await this.#releasing;
    // What lies beyond was never committed, or has been swept.
    const end = Math.min(this.#committedEnd ?? Number.NaN, this.#space.endBytes);
    if (end >= 0) await this.#truncate(end).catch(ignore);
    await this.#folder.close();
  }

  async #truncate(endBytes: number): Promise<void> {
    if (endBytes >= this.#fileBytes) return;
    await this.#folder.pages.truncate(endBytes);
    this.#fileBytes = endBytes;
  }

  async #sync(file: LocalFile): Promise<void> {
    if (this.#options.durable !== false) await file.sync();
  }

  async #writeRoot(file: LocalFile, bytes: Uint8Array): Promise<void> {
    await file.write(0, bytes);
    await this.#sync(file);
  }

  async #readRoots(): Promise<{ copies: (Root | undefined)[]; newest: Root | undefined }> {
    const texts: Uint8Array[] = [];
    for (const file of this.#folder.roots) {
      const bytes = new Uint8Array(await file.size());
      texts.push(bytes.subarray(0, await file.read(0, bytes)));
    }
    const copies = texts.map(decodeRoot);
    const [a, b] = copies;
    if (a || b) return { copies, newest: a && (!b || a.seq >= b.seq) ? a : b };
    for (const text of texts) refuseLaterFormat(text, this.name);
    // Nothing else is written until the first copy of the first root has been synced.
    const isNew = (await this.#folder.roots[1].size()) === 0 && (await this.#folder.pages.size()) === 0;
    return { copies, newest: isNew ? EMPTY_ROOT : undefined };
  }

  async #takeRoot(): Promise<Root> {
    const { copies, newest } = await this.#readRoots();
    if (!newest) throw damagedRoot(this.name);
    const behind = this.#folder.roots.filter((_, at) => copies[at]?.seq !== newest.seq);
    // A commit was cut short. Both copies must be durable before the space of the one before it is reused.
    if (behind.length === 1) await this.#sync(this.#folder.roots.find((file) => file !== behind[0])!);
    for (const file of behind) await this.#writeRoot(file, encodeRoot(newest));
    this.#space = new FreeSpace(newest.space);
    this.#committedEnd = this.#space.endBytes;
    this.#fileBytes = await this.#folder.pages.size();
    return newest;
  }

  /** A sweep keeps the newest root and reads the holds, so a root that is still the newest once held is safe. */
  async #holdRoot(): Promise<Root> {
    let held: number | undefined;
    for (let unreadable = 0; ; ) {
      const { newest } = await this.#readRoots();
      if (!newest) {
        // The writer may have been at each copy just as it was read.
        if (++unreadable > 3) throw damagedRoot(this.name);
        await sleep(unreadable);
        continue;
      }
      if (!this.#folder.hold || this.#holds.has(newest.seq)) {
        this.#space = new FreeSpace(newest.space);
        return newest;
      }
      if (held !== undefined) {
        await this.#holds.get(held)!();
        this.#holds.delete(held);
      }
      held = newest.seq;
      this.#holds.set(held, await this.#folder.hold(encodeRoot(newest)));
    }
  }
}
