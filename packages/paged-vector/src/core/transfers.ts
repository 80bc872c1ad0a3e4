import { inLanes } from "@spillway/core";
import { roundUp } from "@spillway/slab-alloc";
import { type Extent, gapsIn } from "./element-sets.ts";
import { FILLING, VALID } from "./frame-table.ts";
import { type Frames, fillPadded, QUAD_BYTES } from "./frames.ts";
import type { Range } from "./geometry.ts";
import { NONE } from "./page-table.ts";
import type { Pager } from "./pager.ts";
import { settleAll, stretches } from "./settle.ts";

/** The most that one read or write of neighbouring frames moves. */
const TRANSFER_BYTES = 2 << 20;
const LANES = 8;

/** Elements `start` up to `end` of a page. */
interface Part {
  readonly page: number;
  readonly start: number;
  readonly end: number;
}

/** Moves bytes between the array and the frames. The transfers on one frame run in order, and pin it. */
export class Transfers<F extends Frames> {
  readonly #pager: Pager<F>;
  /** Per frame, its last transfer. These never reject. */
  readonly #leases = new Map<number, Promise<void>>();
  #writing = 0;

  constructor(pager: Pager<F>) {
    this.#pager = pager;
  }

  /** The most pages in one transfer. */
  get maxPages(): number {
    return Math.max(
      1,
      Math.floor(Math.min(TRANSFER_BYTES, this.#pager.memory.maxTransferBytes) / this.#pager.pageBytes),
    );
  }

  /** No byte is dirty, or on its way to the array. */
  get clean(): boolean {
    const { cache } = this.#pager;
    return this.#writing === 0 && cache.pagesWhere((frame) => cache.isDirty(frame)).length === 0;
  }

  get busyFrames(): Iterable<number> {
    return this.#leases.keys();
  }

  isBusy(frame: number): boolean {
    return this.#leases.has(frame);
  }

  /** Resolves once the transfers so far, on these frames or on all, have settled. */
  async settled(frames: Iterable<number> = this.busyFrames): Promise<void> {
    await Promise.all([...frames].map((frame) => this.#leases.get(frame)));
  }

  /** Makes these frames valid, keeping what has been written to them. One that lost its page is skipped. */
  load(frames: readonly number[], signal?: AbortSignal): Promise<void> {
    const { cache } = this.#pager;
    const { table } = cache;
    const isWanted = (frame: number): boolean => cache.pageOf(frame) !== NONE && !cache.isValid(frame);
    const loadNow = (group: readonly number[]): Promise<void> => {
      const untouched: number[] = [];
      const work: Promise<void>[] = [];
      for (const frame of group.filter(isWanted)) {
        table.set(frame, FILLING);
        if (table.held.any(frame) || table.dirty.any(frame)) {
          table.unset(frame, FILLING);
          work.push(this.#complete(frame, signal));
        } else untouched.push(frame);
      }
      return settleAll([...work, ...this.#runs(untouched).map((run) => this.#fill(run, signal))]);
    };
    const groups = this.#runs(frames.filter(isWanted));
    return settleAll(groups.map((group) => this.#lease(group, () => loadNow(group))));
  }

  /** Writes the dirty elements in these ranges, or all of them. Those that cannot be written stay dirty. */
  flush(ranges?: readonly Range[], signal?: AbortSignal): Promise<void> {
    const { cache, geometry } = this.#pager;
    const parts = this.#partsOf(
      ranges ?? [[0, geometry.length]],
      (frame) => cache.isDirty(frame) || this.isBusy(frame),
    );
    const groups = stretches(parts, this.maxPages, (before, { page }) => page - before.page <= 1);
    return inLanes(groups, LANES, (group) => {
      signal?.throwIfAborted();
      return this.#writeBack(group, signal);
    });
  }

  /** Reads these ranges again where they lie in those frames, but for what has been written here. */
  refresh(ranges: readonly Range[], frames: ReadonlySet<number>, signal?: AbortSignal): Promise<void> {
    const parts = this.#partsOf(ranges, (frame) => frames.has(frame));
    return this.#replace(parts, (part) => this.#readPart(part, signal));
  }

  /** The same for bytes that the caller has just written to the array. */
  update(offset: number, bytes: Uint8Array): Promise<void> {
    const { itemBytes, pageLength } = this.#pager.geometry;
    const parts = this.#partsOf([[offset, bytes.length / itemBytes]], () => true);
    return this.#replace(parts, ({ page, start }) =>
      bytes.subarray((page * pageLength + start - offset) * itemBytes),
    );
  }

  #lease(frames: readonly number[], work: () => Promise<void>): Promise<void> {
    const pager = this.#pager;
    const leases = this.#leases;
    const earlier = frames.filter((frame) => leases.has(frame)).map((frame) => leases.get(frame));
    for (const frame of frames) pager.cache.pin(frame);
    const result = earlier.length === 0 ? work() : Promise.all(earlier).then(work);
    const release = (): void => {
      for (const frame of frames) if (leases.get(frame) === lease) leases.delete(frame);
      pager.unpin(frames);
    };
    const lease = result.then(release, release);
    for (const frame of frames) leases.set(frame, lease);
    return result;
  }

  /** Groups frames that lie side by side in a bank and hold consecutive pages. */
  #runs(frames: readonly number[]): number[][] {
    const { cache } = this.#pager;
    return stretches(
      frames,
      this.maxPages,
      (before, frame) =>
        frame === before + 1 &&
        frame % cache.bankFrames !== 0 &&
        cache.pageOf(frame) === cache.pageOf(before) + 1,
    );
  }

  /** The parts of the ranges that lie in frames which pass the test. A long range costs no more than the cache. */
  #partsOf(ranges: readonly Range[], test: (frame: number) => boolean): Part[] {
    const { cache, geometry } = this.#pager;
    const { pageLength } = geometry;
    const parts: Part[] = [];
    for (const range of ranges) {
      const [offset, count] = range;
      if (count / pageLength <= cache.frameCount) {
        geometry.eachPart(range, (page, start, end) => {
          const frame = cache.frameOf(page);
          if (frame !== NONE && test(frame)) parts.push({ page, start, end });
        });
        continue;
      }
      for (const page of cache.pagesWhere(test)) {
        const start = Math.max(0, offset - page * pageLength);
        const end = Math.min(pageLength, offset + count - page * pageLength);
        if (start < end) parts.push({ page, start, end });
      }
    }
    return parts;
  }

  /** Reads straight into a run of frames that are FILLING. */
  async #fill(run: readonly number[], signal: AbortSignal | undefined): Promise<void> {
    const pager = this.#pager;
    const { cache, pageBytes } = pager;
    const firstPage = cache.pageOf(run[0]!);
    const byteLength = Math.min(run.length * pageBytes, pager.byteLength - firstPage * pageBytes);
    try {
      const frames = pager.framesAt(run[0]!, roundUp(byteLength, QUAD_BYTES));
      const io = { ...pager.memory.io, signal };
      await fillPadded(frames, byteLength, (into) => pager.read(firstPage * pageBytes, into, io));
      for (const frame of run) cache.table.set(frame, VALID);
    } finally {
      for (const frame of run) cache.table.unset(frame, FILLING);
    }
  }

  /** Loads a frame round what has been written to it. */
  async #complete(frame: number, signal: AbortSignal | undefined): Promise<void> {
    const { cache, geometry } = this.#pager;
    const page = cache.pageOf(frame);
    const part = { page, start: 0, end: geometry.lengthOf(page) };
    const written = gapsIn(cache.table.dirty.list(frame, 0, part.end), 0, part.end).length === 0;
    if (!written) await this.#merge(frame, part, await this.#readPart(part, signal));
    cache.table.set(frame, VALID);
  }

  async #readPart({ page, start, end }: Part, signal: AbortSignal | undefined): Promise<Uint8Array> {
    const { itemBytes, pageLength } = this.#pager.geometry;
    const bytes = new Uint8Array((end - start) * itemBytes);
    await this.#pager.read((page * pageLength + start) * itemBytes, bytes, { cached: true, signal });
    return bytes;
  }

  #replace(parts: readonly Part[], bytesOf: (part: Part) => Uint8Array | Promise<Uint8Array>): Promise<void> {
    const { cache } = this.#pager;
    return inLanes(parts, LANES, (part) => {
      const frame = cache.frameOf(part.page);
      return (
        frame === NONE || this.#lease([frame], async () => this.#merge(frame, part, await bytesOf(part)))
      );
    });
  }

