import { ElementSets, type Extent, gapsIn } from "./element-sets.ts";
import type { Geometry } from "./geometry.ts";
import { type Allocate, PageTable } from "./page-table.ts";

/** The frame has a page, and may be pinned. The owner clears this before it looks at other threads' pins. */
export const MAPPED = 1;
/** Every element is there. Without this, only the dirty and held ones are. */
export const VALID = 2;
/** The owner is copying into the frame. It sets this before it looks at `held`, and writers do the reverse. */
export const FILLING = 4;

/** The most that `uses` counts to. */
const MAX_USES = 4;

/** What every thread knows of the frames. Only the owner's PageCache changes which page is where. */
export class FrameTable {
  readonly pages: PageTable;
  readonly flags: Int32Array;
  /** 0 for a page that was read ahead, 1 after its first use, and more once it is reused. Races only blur it. */
  readonly uses: Uint8Array;
  /** Elements that are newer than the array's. */
  readonly dirty: ElementSets;
  /** Elements under an open write hold. They stay dirty through a write-back, and no load touches them. */
  readonly held: ElementSets;
  readonly #geometry: Geometry;
  #lastUsedPage = -1;

  constructor(frameCount: number, geometry: Geometry, allocate: Allocate) {
    this.pages = new PageTable(frameCount, allocate);
    this.flags = new Int32Array(allocate(4 * frameCount));
    this.uses = new Uint8Array(allocate(frameCount));
    this.dirty = new ElementSets(frameCount, geometry.pageLength, allocate);
    this.held = new ElementSets(frameCount, geometry.pageLength, allocate);
    this.#geometry = geometry;
  }

  has(frame: number, flags: number): boolean {
    return (Atomics.load(this.flags, frame) & flags) === flags;
  }

  set(frame: number, flags: number): void {
    Atomics.or(this.flags, frame, flags);
  }

  unset(frame: number, flags: number): void {
    Atomics.and(this.flags, frame, ~flags);
    if (flags & FILLING) Atomics.notify(this.flags, frame);
  }

  /** Uses of one page in a row count once, so that a scan in small steps does not look like reuse. */
  use(frame: number, page: number, scanning: boolean): void {
    const uses = this.uses[frame]!;
    const again = !scanning && page !== this.#lastUsedPage && uses < MAX_USES;
    if (again || uses === 0) this.uses[frame] = uses + 1;
    this.#lastUsedPage = page;
  }

  /** Where an extent ends in the sets. One that reaches the array's end takes the rest of the frame with it. */
  setEnd(page: number, end: number): number {
    return end === this.#geometry.lengthOf(page) ? this.#geometry.pageLength : end;
  }

  /** The parts of an extent that no thread has written. `held` is read first, since a release moves from it. */
  unwritten(frame: number, start: number, end: number): Extent[] {
    return gapsIn([...this.held.list(frame, start, end), ...this.dirty.list(frame, start, end)], start, end);
  }
}
