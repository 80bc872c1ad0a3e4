import { ArrayError } from "@spillway/core";
import { type ByteSource, bytesAt, type Folder } from "./byte-source.ts";
import type { Catalog } from "./catalog.ts";
import type { OpenArrayOptions } from "./file-array.ts";
import { looksLikeNpy } from "./npy/header.ts";
import { npyCatalog } from "./npy/open.ts";
import type { Platform } from "./platform.ts";
import { openRaw } from "./raw.ts";
import { safetensorsCatalog } from "./safetensors.ts";

export type Input = ByteSource | Folder;

const START_BYTES = 64;
const AS_RAW = 'give its layout with --dtype, --offset and --stride, or the option "raw"';

/** Files that people bring by mistake, by their first bytes. */
const LOOKALIKES: readonly (readonly [start: RegExp, what: string])[] = [
  [/^$/, "it is empty"],
  [/^\x80[\p{Cc}]/u, "it looks like a Python pickle. Save the array with numpy.save"],
  [/^.\x8b/s, "it is gzip-compressed. Decompress it first"],
  [/^\(\xb5\/\xfd/, "it is zstd-compressed. Decompress it first"],
  [/^\x89HDF/, "it is an HDF5 file"],
  [/^CDF\p{Cc}/u, "it is a NetCDF file"],
  [/^GGUF/, "it is a GGUF file"],
  [/^PAR1/, "it is a Parquet file"],
  [/^MATLAB/, "it is a MATLAB file"],
  [/^(ply\s|LASF|# \.PCD)/, `it is a point cloud. If its points are binary, ${AS_RAW}`],
  [/^version http/, "it is a Git LFS pointer. Run `git lfs pull`"],
  [/^(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml)/i, "it is a web page or XML, as a failed download leaves"],
  [
    /^(\xef\xbb\xbf|\xef\xbf\xbd|\xc2\x93|\xe2\x80\x9c|\?)+\x93?NUMPY/,
    "it is an npy that was saved again as text",
  ],
  [/^(\xef\xbb\xbf|\xff\xfe|[\s -~]+$)/, "it is text"],
];

/** Starts that raw data will not have by chance. */
const SURE_SIGNATURES: readonly (readonly [start: RegExp, what: string])[] = [
  [/^PK\p{Cc}{2}.{26}[ -~]*?(\.npy|\.z(arr|group|attrs)|zarr\.json)/su, "an npz or zipped Zarr"],
  [/^.{4}\0{4}\{\s*"/s, "a safetensors"],
];

const isFolder = (input: Input): input is Folder => "get" in input;

/** Finds the format by content. A format's libraries are loaded only for a file that needs them. */
export async function recognise(
  input: Input,
  { raw, signal }: OpenArrayOptions,
  platform: Platform,
): Promise<Catalog> {
  const { name } = input;
  if (isFolder(input)) {
    if (raw) throw new ArrayError("INVALID_ARGUMENT", `${name} is a folder, not a raw file.`, { name });
    // Metadata is fetched with no signal of its own.
    const get: Folder["get"] = (path, part, own) => input.get(path, part, own ?? signal);
    return (await import("./zarr/catalog.ts")).zarrCatalog({ ...input, get });
  }
  const start = String.fromCharCode(...(await bytesAt(input, 0, Math.min(START_BYTES, input.byteLength))));
  const isZip = /^PK\p{Cc}{2}/u.test(start);
  const isSafetensors = /^.{4}\0{4}\s*\{|^(?![\s -~]{8}).{8}\{"/s.test(start);
  if (raw) {
    const hasHeader = start.length > 8 && looksLikeNpy(start);
    const what = hasHeader ? "an npy" : SURE_SIGNATURES.find(([pattern]) => pattern.test(start))?.[1];
    if (raw.offsetBytes === undefined && what) {
      const message = `${name} is ${what} file, so it needs no dtype. To read it as raw binary, give an offset too.`;
      throw new ArrayError("INVALID_ARGUMENT", message, { name });
    }
    return {
      names: async () => [""],
      open: async (array, context) => (array === "" ? openRaw(input, raw, context) : undefined),
    };
  }
  if (looksLikeNpy(start)) return npyCatalog(input);
  if (isSafetensors) return safetensorsCatalog(input);
  if (isZip) return (await import("./zip/catalog.ts")).zipCatalog(input, platform);
  const what =
    LOOKALIKES.find(([pattern]) => pattern.test(start))?.[1] ??
    `it has no known signature. If it is raw binary, ${AS_RAW}`;
  throw new ArrayError("BAD_FORMAT", `${name} is not npy, npz, safetensors or Zarr: ${what}.`, { name });
}
