/** Lets in any number of reads and writes, or one change to the store's structure, in the order asked. */
export class Gate {
  /** How many are inside together, or -1 for one that is alone. */
  #inside = 0;
  readonly #waiting: { alone: boolean; enter: () => void }[] = [];

  async together<T>(work: () => Promise<T>): Promise<T> {
    const isOpen = this.#inside >= 0 && this.#waiting.length === 0;
    if (isOpen) this.#inside++;
    // Those just let in start a microtask later, so one that finds the gate open must wait as long, or overtake them.
    await (isOpen || new Promise<void>((enter) => this.#waiting.push({ alone: false, enter })));
    try {
      return await work();
    } finally {
      if (--this.#inside === 0) this.#admit();
    }
  }

  /** Takes its place in the queue before it returns. */
  async alone<T>(work: () => Promise<T> | T): Promise<T> {
    if (this.#inside === 0 && this.#waiting.length === 0) this.#inside = -1;
    else await new Promise<void>((enter) => this.#waiting.push({ alone: true, enter }));
    try {
      return await work();
    } finally {
      this.#inside = 0;
      this.#admit();
    }
  }

  #admit(): void {
    let admitted = 0;
    for (const { alone, enter } of this.#waiting) {
      if (this.#inside < 0 || (alone && this.#inside > 0)) break;
      this.#inside = alone ? -1 : this.#inside + 1;
      admitted++;
      enter();
    }
    if (admitted > 0) this.#waiting.splice(0, admitted);
  }
}

/** Makes the calls that share a page take turns, in the order made. */
export class PageLocks {
  readonly #last = new Map<number, Promise<void>>();

  async hold<T>(first: number, end: number, work: () => Promise<T>): Promise<T> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const earlier: Promise<void>[] = [];
    for (let page = first; page < end; page++) {
      const last = this.#last.get(page);
      if (last && last !== earlier.at(-1)) earlier.push(last);
      this.#last.set(page, promise);
    }
    try {
      for (const last of earlier) await last;
      return await work();
    } finally {
      for (let page = first; page < end; page++)
        if (this.#last.get(page) === promise) this.#last.delete(page);
      resolve();
    }
  }
}
