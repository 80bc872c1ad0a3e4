import type { Command } from "commander";
import { parseSize } from "../flags.ts";
import { addInputFlags } from "../input.ts";
import { interruptSignal } from "../signals.ts";

const LOCATIONS = `
<store> is a folder, or s3://BUCKET/PREFIX. The AWS SDK finds the endpoint and the credentials, for example in
AWS_ENDPOINT_URL, AWS_REGION, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.`;

export function addStoreCommands(program: Command): void {
  const store = program
    .command("store")
    .description("list, check, collect, fill and export a store")
    .addHelpText("afterAll", LOCATIONS);
  const verb = (usage: string, description: string): Command =>
    store.command(usage).description(description).option("--json", "print the result as JSON");
  const upkeep = () => import("../commands/store.ts");
  const transfers = () => import("../commands/store-transfers.ts");

  verb("ls <store>", "list the arrays and the metadata").action(async (location, flags) =>
    (await upkeep()).list(location, flags),
  );
  verb("check <store>", "read every page, and verify its checksum").action(async (location, flags) =>
    (await upkeep()).check(location, flags, interruptSignal()),
  );
  verb("gc <store>", "free what no array, reader or writer uses").action(async (location, flags) =>
    (await upkeep()).collect(location, flags),
  );
  verb("rm <store> <name>", "delete an array").action(async (location, name, flags) =>
    (await upkeep()).remove(location, name, flags),
  );
  addInputFlags(
    verb("import <store> <file> [name]", "copy an array file in, by default under the file's name"),
  )
    .option("--replace", "take the place of an array of that name")
    .option("--page-bytes <bytes>", "a power of two from 4KiB (default: 64KiB)", parseSize)
    .action(async (location, file, name, flags) =>
      (await transfers()).importFile(location, file, name, flags, interruptSignal()),
    );
  verb("export <store> <name> <file>", "write an array to an .npy or .zarr").action(
    async (location, name, file, flags) =>
      (await transfers()).exportFile(location, name, file, flags, interruptSignal()),
  );
}
