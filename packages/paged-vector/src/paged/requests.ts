// Serves the flushes of parked blocks, and their fetches at a generation.
import { capability, flushRanges } from "../core/fetch.ts";
import type { Range } from "../core/geometry.ts";
import { settleAll, stretches } from "../core/settle.ts";
import type { Block, Request } from "./block.ts";
import type { Place } from "./faults.ts";
import type { Residency } from "./residency.ts";
import type { Tasks } from "./tasks.ts";

const overlap = ([offset, count]: Range, [start, length]: Range): boolean =>
  offset < start + length && start < offset + count;

interface Flush {
  readonly block: Block;
  readonly vector: number;
  readonly range: Range;
}

export class Requests {
  readonly #vectors: readonly Residency[];
  readonly #tasks: Tasks;
  /** This round's plain flushes, which go out together so that neighbours make one write. */
  #flushes: Flush[] = [];

  constructor(vectors: readonly Residency[], tasks: Tasks) {
    this.#vectors = vectors;
    this.#tasks = tasks;
  }

  add(block: Block, requests: readonly Request[]): void {
    // A block's own flush ends the generation that it fetched.
    const ends = ({ vector, ranges }: Request, flush: Request): boolean =>
      flush.kind === "flush" &&
      flush.vector === vector &&
      (flush.ranges?.some((a) => ranges!.some((b) => overlap(a, b))) ?? true);
    block.stamped = block.stamped.flatMap(({ request, checked }) => {
      const { geometry } = this.#vectors[request.vector]!.pager;
      const wanted = block.wanted[request.vector]!;
      const ranges = request.ranges!.filter((range) => {
        const [first, end] = geometry.spanOf(range);
        const replaced = requests.some(
          (other) =>
            other.kind === "fetch" &&
            other.vector === request.vector &&
            other.ranges!.some((b) => overlap(range, b)),
        );
        return !replaced && wanted.some((page) => page >= first && page < end);
      });
      return ranges.length === 0 || requests.some((flush) => ends(request, flush))
        ? []
        : [{ request: { ...request, ranges }, checked }];
    });
    for (const request of requests) {
      const { pager } = this.#vectors[request.vector]!;
      if (request.generation !== undefined) capability(pager.array, "generations");
      if (request.kind === "fetch") {
        block.stamped.push({ request, checked: false });
        block.gates++;
        this.#tasks.run(
          this.#stamped(request),
          () => this.#placeOf(block, request),
          () => block.gates--,
        );
      } else if (request.ranges && request.generation === undefined) {
        for (const range of request.ranges) this.#flushes.push({ block, vector: request.vector, range });
      } else this.#flush([block], request);
    }
  }

  startFlushes(): void {
    for (const [vector, flushes] of Map.groupBy(this.#flushes.splice(0), ({ vector }) => vector)) {
      const { geometry, transfers } = this.#vectors[vector]!.pager;
      flushes.sort((a, b) => a.range[0] - b.range[0]);
      const touch = (before: Flush, { range }: Flush): boolean =>
        geometry.pageOf(range[0]) <= geometry.pageOf(before.range[0] + before.range[1]);
      for (const group of stretches(flushes, transfers.maxPages, touch)) {
        const ranges = group.map(({ range }) => range);
        this.#flush([...new Set(group.map(({ block }) => block))], {
          kind: "flush",
          vector,
          ranges,
          generation: undefined,
        });
      }
    }
  }

  /** Calls `then` once a block whose pages have landed has all else that it parked for. */
  whenServed(block: Block, then: () => void): void {
    const unchecked = block.stamped.filter(({ checked }) => !checked);
    const flushes = block.awaitsFlush ? block.flushes : undefined;
    if (unchecked.length === 0 && !flushes) {
      then();
      return;
    }
    const checks = unchecked.map(async (entry) => {
      const { request } = entry;
      const { cache, transfers } = this.#vectors[request.vector]!.pager;
      const frames = new Set(block.wanted[request.vector]!.map((page) => cache.frameOf(page)));
      // The frames may have been loaded before the stamp. The second wait shows that no write came during the read.
      await transfers.refresh(request.ranges!, frames, this.#tasks.signal);
      await this.#stamped(request);
      entry.checked = true;
    });
    this.#tasks.run(
      settleAll([flushes, ...checks]),
      () => unchecked[0] && this.#placeOf(block, unchecked[0].request),
      then,
    );
  }

  #placeOf(block: Block, { vector, ranges }: Request): Place {
    const { name, pager } = this.#vectors[vector]!;
    const { cache, geometry } = pager;
    const page = ranges
      ? geometry.pageOf(ranges[0]![0])
      : cache.pagesWhere((frame) => cache.isDirty(frame))[0];
    return { block: block.number, vector: name, page };
  }

  async #stamped({ vector, ranges, generation }: Request): Promise<void> {
    const { array, geometry, timeoutMs } = this.#vectors[vector]!.pager;
    await array.generations!.wait(geometry.bytesOf(ranges!), generation!, {
      signal: this.#tasks.signal,
      timeoutMs,
    });
  }

  #flush(blocks: readonly Block[], request: Request): void {
    const { vector, ranges, generation } = request;
    const flushing = flushRanges(this.#vectors[vector]!.pager, ranges, {
      generation,
      signal: this.#tasks.signal,
    });
    this.#tasks.run(flushing, () => this.#placeOf(blocks[0]!, request));
    for (const block of blocks) {
      const all = settleAll([block.flushes, flushing]);
      block.flushes = all;
      this.#tasks.run(all, undefined, () => {
        if (block.flushes === all) block.flushes = undefined;
      });
    }
  }
}
