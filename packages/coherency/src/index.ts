export { chooseMemory, type Frequency, type MemoryChoice, type Usage } from "./choose.ts";
export { CoherencyError, type CoherencyErrorCode } from "./errors.ts";
export { createPlanner } from "./planner/planner.ts";
export type {
  Access,
  AnyOperation,
  BufferDescription,
  BufferType,
  CacheOperation,
  DeviceOptions,
  GpuStage,
  Lines,
  Machine,
  Operation,
  Planner,
  PlannerOptions,
  Range,
  Route,
  Stage,
  Wait,
} from "./types.ts";
