// Code that copies variables to and from the words in which a parked block keeps them.
import { type Type, typeToString } from "wesl/core";
import { times } from "../kernels/lanes.ts";
import { isHold } from "./ir.ts";

/**
 * `record` holds what all lanes agree on, once. `lanes` holds a copy for each, with a word's copies side by
 * side. `workgroup` holds workgroup variables, whose arrays the lanes share out.
 */
export type Area = "record" | "lanes" | "workgroup";

export interface Kept {
  readonly reference: string;
  readonly type: Type;
  /** Its holds will be used again, so their pages must be found again. */
  readonly renew: boolean;
}

export interface Copies {
  readonly save: string;
  readonly restore: string;
  /** The first word that is still free. */
  readonly end: number;
}

const UNROLLED_ELEMENTS = 8;

/** NaN for a type that cannot be declared or has no known size. */
export function wordsIn(type: Type): number {
  switch (type.kind) {
    case "scalar":
    case "atomic":
      return 1;
    case "vector":
      return type.size;
    case "matrix":
      return type.cols * type.rows;
    case "array":
      return (type.count ?? Number.NaN) * wordsIn(type.elem);
    case "struct":
      return type.structElem
        ? type.members.reduce((sum, member) => sum + wordsIn(member.type), 0)
        : Number.NaN;
    default:
      return Number.NaN;
  }
}

function toWord(type: Type, reference: string): string {
  if (type.kind === "atomic") return toWord(type.elem, `atomicLoad(&${reference})`);
  const scalar = typeToString(type);
  return scalar === "bool"
    ? `u32(${reference})`
    : `bitcast<u32>(${scalar === "f16" ? `f32(${reference})` : reference})`;
}

function fromWord(type: Type, word: string): string {
  const scalar = typeToString(type);
  if (scalar === "bool") return `${word} != 0u`;
  return scalar === "f16" ? `f16(bitcast<f32>(${word}))` : `bitcast<${scalar}>(${word})`;
}

function copy(
  area: Area,
  direction: "save" | "restore",
  { reference, type, renew }: Kept,
  start: number,
): string {
  const wordAt = (offset: string): string => {
    if (area === "lanes") return `sw_out.words[sw_slot + sw_lane + (${offset}) * sw_LANES]`;
    if (area === "workgroup") return `sw_out.words[sw_slot + ${offset}]`;
    return direction === "save"
      ? `sw_out.words[sw_record + ${offset}]`
      : `sw_in[(*sw_state).record + ${offset}]`;
  };
  /** `shared` is whether every lane reaches this very memory. */
  const visit = (part: Type, path: string, offset: string, depth: number, shared: boolean): string => {
    const inside = (inner: Type, suffix: string, words: number): string =>
      visit(inner, path + suffix, `${offset} + ${words}u`, depth, shared);
    if (part.kind === "array" && (shared || part.count! > UNROLLED_ELEMENTS)) {
      const i = `sw_i${depth}`;
      const each = visit(
        part.elem,
        `${path}[${i}]`,
        `${offset} + ${i} * ${wordsIn(part.elem)}u`,
        depth + 1,
        false,
      );
      return `for (var ${i} = ${shared ? "sw_lane" : "0u"}; ${i} < ${part.count}u; ${i} += ${shared ? "sw_LANES" : "1u"}) {\n${each}}\n`;
    }
    if (shared && (part.kind !== "struct" || isHold(part)))
      return `if (sw_lane == 0u) {\n${visit(part, path, offset, depth, false)}}\n`;
    switch (part.kind) {
      case "array":
        return times(part.count!, (i) => inside(part.elem, `[${i}]`, i * wordsIn(part.elem))).join("");
      case "vector":
        return times(part.size, (i) => inside(part.elem, `[${i}]`, i)).join("");
      case "matrix":
        return times(part.cols, (i) =>
          inside({ kind: "vector", size: part.rows, elem: part.elem }, `[${i}]`, i * part.rows),
        ).join("");
      case "struct": {
        let words = 0;
        const members = part.members.map((member) => {
          const text = inside(member.type, `.${member.name}`, words);
          words += wordsIn(member.type);
          return text;
        });
        if (direction === "restore" && renew && isHold(part)) members.push(`${path} = sw_renew(${path});\n`);
        return members.join("");
      }
      default:
        if (direction === "save") return `${wordAt(offset)} = ${toWord(part, path)};\n`;
        if (part.kind === "atomic") return `atomicStore(&${path}, ${fromWord(part.elem, wordAt(offset))});\n`;
        return `${path} = ${fromWord(part, wordAt(offset))};\n`;
    }
  };
  return visit(type, reference, `${start}u`, 0, area === "workgroup");
}

export function copies(area: Area, variables: readonly Kept[], start: number): Copies {
  let save = "";
  let restore = "";
  let end = start;
  for (const kept of variables) {
    save += copy(area, "save", kept, end);
    restore += copy(area, "restore", kept, end);
    end += wordsIn(kept.type);
  }
  return { save: area === "record" ? `if (sw_lane == 0u) {\n${save}}\n` : save, restore, end };
}
