export type { FileArray, ListedArray, OpenArrayOptions, OutputArray, RawLayout } from "./file-array.ts";
export { type CreateArrayOptions, createArray } from "./node/create-array.ts";
export { listArrays, type NodeInput, openArray } from "./node/open-array.ts";
