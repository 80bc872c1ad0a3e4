import { createRangeAllocator, type RangeAllocator } from "@spillway/slab-alloc";
import { type Ref, SECTOR_BYTES } from "../pages/place.ts";
import { scoreOf, type Tier } from "./tier.ts";

/** Scores closer together than a thousandth rank as equal. */
export const RANKS = 1000;

export interface Slot {
  readonly shelf: Shelf;
  readonly offset: number;
  /** One for the resident, and one for each transfer. The bytes are freed at 0. */
  users: number;
}

/** A page that is, or was, in a tier. It has a slot, a home or both. */
export class Resident {
  readonly byteLength: number;
  readonly arrayName: string;
  score: number;
  slot: Slot | undefined;
  home: Ref | undefined;
  /** Of its bytes, if its tier has no view. */
  checksum = 0;
  /** How many arrays know the page by this object, because it had no home when they got it. */
  owners = 0;
  /** Its neighbours in the ring of its rank, which runs from the least recently used. */
  older: Resident = this;
  newer: Resident = this;

  constructor(byteLength: number, score: number, arrayName: string) {
    this.byteLength = byteLength;
    this.score = score;
    this.arrayName = arrayName;
  }
}

/** A tier's space, and its pages in the order in which they would leave. */
export class Shelf {
  readonly tier: Tier;
  readonly score: number;
  usedBytes = 0;
  readonly #space: RangeAllocator | undefined;
  /** Each ring's head, by rank: for pages that have a home, and for those that have none. */
  readonly #rings = { copies: new Map<number, Resident>(), homeless: new Map<number, Resident>() };

  constructor(tier: Tier) {
    this.tier = tier;
    this.score = scoreOf(tier);
    if (tier.capacityBytes >= SECTOR_BYTES)
      this.#space = createRangeAllocator({ capacity: tier.capacityBytes, granularity: SECTOR_BYTES });
  }

  reserve(byteLength: number): Slot | undefined {
    if (this.usedBytes + byteLength > this.tier.capacityBytes) return undefined;
    const offset = this.#space?.tryAlloc(byteLength);
    if (offset === undefined) return undefined;
    this.usedBytes += byteLength;
    return { shelf: this, offset, users: 1 };
  }

  release(slot: Slot): void {
    if (--slot.users > 0) return;
    this.usedBytes -= this.#space!.sizeOf(slot.offset);
    this.#space!.free(slot.offset);
  }

  /** Makes it the last of its rank to leave. */
  enlist(resident: Resident): void {
    this.delist(resident);
    const rings = resident.home ? this.#rings.copies : this.#rings.homeless;
    const rank = Math.round(resident.score * RANKS);
    if (!rings.has(rank)) rings.set(rank, new Resident(0, 0, ""));
    const head = rings.get(rank)!;
    resident.newer = head;
    resident.older = head.older;
    head.older.newer = resident;
    head.older = resident;
  }

  delist(resident: Resident): void {
    resident.older.newer = resident.newer;
    resident.newer.older = resident.older;
    resident.older = resident.newer = resident;
  }

  /** The idle page to push out for one of that score: a lower-scored one, or with `copiesOnly` also an equal. */
  victim(score: number, copiesOnly: boolean): Resident | undefined {
    let limit = Math.round(score * RANKS) + (copiesOnly ? 1 : 0);
    let victim: Resident | undefined;
    for (const rings of copiesOnly ? [this.#rings.copies] : Object.values(this.#rings)) {
      for (const [rank, head] of rings) {
        if (rank >= limit) continue;
        let idle = head.newer;
        while (idle !== head && idle.slot!.users > 1) idle = idle.newer;
        if (idle === head) continue;
        victim = idle;
        limit = rank;
      }
    }
    return victim;
  }
}
