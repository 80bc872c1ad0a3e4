// The entry point, which finds the block behind a launch index and keeps module-scope variables across a park.
import { type Type, typeToString } from "wesl/core";
import type { Routine, Variable } from "./ir.ts";
import { HEADER, PHASE, RECORD, type RecordLayout } from "./layout.ts";
import { type Copies, copies } from "./saving.ts";

export interface Globals {
  readonly private: Copies;
  readonly workgroup: Copies;
}

/** A slot has each lane's locals, then its private variables, then the workgroup's. */
export function keepGlobals(variables: readonly Variable[], laneWords: number, lanes: number): Globals {
  const of = (kind: Variable["kind"]) =>
    variables
      .filter((variable) => variable.kind === kind)
      .map(({ name, type }) => ({ reference: name, type, renew: true }));
  const own = copies("lanes", of("private"), laneWords);
  return { private: own, workgroup: copies("workgroup", of("workgroup"), own.end * lanes) };
}

export function entryPoint(main: Routine, name: string, globals: Globals, layout: RecordLayout): string {
  const given = (word: keyof typeof RECORD): string => `sw_in[sw_from + ${RECORD[word]}u]`;
  const returned = (word: keyof typeof RECORD): string => `sw_out.words[sw_record + ${RECORD[word]}u]`;
  const barrier = globals.workgroup.save && "workgroupBarrier();";
  const list = [
    ...["sw_block", "sw_index"].slice(0, main.parameters.length),
    ...(main.collective ? ["sw_state"] : []),
  ];
  return `
@compute @workgroup_size(sw_LANES)
fn sw_entry(@builtin(workgroup_id) sw_launch: vec3u, @builtin(local_invocation_index) sw_index: u32) {
  sw_lane = sw_index;
  sw_record = sw_launch.x * ${layout.recordWords}u;
  let sw_from = sw_in[${HEADER.records}u] + sw_launch.x * ${layout.recordWords}u;
  let sw_block = ${given("block")};
  sw_slot = sw_in[${HEADER.slots}u] + ${given("slot")} * ${layout.slotWords}u;
  var sw_own = sw_State(sw_from, ${given("phase")}, ${given("flags")}, sw_in[${HEADER.fuel}u], ${given("pinCount")});
  let sw_state = &sw_own;
  if (sw_index == 0u) { sw_copyPins(sw_from); }
  if (sw_own.phase == ${PHASE.resuming}u) {\n${globals.private.restore}${globals.workgroup.restore}}
  ${barrier}
  ${name}(${list.join(", ")});
  ${barrier}
  if (sw_own.phase == ${PHASE.parked}u) {\n${globals.private.save}${globals.workgroup.save}}
  if (sw_index == 0u) {
    ${returned("block")} = sw_block;
    ${returned("round")} = sw_in[${HEADER.round}u];
    ${returned("phase")} = sw_own.phase;
    ${returned("flags")} = sw_own.flags;
    ${returned("pinCount")} = sw_pinCount;
    ${returned("requestCount")} = sw_requestCount;
    ${returned("flushAll")} = sw_flushAllOf;
  }
  sw_report(sw_block);
}
`;
}

export function broadcast(type: Type, index: number): string {
  const name = typeToString(type);
  return `var<workgroup> sw_sent${index}: ${name};
fn sw_broadcast${index}(value: ${name}) -> ${name} {
  if (sw_lane == 0u) { sw_sent${index} = value; }
  return workgroupUniformLoad(&sw_sent${index});
}
`;
}
