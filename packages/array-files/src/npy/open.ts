import { elementCount, itemBytes } from "@spillway/core";
import { type ByteSource, bytesFrom } from "../byte-source.ts";
import type { Catalog, Contents, Context } from "../catalog.ts";
import { quoted } from "../errors.ts";
import { withoutGaps, withSwappedBytes } from "../layout/convert.ts";
import { type Field, parseType } from "./descr.ts";
import { type NpyHeader, readHeader } from "./header.ts";

async function openField(
  source: ByteSource,
  header: NpyHeader,
  field: Field,
  context: Context,
): Promise<Contents> {
  const name = field.name === "" ? source.name : `The field ${quoted(field.name)} of ${source.name}`;
  const { dtype, bigEndian } = parseType(name, field.type);
  const innerShape = field.levels.flatMap((level) => level.shape);
  const shape = [...header.shape, ...innerShape];
  const length = elementCount({ dtype, shape });

  let bytes = bytesFrom(source, header.dataOffset);
  for (const { offsetBytes, byteLength, recordBytes } of field.levels) {
    bytes = withoutGaps(bytesFrom(bytes, offsetBytes), byteLength, recordBytes);
  }
  // With at most one axis longer than 1, the two orders are the same bytes.
  const reversed = header.fortranOrder && length > 0 && header.shape.filter((size) => size > 1).length > 1;
  const { allowTransposed = false, anyOrder = false } = context.options;
  const transposed = reversed && allowTransposed && innerShape.length === 0;
  const reorders = reversed && !transposed && !anyOrder;
  if (reorders) {
    const { fromFortranOrder } = await import("./fortran.ts");
    bytes = fromFortranOrder(bytes, header.shape, innerShape, itemBytes(dtype), context);
  }
  if (bigEndian) bytes = withSwappedBytes(bytes, itemBytes(dtype), context.platform);
  const partition = reorders ? undefined : { fileOffset: bytes.fileOffset };
  return { dtype, shape: transposed ? shape.toReversed() : shape, transposed, read: bytes.read, partition };
}

/** The one array of an npy file, or each field of a structured one. */
export async function npyCatalog(source: ByteSource): Promise<Catalog> {
  const header = await readHeader(source);
  const fields = new Map(header.fields.map((field) => [field.name, field]));
  return {
    names: async () => [...fields.keys()],
    async open(name, context) {
      const field = fields.get(name);
      return field && openField(source, header, field, context);
    },
  };
}
