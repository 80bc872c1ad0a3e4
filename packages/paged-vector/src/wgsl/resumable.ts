// Prints a function that awaits so that it can stop at any await and go on from there in a later dispatch.
//
// To park, it saves its live variables and the number of the await, and returns; each caller does likewise. To
// resume, it is called again and runs down its own statements with `sw_site` set to that number. It skips whatever
// comes before, enters the loops and branches around the await, restores the variables there, and clears `sw_site`.
// So the code keeps its shape: inner loops stay as written, and WGSL can still prove its barriers uniform.
import { typeToString } from "wesl/core";
import { type Code, code } from "./code.ts";
import {
  expressionsIn,
  hasSite,
  isPointer,
  isSite,
  type Statement,
  type StatementOf,
  type Variable,
  within,
} from "./ir.ts";
import type { Instance } from "./lanes.ts";
import { PHASE, RECORD } from "./layout.ts";
import { type Live, liveAtSites } from "./liveness.ts";
import { printBody, printCall, printExpression, printFunction, printLoop } from "./print.ts";
import { copies, type Kept, wordsIn } from "./saving.ts";

/** Words of the record, and of each lane. */
export interface Extent {
  readonly record: number;
  readonly lanes: number;
}

export interface Resumable {
  readonly name: string;
  readonly code: Code;
  /** Its callers keep their variables after its own. */
  readonly end: Extent;
}

export interface Context {
  resumableOf(instance: Instance): Resumable;
  /** For a variable that has to outlive its place, and whose type cannot be written. */
  untyped(variable: Variable): void;
}

/** Each statement with an await alone, and the runs of others between them. */
function groupsOf(body: readonly Statement[]): Statement[][] {
  const groups: Statement[][] = [];
  for (const [i, statement] of body.entries()) {
    if (i > 0 && !hasSite([body[i - 1]!, statement])) groups.at(-1)!.push(statement);
    else groups.push([statement]);
  }
  return groups;
}

function mentions(body: readonly Statement[], variable: Variable): number {
  return [...expressionsIn(body)].filter((expression) => expression.variable === variable).length;
}

class Printer {
  readonly #instance: Instance;
  readonly #context: Context;
  readonly #live: Map<Statement, Live>;
  readonly #start: Extent;
  readonly #hoisted = new Set<Variable>();
  readonly #prologue: Code[] = [];
  readonly #leave: Code;
  #end: Extent;
  #sites = 0;
  #choices = 0;

  constructor(instance: Instance, context: Context) {
    const { body, returns } = instance.routine;
    this.#instance = instance;
    this.#context = context;
    this.#live = liveAtSites(instance.routine);
    const below = [...within(body)].flatMap((statement) =>
      statement.kind === "await" ? [this.#calleeAt(statement).end] : [],
    );
    this.#start = {
      record: Math.max(RECORD.words, ...below.map(({ record }) => record)),
      lanes: Math.max(0, ...below.map(({ lanes }) => lanes)),
    };
    this.#end = this.#start;
    this.#leave = code`return ${returns ? [returns, "()"] : ""};\n`;
  }

  print(name: string): Resumable {
    const { routine } = this.#instance;
    const given = (parameter: Variable): string => (isPointer(parameter) ? "" : "sw_given_") + parameter.name;
    for (const { variable } of routine.parameters) {
      if (isPointer(variable)) continue;
      this.#hoisted.add(variable);
      this.#prologue.push(`var ${variable.name} = ${given(variable)};\n`);
    }
    const statements = this.#body(routine.body);
    const site = `var sw_site = 0u;
if ((*sw_state).phase == ${PHASE.resuming}u) { sw_site = sw_in[(*sw_state).record + ${this.#start.record}u]; }\n`;
    const end = !routine.returns || /return|loop/.test(routine.body.at(-1)!.kind) ? "" : this.#leave;
    return {
      name,
      code: printFunction(routine, name, [this.#prologue, site, statements, end], given),
      end: this.#end,
    };
  }

  #calleeAt({ value }: StatementOf<"await">): Resumable {
    return this.#context.resumableOf(this.#instance.callees.get(value)!);
  }

  #hoist(variable: Variable): void {
    if (Number.isNaN(wordsIn(variable.type))) {
      this.#context.untyped(variable);
      return;
    }
    const type = typeToString(variable.type);
    this.#hoisted.add(variable);
    this.#prologue.push({ at: variable.at, code: `var ${variable.name} = ${type}();\n` });
  }

