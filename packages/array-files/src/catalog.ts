import type { ArrayLayout } from "@spillway/core";
import type { Reader, Verify } from "./byte-source.ts";
import type { OpenArrayOptions } from "./file-array.ts";
import type { Platform, Scratch } from "./platform.ts";

/** What one open array works with. */
export interface Context {
  readonly options: OpenArrayOptions;
  readonly platform: Platform;
  readonly scratch: Scratch;
  readonly reorderBytes: number;
  /** Aborts when the array closes. Work that several reads share heeds this, and not one read's signal. */
  readonly closed: AbortSignal;
  /** This is one thread's copy, which reads only some ranges, and so must not load ahead. */
  readonly isCopy: boolean;
}

export interface Contents extends ArrayLayout {
  readonly transposed?: boolean;
  /** Gets only ranges inside the array, and no empty ones. */
  readonly read: Reader;
  /** Runs at the end of each scan. */
  readonly verify?: Verify;
  /** Set if several threads can each read a part of the array without repeating much work. */
  readonly partition?: Partition | undefined;
}

export interface Partition {
  /** If the elements lie in a local file just as they are served: where they start. */
  readonly fileOffset?: number | undefined;
  /** As in an ArrayDescriptor. */
  readonly blockBytes?: number;
  /** The working memory of each thread's copy. */
  readonly memoryBytes?: number;
}

/** The arrays of a file, which is all that a format has to give. A lone array's name is empty. */
export interface Catalog {
  names(): Promise<string[]>;
  /** Undefined if there is no such array. */
  open(name: string, context: Context): Promise<Contents | undefined>;
}
