import { ArrayError, itemBytes } from "@spillway/core";
import * as zarr from "zarrita";
import type { Folder, Part } from "../byte-source.ts";
import type { Context } from "../catalog.ts";
import { damaged } from "../errors.ts";
import type { JsonObject } from "../json.ts";
import { product } from "../layout/boxes.ts";
import type { ZarrNode } from "./catalog.ts";
import { chooseCodec, registeredName } from "./codecs.ts";
import { codecList, type ZarrLayout } from "./metadata.ts";

/** How long one look at the metadata vouches for missing chunks. */
const RECHECK_MS = 1000;

/** Gives a whole chunk's little-endian elements, in the layout's order of axes. A missing chunk is all fill. */
export type ChunkReader = (index: readonly number[]) => Promise<Uint8Array>;

export interface ZarrArray {
  /** Names the array in errors. */
  readonly name: string;
  readonly folder: Folder;
  /** The array's path in the folder: empty, or ending with a slash. */
  readonly prefix: string;
  readonly node: ZarrNode;
  readonly layout: ZarrLayout;
}

/** The metadata that zarrita sees: with our codecs, no attributes, and f16 as the u16 that every runtime has. */
function metadataFor({ name, node, layout }: ZarrArray, { platform }: Context): JsonObject {
  const { dtype, chunkShape, fill } = layout;
  const chunkBytes = product(chunkShape) * itemBytes(dtype);
  const metadata = {
    ...node.metadata,
    attributes: {},
    fill_value: Number.isFinite(fill) ? fill : String(fill),
  };
  if (node.version === 2) {
    const filters = layout.codecs.map((stored) => {
      const codec = chooseCodec(name, stored, chunkBytes, platform);
      if (codec.name !== "fixedscaleoffset") registeredName(name, codec.name, ["numcodecs."]);
      return { ...codec.configuration, id: codec.name };
    });
    return { ...metadata, dtype: String(node.metadata.dtype).replace("f2", "u2"), filters, compressor: null };
  }
  const chosen = (list: unknown): JsonObject[] =>
    codecList(list).map((stored) => {
      const { name: codec, configuration } = chooseCodec(name, stored, chunkBytes, platform);
      return { name: registeredName(name, codec, ["", "numcodecs."]), configuration };
    });
  const [outer] = codecList(node.metadata.codecs);
  const inner = outer?.name === "sharding_indexed" ? outer.configuration : undefined;
  const codecs = inner
    ? [
        {
          ...outer,
          configuration: { ...inner, codecs: chosen(inner.codecs), index_codecs: chosen(inner.index_codecs) },
        },
      ]
    : chosen(node.metadata.codecs);
  return { ...metadata, ...(dtype === "f16" && { data_type: "uint16" }), codecs };
}

function metadataFile({ version }: ZarrNode): string {
  return version === 2 ? ".zarray" : "zarr.json";
}

/** The folder throws if the metadata has changed or gone since it was first read. */
export async function requireUnchanged(
  { folder, prefix, node }: ZarrArray,
  signal: AbortSignal | undefined,
): Promise<void> {
  await folder.get(prefix + metadataFile(node), undefined, signal);
}

function storeFor(array: ZarrArray, metadata: JsonObject, signal: AbortSignal) {
  const { folder, prefix, node } = array;
  // Early writers of v2 nested their chunks in folders without saying so.
  const mayNest = node.version === 2 && node.metadata.dimension_separator == null;
  let check: { startMs: number; done: Promise<void> } | undefined;
  const get = async (key: string, part?: Part): Promise<Uint8Array | undefined> => {
    let bytes = await folder.get(prefix + key.slice(1), part, signal);
    if (!bytes && mayNest && key.includes(".")) {
      bytes = await folder.get(prefix + key.slice(1).replaceAll(".", "/"), part, signal);
    }
    if (bytes) return bytes;
    // A missing chunk stands for the fill value, but not if the array has been deleted.
    if (!check || performance.now() - check.startMs > RECHECK_MS) {
      check = { startMs: performance.now(), done: requireUnchanged(array, signal) };
    }
    await check.done.catch((error) => {
      check = undefined;
      throw error;
    });
    return undefined;
  };
  // JSON has no -0 but as text.
  const text = JSON.stringify(metadata, (_, value) => (Object.is(value, -0) ? "\0-0" : value)).replaceAll(
    '"\\u0000-0"',
    "-0",
  );
  return {
    get: async (key: string) =>
      key === `/${metadataFile(node)}` ? new TextEncoder().encode(text) : get(key),
    getRange(key: string, range: zarr.RangeQuery) {
      const part =
        "suffixLength" in range
          ? { start: -range.suffixLength, byteLength: range.suffixLength }
          : { start: range.offset, byteLength: range.length };
      return get(key, part);
    },
  };
}

function explain(name: string, part: string, error: unknown): unknown {
  if (error instanceof ArrayError) return error;
  const { cause } = error as Error;
  return damaged(name, part, cause instanceof Error ? cause : error);
}

export async function chunkReader(array: ZarrArray, context: Context): Promise<ChunkReader> {
  const { name, folder, node, layout } = array;
  const direct = storeFor(array, metadataFor(array, context), context.closed);
  const store = folder.remote ? await zarr.withRangeCoalescing(direct) : direct;
  const opening =
    node.version === 2
      ? zarr.open.v2(store, { kind: "array", attrs: false })
      : zarr.open.v3(store, { kind: "array" });
  const opened = await opening.catch((error) => Promise.reject(explain(name, "Zarr metadata", error)));
  const chunkBytes = product(layout.chunkShape) * itemBytes(layout.dtype);
  return async (index) => {
    try {
      const { buffer, byteOffset, byteLength } = (await opened.getChunk([...index])).data as Uint8Array;
      if (byteLength !== chunkBytes) throw new Error(`it holds ${byteLength} bytes, not ${chunkBytes}`);
      return new Uint8Array(buffer, byteOffset, byteLength);
    } catch (error) {
      throw explain(name, `chunk [${index}]`, error);
    }
  };
}
