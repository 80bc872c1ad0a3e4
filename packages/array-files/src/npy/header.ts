import { ArrayError, elementCount, itemBytes } from "@spillway/core";
import { type ByteSource, bytesAt } from "../byte-source.ts";
import { damaged, requireBytes } from "../errors.ts";
import type { OutputLayout } from "../file-array.ts";
import { parseDescr, type RecordLayout, typeCode } from "./descr.ts";
import { parseLiteral } from "./literal.ts";

const MAGIC = "\x93NUMPY";
const MAX_HEADER_BYTES = 1 << 20;
/** numpy's own limit. */
export const MAX_DIMENSIONS = 64;
const DATA_ALIGNMENT_BYTES = 64;

export interface NpyHeader extends RecordLayout {
  readonly shape: readonly number[];
  readonly fortranOrder: boolean;
  readonly dataOffset: number;
}

/** Takes a file's first bytes, as Latin-1. One that ends inside the signature counts. */
export function looksLikeNpy(start: string): boolean {
  return start !== "" && MAGIC.startsWith(start.slice(0, MAGIC.length));
}

function parseFields(name: string, text: string): Omit<NpyHeader, "dataOffset"> {
  try {
    const fields = parseLiteral(text);
    const [descr, fortranOrder, shape] = ["descr", "fortran_order", "shape"].map((key) =>
      fields instanceof Map ? fields.get(key) : undefined,
    );
    if (
      !descr ||
      typeof fortranOrder !== "boolean" ||
      !Array.isArray(shape) ||
      shape.length > MAX_DIMENSIONS
    ) {
      throw new SyntaxError(
        `it needs descr, fortran_order, and a shape of at most ${MAX_DIMENSIONS} dimensions`,
      );
    }
    const header = { ...parseDescr(name, descr), fortranOrder, shape: shape as number[] };
    elementCount({ dtype: "u8", shape: header.shape });
    elementCount({ dtype: "u8", shape: [...header.shape, header.recordBytes] });
    return header;
  } catch (error) {
    if ((error as ArrayError).code === "UNSUPPORTED") throw error;
    throw damaged(name, "npy header", error);
  }
}

/** Reads a header of version 1 to 3, and checks that the file holds all the data that it promises. */
export async function readHeader(source: ByteSource): Promise<NpyHeader> {
  const { name } = source;
  const start = await bytesAt(source, 0, Math.min(12, source.byteLength));
  if (!looksLikeNpy(String.fromCharCode(...start)))
    throw damaged(name, "npy header", "it lacks the signature");
  requireBytes(source, 12, "its header");
  const version = start[MAGIC.length]!;
  if (version < 1 || version > 3) {
    throw new ArrayError("UNSUPPORTED", `${name} is npy version ${version}; versions 1 to 3 are known.`, {
      version,
    });
  }
  const view = new DataView(start.buffer);
  const [textOffset, textBytes] =
    version === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  if (textBytes > MAX_HEADER_BYTES) {
    const message = `${name} claims an npy header of ${textBytes} bytes; the limit is ${MAX_HEADER_BYTES}.`;
    throw new ArrayError("BAD_FORMAT", message, { name });
  }
  const dataOffset = textOffset + textBytes;
  requireBytes(source, dataOffset, "its header");

  const text = await bytesAt(source, textOffset, textBytes);
  const header = parseFields(name, new TextDecoder(version < 3 ? "latin1" : "utf-8").decode(text));
  const { shape, recordBytes } = header;
  const dataBytes = elementCount({ dtype: "u8", shape }) * recordBytes;
  requireBytes(source, dataOffset + dataBytes, `its shape [${shape}]`);
  return { ...header, dataOffset };
}

/** A version 1 header, which is enough for every shape that numpy allows. */
export function encodeHeader(layout: OutputLayout): Uint8Array<ArrayBuffer> {
  const { dtype, transposed: fortranOrder } = layout;
  const shape = fortranOrder ? layout.shape.toReversed() : layout.shape;
  if (shape.length > MAX_DIMENSIONS) {
    throw new ArrayError("INVALID_ARGUMENT", `An npy file has at most ${MAX_DIMENSIONS} dimensions.`, {
      shape,
    });
  }
  const descr = `${itemBytes(dtype) === 1 ? "|" : "<"}${typeCode(dtype)}`;
  const tuple = `(${shape.join(", ")}${shape.length === 1 ? "," : ""})`;
  const fields = `{'descr': '${descr}', 'fortran_order': ${fortranOrder ? "True" : "False"}, 'shape': ${tuple}, }`;
  const textBytes = Math.ceil((10 + fields.length + 1) / DATA_ALIGNMENT_BYTES) * DATA_ALIGNMENT_BYTES - 10;
  const prefix = MAGIC + String.fromCharCode(1, 0, textBytes & 0xff, textBytes >> 8);
  return Uint8Array.from(`${prefix}${fields.padEnd(textBytes - 1)}\n`, (character) =>
    character.charCodeAt(0),
  );
}
