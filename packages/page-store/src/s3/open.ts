import { S3Client, type S3ClientConfig } from "@aws-sdk/client-s3";
import { ArrayError } from "@spillway/core";
import { folderTier, nodeTiers, withConfig } from "../node/tiers.ts";
import { assembleStore } from "../store/store.ts";
import type { Store } from "../store/types.ts";
import { DEFAULT_MEMORY, type TierConfig } from "../tiers/tier.ts";
import { S3Backend } from "./backend.ts";
import { Bucket } from "./bucket.ts";
import type { S3StoreOptions } from "./options.ts";
import { inSpareTime } from "./spare-time.ts";

const DEFAULT_FOLDER: TierConfig = { kind: "folder", capacityBytes: 1 << 30 };

/** Opens the store at `s3://bucket/prefix`, and makes it if there is none. The bucket must exist. */
export async function openStore(location: string | URL, given: S3StoreOptions = {}): Promise<Store> {
  // A location may have been given with credentials in it, so one that is refused is not repeated.
  const [, bucketName, path] = /^s3:\/\/([\w.-]+)(?:\/(.*))?$/is.exec(String(location)) ?? [];
  const segments = (path ?? "").split("/").filter(Boolean);
  if (!bucketName || segments.some((segment) => /^\.\.?$/.test(segment))) {
    const message =
      "A store on S3 is at s3://bucket/prefix, with no dots for a folder. Its endpoint and credentials come from the AWS SDK's settings, such as AWS_ENDPOINT_URL.";
    throw new ArrayError("INVALID_ARGUMENT", message);
  }
  const options = await withConfig(given);
  const { readOnly = false, create = !readOnly } = options;
  const { leaseMs = 300_000, stallMs = 30_000, attempts = 8, readAheadBytes = 64 << 20 } = options;
  for (const [name, value] of Object.entries({ leaseMs, stallMs, attempts, readAheadBytes })) {
    const least = name === "readAheadBytes" ? 0 : 1;
    if (Number.isInteger(value) && value >= least && value < 2 ** 31) continue;
    throw new ArrayError(
      "INVALID_ARGUMENT",
      `${name} is a whole number from ${least} to 2^31, not ${value}.`,
      { [name]: value },
    );
  }
  if (options.capacityBytes !== undefined)
    throw new ArrayError(
      "UNSUPPORTED",
      "A store on S3 has no capacityBytes. Give one to each of its tiers instead.",
    );
  return assembleStore({
    tiers: nodeTiers(options.tiers ?? [DEFAULT_MEMORY, inSpareTime(folderTier(DEFAULT_FOLDER))]),
    readOnly,
    temporary: false,
    async openBackend() {
      const borrowed = options.client && "send" in options.client ? (options.client as S3Client) : undefined;
      const client = borrowed ?? (await makeClient(options.client ?? {}));
      const bucket = new Bucket(client, bucketName, segments, { stallMs, attempts, ownsClient: !borrowed });
      return new S3Backend(bucket, { readOnly, create, leaseMs, readAheadBytes });
    },
  });
}

async function makeClient(given: S3ClientConfig): Promise<S3Client> {
  const config: S3ClientConfig = {
    // The bucket retries, because the SDK would not retry a body that is cut short.
    maxAttempts: 1,
    // Pages have checksums of their own, and the signature covers each upload.
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
    expectContinueHeader: false,
    followRegionRedirects: true,
    ...given,
  };
  // This client only says what the SDK finds in the environment and in its files.
  const found = new S3Client(config).config;
  const region = await found.region().catch(() => undefined);
  const endpoint = given.endpoint ?? (await found.serviceConfiguredEndpoint?.());
  // Other servers than Amazon's seldom have a host name for each bucket.
  return new S3Client({ forcePathStyle: Boolean(endpoint), ...config, region: region || "us-east-1" });
}
