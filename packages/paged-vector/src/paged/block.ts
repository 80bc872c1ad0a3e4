import { countPages, listPages, type PageSpan, type Range } from "../core/geometry.ts";
import { FLAG, PHASE, PIN, RECORD, REQUEST, REQUEST_KIND, type RecordLayout } from "../wgsl/layout.ts";
import { kernelFault } from "./faults.ts";
import type { Residency, Waiter } from "./residency.ts";

/** The ranges of one vector that a block has asked to have flushed, or fetched at a generation. */
export interface Request {
  readonly kind: "flush" | "fetch";
  /** Counted from 0. */
  readonly vector: number;
  /** Undefined for the whole vector. */
  readonly ranges: Range[] | undefined;
  readonly generation: number | undefined;
}

const NO_PAGES: readonly number[] = [];

/** A workgroup's worth of a job, from its first launch to its end. The lists have an entry for each vector. */
export class Block implements Waiter {
  readonly number: number;
  readonly slot: number;
  readonly record: Uint32Array;
  /** The pages that the kernel has pinned, in order, and those of them that it cannot go on without. */
  wanted: (readonly number[])[];
  needed: (readonly number[])[];
  /** Those that are pinned in the cache for it. Until it is admitted, they may be taken away. */
  held: (readonly number[])[];
  hints: (readonly number[])[];
  /** What its policies returned. */
  readonly trails: unknown[][];
  /** Fetches at a generation whose pages are still pinned, and whether the cached copy is known to be of it. */
  stamped: { readonly request: Request; checked: boolean }[] = [];
  /** Generations that have not been stamped yet. */
  gates = 0;
  flushes: Promise<unknown> | undefined;
  #waits = 0;
  #then: (() => void) | undefined;

  constructor(number: number, slot: number, record: Uint32Array, vectorCount: number) {
    this.number = number;
    this.slot = slot;
    this.record = record.fill(0);
    record[RECORD.block] = number;
    record[RECORD.slot] = slot;
    this.wanted = new Array(vectorCount).fill(NO_PAGES);
    this.needed = this.wanted.slice();
    this.held = this.wanted.slice();
    this.hints = this.wanted.slice();
    this.trails = this.wanted.map(() => []);
  }

  get done(): boolean {
    return this.record[RECORD.phase] !== PHASE.parked;
  }

  get awaitsFlush(): boolean {
    return (this.record[RECORD.flags]! & FLAG.awaitsFlush) !== 0;
  }

  /** Calls `then` once the pages that it needs, which are pinned, have landed. */
  whenLanded(vectors: readonly Residency[], then: () => void): void {
    this.#then = then;
    this.#waits = 1;
    for (const [i, vector] of vectors.entries())
      for (const page of this.needed[i]!) if (vector.await(page, this)) this.#waits++;
    this.landed();
  }

  landed(): void {
    if (--this.#waits === 0) this.#then!();
  }

  /** Sets `wanted` and `needed` from the record. */
  readPins({ pins }: RecordLayout, vectors: readonly Residency[]): void {
    const { record } = this;
    const end = this.done ? pins : pins + PIN.words * record[RECORD.pinCount]!;
    for (const [i, { name, pager }] of vectors.entries()) {
      const { geometry, cache, pageBytes } = pager;
      const all: Range[] = [];
      const awaited: Range[] = [];
      for (let at = pins; at < end; at += PIN.words) {
        const tag = record[at + 1]!;
        if ((tag & PIN.vectorMask) !== i + 1) continue;
        const range = geometry.rangeOf([record[at]!, record[at]! + (tag >>> PIN.shift)]);
        all.push(range);
        if (!(tag & PIN.begun)) awaited.push(range);
      }
      const spans: PageSpan[] = geometry.spansOf(all);
      const count = countPages(spans);
      if (count > cache.frameCount) {
        const neededBytes = count * pageBytes;
        const fix =
          neededBytes > pager.cacheBytes
            ? `raise cacheBytes to at least ${neededBytes}`
            : "bind fewer buffers, to leave it more banks";
        const details = {
          block: this.number,
          vector: name,
          page: geometry.pageOf(all.at(-1)![0]),
          neededBytes,
        };
        throw kernelFault(
          { reason: "cache full of pins", ...details },
          `The block pins ${count} pages, and the cache has ${cache.frameCount} frames. Unpin sooner, or ${fix}.`,
        );
      }
      this.wanted[i] = listPages(spans);
      this.needed[i] = awaited.length === all.length ? this.wanted[i] : listPages(geometry.spansOf(awaited));
    }
  }

  readRequests({ requests: start }: RecordLayout, vectorCount: number): Request[] {
    const { record } = this;
    const requests: Request[] = [];
    for (let vector = 0; vector < vectorCount; vector++) {
      if (record[RECORD.flushAll]! & (2 << vector))
        requests.push({ kind: "flush", vector, ranges: undefined, generation: undefined });
    }
    for (let i = 0; i < record[RECORD.requestCount]!; i++) {
      const word = (name: keyof typeof REQUEST): number => record[start + i * REQUEST.words + REQUEST[name]]!;
      const kind = word("kind") === REQUEST_KIND.fetchGeneration ? "fetch" : "flush";
      const generation = word("kind") === REQUEST_KIND.flush ? undefined : word("generation");
      const vector = word("vector") - 1;
      const range: Range = [word("high") * 2 ** 32 + word("low"), word("count")];
      const same = requests.find(
        (other) => other.kind === kind && other.vector === vector && other.generation === generation,
      );
      if (same) same.ranges?.push(range);
      else requests.push({ kind, vector, ranges: [range], generation });
    }
    return requests;
  }

  /** Makes the record the one to resume from. */
  resume(vectors: readonly Residency[]): void {
    const late = vectors.some(
      (vector, i) =>
        this.wanted[i] !== this.needed[i] && !this.wanted[i]!.every((page) => vector.isResident(page)),
    );
    this.record[RECORD.slot] = this.slot;
    this.record[RECORD.phase] = PHASE.resuming;
    this.record[RECORD.flags] = (late ? FLAG.late : 0) | (this.flushes ? FLAG.flushing : 0);
  }
}
