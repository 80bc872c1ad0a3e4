import { ArrayError } from "@spillway/core";
import type { Elements, NumberElements } from "../core/elements.ts";

export interface HoldOptions {
  /** The hold shows the fetched contents, and they will be written back. */
  readonly write?: boolean | undefined;
  /** The hold needs no fetch, starts as zeros, and replaces its whole run. */
  readonly overwrite?: boolean | undefined;
}

/** "replace" is an overwrite by code of ours that is known to write every element, and so needs no zeros. */
export type Mode = "read" | "write" | "overwrite" | "replace";

export function modeOf(options: HoldOptions | undefined): Mode {
  return options?.overwrite ? "overwrite" : options?.write ? "write" : "read";
}

/** Part of one page, where it lies in the cache. The page stays pinned until the hold is released. */
export class Hold<T extends Elements = NumberElements> implements Disposable {
  /** The vector's index of `data[0]`. */
  readonly offset: number;
  /** How much of the request lies on this page. */
  readonly run: number;
  #data: T | undefined;
  readonly #onRelease: () => void;
  readonly #onDispose: (() => void) | undefined;

  constructor(offset: number, data: T, onRelease: () => void, onDispose?: () => void) {
    this.offset = offset;
    this.run = data.length;
    this.#data = data;
    this.#onRelease = onRelease;
    this.#onDispose = onDispose;
  }

  /** Valid until the release. Write to it only under `write` or `overwrite`. */
  get data(): T {
    if (this.#data) return this.#data;
    throw new ArrayError("NOT_FETCHED", "This hold has been released, and its frame may have another page.");
  }

  /** A second call does nothing. */
  release(): void {
    if (!this.#data) return;
    this.#data = undefined;
    this.#onRelease();
  }

  [Symbol.dispose](): void {
    this.release();
    this.#onDispose?.();
  }
}
