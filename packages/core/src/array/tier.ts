/**
 * Somewhere faster than a store's home to keep pages: a flat run of bytes, which the store carves up. Offsets and
 * lengths are multiples of 4096. Calls may overlap in time, but never write bytes that another is using.
 * Nothing in a tier has to outlast the store's closing.
 */
export interface Tier {
  /** Names the tier in `stats()`. A `"gpu"` tier never takes a page whose score is below its own. */
  readonly kind: string;
  readonly capacityBytes: number;
  /** From 0 to 1. Default: 1 for `"gpu"`, 0.2 for `"memory"`, and otherwise 0. */
  readonly score?: number | undefined;
  read(byteOffset: number, into: Uint8Array): Promise<void>;
  write(byteOffset: number, from: Uint8Array): Promise<void>;
  /** For a tier in ordinary memory: the bytes themselves, which the store then uses in place. */
  view?(byteOffset: number, byteLength: number): Uint8Array;
  /** While this is true, a page from S3 is copied here, or pushes another out, only on its second reading. */
  busy?(): boolean;
  /** Called when the store closes, or fails to open. */
  close?(): void | Promise<void>;
}
