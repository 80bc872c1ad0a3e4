import { hasCode } from "@spillway/core";

/** For a failure to write where there is somewhere else to try. */
export function unlessFull(error: unknown): void {
  if (!hasCode(error, "NO_SPACE")) throw error;
}
