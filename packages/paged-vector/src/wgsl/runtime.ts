// The WGSL behind the verbs, as far as all vectors share it.
//
// It has no barrier. Every lane works out for itself, from read-only memory, where a page is and whether to park,
// so all reach the same answer. Lane 0 alone keeps the block's pins and requests, straight in its record, and
// nothing that it finds there steers the other lanes: it can only raise a fault.
import {
  FAULT,
  FLAG,
  HASH_FACTOR,
  HEADER,
  KERNEL_REASONS,
  type KernelReason,
  MARK,
  PHASE,
  PIN,
  RECORD,
  REQUEST,
  REQUEST_KIND,
  type RecordLayout,
  VECTOR,
} from "./layout.ts";
import { MAX_RANGES } from "./verbs.ts";

export interface RuntimeOptions extends RecordLayout {
  readonly lanes: number;
  /** A bit for each vector whose page table is direct. */
  readonly direct: number;
  /** The loop turns that each lane is thought to spend on one of its elements, and between two awaits. */
  readonly turnsPerElement: number;
  readonly turnsPerAwait: number;
}

/** A longer fetch parks at once, as the host checks it faster than every lane could. */
const MAX_CHECKED_PAGES = 4096;

/** The key of a hold that has raised a fault, whose uses need raise no other. */
const SPOILED = "0xffffffffu";

export const reason = (name: KernelReason): string => `${KERNEL_REASONS.indexOf(name) + 1}u`;

const vectorWord = (vector: string, name: keyof typeof VECTOR): string =>
  `sw_in[${HEADER.words - VECTOR.words + VECTOR[name]}u + ${vector} * ${VECTOR.words}u]`;

const WIDE = `
fn sw_wideAdd(a: vec2u, b: vec2u) -> vec2u { return vec2u(a.x + b.x, a.y + b.y + u32(a.x + b.x < a.x)); }
fn sw_signed(a: i32) -> vec2u { return bitcast<vec2u>(vec2i(a, a >> 31u)); }
fn sw_wideLess(a: vec2u, b: vec2u) -> bool { return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x)); }
fn sw_wideMul(a: u32, b: u32) -> vec2u {
  let lower = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
  let upper = (a & 0xffffu) * (b >> 16u) + (lower & 0xffffu);
  return vec2u(a * b, (a >> 16u) * (b >> 16u) + (lower >> 16u) + (upper >> 16u));
}`;

const GEOMETRY = `
fn sw_length(vector: u32) -> vec2u { return vec2u(${vectorWord("vector", "lengthLow")}, ${vectorWord("vector", "lengthHigh")}); }
fn sw_pageOf(shift: u32, at: vec2u) -> u32 {
  return select((at.x >> shift) | (at.y << (32u - shift)), 0xffffffffu, (at.y >> shift) != 0u);
}
// The elements from there to the vector's end, or as many as a u32 can count.
fn sw_rest(vector: u32, at: vec2u) -> u32 {
  let end = sw_length(vector);
  let far = end.y - at.y - u32(end.x < at.x) != 0u;
  return select(0u, select(end.x - at.x, 0xffffffffu, far), sw_wideLess(at, end));
}
// The first page of a range and how many there are.
fn sw_pages(vector: u32, shift: u32, at: vec2u, count: u32) -> vec2u {
  let first = sw_pageOf(shift, at);
  let rest = sw_rest(vector, at);
  if (count > rest) { sw_fail(${reason("index out of range")}, vector, sw_pageOf(shift, sw_wideAdd(at, vec2u(rest, 0u)))); }
  let last = sw_pageOf(shift, sw_wideAdd(at, vec2u(count - 1u, 0u)));
  return vec2u(first, select(0u, last - first + 1u, count - 1u < rest));
}
// The frame plus one, or 0.
fn sw_find(vector: u32, page: u32) -> u32 {
  if (((sw_DIRECT >> vector) & 1u) != 0u) { return sw_in[${vectorWord("vector", "heads")} + min(page, ${vectorWord("vector", "pageCount")})]; }
  let links = ${vectorWord("vector", "links")} - 2u;
  var link = sw_in[${vectorWord("vector", "heads")} + ((page * ${HASH_FACTOR}u) >> ${vectorWord("vector", "hashShift")})];
  while (link != 0u && sw_in[links + 2u * link] != page) { link = sw_in[links + 2u * link + 1u]; }
  return link;
}
fn sw_markFrame(vector: u32, frame: u32, mark: u32) {
  let word = ${vectorWord("vector", "frameMarks")} + frame / ${MARK.framesPerWord}u;
  atomicOr(&sw_out.marks[word], mark << (frame % ${MARK.framesPerWord}u * ${MARK.bits}u));
}`;

