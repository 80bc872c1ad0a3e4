import { homeOf } from "../pages/contents.ts";
import { MAX_RUN_BYTES } from "../pages/home.ts";
import { FANOUT } from "../pages/nodes.ts";
import { isLost } from "../pages/place.ts";
import { continues, type Run, residentOf } from "../pages/read.ts";
import { ignore } from "../pages/tasks.ts";
import type { Handle } from "./handle.ts";

/** A few neighbouring reads are not yet a scan. */
const MIN_STREAK_BYTES = 256 << 10;
/** The window is this many times what has been read in a row. */
const RAMP = 16;

/** Notices a scan through one handle, and has a distant backend fetch ahead of it. */
export class ReadAhead {
  readonly #handle: Handle;
  readonly #maxBytes: number;
  /** Where the last read ended, and how many bytes have been read in a row. */
  #next = 0;
  #streak = 0;
  /** Up to here, bytes have been asked for. */
  #frontier = 0;
  #planning = false;

  constructor(handle: Handle, maxBytes: number) {
    this.#handle = handle;
    this.#maxBytes = maxBytes;
  }

  note(byteOffset: number, byteLength: number): void {
    // Windows with a halo overlap a little.
    const follows = Math.abs(byteOffset - this.#next) <= byteLength / 2;
    this.#streak = follows ? this.#streak + byteLength : 0;
    if (!follows) this.#frontier = 0;
    this.#next = byteOffset + byteLength;
    // It takes two reads in a row to show a scan, unless a large one is at the array's start.
    const least = byteOffset === 0 ? MIN_STREAK_BYTES : Math.max(byteLength, MIN_STREAK_BYTES);
    if (this.#planning || this.#streak <= least) return;
    this.#planning = true;
    // Whatever fails here fails again in the read that needs it.
    this.#handle.engine.gate
      .together(() => this.#plan())
      .catch(ignore)
      .then(() => {
        this.#planning = false;
      });
  }

  async #plan(): Promise<void> {
    const { contents, engine } = this.#handle;
    const { blockBytes, pageCount } = contents;
    const start = (): number => Math.ceil(Math.max(this.#frontier, this.#next) / blockBytes);
    for (let first = start(); first < pageCount; first = start()) {
      const window = Math.min(this.#maxBytes, RAMP * this.#streak);
      const count = Math.ceil(Math.min(MAX_RUN_BYTES, window / 3) / blockBytes);
      const end = Math.min(pageCount, first + count);
      if (this.#streak === 0 || end * blockBytes > this.#next + window) return;
      // The tree's leaves are fetched further ahead still, so that this does not wait for them.
      for (const page of [end + FANOUT, end + 2 * FANOUT])
        if (page < pageCount && window >= Math.min(this.#maxBytes, (FANOUT / 2) * blockBytes))
          engine.gate.together(() => this.#handle.contents.locate(page, page + 1)).catch(ignore);
      const sources = await contents.locate(first, end);
      // A read that came during the wait fetches its own pages.
      if (first !== start()) continue;
      const runs: Run[] = [];
      for (const [at, source] of sources.entries()) {
        const ref = residentOf(contents, source) ? undefined : homeOf(source);
        if (!ref || isLost(ref)) continue;
        if (runs.length > 0 && continues(runs.at(-1)!, first + at, ref, blockBytes))
          runs.at(-1)!.refs.push(ref);
        else runs.push({ first: first + at, refs: [ref] });
      }
      // The last run may go on past this batch. Left for the next, it is one request and not two.
      const left = runs.length > 1 ? runs.pop() : undefined;
      for (const run of runs) {
        if (!engine.backend.expect!(run.refs[0]!, run.refs.length * blockBytes)) return;
        this.#frontier = (run.first + run.refs.length) * blockBytes;
      }
      this.#frontier = (left?.first ?? end) * blockBytes;
    }
  }
}
