export { roundUp } from "./bits.ts";
export type { HeapHandle } from "./books.ts";
export { AllocError, type AllocErrorCode } from "./errors.ts";
export { attachHeap, createHeap } from "./heap.ts";
export type { HeapProfile, PathProfile, RefillPath } from "./profile.ts";
export {
  createRangeAllocator,
  type RangeAllocator,
  type RangeAllocatorOptions,
  type RangeStats,
} from "./range-allocator.ts";
export type { AttachOptions, Heap, HeapOptions, HeapStats, ViewType } from "./types.ts";
