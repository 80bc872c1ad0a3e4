import { access, constants, stat, writeFile } from "node:fs/promises";
import { release, totalmem, type } from "node:os";
import { dirname } from "node:path";
import { listDevices } from "@spillway/gpu-buffer";
import { formatSize } from "../flags.ts";
import { CommandError } from "../output.ts";
import { cpuName } from "../runner.ts";
import { type Run, reportPage } from "./page.ts";

/** Refuses a path before the minutes of measuring that it would otherwise lose. */
export async function requireWritable(path: string): Promise<void> {
  const found = await stat(path).catch(() => undefined);
  if (found?.isDirectory() || /(^|[/\\])$/.test(path))
    throw new CommandError(`--html needs a file's name, not "${path}".`);
  await access(found ? path : `${dirname(path)}/`, constants.W_OK).catch((cause: Error) => {
    throw new CommandError(`Cannot write the report to ${path}: ${cause.message}`, { cause });
  });
}

export async function writeReport(path: string, run: Omit<Run, "machine" | "gpus">): Promise<void> {
  const machine = {
    Date: new Date().toUTCString(),
    CPU: `${cpuName()}, ${formatSize(totalmem())} of RAM`,
    System: `${type()} ${release()} ${process.arch}, Node ${process.versions.node}`,
  };
  await writeFile(path, reportPage({ ...run, machine, gpus: (await listDevices()).devices }));
  console.error(`Wrote ${path}`);
}
