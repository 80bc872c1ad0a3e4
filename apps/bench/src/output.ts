import type { GpuInfo } from "@spillway/gpu-buffer";
import { Interrupted } from "./signals.ts";

/** A mistake in how the command was used, or a wrong answer that a check has caught. */
export class CommandError extends Error {
  override readonly name = "CommandError";
}

/** The machine lacks a program or a device that the work needs. */
export class MissingTool extends CommandError {}

const EXPLAINED = ["CommandError", "ArrayError", "GpuError", "ShaderError", "VulkanError"];

/** Errors that explain themselves get one message. Anything else is a bug, and keeps its stack. */
export function reportFailure(error: Error & { suppressed?: Error }): void {
  if (error.suppressed) {
    reportFailure(error.suppressed);
    return;
  }
  const explained = error instanceof Interrupted || EXPLAINED.includes(error.name) || "syscall" in error;
  console.error(explained ? `spillway: ${error.message}` : error);
  process.exitCode = error instanceof Interrupted ? error.exitCode : 1;
}

export function deviceLabel({ name, software }: Pick<GpuInfo, "name" | "software">): string {
  return software ? `${name} [software device: runs on the CPU]` : name;
}

/** JSON has no NaN or infinity, so those are strings. A bigint keeps all its digits. */
export function printJson(result: object): void {
  const { rawJSON } = JSON as JSON & { rawJSON(text: string): unknown };
  const encode = (_key: string, value: unknown): unknown => {
    if (typeof value === "bigint") return rawJSON(String(value));
    return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
  };
  console.log(JSON.stringify(result, encode, 2));
}

export function printFields(fields: Readonly<Record<string, unknown>>): void {
  for (const [name, value] of Object.entries(fields)) console.log(`${name.padEnd(8)} ${value}`);
}
