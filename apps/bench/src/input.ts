import type { FileArray, OpenArrayOptions, RawLayout } from "@spillway/array-files/node";
import { type Command, InvalidArgumentError } from "commander";
import { parseSize } from "./flags.ts";
import { CommandError } from "./output.ts";

/** Which array of an input to take, and how to read one that has no header. */
export interface InputFlags {
  readonly array?: string;
  readonly dtype?: string;
  readonly shape?: readonly number[];
  readonly offset?: number;
  readonly stride?: number;
  readonly bigEndian?: boolean;
}

function parseShape(text: string): number[] {
  const sizes = text.replace(/^[([]|,?\s*[)\]]?$/g, "").split(/[,x]/);
  if (sizes.every((size) => /^\s*(-1|\d+)\s*$/.test(size))) return sizes.map(Number);
  throw new InvalidArgumentError("Give sizes such as 512,512, with -1 for as many as the file holds.");
}

/** Also takes numpy's names, such as float32. */
function parseDtype(text: string): string {
  return text.toLowerCase().replace("uint", "u").replace("int", "i").replace("float", "f");
}

export function addInputFlags(command: Command): Command {
  return command
    .option("--array <name>", "which member, tensor, field or Zarr path, if the file holds several")
    .option("--dtype <type>", "read the file as raw binary of this type, such as f32, u8 or bf16", parseDtype)
    .option("--shape <sizes>", "raw: the shape, with -1 for as many as fit (default: -1)", parseShape)
    .option("--offset <bytes>", "raw: where the first element is", parseSize)
    .option("--stride <bytes>", "raw: from one record (a step along the first axis) to the next", parseSize)
    .option("--big-endian", "raw: the most significant byte comes first");
}

function rawLayout({ dtype, shape, offset, stride, bigEndian }: InputFlags): RawLayout | undefined {
  if (dtype !== undefined) {
    return { dtype: dtype as RawLayout["dtype"], shape, offsetBytes: offset, strideBytes: stride, bigEndian };
  }
  if ((shape ?? offset ?? stride ?? bigEndian) === undefined) return undefined;
  throw new CommandError(
    "--shape, --offset, --stride and --big-endian describe a raw file, so they need --dtype.",
  );
}

/** Opens a path or a URL as the flags of `addInputFlags` say. Its elements come in row-major order by default. */
export async function openInput(
  file: string,
  flags: InputFlags,
  options: Pick<OpenArrayOptions, "allowTransposed" | "anyOrder" | "signal"> = {},
): Promise<FileArray> {
  const { openArray } = await import("@spillway/array-files/node");
  return openArray(file, { ...options, array: flags.array, raw: rawLayout(flags) });
}
