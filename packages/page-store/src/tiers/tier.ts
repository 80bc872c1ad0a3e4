import { ArrayError, type Tier } from "@spillway/core";
import { moveBytes } from "#platform";

export type { Tier };

/** A built-in tier, as code or a config file gives it. */
export interface TierConfig {
  readonly kind: "memory" | "folder";
  readonly capacityBytes: number;
  readonly score?: number | undefined;
  /** Where a folder tier puts its scratch file. Default: the system's temporary folder. */
  readonly path?: string | undefined;
}

export const DEFAULT_MEMORY: TierConfig = { kind: "memory", capacityBytes: 32 << 20 };

export function scoreOf({ kind, score }: Pick<Tier, "kind" | "score">): number {
  return score ?? (kind === "gpu" ? 1 : kind === "memory" ? 0.2 : 0);
}

export function checkScore(score: number): void {
  if (typeof score === "number" && score >= 0 && score <= 1) return;
  throw new ArrayError("INVALID_ARGUMENT", `A score is a number from 0 to 1, not ${score}.`, { score });
}

export function checkCapacity(capacityBytes: number): void {
  if (Number.isSafeInteger(capacityBytes) && capacityBytes >= 0) return;
  throw new ArrayError(
    "INVALID_ARGUMENT",
    `capacityBytes is a whole number of bytes, not ${JSON.stringify(capacityBytes)}.`,
    { capacityBytes },
  );
}

/** The system backs the buffer only as it is written. */
function memoryTier({ capacityBytes, score }: TierConfig): Tier {
  let buffer: ArrayBuffer | undefined;
  const view = (byteOffset: number, byteLength: number): Uint8Array => {
    try {
      buffer ??= new ArrayBuffer(capacityBytes);
    } catch (cause) {
      const message = `There is no room for a memory tier of ${capacityBytes} bytes. Give a smaller capacityBytes.`;
      throw new ArrayError("NO_SPACE", message, { capacityBytes }, cause);
    }
    return new Uint8Array(buffer, byteOffset, byteLength);
  };
  // A large tier may be refused, which the opening reports. A small one waits, since it sets off a full collection.
  if (capacityBytes > DEFAULT_MEMORY.capacityBytes) view(0, 0);
  return {
    kind: "memory",
    capacityBytes,
    score,
    view,
    read: async (byteOffset, into) => moveBytes(view(byteOffset, into.length), into),
    write: async (byteOffset, from) => moveBytes(from, view(byteOffset, from.length)),
    close: () => {
      buffer = undefined;
    },
  };
}

export function makeTiers(
  wanted: readonly (Tier | TierConfig)[],
  folderTier?: (config: TierConfig) => Tier,
): Tier[] {
  if (!Array.isArray(wanted))
    throw new ArrayError("INVALID_ARGUMENT", "`tiers` is a list.", { tiers: wanted });
  return wanted.map((tier: Tier | TierConfig) => {
    checkCapacity(tier?.capacityBytes);
    checkScore(scoreOf(tier));
    if ("read" in tier) return tier;
    if (tier.kind === "memory") return memoryTier(tier);
    if (tier.kind === "folder" && folderTier) return folderTier(tier);
    throw new ArrayError(
      "INVALID_ARGUMENT",
      `There is no built-in tier of kind ${JSON.stringify(tier.kind)} here. Use "memory"${folderTier ? ' or "folder"' : ""}, or pass a Tier.`,
      { kind: tier.kind },
    );
  });
}
