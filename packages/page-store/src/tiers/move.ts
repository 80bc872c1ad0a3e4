import { type Contents, homeOf } from "../pages/contents.ts";
import { readBytes, residentOf } from "../pages/read.ts";
import type { Storage } from "../pages/storage.ts";
import { ignore } from "../pages/tasks.ts";
import { RANKS, Resident, type Shelf, type Slot } from "./shelf.ts";
import { FRESH_SCORE } from "./tiers.ts";
import { unlessFull } from "./unless-full.ts";

/** Moves pages between tiers as their scores ask. Pages that would only fit by losing another stay where they are. */
export class Mover {
  readonly #storage: Pick<Storage, "home" | "tiers">;
  /** Pages are placed one at a time, since each may push out any other. Their reads overlap. */
  #placing: Promise<unknown> = Promise.resolve();

  constructor(storage: Pick<Storage, "home" | "tiers">) {
    this.#storage = storage;
  }

  /** No other call may be using those pages of these contents. */
  async rescore(contents: Contents, first: number, end: number, score: number): Promise<void> {
    const { blockBytes } = contents;
    const { home, tiers } = this.#storage;
    const sources = await contents.locate(first, end);
    const fits = (shelf: Shelf): boolean =>
      shelf.usedBytes + blockBytes <= shelf.tier.capacityBytes || shelf.victim(score, false) !== undefined;
    const fetches =
      this.#allowed(score).some(fits) && sources.some((source) => source && !residentOf(contents, source));
    await home.scratch.lend((end - first) * blockBytes, async (bytes) => {
      if (fetches) await readBytes(contents, first * blockBytes, bytes, { cached: true }, false);
      await this.#inTurn(async () => {
        for (const [at, source] of sources.entries()) {
          let resident = residentOf(contents, source);
          if (!resident && source && fetches) {
            resident = new Resident(blockBytes, score, contents.name);
            resident.home = homeOf(source);
          }
          if (!resident) continue;
          resident.score = score;
          tiers.touch(resident);
          const fetched = fetches ? bytes.subarray(at * blockBytes, (at + 1) * blockBytes) : undefined;
          await this.#place(resident, first + at, fetched);
        }
      });
    });
  }

  /** Room for a fresh page, if its best tier is in memory. The page that was used longest ago may have to move down. */
  async reserveMemory(byteLength: number): Promise<Slot | undefined> {
    const [shelf] = this.#allowed(FRESH_SCORE);
    if (!shelf?.tier.view) return undefined;
    const newcomer = { byteLength, score: FRESH_SCORE + 1 / RANKS };
    return shelf.reserve(byteLength) ?? this.#inTurn(() => this.#makeRoom(shelf, newcomer));
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const placed = this.#placing.then(work);
    this.#placing = placed.catch(ignore);
    return placed;
  }

  #allowed(score: number): Shelf[] {
    return this.#storage.tiers.shelves.filter((shelf) => score > 0 && shelf.score <= score);
  }

  async #place(resident: Resident, page: number, fetched?: Uint8Array): Promise<void> {
    await pinning(resident, async () => {
      for (const shelf of this.#allowed(resident.score)) {
        if (shelf === resident.slot?.shelf) return;
        const slot = await this.#makeRoom(shelf, resident);
        if (slot) return this.#moveTo(resident, slot, page, fetched);
      }
      await this.#leave(resident, page);
    });
  }

  async #makeRoom(
    shelf: Shelf,
    { byteLength, score }: Pick<Resident, "byteLength" | "score">,
  ): Promise<Slot | undefined> {
    if (byteLength > shelf.tier.capacityBytes) return undefined;
    for (;;) {
      const slot = shelf.reserve(byteLength);
      const victim = slot ? undefined : shelf.victim(score, false);
      if (!victim) return slot;
      await pinning(victim, async () => {
        const lower = this.#storage.tiers.reserve(victim.byteLength, victim.score, shelf);
        if (lower) await this.#moveTo(victim, lower, -1).catch(unlessFull);
        if (victim.slot?.shelf === shelf) await this.#leave(victim, -1);
      });
      if (victim.slot?.shelf === shelf) return undefined;
    }
  }

  /** Sends it home, or failing that, from a GPU to any tier with room. */
  async #leave(resident: Resident, page: number): Promise<void> {
    const { tiers } = this.#storage;
    try {
      if (resident.slot && !resident.home) await tiers.sendHome([resident], [page]);
      tiers.drop(resident);
    } catch (error) {
      unlessFull(error);
      const shelf = resident.slot?.shelf;
      const slot = shelf?.tier.kind === "gpu" && tiers.reserveAnywhere(resident.byteLength);
      if (slot) await this.#moveTo(resident, slot, page);
    }
  }

  async #moveTo(resident: Resident, slot: Slot, page: number, fetched?: Uint8Array): Promise<void> {
    const { home, tiers } = this.#storage;
    await home.scratch.lend(resident.byteLength, async (bytes) => {
      let loaded = fetched !== undefined;
      try {
        loaded ||= await tiers.load(resident, bytes, page);
      } finally {
        if (!loaded) slot.shelf.release(slot);
      }
      if (loaded) await tiers.fill(resident, slot, fetched ?? bytes);
    });
    // It may have been overwritten on the way.
    if (!resident.home && resident.owners === 0) tiers.drop(resident);
  }
}

/** A pinned page is not written in place, and not chosen as a victim. */
async function pinning({ slot }: Resident, work: () => Promise<void>): Promise<void> {
  if (slot) slot.users++;
  try {
    await work();
  } finally {
    slot?.shelf.release(slot);
  }
}
