import { fileURLToPath } from "node:url";
import { ArrayError } from "@spillway/core";
import { openLocalStore } from "../local/open.ts";
import type { S3StoreOptions } from "../s3/options.ts";
import type { Store } from "../store/types.ts";
import { DEFAULT_MEMORY } from "../tiers/tier.ts";
import { openFolder, temporaryFolder } from "./folder.ts";
import { nodeTiers, withConfig } from "./tiers.ts";

/** Opens the store in a folder or at `s3://bucket/prefix`, and makes it if there is none. With no location, it lives in memory and spills to disk. */
export async function openStore(location?: string | URL, given: S3StoreOptions = {}): Promise<Store> {
  if (/^s3:/i.test(String(location))) return (await loadS3()).openStore(String(location), given);
  const path = location === undefined ? undefined : toPath(location);
  const options = await withConfig(given);
  const tiers = nodeTiers(options.tiers ?? [DEFAULT_MEMORY]);
  if (path === undefined) return openLocalStore(temporaryFolder, tiers, options, true);
  return openLocalStore(() => openFolder(path, options), tiers, options, false);
}

function toPath(location: string | URL): string {
  const text = location instanceof URL ? location.href : location;
  if (typeof text !== "string" || text === "") {
    const message =
      "A store's location is a folder's path or s3://bucket/prefix. Options are the second argument.";
    throw new ArrayError("INVALID_ARGUMENT", message);
  }
  const scheme = /^([a-z][a-z\d+.-]+):\/\//i.exec(text)?.[1];
  if (scheme === undefined) return text;
  if (scheme === "file") return fileURLToPath(text);
  throw new ArrayError(
    "UNSUPPORTED",
    `A store cannot be at a ${scheme}:// address. Give a folder's path or s3://bucket/prefix.`,
    { scheme },
  );
}

function loadS3(): Promise<typeof import("../s3/open.ts")> {
  return import("../s3/open.ts").catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new ArrayError(
      "UNSUPPORTED",
      "A store on S3 needs the AWS SDK. Run: npm install @aws-sdk/client-s3",
      {},
      error,
    );
  });
}
