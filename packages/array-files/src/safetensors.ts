import { ArrayError, DTYPES, itemBytes } from "@spillway/core";
import { type ByteSource, bytesAt } from "./byte-source.ts";
import type { Catalog } from "./catalog.ts";
import { damaged, notNumbers, quoted, requireBytes } from "./errors.ts";
import { isObject, isSizes, parseObject } from "./json.ts";
import { product } from "./layout/boxes.ts";
import { MAX_DIMENSIONS } from "./npy/header.ts";
import { openRaw } from "./raw.ts";

const LENGTH_BYTES = 8;
/** The format's own limit. */
const MAX_HEADER_BYTES = 100_000_000;
const HEADER = "safetensors header";

interface Tensor {
  readonly type: string;
  readonly shape: readonly number[];
  readonly begin: number;
  readonly end: number;
}

function parseTensor(file: string, name: string, entry: unknown): Tensor {
  const { dtype: type, shape, data_offsets: offsets } = isObject(entry) ? entry : ({} as never);
  const [begin = 0, end = -1] = isSizes(offsets) && offsets.length === 2 ? offsets : [];
  if (typeof type === "string" && isSizes(shape) && shape.length <= MAX_DIMENSIONS && begin <= end) {
    return { type, shape, begin, end };
  }
  const needs = `a dtype, a shape of at most ${MAX_DIMENSIONS} dimensions, and two data_offsets in order`;
  throw damaged(file, HEADER, `${quoted(name)} needs ${needs}`);
}

export async function safetensorsCatalog(source: ByteSource): Promise<Catalog> {
  const file = source.name;
  const headerBytes = new DataView((await bytesAt(source, 0, LENGTH_BYTES)).buffer).getBigUint64(0, true);
  if (headerBytes > MAX_HEADER_BYTES) {
    const message = `${file} claims a ${HEADER} of ${headerBytes} bytes; the limit is ${MAX_HEADER_BYTES}.`;
    throw new ArrayError("BAD_FORMAT", message, { name: file });
  }
  const dataOffset = LENGTH_BYTES + Number(headerBytes);
  requireBytes(source, dataOffset, "its header");
  const text = new TextDecoder().decode(await bytesAt(source, LENGTH_BYTES, Number(headerBytes)));

  const tensors = new Map<string, Tensor>();
  for (const [name, entry] of Object.entries(parseObject(file, HEADER, text))) {
    if (name !== "__metadata__") tensors.set(name, parseTensor(file, name, entry));
  }
  let usedBytes = 0;
  for (const [name, { begin, end }] of [...tensors].sort(([, a], [, b]) => a.begin - b.begin)) {
    if (begin === end) continue;
    if (begin < usedBytes) throw damaged(file, HEADER, `${quoted(name)} overlaps another tensor`);
    usedBytes = end;
  }
  requireBytes(source, dataOffset + usedBytes, "its last tensor");

  return {
    names: async () => [...tensors.keys()],
    async open(name, context) {
      const tensor = tensors.get(name);
      if (!tensor) return undefined;
      const { type, shape, begin, end } = tensor;
      const dtype = [...DTYPES, "bf16" as const].find((known) => known.toUpperCase() === type);
      if (!dtype) {
        const what = /^C\d/.test(type)
          ? "complex numbers"
          : /^F[468]/.test(type)
            ? "floats of under 16 bits"
            : "";
        throw notNumbers(`The tensor ${quoted(name)} of ${file}`, what || "an unknown type", type);
      }
      if (product(shape) * (dtype === "bf16" ? 2 : itemBytes(dtype)) !== end - begin) {
        throw damaged(
          file,
          HEADER,
          `${quoted(name)} is ${type} of shape [${shape}], but has ${end - begin} bytes`,
        );
      }
      return openRaw(source, { dtype, shape, offsetBytes: dataOffset + begin }, context);
    },
  };
}
