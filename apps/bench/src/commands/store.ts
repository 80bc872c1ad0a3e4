import { openStore } from "@spillway/page-store/node";
import Table from "cli-table3";
import { type Flags, formatSize } from "../flags.ts";
import { CommandError, printFields, printJson } from "../output.ts";
import { cpuName } from "../runner.ts";

export type StoreFlags = Pick<Flags, "json">;

/** Each command reads or writes a page once, so a tier would only cost a copy. */
export const UNCACHED = { tiers: [] };
export const READING = { ...UNCACHED, readOnly: true };
const CHANGING = { ...UNCACHED, create: false };
const MAX_LISTED_DAMAGE = 20;

/** Prints a result with the fields that every command's JSON has. */
export function printResult(result: object, startMs: number): void {
  const seconds = (performance.now() - startMs) / 1000;
  printJson({ ...result, backend: "cpu", device: cpuName(), seconds, peakGpuBytes: 0 });
}

/** Keeps a name's control characters away from the terminal. */
export function shown(name: string): string {
  return name.replace(/\p{C}/gu, (char) => `\\u{${char.codePointAt(0)!.toString(16)}}`);
}

export async function list(location: string, flags: StoreFlags): Promise<void> {
  const start = performance.now();
  await using store = await openStore(location, READING);
  const arrays = (await store.list()).map((name) => store.info(name)!);
  const { meta } = store;
  const { seq: commit } = store.stats();
  if (flags.json) return printResult({ arrays, meta, commit }, start);
  const table = new Table({
    head: ["name", "dtype", "shape", "size"],
    style: { head: [], border: [], compact: true },
  });
  for (const { name, dtype, shape, byteLength } of arrays)
    table.push([shown(name), dtype, `(${shape.join(", ")})`, formatSize(byteLength)]);
  console.log(arrays.length > 0 ? table.toString() : "No arrays.");
  printFields({ commit, meta: shown(JSON.stringify(meta)) });
}

export async function check(location: string, flags: StoreFlags, signal: AbortSignal): Promise<void> {
  const start = performance.now();
  await using store = await openStore(location, READING);
  const report = await store.check({ signal });
  const { arrays, checkedBytes, damage } = report;
  if (flags.json) printResult({ ok: damage.length === 0, ...report }, start);
  else printFields({ arrays, passed: formatSize(checkedBytes), damaged: `${damage.length} places` });
  if (damage.length === 0) return;
  const lines = damage
    .slice(0, MAX_LISTED_DAMAGE)
    .map(
      ({ array, page, byteOffset, byteLength }) =>
        `  page ${page} of array "${shown(array)}": bytes ${byteOffset} to ${byteOffset + byteLength}`,
    );
  if (damage.length > lines.length) lines.push("  and more, which --json lists");
  throw new CommandError(
    [`${location} is damaged. Restore these from a backup, or write them again:`, ...lines].join("\n"),
  );
}

export async function collect(location: string, flags: StoreFlags): Promise<void> {
  const start = performance.now();
  await using store = await openStore(location, CHANGING);
  const collected = await store.gc();
  if (flags.json) return printResult(collected, start);
  const objects = store.shared ? ` in ${collected.deletedObjects} objects` : "";
  const { keptBytes } = collected;
  printFields({
    freed: formatSize(collected.freedBytes) + objects,
    ...(keptBytes && { kept: `${formatSize(keptBytes)} that may lie under a damaged node; run store check` }),
  });
}

export async function remove(location: string, name: string, flags: StoreFlags): Promise<void> {
  const start = performance.now();
  await using store = await openStore(location, CHANGING);
  await store.delete(name);
  await store.close();
  if (flags.json) printResult({ name }, start);
  else printFields({ deleted: shown(name) });
}