  /** Copies a part's bytes to the elements that no thread has written. In CPU frames it is done on return. */
  #merge(frame: number, { start, end }: Part, bytes: Uint8Array): Promise<void> {
    const pager = this.#pager;
    const { table } = pager.cache;
    const { itemBytes } = pager.geometry;
    const frames = pager.framesAt(frame, pager.pageBytes);
    table.set(frame, FILLING);
    try {
      const copies = table.unwritten(frame, start, end).map(([from, to]) => {
        const source = bytes.subarray((from - start) * itemBytes, (to - start) * itemBytes);
        const gap = frames.range(from * itemBytes, source.length);
        return gap.fill(async (into) => into.set(source), { uninitialized: true });
      });
      return settleAll(copies);
    } finally {
      table.unset(frame, FILLING);
    }
  }

  #writeBack(parts: readonly Part[], signal: AbortSignal | undefined): Promise<void> {
    const { cache } = this.#pager;
    const byFrame = Map.groupBy(parts, ({ page }) => cache.frameOf(page));
    byFrame.delete(NONE);
    const runs = this.#runs([...byFrame.keys()]);
    return settleAll(runs.map((run) => this.#lease(run, () => this.#writeRun(run, byFrame, signal))));
  }

  async #writeRun(
    run: readonly number[],
    partsOf: ReadonlyMap<number, readonly Part[]>,
    signal: AbortSignal | undefined,
  ): Promise<void> {
    const pager = this.#pager;
    const { cache, geometry } = pager;
    const { table } = cache;
    const { itemBytes, pageLength } = geometry;
    const taken: [frame: number, extent: Extent][] = [];
    /** In elements from the run's start, joined across its frames. */
    const extents: Extent[] = [];
    for (const [i, frame] of run.entries()) {
      for (const { page, start, end } of partsOf.get(frame)!) {
        if (cache.pageOf(frame) !== page) continue;
        for (const [from, to] of table.dirty.take(frame, start, table.setEnd(page, end))) {
          taken.push([frame, [from, to]]);
          for (const open of table.held.list(frame, from, to)) table.dirty.add(frame, ...open);
          const last = extents.at(-1);
          const stop = i * pageLength + Math.min(to, end);
          if (last?.[1] === i * pageLength + from) last[1] = stop;
          else extents.push([i * pageLength + from, stop]);
        }
      }
    }
    if (extents.length === 0) return;
    extents.sort((a, b) => a[0] - b[0]);
    const base = partsOf.get(run[0]!)![0]!.page * pager.pageBytes;
    const low = extents[0]![0] * itemBytes;
    const high = extents.at(-1)![1] * itemBytes;
    const parts: number[] = [];
    for (const [from, to] of extents) parts.push(from * itemBytes - low, to * itemBytes - low);
    const write = (bytes: Uint8Array): Promise<void> =>
      pager.writeParts(base + low, bytes, parts, { ...pager.memory.io, signal });
    this.#writing++;
    try {
      await pager.framesAt(run[0]!, high).range(low, high - low).view!(Uint8Array, write);
    } catch (error) {
      for (const [frame, extent] of taken) table.dirty.add(frame, ...extent);
      throw error;
    } finally {
      this.#writing--;
    }
  }
}
