export { openStore } from "./node/open.ts";
export type { NodeStoreOptions } from "./node/tiers.ts";
export type { S3StoreOptions } from "./s3/options.ts";
