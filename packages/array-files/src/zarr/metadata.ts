import { ArrayError, type ArrayLayout, DTYPES, type DType, elementCount, itemBytes } from "@spillway/core";
import { MAX_PIECE_BYTES } from "../byte-source.ts";
import { damaged, notNumbers, quoted } from "../errors.ts";
import { isObject, isSizes, type JsonObject } from "../json.ts";
import { product } from "../layout/boxes.ts";
import { parseType } from "../npy/descr.ts";
import { MAX_DIMENSIONS } from "../npy/header.ts";
import type { ZarrNode } from "./catalog.ts";
import { parseFill, zarrType } from "./dtypes.ts";

const METADATA = "Zarr metadata";
const SHARDING = "sharding_indexed";
/** Filters that compute on values, and so need the dtype as it is. */
const ARITHMETIC = /delta|scale_?offset|cast_value/;
const REFUSED_TYPES: readonly (readonly [name: RegExp, what: string])[] = [
  [/^complex/, "complex numbers"],
  [/string|utf/, "text"],
  [/bytes|^r\d/, "byte strings"],
  [/time/, "dates or durations"],
  [/^struct/, "structured records"],
];

export interface Codec {
  /** Without the prefix `numcodecs.`. */
  readonly name: string;
  readonly configuration: JsonObject;
}

/** What matters of an array's metadata, the same for both versions. In a sharded array, a chunk is an inner one. */
export interface ZarrLayout extends ArrayLayout {
  readonly chunkShape: readonly number[];
  /** A chunk's axes, from the slowest to the fastest. */
  readonly order: readonly number[];
  readonly codecs: readonly Codec[];
  /** Each chunk is a file of little-endian elements and nothing else. */
  readonly plain: boolean;
  readonly fill: number | string;
  chunkKey(index: readonly number[]): string;
}

type Parts = Pick<ZarrLayout, "dtype" | "codecs" | "chunkKey"> & {
  readonly chunkShape: unknown;
  readonly order: unknown;
  readonly plain: boolean;
};

export function unsupported(name: string, what: string): ArrayError {
  return new ArrayError(
    "UNSUPPORTED",
    `${name} uses ${what}, which Spillway cannot read. Save it without that.`,
    { name },
  );
}

/** An extension point of v3: a name, with or without a configuration. */
function extension(value: unknown): Codec {
  const { name, configuration = {} } = isObject(value) ? value : { name: value };
  if (typeof name !== "string" || !isObject(configuration))
    throw new SyntaxError(`${quoted(value)} needs a name`);
  return { name: name.replace(/^numcodecs\./, ""), configuration };
}

export function codecList(list: unknown): Codec[] {
  if (!Array.isArray(list)) throw new SyntaxError("it needs a list of codecs");
  return list.map(extension);
}

function keyEncoding({ name, configuration }: Codec): ZarrLayout["chunkKey"] {
  const separator = configuration.separator ?? (name === "v2" ? "." : "/");
  if ((separator !== "." && separator !== "/") || (name !== "v2" && name !== "default")) {
    throw new SyntaxError("its chunk key encoding is unknown");
  }
  return name === "v2" ? (index) => index.join(separator) || "0" : (index) => ["c", ...index].join(separator);
}

function partsOfV2(name: string, metadata: JsonObject, axes: number[]): Parts {
  const { dtype: type, filters, compressor, order, dimension_separator: separator } = metadata;
  if (Array.isArray(type)) throw notNumbers(name, "structured records", type);
  if (typeof type !== "string" || (order !== "C" && order !== "F")) {
    throw new SyntaxError("it needs a dtype and an order");
  }
  const codecs = [
    ...((filters ?? []) as JsonObject[]),
    ...(compressor ? [compressor as JsonObject] : []),
  ].map(({ id, ...configuration }) => extension({ name: id, configuration }));
  if (codecs[0]?.name === "vlen-utf8") throw notNumbers(name, "text", type);
  const { dtype, bigEndian } = parseType(name, type);
  // zarrita would apply these as if they came first, and saw the array's own type in its own byte order.
  for (const [place, { name: codec, configuration }] of codecs.entries()) {
    if (!ARITHMETIC.test(codec)) continue;
    const sees: unknown = configuration.dtype ?? type;
    const astype = configuration.astype ?? sees;
    if (place > 0 || sees !== type || (astype !== type && (bigEndian || String(astype)[0] === ">"))) {
      throw unsupported(name, `the filter ${quoted(codec)} after another, or on another type`);
    }
  }
  return {
    dtype,
    codecs,
    chunkShape: metadata.chunks,
    order: order === "F" ? axes.toReversed() : axes,
    plain: codecs.length === 0 && !bigEndian,
    chunkKey: keyEncoding({ name: "v2", configuration: { separator } }),
  };
}

