import type { PagedArray } from "./paged-array.ts";

/** Cloneable data from which another thread opens the same version of an array. It holds no credentials. */
export interface ArrayDescriptor<Location = unknown> {
  /** The name given to `registerProvider`, or `FILE_PROVIDER`. */
  readonly provider: string;
  /** What that provider needs to find the array and to check its version. */
  readonly location: Location;
  /** For an array that is decoded in chunks: reads of this size, at its multiples, decode little or nothing twice. */
  readonly blockBytes?: number | undefined;
  /** How many opened copies the array's own memory budget allows. Default: any number. */
  readonly maxThreadCount?: number | undefined;
  /** Opened copies can write. */
  readonly writable?: boolean | undefined;
}

/** An array as opened from its descriptor. A call that returns no promise has finished. Calls do not overlap. */
export interface BlockIo {
  read(byteOffset: number, into: Uint8Array): Promise<void> | void;
  write?(byteOffset: number, from: Uint8Array): Promise<void> | void;
  close(): Promise<void> | void;
  /** No call returns a promise, so the caller can pass memory that it must not hold across an await. */
  readonly synchronous?: boolean;
}

/**
 * The code that a worker needs besides the pool's own: in Node the URL of a module to import, and in a browser a
 * function that starts a Worker whose module calls `serveCalls`.
 */
export type WorkerProgram = string | (() => Worker);

export interface ArrayProvider {
  /** Rejects if that version of the array no longer exists. */
  open(descriptor: ArrayDescriptor): Promise<BlockIo>;
  /** Registers this provider on a worker. Not needed in the worker's own registration. */
  readonly program?: WorkerProgram | undefined;
}

/** The built-in provider, for elements that lie contiguously in a local file. Its location is a `FileRange`. */
export const FILE_PROVIDER = "file";

export interface FileRange {
  /** Absolute. */
  readonly path: string;
  /** Names the file in errors. */
  readonly name: string;
  /** Of the first element. */
  readonly byteOffset: number;
  /** From `getFileVersion`. */
  readonly version: string;
}

const providers = new Map<string, ArrayProvider>();

/** Lets this thread open descriptors that name the provider. */
export function registerProvider(name: string, provider: ArrayProvider): void {
  providers.set(name, provider);
}

export function findProvider({ provider }: ArrayDescriptor): ArrayProvider | undefined {
  return providers.get(provider);
}

/**
 * Gives an array its descriptor. A copy or subclass of the array that overrides `read` or `write` does not inherit
 * it, since transfers through the descriptor would bypass the override.
 */
export function defineDescriptor(array: PagedArray, descriptor: ArrayDescriptor | undefined): void {
  const { read, write } = array;
  Object.defineProperty(array, "descriptor", {
    configurable: true,
    get(this: PagedArray) {
      return this.read === read && this.write === write ? descriptor : undefined;
    },
  });
}
