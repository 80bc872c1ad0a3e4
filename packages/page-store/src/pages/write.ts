import type { IoOptions } from "@spillway/core";
import { moveBytes } from "#platform";
import { Resident, type Slot } from "../tiers/shelf.ts";
import { FRESH_SCORE } from "../tiers/tiers.ts";
import { unlessFull } from "../tiers/unless-full.ts";
import { type Contents, homeOf, type Source } from "./contents.ts";
import { MAX_RUN_BYTES } from "./home.ts";
import type { Ref } from "./place.ts";
import { countWhile, type Ranges } from "./ranges.ts";
import { readBytes } from "./read.ts";

/** Writes that overlap in time take turns at the file by this much, so it is also the most that a scan reads at once. */
const LOCAL_RUN_BYTES = 2 << 20;

/** Shorter parts are copied by a loop, which costs less than making views of them. */
const MIN_VIEW_BYTES = 64;

/** New bytes for an array. */
export interface Patch {
  /** Where `from` starts in the array. */
  readonly byteOffset: number;
  readonly from: Uint8Array;
  /** The array's bytes that it replaces. They leave out no page between the first and the last. */
  readonly ranges: Ranges;
}

/**
 * Writes all of the patch or, if it rejects, none: every new page is stored first, and then they replace the old
 * ones in one tick, which also calls `installed`. No other call may be using those pages of these contents.
 */
export async function writeBytes(
  contents: Contents,
  patch: Patch,
  options?: IoOptions,
  installed?: () => void,
): Promise<void> {
  const first = Math.floor(patch.ranges[0]! / contents.blockBytes);
  const old = await contents.locate(first, Math.ceil(patch.ranges.at(-1)! / contents.blockBytes));
  const write = new Write(contents, patch, first, old, options);
  try {
    await write.stage();
    await write.install(installed);
  } finally {
    write.release();
  }
}

class Write {
  readonly #contents: Contents;
  readonly #patch: Patch;
  readonly #options: IoOptions | undefined;
  readonly #first: number;
  readonly #old: readonly Source[];
  /** For each page: its new home, its new resident, or the old one if that is to be changed in place. */
  readonly #staged: (Ref | Resident)[] = [];
  readonly #pinned: Slot[] = [];

  constructor(contents: Contents, patch: Patch, first: number, old: Source[], options?: IoOptions) {
    this.#contents = contents;
    this.#patch = patch;
    this.#options = options;
    this.#first = first;
    this.#old = old;
  }

  async stage(): Promise<void> {
    const { blockBytes, storage } = this.#contents;
    const runBytes = storage.home.backend.shared ? MAX_RUN_BYTES : LOCAL_RUN_BYTES;
    let homeward = 0;
    for (let at = 0; at < this.#old.length; at++) {
      const old = this.#old[at];
      const inPlace = isPrivate(old) && old.score === FRESH_SCORE;
      // A page that is changed in part may well be again, and only in memory does that not cost the whole page.
      let slot =
        !inPlace && old && this.#keepsOld(at) ? await storage.mover.reserveMemory(blockBytes) : undefined;
      if (!inPlace) slot ??= storage.tiers.reserve(blockBytes, FRESH_SCORE);
      if (inPlace) {
        // A pinned page is never moved.
        old.slot!.users++;
        this.#pinned.push(old.slot!);
        this.#staged[at] = old;
      } else if (slot) await this.#toTier(at, slot).catch(unlessFull);
      const joins = !this.#staged[at] && (at - homeward) * blockBytes < runBytes;
      if (joins) continue;
      await this.#toHome(homeward, at);
      homeward = this.#staged[at] ? at + 1 : at;
    }
    await this.#toHome(homeward, this.#old.length);
  }