function partsOfV3(name: string, metadata: JsonObject, axes: number[]): Parts {
  const type = extension(metadata.data_type).name;
  const dtype = DTYPES.find((known) => zarrType(known) === type);
  if (!dtype)
    throw notNumbers(name, REFUSED_TYPES.find(([kind]) => kind.test(type))?.[1] ?? "an unknown type", type);
  const grid = extension(metadata.chunk_grid);
  if (grid.name !== "regular") throw unsupported(name, `the chunk grid ${quoted(grid.name)}`);
  if ((metadata.storage_transformers as unknown[] | undefined)?.length)
    throw unsupported(name, "a storage transformer");

  let codecs = codecList(metadata.codecs);
  let chunkShape = grid.configuration.chunk_shape;
  const sharding = codecs.find((codec) => codec.name === SHARDING);
  if (sharding) {
    // zarrita would pass over them.
    if (codecs.length > 1) throw unsupported(name, "codecs around its shards");
    const inner = sharding.configuration.chunk_shape;
    const divides = isSizes(chunkShape, 1) && isSizes(inner, 1) && inner.length === chunkShape.length;
    if (!divides || (chunkShape as number[]).some((size, axis) => size % inner[axis]! !== 0)) {
      throw new SyntaxError("its chunks do not divide its shards");
    }
    codecList(sharding.configuration.index_codecs);
    codecs = codecList(sharding.configuration.codecs);
    chunkShape = inner;
  }
  const [transpose, another] = codecs.filter((codec) => codec.name === "transpose");
  if (another) throw unsupported(name, "two transpose codecs");
  const order = transpose?.configuration.order ?? "C";
  const isPlain = ({ name, configuration }: Codec): boolean =>
    name === "transpose" || (name === "bytes" && configuration.endian !== "big");
  return {
    dtype,
    codecs,
    chunkShape,
    order: order === "C" ? axes : order === "F" ? axes.toReversed() : order,
    plain: !sharding && codecs.every(isPlain),
    chunkKey: keyEncoding(extension(metadata.chunk_key_encoding)),
  };
}

function checkCodecs(name: string, dtype: DType, codecs: readonly Codec[]): void {
  for (const { name: codec, configuration } of codecs) {
    if (dtype === "f16" && ARITHMETIC.test(codec))
      throw unsupported(name, `the filter ${quoted(codec)} on f16`);
    if (codec === "delta" && (configuration.astype ?? configuration.dtype) !== configuration.dtype) {
      throw unsupported(name, 'the filter "delta" with another astype');
    }
  }
}

/** Refuses all that zarrita would fail on later, or would decode wrongly. */
export function parseLayout(name: string, { version, metadata }: ZarrNode): ZarrLayout {
  try {
    const { shape } = metadata;
    if (metadata.zarr_format !== version)
      throw unsupported(name, `Zarr format ${quoted(metadata.zarr_format)}`);
    if (!isSizes(shape) || shape.length > MAX_DIMENSIONS) {
      throw new SyntaxError(`it needs a shape of at most ${MAX_DIMENSIONS} dimensions`);
    }
    const axes = [...shape.keys()];
    const parts = (version === 2 ? partsOfV2 : partsOfV3)(name, metadata, axes);
    const { dtype, chunkShape, order } = parts;
    const leastSize = elementCount({ dtype, shape }) === 0 ? 0 : 1;
    if (!isSizes(chunkShape, leastSize) || chunkShape.length !== shape.length) {
      throw new SyntaxError("its chunks need a size from 1 up for each axis");
    }
    if (!isSizes(order) || order.length !== axes.length || !axes.every((axis) => order.includes(axis))) {
      throw new SyntaxError("its transpose codec needs each axis once");
    }
    const chunkBytes = product(chunkShape) * itemBytes(dtype);
    if (chunkBytes > MAX_PIECE_BYTES) {
      const message = `${name} has chunks of ${chunkBytes} bytes; the limit is ${MAX_PIECE_BYTES}. Save it with smaller ones.`;
      throw new ArrayError("UNSUPPORTED", message, { name, chunkBytes });
    }
    checkCodecs(name, dtype, parts.codecs);
    const fill = parseFill(dtype, metadata.fill_value);
    if (fill === undefined)
      throw new SyntaxError(`its fill value ${quoted(metadata.fill_value)} is no ${dtype}`);
    return { ...parts, shape, chunkShape, order, fill };
  } catch (error) {
    if ((error as ArrayError).code === "UNSUPPORTED") throw error;
    throw damaged(name, METADATA, error);
  }
}
