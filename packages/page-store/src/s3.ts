export { openStore } from "./s3/open.ts";
export type { S3StoreOptions } from "./s3/options.ts";
