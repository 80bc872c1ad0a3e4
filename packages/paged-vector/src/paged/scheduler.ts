// Decides which blocks run. It knows nothing of the GPU.
//
// A parked block is admitted when all the pages that it pins fit the caches at once, and it is ready when they have
// landed. Lower numbers go first, and may take the pins of higher ones that are still waiting: a resumed block finds
// its pages afresh, so that costs only their reading. So a job ends whenever the caches can hold one block's pins.
import { ArrayError, type PageHint } from "@spillway/core";
import type { RecordLayout } from "../wgsl/layout.ts";
import { Block } from "./block.ts";
import { Requests } from "./requests.ts";
import type { Residency } from "./residency.ts";
import type { Tasks } from "./tasks.ts";

export interface SchedulerOptions {
  readonly vectors: readonly Residency[];
  readonly tasks: Tasks;
  readonly layout: RecordLayout;
  readonly blocks: number;
  readonly slots: number;
  /** The most to have read, or be reading, for blocks that have not run on it yet. */
  readonly aheadBytes: number;
}

/** A read of less costs more in calls than in bytes, so fewer blocks read further ahead. */
const MIN_READ_AHEAD_BYTES = 1 << 20;
const MAX_STARTS = 1 << 20;

export class Scheduler {
  doneBlocks = 0;
  parks = 0;
  /** Admitted, and waiting for transfers. */
  landing = 0;
  ready: Block[] = [];
  readonly #options: SchedulerOptions;
  readonly #requests: Requests;
  readonly #records: Uint32Array;
  readonly #freeSlots: number[];
  /** Parked and not admitted, in order. */
  #waiting: Block[] = [];
  #started = 0;
  /** What was read for each admitted block. */
  readonly #readFor = new Map<Block, number>();
  #aheadBytes = 0;
  /** For each vector, the pages hinted for those blocks. */
  readonly #hintsAhead: number[];

  constructor(options: SchedulerOptions) {
    const { slots, layout, vectors, tasks } = options;
    this.#options = options;
    this.#requests = new Requests(vectors, tasks);
    this.#hintsAhead = vectors.map(() => 0);
    this.#records = new Uint32Array(slots * layout.recordWords);
    this.#freeSlots = Array.from({ length: slots }, (_, i) => slots - 1 - i);
  }

  /** Takes the blocks that can run now. */
  launch(): Block[] {
    const blocks = this.ready.splice(0);
    for (const block of blocks) if (!block.done) block.resume(this.#options.vectors);
    return blocks;
  }

  /** Takes blocks back from a round. */
  returned(round: number, blocks: readonly Block[]): void {
    const { vectors, layout } = this.#options;
    for (const block of blocks) {
      this.#aheadBytes -= this.#readFor.get(block) ?? 0;
      if (this.#readFor.delete(block))
        for (const [i, pages] of block.hints.entries()) this.#hintsAhead[i]! -= pages.length;
      block.readPins(layout, vectors);
      this.#release(block);
    }
    for (const block of blocks) {
      for (const [i, vector] of vectors.entries()) {
        block.held[i] = block.wanted[i]!.filter((page) => {
          const keeps = vector.isPinned(page) || (vector.room > 0 && vector.isResident(page));
          if (keeps) vector.pin(page, block.number);
          return keeps;
        });
        this.#consult(round, block, i);
        if (block.held[i].length < block.wanted[i]!.length) this.#doubt(block, i);
      }
      this.#requests.add(block, block.readRequests(layout, vectors.length));
      if (block.done) {
        this.doneBlocks++;
        this.#freeSlots.push(block.slot);
      } else {
        this.parks++;
        this.#waiting.push(block);
      }
    }
    this.#requests.startFlushes();
    this.#waiting.sort((a, b) => a.number - b.number);
  }

  /** Admits the blocks that fit, starts their reads, and starts new blocks if none is left wanting frames. */
  serve(): void {
    const { vectors, blocks, layout } = this.#options;
    let full = false;
    this.#waiting = this.#waiting.filter((block, place) => {
      if (block.gates > 0) return true;
      const hasAll = block.wanted.every((pages, i) => pages.length === block.held[i]!.length);
      full ||= !hasAll && !this.#makeRoom(block, place);
      if (full && !hasAll) return true;
      this.#admit(block);
      return false;
    });
    for (const vector of vectors) vector.load();
    while (!full && this.#started < blocks && this.#freeSlots.length > 0) {
      const slot = this.#freeSlots.pop()!;
      const record = this.#records.subarray(slot * layout.recordWords, (slot + 1) * layout.recordWords);
      this.ready.push(new Block(this.#started++, slot, record, vectors.length));
    }
  }

  #release(block: Block): void {
    for (const [i, vector] of this.#options.vectors.entries()) {
      for (const page of block.held[i]!) vector.unpin(page);
      block.held[i] = [];
    }
  }

  /** A page that is read again may no longer be of the generation that the block fetched. */
  #doubt(block: Block, vector: number): void {
    const { geometry } = this.#options.vectors[vector]!.pager;
    for (const entry of block.stamped) {
      if (entry.request.vector !== vector) continue;
      const spans = geometry.spansOf(entry.request.ranges!);
      const lost = (page: number): boolean =>
        !block.held[vector]!.includes(page) && spans.some(([first, end]) => page >= first && page < end);
      if (block.wanted[vector]!.some(lost)) entry.checked = false;
    }
  }