function pins({ pins: start, maxPins }: RuntimeOptions): string {
  const first = (i: string): string => `sw_out.words[sw_record + ${start}u + ${PIN.words}u * ${i}]`;
  const rest = (i: string): string => `sw_out.words[sw_record + ${start + 1}u + ${PIN.words}u * ${i}]`;
  const times = (i: string): string => `sw_out.words[sw_record + ${start + 2}u + ${PIN.words}u * ${i}]`;
  return `
var<private> sw_pinCount: u32;
fn sw_copyPins(record: u32) {
  sw_pinCount = sw_in[record + ${RECORD.pinCount}u];
  for (var i = ${start}u; i < ${start}u + ${PIN.words}u * sw_pinCount; i++) { sw_out.words[sw_record + i] = sw_in[record + i]; }
}
// The newest pin that covers the page, plus one, or 0.
fn sw_findPin(vector: u32, page: u32) -> u32 {
  var i = sw_pinCount;
  while (i > 0u) {
    let rest = ${rest("(i - 1u)")};
    if ((rest & ${PIN.vectorMask}u) == vector && page - ${first("(i - 1u)")} < rest >> ${PIN.shift}u) { break; }
    i--;
  }
  return i;
}
fn sw_addPin(tag: u32, page: u32, pages: u32) {
  for (var i = 0u; i < sw_pinCount; i++) {
    if (${first("i")} == page && ${rest("i")} == ((pages << ${PIN.shift}u) | tag)) { ${times("i")}++; return; }
  }
  let last = sw_pinCount - 1u;
  if (sw_pinCount > 0u && ${times("last")} == 1u && (${rest("last")} & ${2 ** PIN.shift - 1}u) == tag && ${first("last")} + (${rest("last")} >> ${PIN.shift}u) == page) {
    ${rest("last")} += pages << ${PIN.shift}u;
  } else if (sw_pinCount < ${maxPins}u) {
    ${first("sw_pinCount")} = page;
    ${rest("sw_pinCount")} = (pages << ${PIN.shift}u) | tag;
    ${times("sw_pinCount")} = 1u;
    sw_pinCount++;
  } else {
    sw_fail(${reason("too many pins")}, tag & ${PIN.vectorMask}u, page);
  }
}
fn sw_dropPins(vector: u32, pages: vec2u) {
  let end = pages.x + pages.y;
  for (var page = pages.x; page < end;) {
    let found = sw_findPin(vector, page);
    if (found == 0u) { sw_fail(${reason("unpin outside any fetch")}, vector, page); break; }
    let start = ${first("(found - 1u)")};
    let rest = ${rest("(found - 1u)")};
    let stop = start + (rest >> ${PIN.shift}u);
    ${times("(found - 1u)")}--;
    if (${times("(found - 1u)")} == 0u) {
      sw_pinCount--;
      ${first("(found - 1u)")} = ${first("sw_pinCount")};
      ${rest("(found - 1u)")} = ${rest("sw_pinCount")};
      ${times("(found - 1u)")} = ${times("sw_pinCount")};
    }
    if (start < page) { sw_addPin(rest & ${2 ** PIN.shift - 1}u, start, page - start); }
    if (end < stop) { sw_addPin(rest & ${2 ** PIN.shift - 1}u, end, stop - end); }
    page = stop;
  }
}
fn sw_pin(vector: u32, shift: u32, at: vec2u, count: u32, begun: u32, state: ptr<function, sw_State>) {
  let pages = sw_pages(vector, shift, at, count);
  if (pages.y == 0u) { return; }
  var missed = false;
  if (${vectorWord("vector", "complete")} == 0u) {
    missed = pages.y > ${MAX_CHECKED_PAGES}u;
    for (var i = 0u; (i < pages.y) & !missed; i++) { missed = sw_find(vector, pages.x + i) == 0u; }
    sw_spend(state, 3u * pages.y);
  }
  if (missed) { (*state).flags |= select(${FLAG.missed}u, ${FLAG.late}u, begun != 0u); }
  (*state).pins = min((*state).pins + 1u, ${maxPins}u);
  sw_spend(state, (*state).pins);
  if (sw_lane == 0u) { sw_addPin(vector | begun, pages.x, pages.y); }
}
fn sw_unpin(vector: u32, shift: u32, at: vec2u, count: u32, state: ptr<function, sw_State>) {
  let pages = sw_pages(vector, shift, at, count);
  sw_spend(state, 3u + (*state).pins + 3u * min(pages.y, ${MAX_CHECKED_PAGES}u));
  (*state).pins -= min((*state).pins, 1u);
  if (sw_lane != 0u) { return; }
  sw_dropPins(vector, pages);
  for (var i = 0u; i < min(pages.y, ${MAX_CHECKED_PAGES}u); i++) {
    let link = sw_find(vector, pages.x + i);
    if (link != 0u) { sw_markFrame(vector, link - 1u, ${MARK.used}u); }
  }
}
fn sw_awaitFetch(state: ptr<function, sw_State>) {
  if (((*state).flags & ${FLAG.late}u) != 0u) { (*state).flags |= ${FLAG.missed}u; }
  sw_spend(state, (*state).pins);
  if (sw_lane == 0u) { for (var i = 0u; i < sw_pinCount; i++) { ${rest("i")} &= ~${PIN.begun}u; } }
}`;
}

