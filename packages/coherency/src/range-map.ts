export interface Run<Value> {
  start: number;
  end: number;
  value: Value;
}

/** Values by byte range, as sorted runs that do not overlap. Touching runs of one value are joined as they are set. */
export class RangeMap<Value> {
  protected runs: Run<Value>[] = [];

  set(start: number, end: number, value: Value): void {
    if (start >= end) return;
    const { runs } = this;
    const index = this.firstAfter(start);
    const found = runs[index];
    if (found !== undefined && found.start === start && found.end === end) {
      found.value = value;
      return;
    }
    if (found !== undefined && found.value === value && found.start <= start && end <= found.end) return;
    const at = this.#cut(index, start, end);
    const before = at > 0 ? runs[at - 1] : undefined;
    const after = runs[at];
    const joinsAfter = after !== undefined && after.start === end && after.value === value;
    if (before !== undefined && before.end === start && before.value === value) {
      before.end = joinsAfter ? after.end : end;
      if (joinsAfter) runs.splice(at, 1);
    } else if (joinsAfter) after.start = start;
    else if (after === undefined) runs.push({ start, end, value });
    else runs.splice(at, 0, { start, end, value });
  }

  delete(start: number, end: number): void {
    if (start < end) this.#cut(this.firstAfter(start), start, end);
  }

  overlaps(start: number, end: number): boolean {
    const run = this.runs[this.firstAfter(start)];
    return start < end && run !== undefined && run.start < end;
  }

  /** Copies of the runs, cut to a range. */
  within(start = 0, end = Number.POSITIVE_INFINITY): Run<Value>[] {
    const found: Run<Value>[] = [];
    for (let index = this.firstAfter(start); start < end && index < this.runs.length; index++) {
      const run = this.runs[index]!;
      if (run.start >= end) break;
      found.push({ start: Math.max(start, run.start), end: Math.min(end, run.end), value: run.value });
    }
    return found;
  }

  /** The index of the first run that ends after a byte offset. */
  protected firstAfter(at: number): number {
    const { runs } = this;
    let low = 0;
    for (let high = runs.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (runs[middle]!.end > at) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** Empties a range, given `firstAfter(start)`, and returns the index of the run that follows the gap. */
  #cut(index: number, start: number, end: number): number {
    const { runs } = this;
    const head = runs[index];
    if (head === undefined || head.start >= end) return index;
    let first = index;
    if (head.start < start) {
      if (head.end > end) runs.splice(first + 1, 0, { start: end, end: head.end, value: head.value });
      head.end = start;
      first++;
    }
    let last = first;
    while (last < runs.length && runs[last]!.end <= end) last++;
    if (last < runs.length && runs[last]!.start < end) runs[last]!.start = end;
    if (last > first) runs.splice(first, last - first);
    return first;
  }
}
