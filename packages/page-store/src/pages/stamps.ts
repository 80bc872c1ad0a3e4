import { countWhile, pairs, type Ranges } from "./ranges.ts";

/** `live` is 0 once the bytes have been written since. */
export type Stamp = readonly [start: number, end: number, generation: number, live: 0 | 1];

/** The last generation that each byte of an array was stamped with. */
export class Stamps {
  #list: Stamp[];

  constructor(list: readonly Stamp[] = []) {
    this.#list = [...list];
  }

  get list(): readonly Stamp[] {
    return this.#list;
  }

  set(start: number, end: number, generation: number): void {
    this.#replace(start, end, [[start, end, generation, 1]]);
  }

  /** Notes a write, and says whether it ended a generation. */
  end(start: number, end: number): boolean {
    if (this.#list.length === 0) return false;
    const stamps = this.#within(start, end);
    if (!stamps.some((stamp) => stamp[3])) return false;
    const ended = stamps.map(([from, to, generation]): Stamp => [from, to, generation, 0]);
    this.#replace(start, end, ended);
    return true;
  }

  takeFrom(source: Stamps, ranges: Ranges): void {
    if (this.#list.length + source.#list.length === 0) return;
    for (const [start, end] of pairs(ranges)) this.#replace(start, end, source.#within(start, end));
  }

  /** Whether all the bytes are that generation, or else a stamp that shows it has come and gone. */
  test(ranges: Ranges, generation: number): boolean | Stamp {
    let missingBytes = 0;
    for (const [start, end] of pairs(ranges)) {
      missingBytes += end - start;
      for (const stamp of this.#within(start, end)) {
        if (stamp[2] < generation) continue;
        if (stamp[2] > generation || !stamp[3]) return stamp;
        missingBytes -= stamp[1] - stamp[0];
      }
    }
    return missingBytes === 0;
  }

  #within(start: number, end: number): Stamp[] {
    const list = this.#list;
    const first = countWhile(list.length, (at) => list[at]![1] <= start);
    const after = countWhile(list.length, (at) => list[at]![0] < end);
    return list
      .slice(first, after)
      .map(([from, to, generation, live]) => [Math.max(from, start), Math.min(to, end), generation, live]);
  }

  #replace(start: number, end: number, stamps: readonly Stamp[]): void {
    const list = this.#list;
    // Neighbours that only touch are taken too, so that equal ones join.
    const first = countWhile(list.length, (at) => list[at]![1] < start);
    const after = countWhile(list.length, (at) => list[at]![0] <= end);
    const before = first < after ? this.#within(Math.min(list[first]![0], start), start) : [];
    const behind = first < after ? this.#within(end, Math.max(list[after - 1]![1], end)) : [];
    const joined: Stamp[] = [];
    for (const stamp of [...before, ...stamps, ...behind]) {
      if (stamp[0] >= stamp[1]) continue;
      const last = joined.at(-1);
      if (last?.[1] === stamp[0] && last[2] === stamp[2] && last[3] === stamp[3])
        joined[joined.length - 1] = [last[0], stamp[1], stamp[2], stamp[3]];
      else joined.push(stamp);
    }
    if (joined.length < 1024) list.splice(first, after - first, ...joined);
    else this.#list = [...list.slice(0, first), ...joined, ...list.slice(after)];
  }
}
