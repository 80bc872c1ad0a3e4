import type {
  ArrayLayout,
  CopyOptions,
  Generations,
  Hints,
  IoOptions,
  Keeper,
  PagedArray,
  Snapshots,
  WaitOptions,
} from "@spillway/core";
import type { Tier, TierConfig } from "../tiers/tier.ts";
import type { Collected } from "./backend.ts";
import type { Meta, StoredLayout } from "./root.ts";

export interface StoreOptions {
  /** Sees the commit that was newest at the opening, beside any number of other readers and the writer. */
  readonly readOnly?: boolean | undefined;
  /** Whether a store that does not exist is made. Default: true, unless it is read-only. */
  readonly create?: boolean | undefined;
  /** What lies in front of the store's home, in place of the default. The store closes them. */
  readonly tiers?: readonly (Tier | TierConfig)[] | undefined;
  /** The most that a folder's page file may hold. Default: no limit. */
  readonly capacityBytes?: number | undefined;
  /** False skips a folder's syncs, so that a commit survives the process's death but not the machine's. */
  readonly durable?: boolean | undefined;
}

export interface CreateOptions extends ArrayLayout {
  /** A power of two from 4 KiB to 1 GiB. Default 64 KiB. */
  readonly pageBytes?: number | undefined;
}

export interface CommitOptions extends WaitOptions {
  /** Replaces `store.meta`, in the same commit. */
  readonly meta?: Meta | undefined;
}

export interface StoredSnapshots extends Snapshots {
  copy(name: string, options?: CopyOptions): Promise<StoredArray>;
}

export interface StoredArray extends PagedArray, AsyncDisposable {
  readonly name: string;
  readonly pageBytes: number;
  /** Writes all the bytes or, if it rejects, none. An array of a read-only store lacks this method. */
  write(byteOffset: number, from: Uint8Array, options?: IoOptions): Promise<void>;
  writeParts: NonNullable<PagedArray["writeParts"]>;
  /** Commits the store if the array was made or written through this handle since the last commit, and closes. */
  close(options?: Pick<IoOptions, "signal">): Promise<void>;
  /** `keeper.revert()`, and closes. An uncommitted array that this handle made is removed. */
  abort(): Promise<void>;
  /** Closes the handle. Its writes stay in the store, for the next commit. */
  [Symbol.asyncDispose](): Promise<void>;
  readonly snapshots: StoredSnapshots;
  readonly generations: Generations;
  readonly hints: Hints;
  readonly keeper: Keeper;
}

export interface ArrayInfo extends StoredLayout {
  readonly name: string;
  readonly byteLength: number;
}

export interface TierStats {
  readonly kind: string;
  readonly score: number;
  readonly capacityBytes: number;
  readonly usedBytes: number;
}

export interface StoreStats {
  /** The number of the commit that this process stands on. */
  readonly seq: number;
  /** From the highest score down. */
  readonly tiers: readonly TierStats[];
  /** Pages and tree nodes moved from and to the home since the opening. */
  readonly bytesRead: number;
  readonly bytesWritten: number;
  /** In a folder: the page file less its known free space. */
  readonly usedBytes?: number;
  /** On S3: requests since the opening, by purpose. */
  readonly requests?: Readonly<Record<string, number>>;
}

export interface Damage {
  readonly array: string;
  readonly page: number;
  readonly byteOffset: number;
  readonly byteLength: number;
}

export interface CheckReport {
  readonly arrays: number;
  /** How many bytes of pages passed, with shared pages counted for each array. */
  readonly checkedBytes: number;
  readonly damage: readonly Damage[];
}

/** Named arrays that change together, from one commit to the next. One thread uses it. */
export interface Store extends AsyncDisposable {
  /** A copy of what the last commit gave. At first it is `{}`. */
  readonly meta: Meta;
  readonly readOnly: boolean;
  /** Other processes may write to it too, as on S3. */
  readonly shared: boolean;
  /** An array of zeros, which takes no space. The name is any text. */
  create(name: string, options: CreateOptions): Promise<StoredArray>;
  open(name: string): Promise<StoredArray>;
  /** Refuses an existing array of another dtype or shape. */
  openOrCreate(name: string, options: CreateOptions): Promise<StoredArray>;
  /** The arrays' names, sorted. */
  list(): Promise<string[]>;
  /** Undefined if there is no such array. */
  info(name: string): ArrayInfo | undefined;
  delete(name: string): Promise<void>;
  /** Makes `name` a copy of `snapshot`, which stays. Open handles and vectors see the restored contents. */
  restore(name: string, snapshot: string, options?: WaitOptions): Promise<void>;
  /** Drains the vectors at one cut, and makes all arrays and the metadata durable at once. */
  commit(options?: CommitOptions): Promise<void>;
  /** Moves on to the newest commit of other processes, and keeps this one's uncommitted writes. */
  refresh(): Promise<void>;
  /** Reads every committed page from its home. */
  check(options?: Pick<WaitOptions, "signal">): Promise<CheckReport>;
  /** Frees what no array, reader or writer uses. A folder also does this by itself. */
  gc(): Promise<Collected>;
  stats(): StoreStats;
  /** Commits and closes. If the commit fails, the store stays open, to be closed again or discarded. */
  close(options?: CommitOptions): Promise<void>;
  /** Drops what is uncommitted, and closes. */
  discard(): Promise<void>;
  /** Discards, and throws UNCOMMITTED if that dropped changes to a lasting store. */
  [Symbol.asyncDispose](): Promise<void>;
}
