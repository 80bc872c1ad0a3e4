export type {
  ArrayCache,
  ByteRange,
  CopyOptions,
  Generations,
  Hints,
  Invalidation,
  Keeper,
  PageHint,
  Snapshots,
  WaitOptions,
} from "@spillway/core";
export {
  ArrayError,
  type ArrayErrorCode,
  type ArrayLayout,
  checkByteRange,
  checkParts,
  DTYPES,
  type DType,
  elementCount,
  type IoOptions,
  itemBytes,
  type PagedArray,
} from "@spillway/core";
export type { Collected } from "./store/backend.ts";
export type { Meta } from "./store/root.ts";
export type {
  ArrayInfo,
  CheckReport,
  CommitOptions,
  CreateOptions,
  Damage,
  Store,
  StoredArray,
  StoredSnapshots,
  StoreOptions,
  StoreStats,
  TierStats,
} from "./store/types.ts";
export type { Tier, TierConfig } from "./tiers/tier.ts";
