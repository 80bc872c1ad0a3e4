import { ArrayError, type ByteRange, type DType, itemBytes } from "@spillway/core";

/** Some elements of a vector. */
export type Range = readonly [offset: number, count: number];

/** The pages from `first` up to, and not including, `end`. */
export type PageSpan = readonly [first: number, end: number];

export interface PageLayout {
  readonly dtype: DType;
  readonly shape: readonly number[];
  readonly length: number;
  readonly pageBytes: number;
}

/** Where a vector's elements fall on its pages. */
export class Geometry implements PageLayout {
  readonly dtype: DType;
  readonly shape: readonly number[];
  readonly length: number;
  readonly pageBytes: number;
  readonly itemBytes: number;
  /** The elements on every page but perhaps the last. */
  readonly pageLength: number;
  readonly pageCount: number;

  constructor({ dtype, shape, length, pageBytes }: PageLayout) {
    this.dtype = dtype;
    this.shape = shape;
    this.length = length;
    this.pageBytes = pageBytes;
    this.itemBytes = itemBytes(dtype);
    this.pageLength = pageBytes / this.itemBytes;
    this.pageCount = Math.ceil(length / this.pageLength);
  }

  pageOf(index: number): number {
    return Math.floor(index / this.pageLength);
  }

  lengthOf(page: number): number {
    return Math.min(this.pageLength, this.length - page * this.pageLength);
  }

  /** The first element of the page that `index` is on. */
  pageStart(index: number): number {
    this.checkRange(index, 0);
    return this.pageOf(index) * this.pageLength;
  }

  /** How many elements, from `pageStart(index)`, lie on the pages under the range. */
  pageSpan(index: number, count: number): number {
    this.checkRange(index, count);
    const [first, end] = this.spanOf([index, count]);
    return first === end ? 0 : Math.min(this.length, end * this.pageLength) - first * this.pageLength;
  }

  spanOf([offset, count]: Range): PageSpan {
    const first = this.pageOf(offset);
    return [first, count === 0 ? first : this.pageOf(offset + count - 1) + 1];
  }

  /** The pages under the ranges, in order and each once. */
  spansOf(ranges: readonly Range[]): PageSpan[] {
    const spans: PageSpan[] = [];
    for (const [first, end] of ranges.map((range) => this.spanOf(range)).sort((a, b) => a[0] - b[0])) {
      const last = spans.at(-1);
      if (last && first <= last[1]) spans[spans.length - 1] = [last[0], Math.max(last[1], end)];
      else if (first < end) spans.push([first, end]);
    }
    return spans;
  }

  /** The elements on these pages. */
  rangeOf([first, end]: PageSpan): Range {
    const offset = Math.min(this.length, first * this.pageLength);
    return [offset, Math.min(this.length, end * this.pageLength) - offset];
  }

  bytesOf(ranges: readonly Range[]): ByteRange[] {
    return ranges.map(([offset, count]) => [offset * this.itemBytes, count * this.itemBytes]);
  }

  /** Visits the range's part on each page. `start` and `end` count from the page's first element. */
  eachPart([offset, count]: Range, visit: (page: number, start: number, end: number) => void): void {
    const { pageLength } = this;
    for (let at = offset; at < offset + count; ) {
      const page = this.pageOf(at);
      const base = page * pageLength;
      const end = Math.min(pageLength, offset + count - base);
      visit(page, at - base, end);
      at = base + end;
    }
  }

  checkRange(offset: number, count: number): void {
    const { length } = this;
    if (Number.isInteger(offset) && Number.isInteger(count) && offset >= 0 && count >= 0)
      if (offset + count <= length) return;
    const message = `[offset ${offset}, count ${count}] is not a range of whole elements within the vector's ${length}.`;
    throw new ArrayError("INVALID_ARGUMENT", message, { offset, count, length });
  }

  /** Returns a copy, which the caller cannot change under an operation. */
  checkRanges(ranges: readonly Range[]): Range[] {
    if (!Array.isArray(ranges) || !ranges.every(Array.isArray))
      throw new ArrayError("INVALID_ARGUMENT", "Expected a list of ranges, such as [[offset, count]].");
    return ranges.map(([offset, count]) => {
      this.checkRange(offset, count);
      return [offset, count];
    });
  }

  checkSpan(first: number, end: number): void {
    const { pageCount } = this;
    if (Number.isInteger(first) && Number.isInteger(end) && first >= 0 && first <= end && end <= pageCount)
      return;
    const message = `Pages ${first} up to ${end} are not within the vector's ${pageCount}.`;
    throw new ArrayError("INVALID_ARGUMENT", message, { first, end, pageCount });
  }
}

export function countPages(spans: readonly PageSpan[]): number {
  return spans.reduce((sum, [first, end]) => sum + end - first, 0);
}

export function listPages(spans: readonly PageSpan[]): number[] {
  const pages: number[] = [];
  for (const [first, end] of spans) for (let page = first; page < end; page++) pages.push(page);
  return pages;
}
