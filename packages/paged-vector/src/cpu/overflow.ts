import { ArrayError } from "@spillway/core";
import { put } from "../core/bulk.ts";
import { bytesOf, type Elements } from "../core/elements.ts";
import { FILLING, MAPPED } from "../core/frame-table.ts";
import { BEHIND } from "../core/holders.ts";
import { NONE } from "../core/page-table.ts";
import type { Pager } from "../core/pager.ts";
import type { Access } from "./access.ts";
import type { CpuFrames } from "./frames.ts";
import { Hold } from "./hold.ts";

const MAX_BYTES = 16 << 20;

/**
 * The owner's overwrite holds. They are given at once, but the owner cannot block while a frame is written
 * back or read into. Such a hold gets memory of its own. If there is still no frame at its release, it goes
 * straight to the array, so that it never waits for pins.
 */
export class Overflow<T extends Elements> {
  readonly #pager: Pager<CpuFrames>;
  readonly #access: Access<T>;
  /** Released holds, oldest first. */
  #queue: { readonly offset: number; readonly data: T }[] = [];
  /** How many of them each page has. */
  readonly #queued = new Map<number, number>();
  readonly #open = new Set<Hold<T>>();
  #byteLength = 0;
  #catchingUp: Promise<void> | undefined;

  constructor(pager: Pager<CpuFrames>, access: Access<T>) {
    this.#pager = pager;
    this.#access = access;
  }

  get behind(): boolean {
    return this.#queue.length > 0;
  }

  /** Takes over the write that the caller has entered. */
  hold(offset: number, count: number, onDispose?: () => void): Hold<T> {
    const access = this.#access;
    const frame = this.#tryPin(offset);
    if (frame !== NONE) return access.hold({ offset, count, frame }, "overwrite", onDispose);
    if (this.#byteLength > Math.max(MAX_BYTES, this.#pager.cacheBytes)) {
      const message =
        "Every frame is dirty or pinned, and overwritten pages are piling up. Await a flush between holds, or use runs({ overwrite: true }).";
      throw new ArrayError("CACHE_TOO_SMALL", message, { cacheBytes: this.#pager.cacheBytes });
    }
    const data = new access.type(count);
    this.#byteLength += data.byteLength;
    const release = (): void => {
      this.#open.delete(hold);
      this.#release(offset, data);
    };
    const hold: Hold<T> = new Hold(offset, data, release, onDispose);
    this.#open.add(hold);
    return hold;
  }

  /** If it fails, what is left stays in line for the next call. */
  catchUp(): Promise<void> {
    this.#catchingUp ??= this.#drain().finally(() => {
      this.#catchingUp = undefined;
    });
    return this.#catchingUp.then(() => (this.behind ? this.catchUp() : undefined));
  }

  forget(): void {
    for (const { data } of this.#queue) this.#byteLength -= data.byteLength;
    this.#queue = [];
    this.#queued.clear();
    this.#announce();
  }

  releaseAll(): void {
    for (const hold of this.#open) hold.release();
  }

  #announce(): void {
    this.#pager.holders.announce(BEHIND, this.behind);
  }

  async #drain(): Promise<void> {
    for (const queue = this.#queue; queue === this.#queue && queue.length > 0; ) {
      const { offset, data } = queue[0]!;
      await put(this.#pager, offset * data.BYTES_PER_ELEMENT, bytesOf(data));
      if (queue !== this.#queue) return;
      queue.shift();
      this.#byteLength -= data.byteLength;
      this.#count(offset, -1);
    }
  }

  #count(offset: number, change: number): void {
    const page = this.#pager.geometry.pageOf(offset);
    const count = (this.#queued.get(page) ?? 0) + change;
    if (count > 0) this.#queued.set(page, count);
    else this.#queued.delete(page);
    this.#announce();
  }

  /** A frame in which the page can be written now, after everything written to it before. */
  #tryPin(offset: number): number {
    const pager = this.#pager;
    const { cache } = pager;
    const page = pager.geometry.pageOf(offset);
    if (this.#queued.has(page)) return NONE;
    const claim = cache.claim([page], "access");
    if (!claim) return NONE;
    const frames = "frames" in claim ? claim.frames : claim.dirty;
    if ("frames" in claim && !cache.table.has(frames[0]!, MAPPED | FILLING)) {
      cache.table.use(frames[0]!, page, false);
      return frames[0]!;
    }
    pager.unpin(frames);
    return NONE;
  }

  #release(offset: number, data: T): void {
    if (this.#pager.cache.frameCount === 0) return;
    const frame = this.#tryPin(offset);
    if (frame !== NONE) {
      using hold = this.#access.hold({ offset, count: data.length, frame }, "replace");
      hold.data.set(data as never);
      this.#byteLength -= data.byteLength;
      return;
    }
    this.#queue.push({ offset, data });
    this.#count(offset, 1);
    this.#access.thread.leaveWrite();
    this.catchUp().catch(() => {});
  }
}
