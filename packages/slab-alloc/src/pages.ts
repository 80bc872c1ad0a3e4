import { invariant } from "./errors.ts";
import { PAGE_BYTES, SUPERSLAB_BYTES, SUPERSLAB_PAGES } from "./geometry.ts";
import { PEAK_PAGES, POOL_COUNT, POOL_TOP, SUPERSLAB_COUNT } from "./layout.ts";
import { Tlsf } from "./tlsf.ts";
import { FIRST_NODE, NODE_CELLS } from "./tlsf-layout.ts";
import type { Transactions } from "./transactions.ts";
import type { HeapStats } from "./types.ts";

export type PageCounts = Pick<HeapStats, "usedBytes" | "peakBytes" | "superslabs" | "pooledSuperslabs">;

/** The heap's pages, carved into large blocks and superslabs. Every method is one atomic step. */
export class Pages {
  readonly #cells: Transactions;
  readonly #tlsf: Tlsf;
  readonly #count: number;
  readonly #nodes: number;
  readonly #holders: number;
  readonly #counters: number;

  constructor(cells: Transactions, capacity: number) {
    this.#cells = cells;
    this.#tlsf = new Tlsf(cells);
    this.#count = capacity / PAGE_BYTES;
    this.#nodes = FIRST_NODE + this.#count * NODE_CELLS;
    this.#holders = this.#nodes + this.#count;
    this.#counters = this.#holders + Math.ceil(capacity / SUPERSLAB_BYTES);
  }

  format(): void {
    this.#atomically(() => this.#tlsf.format(this.#count));
  }

  /** The first page of a new large block, or -1. */
  alloc(pages: number, alignment: number): number {
    return this.#atomically(() => this.#carve(pages, alignment, 1));
  }

  /** False if no large block starts at the page. */
  free(page: number): boolean {
    return this.#atomically(() => {
      const live = this.#nodeAt(page) > 0;
      if (live) this.#uncarve(page);
      return live;
    });
  }

  /** In pages; 0 if no large block starts there. */
  sizeOf(page: number): number {
    return this.#atomically(() => (this.#nodeAt(page) > 0 ? this.#tlsf.sizeOf(this.#nodeAt(page)) : 0));
  }

  resize(page: number, pages: number): boolean {
    return this.#atomically(() => {
      const resized = this.#nodeAt(page) > 0 && this.#tlsf.resize(this.#nodeAt(page), pages);
      if (resized) this.#reach(page + pages);
      return resized;
    });
  }

  /** A new superslab, held by `slot`, or -1. */
  carveSuperslab(slot: number): number {
    return this.#atomically(() => {
      const page = this.#carve(SUPERSLAB_PAGES, SUPERSLAB_PAGES, -1);
      if (page < 0) return -1;
      this.#add(SUPERSLAB_COUNT, 1);
      this.#cells.set(this.#holders + page / SUPERSLAB_PAGES, slot);
      return page / SUPERSLAB_PAGES;
    });
  }

  /** A superslab from the pool, now held by `slot`, or -1. */
  unpool(slot: number): number {
    return this.#atomically(() => {
      const superslab = this.#counter(POOL_TOP) - 1;
      if (superslab < 0) return -1;
      this.#cells.set(this.#counters + POOL_TOP, -1 - this.#cells.get(this.#holders + superslab));
      this.#cells.set(this.#holders + superslab, slot);
      this.#add(POOL_COUNT, -1);
      return superslab;
    });
  }

  /** Pools a superslab that the caller holds, or frees its pages if the pool has `poolLimit` already. */
  putSuperslab(superslab: number, poolLimit: number): void {
    this.#atomically(() => {
      const pooled = this.#counter(POOL_COUNT) < poolLimit;
      this.#cells.set(this.#holders + superslab, pooled ? -1 - this.#counter(POOL_TOP) : 0);
      if (pooled) this.#cells.set(this.#counters + POOL_TOP, superslab + 1);
      else this.#uncarve(superslab * SUPERSLAB_PAGES);
      this.#add(pooled ? POOL_COUNT : SUPERSLAB_COUNT, pooled ? 1 : -1);
    });
  }

  holderOf(superslab: number): number {
    return this.#atomically(() => this.#cells.get(this.#holders + superslab));
  }

  setHolder(superslab: number, holder: number): void {
    this.#atomically(() => this.#cells.set(this.#holders + superslab, holder));
  }

  counts(): PageCounts {
    return this.#atomically(() => ({
      usedBytes: this.#tlsf.usedUnits * PAGE_BYTES,
      superslabs: this.#counter(SUPERSLAB_COUNT),
      pooledSuperslabs: this.#counter(POOL_COUNT),
      peakBytes: this.#counter(PEAK_PAGES) * PAGE_BYTES,
    }));
  }

  /** A fault counts only if no other thread committed while it was being found. */
  check(): void {
    this.#cells.begin();
    try {
      let superslabs = 0;
      for (const node of this.#tlsf.check(this.#count)) {
        const page = this.#tlsf.offsetOf(node);
        const held = this.#cells.get(this.#holders + Math.floor(page / SUPERSLAB_PAGES)) !== 0;
        invariant(this.#nodeAt(page) === (held ? -node : node), "page", page);
        if (held) superslabs++;
      }
      invariant(superslabs === this.#counter(SUPERSLAB_COUNT), "totals", superslabs);
      let top = this.#counter(POOL_TOP);
      let left = this.#counter(POOL_COUNT);
      for (; left > 0 && top > 0; left--) top = -1 - this.#cells.get(this.#holders + top - 1);
      invariant(top === 0 && left === 0, "pool", left);
    } catch (fault) {
      if (this.#cells.commit()) throw fault;
    }
  }

  #atomically<T>(step: () => T): T {
    for (;;) {
      this.#cells.begin();
      const result = step();
      if (this.#cells.commit()) return result;
    }
  }

  #nodeAt(page: number): number {
    return this.#cells.get(this.#nodes + page);
  }

  #counter(which: number): number {
    return this.#cells.get(this.#counters + which);
  }

  #add(which: number, change: number): void {
    this.#cells.set(this.#counters + which, this.#counter(which) + change);
  }

  #reach(end: number): void {
    if (end > this.#counter(PEAK_PAGES)) this.#cells.set(this.#counters + PEAK_PAGES, end);
  }

  #carve(pages: number, alignment: number, sign: number): number {
    const node = this.#tlsf.alloc(pages, alignment);
    if (node === 0) return -1;
    const page = this.#tlsf.offsetOf(node);
    this.#cells.set(this.#nodes + page, sign * node);
    this.#reach(page + pages);
    return page;
  }

  #uncarve(page: number): void {
    this.#tlsf.free(Math.abs(this.#nodeAt(page)));
    this.#cells.set(this.#nodes + page, 0);
  }
}
