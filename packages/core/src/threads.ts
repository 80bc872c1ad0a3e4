import { getCoreCount as getPlatformCoreCount } from "#spawn";

export { type BlockJob, type BlockSink, type BlockSource, runBlocks } from "./blocks/scheduler.ts";
export type { CallOptions, PoolWorker } from "./pool/connection.ts";
export { leaseExclusiveWorker, leaseSharedWorkers, type WorkerLease } from "./pool/pool.ts";
export { ThreadedIo } from "./transfers/threaded-io.ts";

/** The cores that this process may use. */
// Not a re-export, which would make the declarations import a private subpath.
export const getCoreCount: () => number = getPlatformCoreCount;
