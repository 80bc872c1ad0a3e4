import { InvalidArgumentError, Option } from "commander";
import xbytes from "xbytes";

export interface Flags {
  readonly backend: "auto" | "vulkan" | "webgpu" | "cpu";
  readonly device?: string | number;
  /** Undefined leaves it to the device. */
  readonly gpuMem?: number | undefined;
  readonly threads?: number | undefined;
  readonly ram: number;
  readonly json?: boolean;
}

export function parseSize(text: string): number {
  const bytes = /^\d+$/.test(text) ? Number(text) : xbytes.parseSize(text, { bits: false });
  if (bytes !== null && bytes >= 0 && bytes <= Number.MAX_SAFE_INTEGER) return Math.floor(bytes);
  throw new InvalidArgumentError("Give a size such as 64MiB, 2GiB or 500MB.");
}

export function parseThreadCount(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a positive integer.");
}

export function formatSize(bytes: number): string {
  return xbytes(bytes, { iec: true, fixed: 1 }).replace(".0 ", " ");
}

export function sharedOptions(): Option[] {
  return [
    new Option("--backend <name>", "where to compute")
      .choices(["auto", "vulkan", "webgpu", "cpu"])
      .default("auto"),
    new Option("--device <name>", "part of a GPU's name, or its number in `devices`").argParser((text) =>
      /^\d{1,2}$/.test(text) ? Number(text) : text,
    ),
    new Option(
      "--gpu-mem <bytes>",
      "the most GPU memory to use (default: 64MiB to 512MiB, by the device)",
    ).argParser(parseSize),
    new Option("--ram <bytes>", "the most RAM for the CPU backend's cache and blocks")
      .argParser(parseSize)
      .default(256 << 20, "256MiB"),
    new Option("--json", "print the result as JSON"),
  ];
}
