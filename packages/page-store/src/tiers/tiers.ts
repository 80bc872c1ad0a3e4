import { ArrayError } from "@spillway/core";
import type { Home } from "../pages/home.ts";
import { checksumOf, keyOf, type Ref, sameRef } from "../pages/place.ts";
import { Ghosts } from "./ghosts.ts";
import { Resident, Shelf, type Slot } from "./shelf.ts";
import type { Tier } from "./tier.ts";

/** The score of a page that has just been written or fetched. */
export const FRESH_SCORE = 0.5;

/** Decides which tier a page goes to, and knows which pages the tiers hold. */
export class Tiers {
  /** From the highest score down. */
  readonly shelves: readonly Shelf[];
  readonly #home: Home;
  /** Residents that have both a slot and a home. */
  readonly #copies = new Map<number, Resident>();
  readonly #ghosts: Ghosts;

  constructor(tiers: readonly Tier[], home: Home) {
    this.shelves = tiers.map((tier) => new Shelf(tier)).sort((a, b) => b.score - a.score);
    this.#home = home;
    this.#ghosts = new Ghosts(tiers.reduce((sum, { capacityBytes }) => sum + capacityBytes, 0));
  }

  copyOf(ref: Ref): Resident | undefined {
    const copy = this.#copies.get(keyOf(ref));
    return copy && sameRef(copy.home, ref) ? copy : undefined;
  }

  /** Room in the best tier that the score allows. If all are full, it drops copies that score no higher. */
  reserve(byteLength: number, score: number, except?: Shelf): Slot | undefined {
    for (let dropping = 0; dropping < 2; dropping++) {
      for (const shelf of this.shelves) {
        if (shelf.score > score || score === 0 || shelf === except) continue;
        const slot = dropping ? this.#dropCopiesFor(shelf, byteLength, score) : shelf.reserve(byteLength);
        if (slot) return slot;
      }
    }
    return undefined;
  }

  /** For when the home is full too. */
  reserveAnywhere(byteLength: number, except?: Shelf): Slot | undefined {
    for (const shelf of this.shelves) {
      const slot = shelf.tier.kind !== "gpu" && shelf !== except && this.#dropCopiesFor(shelf, byteLength, 1);
      if (slot) return slot;
    }
    return undefined;
  }

  /** Writes the page to a reserved slot, which takes the place of any that it had. A failure frees the slot. */
  async fill(resident: Resident, slot: Slot, from: Uint8Array): Promise<void> {
    const { shelf, offset } = slot;
    try {
      if (!shelf.tier.view) resident.checksum = resident.home?.checksum ?? checksumOf(from);
      await shelf.tier.write(offset, from);
    } catch (error) {
      shelf.release(slot);
      throw error;
    }
    this.drop(resident);
    resident.slot = slot;
    this.#file(resident);
  }

  /** Keeps copies of pages that were read from their home, where there is room. A tier that fails goes without. */
  async keep(refs: readonly Ref[], bytes: Uint8Array, arrayName: string): Promise<void> {
    const size = bytes.length / refs.length;
    const free = this.shelves.filter(({ tier }) => !tier.busy?.());
    const slots = refs.map((ref) => (this.copyOf(ref) ? undefined : this.#admit(ref, size, free)));
    for (let first = 0, end = 1; first < slots.length; end++) {
      const [last, next] = [slots[end - 1], slots[end]];
      if (last && next?.shelf === last.shelf && next.offset === last.offset + size) continue;
      const start = slots[first];
      const kept =
        start &&
        (await succeeds(() =>
          start.shelf.tier.write(start.offset, bytes.subarray(first * size, end * size)),
        ));
      for (; first < end; first++) {
        const slot = slots[first];
        const home = refs[first]!;
        if (kept)
          this.#file(
            Object.assign(new Resident(size, FRESH_SCORE, arrayName), {
              slot,
              home,
              checksum: home.checksum,
            }),
          );
        else slot?.shelf.release(slot);
      }
    }
  }

  /** The page's own memory, if its tier has that. It is valid until the next wait. */
  view({ slot, byteLength }: Resident): Uint8Array | undefined {
    return slot?.shelf.tier.view?.(slot.offset, byteLength);
  }

  touch(resident: Resident): void {
    resident.slot?.shelf.enlist(resident);
  }

  /** Reads a whole page from its slot. False means that it must come from its home. */
  async load(resident: Resident, into: Uint8Array, page: number): Promise<boolean> {
    const { slot, checksum, arrayName } = resident;
    if (!slot) return false;
    const { tier } = slot.shelf;
    slot.users++;
    try {
      await tier.read(slot.offset, into);
      if (tier.view || checksumOf(into) === checksum) return true;
      const message = `Page ${page} of array ${JSON.stringify(arrayName)} came back damaged from the ${tier.kind} tier. Write it again, or go back to the last commit.`;
      throw new ArrayError("CORRUPT", message, { array: arrayName, page, tier: tier.kind });
    } catch (error) {
      if (!resident.home) throw error;
      this.drop(resident);
      return false;
    } finally {
      slot.shelf.release(slot);
    }
  }

  /** Gives homes to pages of one size, in one write. They keep their slots. */
  async sendHome(residents: readonly Resident[], pages: readonly number[]): Promise<void> {
    const size = residents[0]!.byteLength;
    const refs = await this.#home.scratch.lend(residents.length * size, async (bytes) => {
      for (const [at, resident] of residents.entries())
        await this.load(resident, bytes.subarray(at * size, (at + 1) * size), pages[at]!);
      return this.#home.save(bytes, size);
    });
    for (const [at, resident] of residents.entries()) {
      resident.home = refs[at]!;
      this.#file(resident);
    }
  }

  disown(resident: Resident): void {
    if (--resident.owners === 0 && !resident.home) this.drop(resident);
  }

  /** Frees its slot. */
  drop(resident: Resident | undefined): void {
    if (!resident?.slot) return;
    if (resident.home && this.copyOf(resident.home) === resident) this.#copies.delete(keyOf(resident.home));
    resident.slot.shelf.delist(resident);
    resident.slot.shelf.release(resident.slot);
    resident.slot = undefined;
  }

  dropCopies(isDead: (copy: Resident) => boolean): void {
    for (const copy of this.#copies.values()) if (isDead(copy)) this.drop(copy);
  }

  /** While some tier is busy, a page that is read for the first time gets only unused room in the others. */
  #admit(ref: Ref, byteLength: number, free: readonly Shelf[]): Slot | undefined {
    if (free.length === this.shelves.length || this.#ghosts.has(ref))
      return this.reserve(byteLength, FRESH_SCORE);
    for (const shelf of free) {
      const slot = shelf.score <= FRESH_SCORE && shelf.reserve(byteLength);
      if (slot) return slot;
    }
    this.#ghosts.add(ref, byteLength);
    return undefined;
  }

  #file(resident: Resident): void {
    if (!resident.slot) return;
    resident.slot.shelf.enlist(resident);
    if (!resident.home) return;
    this.drop(this.#copies.get(keyOf(resident.home)));
    this.#copies.set(keyOf(resident.home), resident);
  }

  #dropCopiesFor(shelf: Shelf, byteLength: number, score: number): Slot | undefined {
    if (byteLength > shelf.tier.capacityBytes) return undefined;
    for (;;) {
      const slot = shelf.reserve(byteLength);
      const victim = slot ? undefined : shelf.victim(score, true);
      if (!victim) return slot;
      this.drop(victim);
    }
  }
}

async function succeeds(work: () => Promise<void>): Promise<boolean> {
  try {
    await work();
    return true;
  } catch {
    return false;
  }
}
