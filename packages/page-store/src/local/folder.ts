import type { IoOptions } from "@spillway/core";
import { ArrayError } from "@spillway/core";

export interface LocalFile {
  /** Fills `into` unless the file ends first, and returns how many bytes there were. */
  read(position: number, into: Uint8Array, options?: IoOptions): Promise<number>;
  write(position: number, from: Uint8Array, options?: IoOptions): Promise<void>;
  sync(): Promise<void>;
  size(): Promise<number>;
  truncate(byteLength: number): Promise<void>;
}

/** What a platform gives a store on its own disk: three open files, which no other writer has. */
export interface Folder {
  readonly name: string;
  readonly pages: LocalFile;
  /** Two copies of the root, so that one is whole while the other is written. */
  readonly roots: readonly [LocalFile, LocalFile];
  /** For a reader: tells writers that it needs this root, until the returned function is called or it dies. */
  hold?(root: Uint8Array): Promise<() => Promise<void>>;
  /** For the writer: the roots that living readers hold. */
  held?(): Promise<Uint8Array[]>;
  close(): Promise<void>;
}

export const PAGES_FILE = "spillway.pages";
export const ROOT_FILES = ["spillway.root-a", "spillway.root-b"] as const;

export function missingStore(name: string): ArrayError {
  return new ArrayError("NOT_FOUND", `There is no store at ${name}.`, { store: name });
}
