export { type Driver, drive } from "./model/driver.ts";
export type { HierarchyStats, ModelOptions } from "./model/hierarchy.ts";
export { createModel, type Model } from "./model/model.ts";