function holds({ turnsPerElement }: RuntimeOptions): string {
  return `
fn sw_place(unplaced: sw_Hold, shift: u32, banked: bool) -> sw_Hold {
  var hold = unplaced;
  let vector = hold.sw_key >> 1u;
  let link = sw_find(vector, hold.sw_page);
  let bankFrames = ${vectorWord("vector", "bankFrames")};
  hold.sw_bank = select(0u, u32(link > bankFrames) + u32(link > 2u * bankFrames) + u32(link > 3u * bankFrames), banked);
  hold.sw_base = ((link - 1u - hold.sw_bank * bankFrames) << shift) + hold.sw_first;
  hold.sw_limit = select(hold.run, 0u, link == 0u);
  return hold;
}
fn sw_hold(key: u32, shift: u32, banked: bool, at: vec2u, count: u32, state: ptr<function, sw_State>) -> sw_Hold {
  let vector = key >> 1u;
  let first = at.x & ((1u << shift) - 1u);
  let rest = sw_rest(vector, at);
  // A hold past the end still has a run, or the loop that takes it might never end.
  let run = min(min(count, (1u << shift) - first), select(rest, count, rest == 0u));
  var hold = sw_place(sw_Hold(run, key, sw_pageOf(shift, at), first, 0u, 0u, 0u, false), shift, banked);
  sw_spend(state, 3u + (*state).pins + (run / sw_LANES + 1u) * ${turnsPerElement}u);
  if ((sw_lane == 0u) & (run != 0u)) {
    if (rest == 0u) { sw_fail(${reason("index out of range")}, vector, hold.sw_page); }
    if (sw_findPin(vector, hold.sw_page) == 0u) { sw_fail(${reason("hold outside any fetch")}, vector, hold.sw_page); }
    if (hold.sw_limit == 0u) { sw_fail(${reason("absent page")}, vector, hold.sw_page); }
  }
  hold.sw_key = select(key, ${SPOILED}, (run != 0u) & ((rest == 0u) | (hold.sw_limit == 0u)));
  return hold;
}
// \`fits\` is whether the hold is of the right vector and kind.
fn sw_check(hold: sw_Hold, k: u32, vector: u32, fits: bool) {
  if (k >= select(0u, hold.sw_limit, fits)) {
    let inside = select(${reason("index outside its hold")}, ${reason("absent page")}, hold.sw_limit < hold.run);
    sw_fail(select(select(${reason("wrong hold")}, inside, fits), 0u, hold.sw_key == ${SPOILED}), vector, hold.sw_page);
  }
}
fn sw_frameOf(hold: sw_Hold, shift: u32) -> u32 {
  return hold.sw_bank * ${vectorWord("(hold.sw_key >> 1u)", "bankFrames")} + (hold.sw_base >> shift);
}
fn sw_markElement(hold: sw_Hold, shift: u32, k: u32) {
  let vector = hold.sw_key >> 1u;
  let frame = sw_frameOf(hold, shift);
  let word = ${vectorWord("vector", "dirtyBits")} + (frame << (shift - 5u)) + ((hold.sw_first + k) >> 5u);
  if (atomicOr(&sw_out.marks[word], 1u << ((hold.sw_first + k) & 31u)) == 0u) { sw_markFrame(vector, frame, ${MARK.partly}u); }
}
fn sw_markRun(hold: sw_Hold, shift: u32) {
  if (hold.sw_limit == 0u) { return; }
  let vector = hold.sw_key >> 1u;
  let frame = sw_frameOf(hold, shift);
  let wholly = hold.run == 1u << shift;
  if (sw_lane == 0u) { sw_markFrame(vector, frame, select(${MARK.partly}u, ${MARK.wholly}u, wholly)); }
  if (wholly) { return; }
  let bits = ${vectorWord("vector", "dirtyBits")} + (frame << (shift - 5u));
  let last = hold.sw_first + hold.run - 1u;
  for (var word = (hold.sw_first >> 5u) + sw_lane; word <= last >> 5u; word += sw_LANES) {
    let low = select(0u, hold.sw_first & 31u, word == hold.sw_first >> 5u);
    let high = select(31u, last & 31u, word == last >> 5u);
    atomicOr(&sw_out.marks[bits + word], (0xffffffffu << low) & (0xffffffffu >> (31u - high)));
  }
}`;
}

