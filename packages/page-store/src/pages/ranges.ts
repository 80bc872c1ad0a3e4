/** Sorted ranges that do not touch, flat: start, end, start, end… */
export type Ranges = readonly number[];

/** Stands for an array as a whole: it was deleted, restored or made as a copy. */
export const EVERYTHING: Ranges = [0, Number.MAX_SAFE_INTEGER];

export function isEverything(ranges: Ranges): boolean {
  return ranges[1] === EVERYTHING[1];
}

export function* pairs(ranges: Ranges): Generator<[start: number, end: number]> {
  for (let at = 0; at < ranges.length; at += 2) yield [ranges[at]!, ranges[at + 1]!];
}

/** Sorts and joins flat ranges that may be empty, overlap or touch. */
export function normalize(loose: readonly number[]): Ranges {
  const joined: number[] = [];
  for (const [start, end] of [...pairs(loose)].sort((a, b) => a[0] - b[0])) {
    if (start >= end) continue;
    if (start <= joined.at(-1)!) joined[joined.length - 1] = Math.max(joined.at(-1)!, end);
    else joined.push(start, end);
  }
  return joined;
}

function combine(a: Ranges, b: Ranges, keeps: (inA: boolean, inB: boolean) => boolean): Ranges {
  const result: number[] = [];
  let passedA = 0;
  let passedB = 0;
  while (passedA < a.length || passedB < b.length) {
    const edge = Math.min(a[passedA] ?? Infinity, b[passedB] ?? Infinity);
    if (a[passedA] === edge) passedA++;
    if (b[passedB] === edge) passedB++;
    if (keeps(passedA % 2 === 1, passedB % 2 === 1) !== (result.length % 2 === 1)) result.push(edge);
  }
  return result;
}

export function intersect(a: Ranges, b: Ranges): Ranges {
  return combine(a, b, (inA, inB) => inA && inB);
}

export function subtract(a: Ranges, b: Ranges): Ranges {
  return combine(a, b, (inA, inB) => inA && !inB);
}

export function contains(ranges: Ranges, at: number): boolean {
  return countWhile(ranges.length, (index) => ranges[index]! <= at) % 2 === 1;
}

/** The first index at which a test that holds for a prefix fails. */
export function countWhile(length: number, holds: (index: number) => boolean): number {
  let low = 0;
  for (let high = length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The pages that byte ranges touch. */
export function pagesUnder(bytes: Ranges, pageBytes: number): Ranges {
  return normalize(bytes.map((edge, at) => (at % 2 ? Math.ceil : Math.floor)(edge / pageBytes)));
}

export function* piecesOf(ranges: Ranges, maxLength: number): Generator<[start: number, end: number]> {
  for (const [start, end] of pairs(ranges))
    for (let at = start; at < end; at += maxLength) yield [at, Math.min(end, at + maxLength)];
}

/** Collects ranges in any order, and sorts them only when they have doubled. */
export class RangeLog {
  #loose: number[] = [];
  #sortedLength = 0;

  constructor(ranges: Ranges = []) {
    this.reset(ranges);
  }

  reset(ranges: Ranges): void {
    this.#loose = [...ranges];
    this.#sortedLength = ranges.length;
  }

  add(start: number, end: number): void {
    if (this.#loose.at(-1) === start && this.#loose.length > this.#sortedLength)
      this.#loose[this.#loose.length - 1] = end;
    else if (this.#loose.push(start, end) > 2 * this.#sortedLength + 1024) this.#sort();
  }

  get ranges(): Ranges {
    if (this.#loose.length > this.#sortedLength) this.#sort();
    return [...this.#loose];
  }

  #sort(): void {
    this.reset(normalize(this.#loose));
  }
}
