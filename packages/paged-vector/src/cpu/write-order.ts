import type { PageSpan } from "../core/geometry.ts";

/** Writes of up to this many pages are filed under each. Longer ones are few, and go in a list. */
const MAX_FILED_PAGES = 16;

/** The owner's writes that have been called and have not ended, so that later calls on those pages can follow them. */
export class WriteOrder {
  /** The last write to each page. */
  readonly #byPage = new Map<number, Promise<void>>();
  readonly #long = new Map<Promise<void>, PageSpan>();

  /** Resolves once the writes so far to these pages, or to any, have ended. It is undefined if there are none. */
  earlier(
    spans: () => readonly PageSpan[] = () => [[0, Number.POSITIVE_INFINITY]],
  ): Promise<unknown> | undefined {
    if (this.#byPage.size + this.#long.size === 0) return undefined;
    const writes = new Set<Promise<void> | undefined>();
    for (const [first, end] of spans()) {
      if (end - first <= this.#byPage.size)
        for (let page = first; page < end; page++) writes.add(this.#byPage.get(page));
      else for (const [page, write] of this.#byPage) if (page >= first && page < end) writes.add(write);
      for (const [write, span] of this.#long) if (span[0] < end && first < span[1]) writes.add(write);
    }
    writes.delete(undefined);
    return writes.size === 0 ? undefined : Promise.all(writes);
  }

  /** The write must follow the earlier ones to its pages. */
  add(span: PageSpan, write: Promise<unknown>): void {
    const [first, end] = span;
    const isLong = end - first > MAX_FILED_PAGES;
    const remove = (): void => {
      if (isLong) this.#long.delete(ended);
      else
        for (let page = first; page < end; page++)
          if (this.#byPage.get(page) === ended) this.#byPage.delete(page);
    };
    const ended = write.then(remove, remove);
    if (isLong) this.#long.set(ended, span);
    else for (let page = first; page < end; page++) this.#byPage.set(page, ended);
  }
}
