import { RangeMap } from "../range-map.ts";

const MIN_SWEEP_RUNS = 64;

/** The epoch in which one lane last read, or last wrote, each byte of one buffer. */
export class Uses extends RangeMap<number> {
  #newest = 0;
  #sweepAt = MIN_SWEEP_RUNS;
  // The last answer is kept, so that commands which all read one range of many runs scan it only once.
  #askedStart = 0;
  #askedEnd = 0;
  #answer = 0;

  /** Epochs never go down. Those up to `retired` no longer matter to anyone. */
  record(start: number, end: number, epoch: number, retired: number): void {
    if (this.runs.length >= this.#sweepAt) {
      this.runs = this.runs.filter((run) => run.value > retired);
      this.#sweepAt = Math.max(MIN_SWEEP_RUNS, 2 * this.runs.length);
    }
    this.#newest = epoch;
    if (start < this.#askedEnd && this.#askedStart < end) this.#answer = epoch;
    this.set(start, end, epoch);
  }

  override delete(start: number, end: number): void {
    if (start < this.#askedEnd && this.#askedStart < end) this.#askedEnd = 0;
    super.delete(start, end);
  }

  /** The latest epoch in a range that is not empty, if it is above `floor`, and otherwise 0. */
  latestAbove(floor: number, start: number, end: number): number {
    if (this.#newest <= floor) return 0;
    if (start !== this.#askedStart || end !== this.#askedEnd) {
      const { runs } = this;
      let latest = 0;
      for (let index = this.firstAfter(start); index < runs.length && latest < this.#newest; index++) {
        const run = runs[index]!;
        if (run.start >= end) break;
        if (run.value > latest) latest = run.value;
      }
      this.#askedStart = start;
      this.#askedEnd = end;
      this.#answer = latest;
    }
    return this.#answer > floor ? this.#answer : 0;
  }
}
