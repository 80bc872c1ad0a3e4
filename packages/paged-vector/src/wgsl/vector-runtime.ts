// The WGSL behind the verbs of one vector, whose dtype, page size and banks are constants in it.
import type { DType } from "@spillway/core";
import { getCodec } from "@spillway/kernels/wgsl";
import { times } from "../kernels/lanes.ts";
import { bankName } from "./layout.ts";
import { reason } from "./runtime.ts";

export interface VectorShape {
  readonly name: string;
  readonly dtype: DType;
  /** A page has 2^shift elements. */
  readonly shift: number;
  readonly banks: number;
  readonly written: boolean;
  /** Its page table is direct, not hashed. */
  readonly direct: boolean;
  /** It has 2^32 elements or more. */
  readonly wide: boolean;
}

function elementAccess(
  { name, dtype, banks, written }: VectorShape,
  number: number,
  bind: () => string,
): string {
  const { type, bits, perWord, decode, encode, range } = getCodec(dtype);
  const packed = perWord > 1;
  const word = packed ? (written ? "atomic<u32>" : "u32") : type;
  const declarations = times(
    banks,
    (bank) =>
      `${bind()} var<storage, ${written ? "read_write" : "read"}> ${bankName(name, bank)}: array<${word}>;`,
  );
  const inBank = (use: (word: string) => string): string =>
    times(banks, (bank) => {
      const body = `{ ${use(`${bankName(name, bank)}[i / ${perWord}u]`)} }`;
      return bank < banks - 1 ? `if (bank == ${bank}u) ${body} else ` : body;
    }).join("");
  const read = (place: string): string =>
    packed
      ? `sw_${name}_decode(vec4u(${written ? `atomicLoad(&${place})` : place}), i % ${perWord}u).x`
      : place;
  const reader = `${declarations.join("\n")}
${packed ? decode.replace("fn decode", `fn sw_${name}_decode`) : ""}
fn sw_${name}_read(bank: u32, i: u32) -> ${type} {
  var value = ${type}();
  ${inBank((place) => `value = ${read(place)};`)}
  return value;
}`;
  if (!written) return reader;

  // Other lanes and blocks may be writing the word's other elements.
  const merge = (place: string): string =>
    `var old = atomicLoad(&${place});
    loop {
      let tried = atomicCompareExchangeWeak(&${place}, old, (old & ~(${2 ** bits - 1}u << shift)) | field);
      if (tried.exchanged) { break; }
      old = tried.old_value;
    }`;
  const check =
    range &&
    `if (clamp(value, ${range[0]}, ${range[1]}) != value) { sw_fail(${reason("value out of range")}, ${number}u, page); return; }`;
  const body = packed
    ? `${check ?? ""}
  let shift = i % ${perWord}u * ${bits}u;
  let field = sw_${name}_encode(vec4<${type}>(value)).x << shift;
  ${inBank(merge)}`
    : inBank((place) => `${place} = value;`);
  return `${reader}
${packed ? encode.replace("fn encode", `fn sw_${name}_encode`) : ""}
fn sw_${name}_write(bank: u32, i: u32, page: u32, value: ${type}) {
  ${body}
}`;
}

