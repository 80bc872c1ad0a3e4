import type { NodeStoreOptions } from "../node/tiers.ts";

/** A folder ignores those that are added here. */
export interface S3StoreOptions extends NodeStoreOptions {
  /**
   * An `S3Client`, which stays yours, or the configuration to make one from. By default the SDK finds the
   * endpoint, region and credentials, in the environment and in its usual files.
   */
  readonly client?: object | undefined;
  /** How long after its last renewal garbage collection takes this process for dead. Default 300,000. */
  readonly leaseMs?: number | undefined;
  /** A request that moves no byte for this long is made again. Default 30,000. */
  readonly stallMs?: number | undefined;
  /** How often a request is made before its failure is reported. Default 8. */
  readonly attempts?: number | undefined;
  /** The most memory for pages fetched ahead of a scan. Default 64 MiB. */
  readonly readAheadBytes?: number | undefined;
}
