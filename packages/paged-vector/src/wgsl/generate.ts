// Puts a kernel's whole WGSL together: its own declarations, its functions, the runtime and the entry point.
import { type AbstractElem, type GlobalVarElem, visitAst } from "wesl/core";
import { type Code, code } from "./code.ts";
import { broadcast, entryPoint, keepGlobals } from "./entry.ts";
import { bodiesOf, expressionsIn, hasSite, type Routine, type Statement, type Variable } from "./ir.ts";
import { analyzeLanes, type Instance } from "./lanes.ts";
import { PIN, RECORD, REQUEST, type RecordLayout } from "./layout.ts";
import type { Program } from "./lower.ts";
import { printBody, printFunction } from "./print.ts";
import { type Context, printResumable, type Resumable } from "./resumable.ts";
import { runtime } from "./runtime.ts";
import { wordsIn } from "./saving.ts";
import { renewal, type VectorShape, vectorRuntime } from "./vector-runtime.ts";
import { MAX_RANGES } from "./verbs.ts";

/** All that a job decides about its kernel's code. */
export interface Signature {
  readonly lanes: number;
  readonly maxPins: number;
  readonly vectors: readonly VectorShape[];
  /** The members of a `params` that the kernel does not declare. */
  readonly params: string;
  /** The words of `sw_out` that are atomic. */
  readonly markWords: number;
}

export interface Generated {
  readonly code: Code;
  readonly layout: RecordLayout;
  /** Variables that could not be kept. A mistake in their own statement is the likely cause. */
  readonly untyped: readonly Variable[];
}

/** The turns that a loop is taken to make, for each level of nesting that no hold accounts for. */
const GUESSED_TURNS = 32;

/** How deep the loops that hold no await are nested, through calls too. */
function loopDepth(body: readonly Statement[], depths: ReadonlyMap<Routine, number>): number {
  const of = (statement: Statement): number => {
    const bodies = bodiesOf(statement);
    const called = [...expressionsIn([statement])].map(({ callee }) => (callee && depths.get(callee)) ?? 0);
    const own = statement.kind === "loop" && !hasSite([statement]) ? 1 : 0;
    return own + Math.max(0, ...called, ...bodies.map((inner) => loopDepth(inner, depths)));
  };
  return Math.max(0, ...body.map(of));
}

export const isBuffer = (node: AbstractElem): node is GlobalVarElem =>
  node.kind === "gvar" && ["storage", "uniform"].includes(node.template?.[0]?.name ?? "");

function bindingOf({ attributes = [] }: GlobalVarElem): number | undefined {
  let binding: number | undefined;
  for (const { attribute } of attributes) {
    if (attribute.kind !== "@attribute" || attribute.name !== "binding") continue;
    binding = 0;
    visitAst(attribute.params![0]!, (node) => {
      if (node.kind === "literal") binding = Number(node.value.replace(/[iu]$/, ""));
    });
  }
  return binding;
}

export function generate(program: Program, { lanes, maxPins, vectors, markWords }: Signature): Generated {
  const { scope, routines, main } = program;
  const { declarations, verbs, source } = scope.parsed;
  let binding = Math.max(-1, ...declarations.filter(isBuffer).map((node) => bindingOf(node) ?? -1));
  const bind = (): string => `@group(0) @binding(${++binding})`;
  const own = declarations.map((node): Code => {
    if (node.kind === "fn" || !("start" in node)) return "";
    const start = Math.min(
      node.start,
      ...("attributes" in node ? (node.attributes ?? []).map((item) => item.start) : []),
    );
    const text =
      start < source.length ? scope.quote(start, node.end) : scope.parsed.text.slice(start, node.end);
    return code`${isBuffer(node) && bindingOf(node) === undefined ? `${bind()} ` : ""}${text}\n`;
  });

  const untyped: Variable[] = [];
  const resumables = new Map<Instance, Resumable>();
  let copiesMade = 0;
  const context: Context = {
    untyped: (variable) => void untyped.push(variable),
    resumableOf(instance) {
      if (!resumables.has(instance))
        resumables.set(
          instance,
          printResumable(instance, `${instance.routine.name}_sw${copiesMade++}`, context),
        );
      return resumables.get(instance)!;
    },
  };
  const instance = analyzeLanes(program);
  const { name, end } = main.awaits
    ? context.resumableOf(instance)
    : { name: main.name, end: { record: RECORD.words, lanes: 0 } };
  const plain = routines
    .filter(({ awaits }) => !awaits)
    .map((routine) => printFunction(routine, routine.name, printBody(routine.body)));

  const used = new Set(
    routines.flatMap(({ body }) => [...expressionsIn(body)].map(({ variable }) => variable)),
  );
  const kept = [...used].filter(
    (variable) => main.awaits && (variable?.kind === "private" || variable?.kind === "workgroup"),
  ) as Variable[];
  const unsized = kept.find(({ type }) => Number.isNaN(wordsIn(type)));
  if (unsized)
    scope.fail(
      unsized.at,
      `the size of \`${unsized.label}\` is not known, so it cannot be kept across an await.`,
    );
  const globals = keepGlobals(kept, end.lanes, lanes);

  const asks = [...verbs.values()].some(({ verb }) => /flush|Generation/i.test(verb));
  const requests = end.record + PIN.words * maxPins;
  const layout: RecordLayout = {
    pins: end.record,
    maxPins,
    requests,
    recordWords: requests + (asks ? 2 * MAX_RANGES * REQUEST.words : 0),
    slotWords: globals.workgroup.end,
  };
  const depths = new Map<Routine, number>();
  for (const routine of routines) depths.set(routine, loopDepth(routine.body, depths));
  const depth = Math.min(3, depths.get(main)!);
  const turnsPerElement = GUESSED_TURNS ** Math.max(0, depth - 1);
  return {
    layout,
    untyped,
    code: [
      own,
      plain,
      [...resumables.values()].map((resumable) => resumable.code),
      `const sw_MARKS = ${markWords}u;\n`,
      `${bind()} var<storage, read> sw_in: array<u32>;\n${bind()} var<storage, read_write> sw_out: sw_Out;\n`,
      runtime({
        ...layout,
        lanes,
        direct: vectors.reduce((bits, { direct }, i) => bits | (+direct << (i + 1)), 0),
        turnsPerElement,
        turnsPerAwait: 8 + (depth > 0 ? 2 * GUESSED_TURNS * turnsPerElement : 0),
      }),
      vectors.map((vector, i) => vectorRuntime(vector, i + 1, bind)),
      renewal(vectors),
      scope.broadcasts.map(broadcast),
      entryPoint(main, name, globals, layout),
    ],
  };
}
