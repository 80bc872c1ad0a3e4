import { type ArrayError, DTYPES, type DType, itemBytes } from "@spillway/core";
import { notNumbers } from "../errors.ts";
import { isSizes } from "../json.ts";
import { product } from "../layout/boxes.ts";
import type { Literal } from "./literal.ts";

const REFUSED_KINDS: Record<string, string> = {
  O: "pickled Python objects",
  c: "complex numbers",
  U: "text",
  S: "byte strings",
  V: "raw records",
  M: "dates (datetime64)",
  m: "durations (timedelta64)",
  f: "extended-precision floats",
};

/** A part of each record that has one type. A plain array's records are one field with an empty name. */
export interface Field {
  /** Nested names are joined by dots. */
  readonly name: string;
  /** As numpy spells it, such as `<f4`. */
  readonly type: string;
  /** The way to it, from the outermost record in. */
  readonly levels: readonly Level[];
}

/** Where a member lies in its record, and the axes that it adds to the array's. */
interface Level {
  readonly offsetBytes: number;
  readonly byteLength: number;
  readonly recordBytes: number;
  readonly shape: readonly number[];
}

export interface RecordLayout {
  readonly fields: readonly Field[];
  readonly recordBytes: number;
}

export function typeCode(dtype: DType): string {
  return `${dtype[0]}${itemBytes(dtype)}`;
}

function refusedType(name: string, type: string): ArrayError {
  return notNumbers(name, REFUSED_KINDS[/[a-zA-Z]/.exec(type)?.[0] ?? ""] ?? "an unknown type", type);
}

/** Reads a numpy type, such as `>f4`, and refuses by name any that is no real number or boolean. */
export function parseType(name: string, type: string): { dtype: DType; bigEndian: boolean } {
  const dtype = DTYPES.find((candidate) => typeCode(candidate) === type.replace(/^[<>|=]/, ""));
  if (!dtype) throw refusedType(name, type);
  return { dtype, bigEndian: type[0] === ">" && itemBytes(dtype) > 1 };
}

/** Throws a SyntaxError if the descr makes no sense. */
export function parseDescr(name: string, descr: Literal): RecordLayout {
  if (typeof descr === "string") {
    const [, kind, count] = /^[<>|=]?([a-zA-Z])(\d+)/.exec(descr) ?? [];
    // One field of objects makes the whole file a pickle.
    if (kind === undefined || kind === "O") throw refusedType(name, descr);
    const fields = [{ name: "", type: descr, levels: [] }];
    return { fields, recordBytes: Number(count) * (kind === "U" ? 4 : 1) };
  }
  if (!Array.isArray(descr)) throw new SyntaxError("its descr is neither a type nor a list of fields");
  let recordBytes = 0;
  const members = descr.map((entry) => {
    const [label, type, shape = []] = Array.isArray(entry) ? entry : [];
    // A field with a title has the pair of both for its name.
    const outer = Array.isArray(label) ? label[1] : label;
    if (typeof outer !== "string" || type === undefined || !isSizes(shape)) {
      throw new SyntaxError("a field needs a name, a type, and perhaps a shape");
    }
    const inner = parseDescr(name, type);
    const place = { offsetBytes: recordBytes, byteLength: product(shape) * inner.recordBytes, shape };
    recordBytes += place.byteLength;
    // Padding has no name.
    return { outer, place, fields: outer === "" ? [] : inner.fields };
  });
  const fields = members.flatMap(({ outer, place, fields }) =>
    fields.map((field) => ({
      name: field.name === "" ? outer : `${outer}.${field.name}`,
      type: field.type,
      levels: [{ ...place, recordBytes }, ...field.levels],
    })),
  );
  return { fields, recordBytes };
}
