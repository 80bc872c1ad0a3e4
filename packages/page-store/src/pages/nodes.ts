import type { Home } from "./home.ts";
import { keyOf, type Ref, sameRef } from "./place.ts";

export const FANOUT = 512;
/** An entry is three float64s: volume, offset and checksum. All zero is a hole. */
export const ENTRY_WORDS = 3;
/** 12 MiB of nodes, which map 32 GiB of 64 KiB pages. As many again may be waiting to be saved. */
export const MAX_CACHED_NODES = 1024;

export interface TreeNode {
  readonly entries: Float64Array;
  /** Children that this node does not know the place of yet. They override their entries. */
  readonly children: (TreeNode | undefined)[];
  /** The one tree that may change it in place. */
  owner: object | undefined;
  /** Set once it is saved, and it never changes after that. */
  ref: Ref | undefined;
}

export function refAt({ entries }: TreeNode, index: number): Ref | undefined {
  const at = index * ENTRY_WORDS;
  const checksum = entries[at + 2]!;
  return checksum ? { volume: entries[at]!, offset: entries[at + 1]!, checksum } : undefined;
}

export function setRefAt({ entries }: TreeNode, index: number, ref: Ref | undefined): void {
  const at = index * ENTRY_WORDS;
  entries[at] = ref?.volume ?? 0;
  entries[at + 1] = ref?.offset ?? 0;
  entries[at + 2] = ref?.checksum ?? 0;
}

interface Cached {
  readonly ref: Ref;
  readonly node: Promise<TreeNode | undefined>;
}

/** Loads and saves tree nodes, and keeps those used last. */
export class Nodes {
  readonly #home: Home;
  readonly #cache = new Map<number, Cached>();
  #newest: Cached | undefined;
  /** How many nodes have been made since all were last saved. */
  unsaved = 0;

  constructor(home: Home) {
    this.#home = home;
  }

  /** Undefined if it is damaged. */
  load(ref: Ref, entryCount: number): Promise<TreeNode | undefined> {
    let cached = this.#cache.get(keyOf(ref));
    if (!cached || !sameRef(cached.ref, ref)) {
      cached = { ref, node: this.#read(ref, entryCount) };
      const forget = (): unknown => this.#cache.delete(keyOf(ref));
      cached.node.then((node) => node ?? forget(), forget);
    }
    if (cached !== this.#newest) this.#remember(cached);
    return cached.node;
  }

  /** Saves the children first, so that their parent can hold their checksums. */
  async save(node: TreeNode): Promise<Ref> {
    if (node.ref) return node.ref;
    await this.saveChildren(node);
    const bytes = new Uint8Array(node.entries.buffer);
    const ref = (await this.#home.save(bytes, bytes.length))[0]!;
    node.ref = ref;
    node.owner = undefined;
    this.#remember({ ref, node: Promise.resolve(node) });
    return ref;
  }

  async saveChildren(node: TreeNode): Promise<void> {
    for (const [index, child] of node.children.entries())
      if (child) setRefAt(node, index, await this.save(child));
    node.children.length = 0;
  }

  async #read(ref: Ref, entryCount: number): Promise<TreeNode | undefined> {
    const entries = new Float64Array(entryCount * ENTRY_WORDS);
    const damaged = (await this.#home.load([ref], new Uint8Array(entries.buffer))) >= 0;
    return damaged ? undefined : { entries, children: [], owner: undefined, ref };
  }

  #remember(cached: Cached): void {
    this.#cache.delete(keyOf(cached.ref));
    this.#cache.set(keyOf(cached.ref), cached);
    this.#newest = cached;
    if (this.#cache.size > MAX_CACHED_NODES) this.#cache.delete(this.#cache.keys().next().value!);
  }
}
