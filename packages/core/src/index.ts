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
} from "./array/capabilities.ts";
export {
  type ArrayDescriptor,
  type ArrayProvider,
  type BlockIo,
  defineDescriptor,
  FILE_PROVIDER,
  type FileRange,
  registerProvider,
  type WorkerProgram,
} from "./array/descriptor.ts";
export { DTYPES, type DType, itemBytes } from "./array/dtype.ts";
export {
  ArrayError,
  type ArrayErrorCode,
  deserializeError,
  hasCode,
  type SerializedError,
  serializeError,
} from "./array/errors.ts";
export {
  type ArrayLayout,
  checkByteRange,
  checkParts,
  elementCount,
  type IoOptions,
  type PagedArray,
} from "./array/paged-array.ts";
export type { Tier } from "./array/tier.ts";
export { yieldIfDue } from "./async/event-loop.ts";
export { inLanes, limitConcurrency, unlessAborted, upTo } from "./async/lanes.ts";
export { type BlockKernel, getOutputBytes, runKernel } from "./blocks/kernel.ts";
export { accountSharedMemory } from "./shared-memory.ts";
