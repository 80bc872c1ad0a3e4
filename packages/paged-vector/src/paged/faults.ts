import { ArrayError } from "@spillway/core";
import type { KernelReason } from "../wgsl/layout.ts";

export type FaultReason =
  KernelReason | "cache full of pins" | "failed transfer" | "block out of range" | "unbound vector";

/** The `details` of a KERNEL_FAULT. What a fault does not concern is undefined. */
export interface FaultDetails {
  readonly reason: FaultReason;
  readonly block?: number | undefined;
  /** Its name in the kernel. */
  readonly vector?: string | undefined;
  readonly page?: number | undefined;
}

export type Place = Omit<FaultDetails, "reason">;

const ADVICE: Partial<Record<FaultReason, string>> = {
  "absent page": "Fetch the page, await the fetch, and keep the page pinned while it is used.",
  "hold outside any fetch": "Fetch the range before holding it, and unpin it afterwards.",
  "unpin outside any fetch": "Unpin each fetched page once.",
  "too many pins": "Unpin what the block is done with, or raise maxPins.",
  "index out of range": "The index or range passes the end of the vector.",
  "index outside its hold": "Keep the index below the hold's run.",
  "wrong hold": "Use a hold only with its own vector, and set only through a write hold.",
  "value out of range": "The value does not fit the vector's dtype.",
  "cut short":
    "This driver ends a lane's loops after 65,535 turns in one launch. Use more blocks, await more often, or lower turnsPerRound.",
};

export function kernelFault(
  details: FaultDetails & { neededBytes?: number },
  advice: string | undefined = ADVICE[details.reason],
  cause?: unknown,
): ArrayError {
  const { reason, block, vector, page } = details;
  const place = Object.entries({ block, vector, page }).flatMap(([name, value]) =>
    value === undefined ? [] : `${name} ${value}`,
  );
  const message = `The kernel faulted: ${reason}${place.length > 0 ? ` (${place.join(", ")})` : ""}. ${advice}`;
  // A wait for a generation keeps its own code, which callers act on.
  const code =
    cause instanceof ArrayError && ["GENERATION_GONE", "TIMEOUT"].includes(cause.code)
      ? cause.code
      : "KERNEL_FAULT";
  return new ArrayError(code, message, { block, vector, page, ...details }, cause);
}
