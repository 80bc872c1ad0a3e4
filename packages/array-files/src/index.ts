export type {
  FileArray,
  ListedArray,
  OpenArrayOptions,
  OutputArray,
  OutputLayout,
  RawLayout,
} from "./file-array.ts";
export { createArray } from "./web/create-array.ts";
export type { WebInput } from "./web/input.ts";
export { listArrays, openArray } from "./web/open-array.ts";
