export {
  getRequirements,
  type MapProgram,
  type Program,
  type Requirements,
  type TileProgram,
} from "./ir/program.ts";
export { getStoredRange } from "./ir/storage.ts";
export { ExpressionError } from "./parse/expression-error.ts";
export type { Statistics } from "./programs/moments.ts";
export type { Merger, Reducer, TileRunner } from "./programs/reducer.ts";
export { createStatisticsReducer } from "./programs/statistics-reducer.ts";
export { compileWasm, runTilesOnHost } from "./wasm/compile.ts";