  async install(installed: (() => void) | undefined): Promise<void> {
    const contents = this.#contents;
    const { tiers } = contents.storage;
    const inTree = this.#staged.some((staged) => !(staged instanceof Resident));
    const setRef = inTree ? await contents.tree.edit(this.#first, this.#first + this.#old.length) : undefined;
    for (const [at, staged] of this.#staged.entries()) {
      const old = this.#old[at];
      const oldHome = homeOf(old);
      if (oldHome) tiers.drop(tiers.copyOf(oldHome));
      if (staged === old) this.#copyPart(at, tiers.view(old as Resident)!);
      else if (staged instanceof Resident) contents.setPending(this.#first + at, staged);
      else {
        setRef!(this.#first + at, staged);
        contents.setPending(this.#first + at, undefined);
      }
    }
    installed?.();
  }

  release(): void {
    for (const slot of this.#pinned) slot.shelf.release(slot);
    for (const [at, staged] of this.#staged.entries())
      if (staged instanceof Resident && staged !== this.#old[at]) this.#contents.storage.tiers.disown(staged);
  }

  async #toTier(at: number, slot: Slot): Promise<void> {
    const { blockBytes, storage, name } = this.#contents;
    const resident = new Resident(blockBytes, FRESH_SCORE, name);
    slot.users++;
    let handedOver = false;
    try {
      await this.#withPages(at, at + 1, !slot.shelf.tier.view, (bytes) => {
        handedOver = true;
        return storage.tiers.fill(resident, slot, bytes);
      });
    } finally {
      if (!handedOver) slot.shelf.release(slot);
      // Until the write ends it stays pinned, since no array knows of it yet.
      if (resident.slot) this.#pinned.push(slot);
      else slot.shelf.release(slot);
    }
    resident.owners++;
    this.#staged[at] = resident;
  }

  async #toHome(start: number, end: number): Promise<void> {
    if (start >= end) return;
    const { blockBytes, storage } = this.#contents;
    try {
      const refs = await this.#withPages(start, end, true, (bytes) =>
        storage.home.save(bytes, blockBytes, this.#options),
      );
      for (const [at, ref] of refs.entries()) this.#staged[start + at] = ref;
    } catch (error) {
      unlessFull(error);
      if (end - start > 1) for (let at = start; at < end; at++) await this.#toHome(at, at + 1);
      else {
        const slot = storage.tiers.reserveAnywhere(blockBytes);
        if (!slot) throw error;
        await this.#toTier(start, slot);
      }
    }
  }

  /** Lends the new bytes of whole pages. With `steady`, no other thread can change them under their checksum. */
  async #withPages<T>(
    start: number,
    end: number,
    steady: boolean,
    use: (bytes: Uint8Array) => Promise<T>,
  ): Promise<T> {
    this.#options?.signal?.throwIfAborted();
    const { blockBytes, byteLength, storage } = this.#contents;
    const { from, byteOffset } = this.#patch;
    const [low, high] = [this.#offsetOf(start), this.#offsetOf(end)];
    if (this.#covers(low, high) && (!steady || from.buffer instanceof ArrayBuffer))
      return use(from.subarray(low - byteOffset, high - byteOffset));
    return storage.home.scratch.lend(high - low, async (bytes) => {
      for (let at = start; at < end; at++) {
        const page = bytes.subarray((at - start) * blockBytes, (at - start + 1) * blockBytes);
        const pageOffset = this.#offsetOf(at);
        if (this.#keepsOld(at))
          await readBytes(this.#contents, pageOffset, page, { ...this.#options, cached: true }, false);
        else if (pageOffset + blockBytes > byteLength) page.fill(0, byteLength - pageOffset);
        this.#copyPart(at, page);
      }
      return use(bytes);
    });
  }

  #offsetOf(at: number): number {
    return (this.#first + at) * this.#contents.blockBytes;
  }

  /** The index of the first edge of the patch's ranges that lies past this byte. */
  #edgeAfter(byteOffset: number): number {
    const { ranges } = this.#patch;
    return countWhile(ranges.length, (index) => ranges[index]! <= byteOffset);
  }

  #covers(low: number, high: number): boolean {
    const edge = this.#edgeAfter(low);
    return edge % 2 === 1 && this.#patch.ranges[edge]! >= high;
  }

  /** Whether the patch leaves some of the page as it was, beside the padding at the array's end. */
  #keepsOld(at: number): boolean {
    return !this.#covers(this.#offsetOf(at), Math.min(this.#offsetOf(at + 1), this.#contents.byteLength));
  }

  #copyPart(at: number, page: Uint8Array): void {
    const { from, byteOffset, ranges } = this.#patch;
    const low = this.#offsetOf(at);
    const shift = low - byteOffset;
    for (
      let edge = this.#edgeAfter(low) & ~1;
      edge < ranges.length && ranges[edge]! < low + page.length;
      edge += 2
    ) {
      const start = Math.max(0, ranges[edge]! - low);
      const end = Math.min(page.length, ranges[edge + 1]! - low);
      if (end - start >= MIN_VIEW_BYTES) moveBytes(from.subarray(shift + start, shift + end), page, start);
      else for (let byte = start; byte < end; byte++) page[byte] = from[shift + byte]!;
    }
  }
}

/** In memory, and nobody else's: not a snapshot's, a commit's or a transfer's. */
function isPrivate(source: Source): source is Resident {
  if (!(source instanceof Resident) || source.home || source.owners > 1) return false;
  return source.slot!.users === 1 && source.slot!.shelf.tier.view !== undefined;
}