function requests({ requests: start }: RuntimeOptions): string {
  const word = (name: keyof typeof REQUEST): string => `sw_out.words[request + ${REQUEST[name]}u]`;
  return `
var<private> sw_requestCount: u32;
var<private> sw_flushAllOf: u32;
fn sw_flushAll(vector: u32, state: ptr<function, sw_State>) {
  (*state).flags |= ${FLAG.flushing}u;
  sw_flushAllOf |= 1u << vector;
}
fn sw_request(vector: u32, shift: u32, kind: u32, at: vec2u, count: u32, generation: u32, state: ptr<function, sw_State>) {
  if (sw_pages(vector, shift, at, count).y == 0u) { return; }
  (*state).flags |= select(${FLAG.flushing}u, ${FLAG.missed}u, kind == ${REQUEST_KIND.fetchGeneration}u);
  // Only begun flushes can pile up. Room is kept for the ranges of one call that cannot be widened.
  if (kind == ${REQUEST_KIND.flush}u && sw_requestCount >= ${MAX_RANGES}u) { sw_flushAll(vector, state); return; }
  let request = sw_record + ${start}u + sw_requestCount * ${REQUEST.words}u;
  sw_requestCount++;
  if (sw_lane != 0u) { return; }
  ${word("kind")} = kind;
  ${word("vector")} = vector;
  ${word("low")} = at.x;
  ${word("high")} = at.y;
  ${word("count")} = count;
  ${word("generation")} = generation;
}`;
}

export function runtime(options: RuntimeOptions): string {
  const fault = (name: keyof typeof FAULT): string =>
    `&sw_out.marks[sw_MARKS - ${FAULT.words - FAULT[name]}u]`;
  return `
const sw_DIRECT = ${options.direct}u;
const sw_LANES = ${options.lanes}u;
struct sw_Out { marks: array<atomic<u32>, sw_MARKS>, words: array<u32> }
// \`record\` is in sw_in, and \`pins\` is only a guess at their number.
struct sw_State { record: u32, phase: u32, flags: u32, fuel: u32, pins: u32 }
var<private> sw_lane: u32;
var<private> sw_record: u32;
var<private> sw_slot: u32;
// The lane's first fault: its reason plus 256 times its vector, and its page.
var<private> sw_fault: vec2u;
fn sw_fail(reason: u32, vector: u32, page: u32) {
  sw_fault = select(sw_fault, vec2u(reason | (vector << 8u), page), (sw_fault.x == 0u) & (reason != 0u));
}
fn sw_report(block: u32) {
  // Some versions of Mesa's software driver allow a lane 65,535 loop turns in all, and then end every loop after one.
  var turns = 0u;
  while (turns < sw_in[${HEADER.two}u]) { turns++; }
  if (turns != 2u) { sw_fault = vec2u(${reason("cut short")}, 0u); }
  if (sw_fault.x == 0u) { return; }
  if (atomicExchange(${fault("latch")}, 1u) != 0u) { return; }
  atomicStore(${fault("reason")}, sw_fault.x & 255u);
  atomicStore(${fault("block")}, block);
  atomicStore(${fault("vector")}, sw_fault.x >> 8u);
  atomicStore(${fault("page")}, sw_fault.y);
}
fn sw_spend(state: ptr<function, sw_State>, turns: u32) { (*state).fuel -= min((*state).fuel, turns); }
fn sw_await_fetch(state: ptr<function, sw_State>) {
  sw_spend(state, ${options.turnsPerAwait}u);
  if (((*state).flags & ${FLAG.missed}u) != 0u || (*state).fuel == 0u) { (*state).phase = ${PHASE.parked}u; }
}
fn sw_await_flush(state: ptr<function, sw_State>) {
  if (((*state).flags & ${FLAG.flushing}u) != 0u) {
    (*state).flags |= ${FLAG.awaitsFlush}u;
    (*state).phase = ${PHASE.parked}u;
  }
  sw_await_fetch(state);
}
${WIDE}${GEOMETRY}${pins(options)}${holds(options)}${requests(options)}
`;
}
