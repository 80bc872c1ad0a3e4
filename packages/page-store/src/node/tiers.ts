import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, resolve } from "node:path";
import { ArrayError } from "@spillway/core";
import { explained } from "@spillway/core/node";
import type { StoreOptions } from "../store/types.ts";
import { makeTiers, type Tier, type TierConfig } from "../tiers/tier.ts";
import { NodeFile } from "./file.ts";

export interface NodeStoreOptions extends StoreOptions {
  /** A JSON file with `tiers`, `capacityBytes` or both. Options given here come first. */
  readonly config?: string | undefined;
}

export function folderTier({ capacityBytes, score, path = tmpdir() }: TierConfig): Tier {
  const file = NodeFile.scratch(resolve(path));
  return {
    kind: "folder",
    capacityBytes,
    score,
    read: async (byteOffset, into) => void (await file.read(byteOffset, into)),
    write: (byteOffset, from) => file.write(byteOffset, from),
    close: () => file.close(),
  };
}

export function nodeTiers(wanted: readonly (Tier | TierConfig)[]): Tier[] {
  return makeTiers(wanted, folderTier);
}

/** Fills in what the options leave to their config file. */
export async function withConfig<Options extends NodeStoreOptions>(options: Options): Promise<Options> {
  const path = options.config;
  if (path === undefined) return options;
  const text = await explained("read", path, () => readFile(path, "utf8"));
  const refuse = (why: string, cause?: unknown): ArrayError =>
    new ArrayError("INVALID_ARGUMENT", `The store config ${path} ${why}.`, { path }, cause);
  let config: { tiers?: TierConfig[]; capacityBytes?: number };
  try {
    config = JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    throw refuse(`is not JSON: ${(error as Error).message}`, error);
  }
  const checkKeys = (value: unknown, known: readonly string[]): void => {
    if (typeof value !== "object" || !value || Array.isArray(value))
      throw refuse(`needs an object with ${known.join(", ")}`);
    const unknown = Object.keys(value).find((key) => !known.includes(key));
    if (unknown !== undefined)
      throw refuse(`has the unknown key ${JSON.stringify(unknown)}. Use ${known.join(", ")}`);
  };
  checkKeys(config, ["tiers", "capacityBytes"]);
  if (config.tiers !== undefined && !Array.isArray(config.tiers)) throw refuse("needs a list as its tiers");
  const tiers = config.tiers?.map((tier) => {
    checkKeys(tier, ["kind", "capacityBytes", "score", "path"]);
    return tier.path === undefined ? tier : { ...tier, path: resolve(dirname(path), String(tier.path)) };
  });
  return {
    ...options,
    tiers: options.tiers ?? tiers,
    capacityBytes: options.capacityBytes ?? config.capacityBytes,
  };
}