  #makeRoom(block: Block, place: number): boolean {
    const { vectors, aheadBytes } = this.#options;
    if (this.#aheadBytes >= aheadBytes) return false;
    const waiting = this.#waiting;
    return vectors.every((vector, i) => {
      // Hinted pages are not pinned, so more of them would push each other out before they were used.
      if (this.#hintsAhead[i]! + block.hints[i]!.length > vector.pager.cache.frameCount / 2) return false;
      const lacks = (): boolean =>
        block.wanted[i]!.filter((page) => !vector.isPinned(page)).length > vector.room;
      if (!lacks()) return true;
      for (let last = waiting.length - 1; last >= 0; last--) {
        const other = waiting[last]!;
        if ((last <= place && other.gates === 0) || other.held[i]!.length === 0) continue;
        for (const page of other.held[i]!) vector.unpin(page);
        other.held[i] = [];
        this.#doubt(other, i);
        if (!lacks()) return true;
      }
      return false;
    });
  }

  #admit(block: Block): void {
    const { vectors } = this.#options;
    let bytes = 0;
    for (const [i, vector] of vectors.entries()) {
      const due = vector.pagesDue;
      for (const page of block.wanted[i]!) vector.pin(page, block.number);
      for (const page of block.held[i]!) vector.unpin(page);
      block.held[i] = block.wanted[i]!;
      for (const page of block.hints[i]!) vector.hint(page);
      this.#hintsAhead[i]! += block.hints[i]!.length;
      bytes += (vector.pagesDue - due) * vector.pager.pageBytes;
    }
    this.#readFor.set(block, bytes);
    this.#aheadBytes += bytes;
    this.landing++;
    block.whenLanded(vectors, () =>
      this.#requests.whenServed(block, () => {
        this.landing--;
        this.ready.push(block);
      }),
    );
  }

  #consult(round: number, block: Block, index: number): void {
    const { vectors, aheadBytes } = this.#options;
    const vector = vectors[index]!;
    const { array, cache, geometry, pageBytes } = vector.pager;
    const { pageCount } = geometry;
    const share = Math.max(MIN_READ_AHEAD_BYTES, aheadBytes / (this.#started - this.doneBlocks)) / pageBytes;
    const room = Math.floor(Math.min(share, cache.frameCount / 8));
    const pinned = block.wanted[index]!;
    const missing = pinned.filter((page) => !vector.isResident(page));
    if (missing.length > 0 && block.trails[index]!.length === 0 && vector.starts.size < MAX_STARTS)
      vector.starts.add(missing[0]!);
    const seen = {
      block: block.number,
      round,
      done: block.done,
      vector: vector.name,
      pageCount,
      pageBytes,
      pinned,
      missing,
      starts: vector.starts,
      room,
    };
    const hints: number[] = [];
    const moves: PageHint[] = [];
    const emit = ({ page, score }: PageHint): void => {
      if (!Number.isInteger(page) || !(score >= 0 && score <= 1))
        throw new ArrayError(
          "INVALID_ARGUMENT",
          `A hint is a whole page and a score from 0 to 1, not ${page} and ${score}.`,
          { page, score },
        );
      if (page < 0 || page >= pageCount) return;
      if (score === 1) return void (hints.length < room && hints.push(page));
      const ratio = pageBytes / (array.pageBytes ?? pageBytes);
      const end = Math.min(page + 1, vector.pager.byteLength / pageBytes) * ratio;
      for (let at = Math.floor(page * ratio); at < end; at++) moves.push({ page: at, score });
    };
    const trails = block.trails[index]!;
    for (const [i, policy] of vector.policies.entries()) trails[i] = policy.onYield(seen, emit, trails[i]);
    block.hints[index] = hints;
    if (block.done) for (const page of hints) vector.hint(page);
    if (moves.length > 0) array.hints?.prefetchNow(moves);
  }
}
