import { keyOf, type Ref } from "../pages/place.ts";

/** The pages that were lately read and not kept: at least the last `spanBytes` of them, and at most twice that. */
export class Ghosts {
  readonly #spanBytes: number;
  #newer = new Set<number>();
  #older = new Set<number>();
  #newerBytes = 0;

  constructor(spanBytes: number) {
    this.#spanBytes = spanBytes;
  }

  has(ref: Ref): boolean {
    return this.#newer.has(keyOf(ref)) || this.#older.has(keyOf(ref));
  }

  add(ref: Ref, byteLength: number): void {
    this.#newer.add(keyOf(ref));
    this.#newerBytes += byteLength;
    if (this.#newerBytes < this.#spanBytes) return;
    this.#older = this.#newer;
    this.#newer = new Set();
    this.#newerBytes = 0;
  }
}