  #plain(group: readonly Statement[]): Code {
    for (const statement of group) {
      if (statement.kind !== "declare") continue;
      const { variable } = statement;
      if (variable.kind === "const") {
        this.#prologue.push(printBody([statement]));
        this.#hoisted.add(variable);
      } else if (mentions(group, variable) < mentions(this.#instance.routine.body, variable))
        this.#hoist(variable);
    }
    return printBody(group, this.#hoisted);
  }

  #body(body: readonly Statement[]): Code {
    const groups = groupsOf(body);
    const last = groups.findLastIndex(hasSite);
    return groups.map((group, i) => {
      const awaits = hasSite(group);
      const inner = awaits ? { at: group[0]!.at, code: this.#statement(group[0]!) } : this.#plain(group);
      if (i >= last) return inner;
      // WGSL cannot know that a skipped variable is restored before its use, so it must not look lane-dependent.
      const { varying } = this.#instance;
      const { after } = varying.get(group.at(-1)!)!;
      const settled = [...varying.get(group[0]!)!.before]
        .filter(
          (variable) => !after.has(variable) && this.#hoisted.has(variable) && variable.kind !== "const",
        )
        .map(({ name, type }) => `${name} = ${typeToString(type)}();\n`);
      return code`if (sw_site ${awaits ? `<= ${this.#sites}u` : "== 0u"}) {\n${inner}} else {\n${settled}}\n`;
    });
  }

  #statement(statement: Statement): Code {
    if (isSite(statement)) return this.#site(statement as StatementOf<"park" | "await">);
    if (statement.kind === "block") return code`{\n${this.#body(statement.body)}}\n`;
    if (statement.kind === "loop")
      return [printLoop(statement, this.#body(statement.body), this.#hoisted), "\n"];
    const choice = `sw_choice${this.#choices++}`;
    if (statement.kind === "if") {
      const body = this.#body(statement.body);
      return code`var ${choice} = sw_site <= ${this.#sites}u;
if (sw_site == 0u) { ${choice} = ${printExpression(statement.value)}; }
if (${choice}) {\n${body}} else {\n${this.#body(statement.otherwise)}}\n`;
    }
    const { value, clauses } = statement as StatementOf<"switch">;
    const passed: string[] = [];
    const bodies = clauses.map(({ body }, i) => {
      const printed = code`case ${i === clauses.length - 1 ? "default" : `${i}u`}: {\n${this.#body(body)}}\n`;
      passed.push(`u32(sw_site > ${this.#sites}u)`);
      return printed;
    });
    const choose = clauses.map(({ selectors }, i) => code`case ${selectors}: { ${choice} = ${i}u; }\n`);
    return code`var ${choice} = ${passed.join(" + ")};
if (sw_site == 0u) { switch ${printExpression(value)} {\n${choose}} }
switch ${choice} {\n${bodies}}\n`;
  }

  #kept(site: Statement): { save: string; restore: string } {
    const { varying, varyingAtEntry, routine } = this.#instance;
    const { before } = varying.get(site)!;
    const record: Kept[] = [];
    const lanes: Kept[] = [];
    for (const [variable, renew] of this.#live.get(site)!) {
      if (!["let", "var", "parameter"].includes(variable.kind) || Number.isNaN(wordsIn(variable.type)))
        continue;
      // The entry point gives these again.
      if (routine.name === "main" && variable.kind === "parameter") continue;
      (before.has(variable) ? lanes : record).push({ reference: variable.name, type: variable.type, renew });
    }
    // A caller keeps the memory that it lent, but only one copy of it if the lanes agreed on it then.
    for (const { variable } of routine.parameters) {
      if (variable.type.kind === "ptr" && before.has(variable) && !varyingAtEntry.has(variable))
        lanes.push({ reference: `(*${variable.name})`, type: variable.type.elem, renew: true });
    }
    const once = copies("record", record, this.#start.record + 1);
    const each = copies("lanes", lanes, this.#start.lanes);
    this.#end = { record: Math.max(this.#end.record, once.end), lanes: Math.max(this.#end.lanes, each.end) };
    return { save: once.save + each.save, restore: once.restore + each.restore };
  }

  #site(site: StatementOf<"park" | "await">): Code {
    const number = ++this.#sites;
    const { save, restore } = this.#kept(site);
    const leave = code`if ((*sw_state).phase == ${PHASE.parked}u) {
if (sw_lane == 0u) { sw_out.words[sw_record + ${this.#start.record}u] = ${number}u; }
${save}${this.#leave}}\n`;
    if (site.kind === "park") {
      return code`if (sw_site == 0u) {\nsw_await_${site.wait}(sw_state);\n${leave}} else {
${restore}sw_site = 0u;\n(*sw_state).phase = ${PHASE.running}u;\n}\n`;
    }
    if (site.variable) this.#hoist(site.variable);
    const call = printCall(site.value, this.#calleeAt(site).name);
    return code`if (sw_site != 0u) {\n${restore}sw_site = 0u;\n}\n${site.variable ? `${site.variable.name} = ` : ""}${call};\n${leave}`;
  }
}

export function printResumable(instance: Instance, name: string, context: Context): Resumable {
  return new Printer(instance, context).print(name);
}
