import type { IoOptions } from "@spillway/core";
import type { Home } from "../pages/home.ts";
import type { Place } from "../pages/place.ts";
import type { ArrayRecord, Root } from "./root.ts";

/** Notes that those bytes are in use. */
export type Mark = (place: Place, byteLength: number) => void;

/** Finds what is in use, for a backend that is collecting its garbage. */
export interface Tracer {
  readonly home: Home;
  /** Marks what this process's arrays use, both committed and not. */
  own(mark: Mark): Promise<void>;
  arrays(records: readonly ArrayRecord[], mark: Mark): Promise<void>;
  /** The damaged nodes that it has met. What lies under them is unknown, and so unmarked. */
  readonly damaged: readonly Place[];
}

export interface Collected {
  /** How much became free for reuse in a folder, or was deleted on S3. */
  readonly freedBytes: number;
  readonly deletedObjects: number;
  /** On S3, if a tree node is damaged: how much was kept only because it may lie under that. `check()` names the array. */
  readonly keptBytes?: number;
}

/**
 * What the commit protocol needs from a folder, the browser's file system or S3: fresh places for blocks, and a
 * root that is replaced in one step.
 */
export interface Backend {
  /** For messages. */
  readonly name: string;
  /** Far away, and other writers may commit at any time. */
  readonly shared: boolean;
  /** Among the writers that share it, this one's volume. */
  readonly writer: number;
  /** Returns how many bytes there were, which is fewer than asked for only if the store is damaged. */
  read(place: Place, into: Uint8Array, options?: IoOptions): Promise<number>;
  /** For a backend that is far away: how far ahead of a scan to fetch. */
  readonly readAheadBytes?: number;
  /** Starts to fetch bytes that will soon be read. False means that it has no room for them now. */
  expect?(place: Place, byteLength: number): boolean;
  /** Finds each block a place that nothing reachable uses. They can be read as soon as it resolves. */
  append(from: Uint8Array, blockBytes: number, options?: IoOptions): Promise<Place[]>;
  /** Makes all that was appended durable. */
  sync(): Promise<void>;
  /** The newest root. What it reaches stays until a later one is adopted. */
  loadRoot(): Promise<Root>;
  /** Durably replaces `base`. False means that the root is another by now, though perhaps this very `next`. */
  swapRoot(next: Root, base: Root, signal?: AbortSignal): Promise<boolean>;
  /** Older roots are no longer needed. With `settled`, neither is anything appended that this one does not reach. */
  adopt(root: Root, settled: boolean): void;
  /** Whether a collection is due, before that many more bytes are appended or before closing. */
  wantsCollection(byteLength: number | "closing"): boolean;
  /** Learns that up to that many bytes have become garbage without a write. */
  abandon(byteLength: number): void;
  /** Nothing else of this process uses the backend meanwhile. `shrink` also gives free space back to the system. */
  collect(tracer: Tracer, shrink: boolean): Promise<Collected>;
  stats(): { readonly usedBytes?: number; readonly requests?: Readonly<Record<string, number>> };
  close(): Promise<void>;
}
