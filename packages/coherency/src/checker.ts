export { type Checker, type CheckerOptions, createChecker } from "./checker/checker.ts";
export { type MissingStep, MissingStepError } from "./checker/missing-step.ts";
export type { Waste, WasteKind } from "./checker/waste.ts";
