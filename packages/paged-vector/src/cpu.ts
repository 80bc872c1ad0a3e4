export type { Statistics } from "@spillway/kernels";
export type { Reduction } from "@spillway/kernels/expressions";
export type { CpuJobOptions } from "./core/cpu-jobs.ts";
export {
  type Elements,
  type ElementsType,
  elementsType,
  type NumberElements,
  type Value,
} from "./core/elements.ts";
export type { GenerationOptions } from "./core/fetch.ts";
export type { Range } from "./core/geometry.ts";
export type { JobOptions, Progress } from "./core/job.ts";
export type { VectorOptions, VectorStats } from "./core/pager.ts";
export { type AttachedVector, attachVector } from "./cpu/attached.ts";
export type { Run, RunOptions } from "./cpu/cursor.ts";
export type { Fetch } from "./cpu/fetched.ts";
export type { Hold, HoldOptions } from "./cpu/hold.ts";
export type { Share } from "./cpu/parallel.ts";
export type { VectorHandle } from "./cpu/slots.ts";
export type { Ticket } from "./cpu/tickets.ts";
export { type CpuVector, cpuVector, type ParallelOptions } from "./cpu/vector.ts";
