import { inLanes } from "@spillway/core";
import { ENTRY_WORDS, FANOUT, type Nodes, refAt, setRefAt, type TreeNode } from "./nodes.ts";
import { LOST, type Ref } from "./place.ts";

/** Makes the error for a damaged node, given the first page under it and how many there are. */
export type OnDamage = (page: number, pageCount: number) => Error;

export interface Visitor {
  /** Sees each saved node before it is read. Returning false skips all that is under it. */
  node?(ref: Ref, byteLength: number): boolean;
  page(ref: Ref, page: number): void;
  /** Hears of a node that cannot be read, which otherwise ends the walk. */
  readonly skipped?: ((error: unknown, ref: Ref) => void) | undefined;
  /** Pages come in order, unless this many leaves may be read at once. */
  readonly concurrency?: number;
}

/**
 * A copy-on-write radix tree from page numbers to refs. An entry at level L covers FANOUT^L pages, so leaves are
 * level 0. Above the top node is a holder with one entry, which is never saved: that entry is in the store's root.
 */
export class PageTree {
  readonly #nodes: Nodes;
  readonly #pageCount: number;
  readonly #onDamage: OnDamage;
  readonly #depth: number;
  readonly #holder: TreeNode;
  #owner: object = {};

  constructor(nodes: Nodes, pageCount: number, onDamage: OnDamage, top?: Ref) {
    this.#nodes = nodes;
    this.#pageCount = pageCount;
    this.#onDamage = onDamage;
    this.#depth = 0;
    while (FANOUT ** this.#depth < pageCount) this.#depth++;
    this.#holder = { entries: new Float64Array(ENTRY_WORDS), children: [], owner: undefined, ref: undefined };
    setRefAt(this.#holder, 0, top);
  }

  /** Shares every node. No change to this tree may be under way. */
  clone(onDamage: OnDamage): PageTree {
    const clone = new PageTree(this.#nodes, this.#pageCount, onDamage, this.top);
    clone.#holder.children[0] = this.#holder.children[0];
    this.#owner = {};
    return clone;
  }

  /** Current only after `save`. */
  get top(): Ref | undefined {
    return refAt(this.#holder, 0);
  }

  save(): Promise<void> {
    return this.#nodes.saveChildren(this.#holder);
  }

  /** Pages under a damaged node are `LOST`. */
  async get(first: number, end: number): Promise<(Ref | undefined)[]> {
    const refs: (Ref | undefined)[] = [];
    for (let page = first; page < end; ) {
      let node: TreeNode | undefined = this.#holder;
      for (let level = this.#depth; node && level > 0; level--)
        node = await this.#child(node, level, page, true);
      do refs.push(node && refAt(node, page % FANOUT));
      while (++page < end && page % FANOUT !== 0);
    }
    return refs;
  }

  /** Does all that can fail, and returns a function that sets any of those pages at once. */
  async edit(first: number, end: number): Promise<(page: number, ref: Ref) => void> {
    const leaves: TreeNode[] = [];
    const firstLeaf = Math.floor(first / FANOUT);
    for (let page = firstLeaf * FANOUT; page < end; page += FANOUT) {
      let node = this.#holder;
      for (let level = this.#depth; level > 0; level--) node = await this.#ownChild(node, level, page);
      leaves.push(node);
    }
    return (page, ref) => setRefAt(leaves[Math.floor(page / FANOUT) - firstLeaf]!, page % FANOUT, ref);
  }

  /** Takes those pages from a tree of the same size, and shares whole subtrees where it can. */
  async graft(source: PageTree, first: number, end: number): Promise<void> {
    source.#owner = {};
    const visit = async (
      to: TreeNode,
      from: TreeNode | undefined,
      level: number,
      base: number,
    ): Promise<void> => {
      const span = FANOUT ** level;
      const limit = Math.min(end, base + span * FANOUT);
      for (let page = Math.max(base, first - (first % span)); page < limit; page += span) {
        const index = (page - base) / span;
        if (page >= first && Math.min(page + span, this.#pageCount) <= end) {
          setRefAt(to, index, from && refAt(from, index));
          if (level > 0) to.children[index] = from?.children[index];
        } else {
          const child = await this.#ownChild(to, level, page);
          await visit(child, from && (await source.#child(from, level, page)), level - 1, page);
        }
      }
    };
    await visit(this.#holder, source.#holder, this.#depth, 0);
  }

  walk(visitor: Visitor): Promise<void> {
    return this.#walk(visitor, this.#holder, this.#depth, 0);
  }

  async #walk(visitor: Visitor, node: TreeNode, level: number, base: number): Promise<void> {
    const used: number[] = [];
    for (let index = 0; index * ENTRY_WORDS < node.entries.length; index++)
      if (node.entries[index * ENTRY_WORDS + 2] || node.children[index]) used.push(index);
    if (level === 0) {
      for (const index of used) visitor.page(refAt(node, index)!, base + index);
      return;
    }
    await inLanes(used, level === 1 ? (visitor.concurrency ?? 1) : 1, async (index) => {
      const ref = node.children[index] ? node.children[index].ref : refAt(node, index);
      if (ref && visitor.node?.(ref, this.#entriesAt(level - 1) * ENTRY_WORDS * 8) === false) return;
      const page = base + index * FANOUT ** level;
      const child = await this.#child(node, level, page).catch((error) => {
        if (!visitor.skipped) throw error;
        visitor.skipped(error, ref!);
      });
      if (child) await this.#walk(visitor, child, level - 1, page);
    });
  }

  /** Only the top node can be short. */
  #entriesAt(level: number): number {
    return Math.min(FANOUT, Math.ceil(this.#pageCount / FANOUT ** level));
  }

  /** With `mends`, a damaged node gives way to one whose entries are all lost, so that each can be written anew. */
  async #child(node: TreeNode, level: number, page: number, mends = false): Promise<TreeNode | undefined> {
    const span = FANOUT ** level;
    const index = Math.floor(page / span) % FANOUT;
    if (node.children[index]) return node.children[index];
    const ref = refAt(node, index);
    const child = ref && (await this.#nodes.load(ref, this.#entriesAt(level - 1)));
    if (child || !ref) return child;
    const first = page - (page % span);
    const pageCount = Math.min(span, this.#pageCount - first);
    if (!mends) throw this.#onDamage(first, pageCount);
    const entries = new Float64Array(this.#entriesAt(level - 1) * ENTRY_WORDS);
    const standIn: TreeNode = { entries, children: [], owner: undefined, ref: undefined };
    for (let at = 0; at * (span / FANOUT) < pageCount; at++) setRefAt(standIn, at, LOST);
    return standIn;
  }

  async #ownChild(node: TreeNode, level: number, page: number): Promise<TreeNode> {
    const index = Math.floor(page / FANOUT ** level) % FANOUT;
    const loaded = await this.#child(node, level, page, true);
    // Another write may have made the copy during the wait.
    const child = node.children[index] ?? loaded;
    if (child?.owner === this.#owner) return child;
    this.#nodes.unsaved++;
    node.children[index] = {
      entries: child?.entries.slice() ?? new Float64Array(this.#entriesAt(level - 1) * ENTRY_WORDS),
      children: child?.children.slice() ?? [],
      owner: this.#owner,
      ref: undefined,
    };
    return node.children[index];
  }
}
