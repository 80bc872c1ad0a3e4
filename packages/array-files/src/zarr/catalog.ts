import { ArrayError } from "@spillway/core";
import type { Folder } from "../byte-source.ts";
import type { Catalog } from "../catalog.ts";
import { damaged, quoted } from "../errors.ts";
import { isObject, type JsonObject, parseObject } from "../json.ts";
import { ZARR_NODE_FILES } from "./files.ts";

const MAX_METADATA_BYTES = 256 << 20;
const MAX_DEPTH = 32;
/** Matches strings too, so as to pass over them. One with no end matches as well, so nothing is scanned twice. */
const NOT_JSON = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?Infinity|NaN|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g;

/** The metadata of an array or a group. */
export interface ZarrNode {
  readonly version: 2 | 3;
  readonly isArray: boolean;
  readonly metadata: JsonObject;
}

async function readJson(folder: Folder, path: string): Promise<JsonObject | undefined> {
  const bytes = await folder.get(path);
  if (!bytes) return undefined;
  if (bytes.byteLength > MAX_METADATA_BYTES) {
    throw damaged(
      folder.name,
      quoted(path),
      `it has ${bytes.byteLength} bytes; the limit is ${MAX_METADATA_BYTES}`,
    );
  }
  // Python writes NaN and Infinity bare, and a 64-bit fill value may not fit a number. Both become strings.
  const text = new TextDecoder()
    .decode(bytes)
    .replace(NOT_JSON, (token) => (token[0] === '"' || Number.isSafeInteger(+token) ? token : `"${token}"`));
  return parseObject(folder.name, quoted(path), text);
}

/** `prefix` is empty or ends with a slash. */
async function readNode(folder: Folder, prefix: string): Promise<ZarrNode | undefined> {
  let forbidden: unknown;
  for (const file of ZARR_NODE_FILES) {
    const metadata = await readJson(folder, prefix + file).catch((error: ArrayError) => {
      // A bucket that may not be listed says this of a file that it lacks.
      if (error.details?.status !== 403) throw error;
      forbidden ??= error;
    });
    if (!metadata) continue;
    if (file !== "zarr.json") return { version: 2, isArray: file === ".zarray", metadata };
    return { version: 3, isArray: metadata.node_type !== "group", metadata };
  }
  if (forbidden) throw forbidden;
  return undefined;
}

async function walk(folder: Folder, prefix: string, depth: number, names: string[]): Promise<string[]> {
  if (depth > MAX_DEPTH) throw damaged(folder.name, "hierarchy", `its groups nest deeper than ${MAX_DEPTH}`);
  for (const child of (await folder.list!(prefix)).sort()) {
    const node = await readNode(folder, `${prefix}${child}/`);
    if (node?.isArray) names.push(prefix + child);
    else if (node) await walk(folder, `${prefix}${child}/`, depth + 1, names);
  }
  return names;
}

async function consolidatedNames(
  folder: Folder,
  { version, metadata }: ZarrNode,
): Promise<string[] | undefined> {
  const summary = version === 3 ? metadata.consolidated_metadata : await readJson(folder, ".zmetadata");
  if (!isObject(summary) || !isObject(summary.metadata)) return undefined;
  return Object.entries(summary.metadata)
    .filter(([path, node]) => path.endsWith("/.zarray") || (isObject(node) && node.node_type === "array"))
    .map(([path]) => path.replace(/\/\.zarray$/, ""))
    .sort();
}

/** A Zarr array, or the arrays under a group by their paths. */
export async function zarrCatalog(folder: Folder): Promise<Catalog> {
  const { name } = folder;
  const root = await readNode(folder, "");
  if (!root) {
    const lacks = "has no zarr.json, .zarray or .zgroup";
    throw folder.remote
      ? new ArrayError("NOT_FOUND", `The server has no file at ${name}, and ${lacks} under it.`, { name })
      : new ArrayError("BAD_FORMAT", `${name} is a folder, but not a Zarr: it ${lacks}.`, { name });
  }
  const unlisted = (): never => {
    const message = `${name} is a Zarr group without consolidated metadata, so a server cannot list it. Give the path of one of its arrays with --array, or the option "array".`;
    throw new ArrayError("AMBIGUOUS", message, { name, names: [] });
  };
  return {
    async names() {
      if (root.isArray) return [""];
      return folder.list ? walk(folder, "", 0, []) : ((await consolidatedNames(folder, root)) ?? unlisted());
    },
    async open(path, context) {
      const steps = path.split("/").filter((step) => step !== "");
      if (steps.some((step) => /^\.\.?$|[\\\0]/.test(step))) return undefined;
      const prefix = steps.map((step) => `${step}/`).join("");
      const node = prefix === "" ? root : root.isArray ? undefined : await readNode(folder, prefix);
      if (!node?.isArray) return undefined;
      const { openZarr } = await import("./open.ts");
      return openZarr(folder, prefix, node, context);
    },
  };
}