/** `number` counts from 1, and `bind` gives the attributes of the next binding. */
export function vectorRuntime(vector: VectorShape, number: number, bind: () => string): string {
  const { type } = getCodec(vector.dtype);
  const v = `sw_${vector.name}`;
  const id = `${number}u`;
  const shift = `${vector.shift}u`;
  const banked = vector.banks > 1;
  const mask = `${2 ** vector.shift - 1}u`;
  const state = "state: ptr<function, sw_State>";
  const range = "at: vec2u, count: u32";
  const readKey = `${2 * number}u`;
  const writeKey = `${2 * number + 1}u`;
  const reading = `${elementAccess(vector, number, bind)}
fn ${v}_pageLength() -> u32 { return 1u << ${shift}; }
fn ${v}_wideLength() -> vec2u { return sw_length(${id}); }
fn ${v}_length() -> u32 { return sw_length(${id}).x; }
fn ${v}_pageOf(at: vec2u) -> u32 { return sw_pageOf(${shift}, at); }
fn ${v}_pageCount() -> u32 { return sw_pageOf(${shift}, sw_wideAdd(sw_length(${id}), vec2u(${mask}, 0u))); }
fn ${v}_pageStart(at: vec2u) -> vec2u { return vec2u(at.x & ~${mask}, at.y); }
fn ${v}_pageSpan(${range}) -> u32 {
  let whole = ((at.x & ${mask}) + count + ${mask}) & ~${mask};
  // A range that passes the end keeps its fault.
  let span = select(min(whole, sw_rest(${id}, ${v}_pageStart(at))), whole, count > sw_rest(${id}, at));
  return select(select(span, 0xffffffffu, whole < count), 0u, count == 0u);
}
fn ${v}_pin(${range}, begun: u32, ${state}) { sw_pin(${id}, ${shift}, at, count, begun, state); }
fn ${v}_unpin(${range}, ${state}) { sw_unpin(${id}, ${shift}, at, count, state); }
fn ${v}_awaitFetch(${state}) { sw_awaitFetch(state); }
fn ${v}_request(kind: u32, ${range}, generation: u32, ${state}) { sw_request(${id}, ${shift}, kind, at, count, generation, state); }
fn ${v}_holdRead(${range}, ${state}) -> sw_Hold { return sw_hold(${readKey}, ${shift}, ${banked}, at, count, state); }
fn ${v}_getWithin(hold: sw_Hold, k: u32) -> ${type} { return ${v}_read(hold.sw_bank, hold.sw_base + k); }
fn ${v}_getCheck(hold: sw_Hold) { sw_check(hold, 0u, ${id}, hold.sw_key >> 1u == ${id}); }
fn ${v}_get(hold: sw_Hold, k: u32) -> ${type} {
  sw_check(hold, k, ${id}, hold.sw_key >> 1u == ${id});
  return ${v}_getWithin(hold, k);
}
fn ${v}_one(key: u32, at: vec2u) -> sw_Hold {
  var hold = sw_place(sw_Hold(1u, key, sw_pageOf(${shift}, at), at.x & ${mask}, 0u, 0u, 0u, true), ${shift}, ${banked});
  if (sw_rest(${id}, at) == 0u) { sw_fail(${reason("index out of range")}, ${id}, hold.sw_page); hold.sw_limit = 0u; }
  return hold;
}
fn ${v}_load(at: vec2u) -> ${type} { return ${v}_get(${v}_one(${readKey}, at), 0u); }
`;
  if (!vector.written) return reading;
  return `${reading}
fn ${v}_flushAll(${state}) { sw_flushAll(${id}, state); }
fn ${v}_holdWrite(${range}, ${state}) -> sw_Hold {
  let hold = sw_hold(${writeKey}, ${shift}, ${banked}, at, count, state);
  if (hold.sw_key == ${writeKey}) { sw_markRun(hold, ${shift}); }
  return hold;
}
fn ${v}_setWithin(hold: sw_Hold, k: u32, value: ${type}) {
  if (k < select(0u, hold.sw_limit, hold.sw_key == ${writeKey})) {
    ${v}_write(hold.sw_bank, hold.sw_base + k, hold.sw_page, value);
    if (hold.sw_exact) { sw_markElement(hold, ${shift}, k); }
  }
}
fn ${v}_setCheck(hold: sw_Hold) { sw_check(hold, 0u, ${id}, hold.sw_key == ${writeKey}); }
fn ${v}_set(hold: sw_Hold, k: u32, value: ${type}) {
  sw_check(hold, k, ${id}, hold.sw_key == ${writeKey});
  ${v}_setWithin(hold, k, value);
}
fn ${v}_store(at: vec2u, value: ${type}) { ${v}_set(${v}_one(${writeKey}, at), 0u, value); }
`;
}

/** A hold that outlives a park finds its page again, which may have moved. */
export function renewal(vectors: readonly VectorShape[]): string {
  const place = vectors.map(
    ({ shift, banks }, i) =>
      `if (hold.sw_key >> 1u == ${i + 1}u) { hold = sw_place(hold, ${shift}u, ${banks > 1}); }`,
  );
  return `fn sw_renew(old: sw_Hold) -> sw_Hold {\nvar hold = old;\nhold.sw_exact = true;\n${place.join("\n")}\nreturn hold;\n}\n`;
}
