import { ArrayError, type PageHint } from "@spillway/core";

/** One block, as it comes back from a round, and one of the job's vectors. */
export interface BlockYield {
  readonly block: number;
  readonly round: number;
  /** The block has finished, and this is the last that a policy sees of it. */
  readonly done: boolean;
  /** The vector's name in the kernel. */
  readonly vector: string;
  readonly pageCount: number;
  readonly pageBytes: number;
  /** The pages that the block has pinned, in order, and those of them that it must wait for. */
  readonly pinned: readonly number[];
  readonly missing: readonly number[];
  /** The first page that each of the job's blocks missed. One block's stretch often ends at another's. */
  readonly starts: ReadonlySet<number>;
  /** The block's share of the cache, in pages. Hints at score 1 past that many are dropped. */
  readonly room: number;
}

export interface Prefetcher<State = unknown> {
  /**
   * A hint at score 1 has the page loaded with the block's own, best effort and unpinned. Any other goes to the
   * array's store, if it has one. What this returns comes back as `state` with the block's next yield.
   */
  onYield(block: BlockYield, emit: (hint: PageHint) => void, state: State | undefined): State;
}

export interface ReadAheadOptions {
  /** The most pages to read ahead of one block. Default: its share of the cache. */
  readonly depth?: number | undefined;
}

interface Trail {
  /** The last page that was missed or hinted. */
  readonly last: number;
  readonly stride: number;
  readonly depth: number;
}

/** Reads further ahead each time that a block misses just where its stride says, and stops when it does not. */
function readAhead(
  { depth: most = Number.POSITIVE_INFINITY }: ReadAheadOptions,
  learns: boolean,
): Prefetcher<Trail | undefined> {
  if (!(most >= 0))
    throw new ArrayError("INVALID_ARGUMENT", `depth must be 0 or more, not ${most}.`, { depth: most });
  return {
    onYield({ missing, room, pageCount, starts }, emit, trail) {
      if (missing.length === 0) return trail;
      const end = missing.at(-1)!;
      const step = trail ? missing[0]! - trail.last : 0;
      if (!trail || step !== trail.stride) return { last: end, stride: learns ? step : 1, depth: 0 };
      const depth = Math.min(most, room, 2 * trail.depth + missing.length);
      let last = end;
      for (
        let i = 0;
        i < depth && last + step >= 0 && last + step < pageCount && !starts.has(last + step);
        i++
      ) {
        last += step;
        emit({ page: last, score: 1 });
      }
      return { last, stride: step, depth };
    },
  };
}

/** For blocks that each go forward through the pages. */
export function sequentialPrefetcher(options: ReadAheadOptions = {}): Prefetcher {
  return readAhead(options, false) as Prefetcher;
}

/** For blocks that each step through the pages by a fixed amount, forward or back. */
export function stridedPrefetcher(options: ReadAheadOptions = {}): Prefetcher {
  return readAhead(options, true) as Prefetcher;
}

/** Reading ahead measures no faster for a block that misses this much at a time. */
const AMPLE_BYTES = 256 << 10;

function defaultPolicy(): Prefetcher {
  const sequential = sequentialPrefetcher();
  return {
    onYield: (block, emit, state) =>
      block.missing.length * block.pageBytes < AMPLE_BYTES ? sequential.onYield(block, emit, state) : state,
  };
}

const registered = new WeakMap<object, readonly { readonly policy: Prefetcher }[]>();

/** Adds a policy to a vector or a kernel, for the jobs that start from now on. Returns a function that removes it. */
export function registerPrefetcher(owner: object, policy: Prefetcher): () => void {
  if (typeof policy?.onYield !== "function")
    throw new ArrayError("INVALID_ARGUMENT", "A prefetcher is an object with an onYield method.");
  const entry = { policy };
  registered.set(owner, [...(registered.get(owner) ?? []), entry]);
  return () =>
    void registered.set(
      owner,
      registered.get(owner)!.filter((other) => other !== entry),
    );
}

export function prefetchersOf(...owners: readonly object[]): Prefetcher[] {
  const policies = owners.flatMap((owner) => registered.get(owner) ?? []).map(({ policy }) => policy);
  return policies.length > 0 ? policies : [defaultPolicy()];
}
