import type { BufferRange } from "@spillway/gpu-buffer";
import type { Extent } from "../core/element-sets.ts";
import { NONE } from "../core/page-table.ts";
import type { Pager } from "../core/pager.ts";
import { stretches } from "../core/settle.ts";
import type { GpuFrames } from "../gpu/frames.ts";
import { HASH_FACTOR } from "../wgsl/layout.ts";

/** The table is uploaded in chunks whose copy takes about as long as the call. */
const CHUNK_WORDS = 1 << 13;

/** A direct table is faster to look in, and is used while it costs little more than a hashed one to upload. */
export function hasDirectTable({ geometry, cache }: Pager<GpuFrames>): boolean {
  return geometry.pageCount <= 16 * cache.frameCount;
}

/** A cache's page table in the form that kernels read (see VECTOR in the layout), with the pages they may use. */
export class PageMap implements Disposable {
  readonly hashShift: number;
  /** The heads, and from `links` on, the links. */
  readonly words: Uint32Array;
  readonly links: number;
  readonly #pager: Pager<GpuFrames>;
  /** For each frame, the page that it is shown to have. */
  readonly #shown: Float64Array;
  readonly #direct: boolean;
  /** For each chunk, 1 if the GPU's copy is out of date. */
  readonly #changed: Uint8Array;
  #shownCount = 0;

  constructor(pager: Pager<GpuFrames>) {
    const { frameCount } = pager.cache;
    this.#pager = pager;
    this.hashShift = Math.min(31, Math.clz32(frameCount - 1));
    this.links = 2 ** (32 - this.hashShift);
    this.#direct = hasDirectTable(pager);
    this.words = new Uint32Array(this.#direct ? pager.geometry.pageCount + 1 : this.links + 2 * frameCount);
    this.#changed = new Uint8Array(Math.ceil(this.words.length / CHUNK_WORDS)).fill(1);
    this.#shown = new Float64Array(frameCount).fill(NONE);
  }

  get complete(): boolean {
    return this.#shownCount === this.#pager.geometry.pageCount;
  }

  /**
   * Shows every valid page, except one under a transfer that no block about to run has pinned. Returns the stretches
   * of `words` to upload, and the memory of the hidden pages, which the launch need not wait for.
   */
  update(isNeeded: (page: number) => boolean): { changed: Extent[]; hidden: BufferRange[] } {
    const pager = this.#pager;
    const { cache, transfers, pageBytes } = pager;
    const shown = this.#shown;
    const hidden: number[] = [];
    const look = (frame: number): void => {
      let page = cache.pageOf(frame);
      if (page !== NONE && (!cache.isValid(frame) || (transfers.isBusy(frame) && !isNeeded(page)))) {
        hidden.push(frame);
        page = NONE;
      }
      if (page === shown[frame]) return;
      if (shown[frame] !== NONE) this.#remove(frame);
      if (page !== NONE) this.#insert(frame, page);
      shown[frame] = page;
    };
    // After the first round, the cost is that of what has changed, and not of the cache's size.
    const { remapped } = cache;
    if (remapped) {
      for (const frame of transfers.busyFrames) remapped.add(frame);
      remapped.forEach(look);
    } else for (let frame = 0; frame < shown.length; frame++) look(frame);
    cache.remapped = new Set(hidden.sort((a, b) => a - b));

    const runs = stretches(
      hidden,
      cache.bankFrames,
      (before, frame) => frame === before + 1 && frame % cache.bankFrames !== 0,
    );
    return {
      changed: this.#takeChanges(),
      hidden: runs.map((run) => pager.framesAt(run[0]!, run.length * pageBytes) as unknown as BufferRange),
    };
  }

  [Symbol.dispose](): void {
    this.#pager.cache.remapped = undefined;
  }

  #takeChanges(): Extent[] {
    const extents: Extent[] = [];
    const changed = this.#changed;
    for (let first = changed.indexOf(1), end = 0; first >= 0; first = changed.indexOf(1, end)) {
      for (end = first; changed[end] === 1; end++) changed[end] = 0;
      extents.push([first * CHUNK_WORDS, end * CHUNK_WORDS]);
    }
    return extents;
  }

  #set(at: number, word: number): void {
    this.words[at] = word;
    this.#changed[Math.floor(at / CHUNK_WORDS)] = 1;
  }

  #headOf(page: number): number {
    return this.#direct ? page : Math.imul(page, HASH_FACTOR) >>> this.hashShift;
  }

  #insert(frame: number, page: number): void {
    const { words, links } = this;
    const head = this.#headOf(page);
    if (!this.#direct) {
      this.#set(links + 2 * frame, page);
      this.#set(links + 2 * frame + 1, words[head]!);
    }
    this.#set(head, frame + 1);
    this.#shownCount++;
  }

  #remove(frame: number): void {
    const { words, links } = this;
    let at = this.#headOf(this.#shown[frame]!);
    this.#shownCount--;
    if (this.#direct) {
      // The page may have come back already, in an earlier frame.
      if (words[at] === frame + 1) this.#set(at, 0);
      return;
    }
    while (words[at] !== frame + 1) at = links + 2 * words[at]! - 1;
    this.#set(at, words[links + 2 * frame + 1]!);
  }
}
