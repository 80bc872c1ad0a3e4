import type { Command } from "commander";
import { sharedOptions } from "../flags.ts";

/** Adds a command with the shared flags. Its action imports its code, so that none pays for another's dependencies. */
export function command(parent: Command, usage: string, description: string): Command {
  const added = parent.command(usage).description(description);
  for (const option of sharedOptions()) added.addOption(option);
  return added;
}
