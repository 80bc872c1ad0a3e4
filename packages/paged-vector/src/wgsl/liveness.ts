// Finds the variables that a function still needs after each of its awaits.
import {
  type Expression,
  indicesOf,
  isHold,
  isPointer,
  type Routine,
  type Statement,
  type Variable,
} from "./ir.ts";

/** A variable maps to false if only the `run` of the Hold in it is needed, and so not its page. */
export type Live = ReadonlyMap<Variable, boolean>;

interface Jumps {
  readonly break: Live;
  readonly continue: Live;
}

const NOTHING: Live = new Map();

function either(...lives: readonly Live[]): Live {
  const all = new Map<Variable, boolean>();
  for (const [variable, whole] of lives.flatMap((live) => [...live]))
    all.set(variable, whole || all.get(variable) === true);
  return all;
}

function usesOf(expression: Expression | undefined): Live {
  if (!expression) return NOTHING;
  const { variable, operands, form, label } = expression;
  if (variable) return new Map([[variable, true]]);
  const base = operands[0]?.variable;
  if (form === "member" && label === "run" && base && isHold(base.type)) return new Map([[base, false]]);
  return either(...operands.map(usesOf));
}

const without = (live: Live, variable: Variable | undefined): Live =>
  new Map([...live].filter(([other]) => other !== variable));
const weight = (live: Live): number => [...live.values()].reduce((sum, whole) => sum + 1 + +whole, 0);

/** For an await of a function, that includes what its pointer arguments name, as the call is made again. */
export function liveAtSites({ body }: Routine): Map<Statement, Live> {
  const sites = new Map<Statement, Live>();
  const through = (statements: readonly Statement[], after: Live, jumps: Jumps): Live =>
    statements.reduceRight((live, statement) => before(statement, live, jumps), after);

  function before(statement: Statement, after: Live, jumps: Jumps): Live {
    const uses = usesOf("value" in statement ? statement.value : undefined);
    switch (statement.kind) {
      case "declare":
        return either(without(after, statement.variable), uses);
      case "assign": {
        const { target, operator } = statement;
        if (operator !== "=") return either(after, usesOf(target), uses);
        return either(without(after, target.variable), ...indicesOf(target).map(usesOf), uses);
      }
      case "park":
        sites.set(statement, after);
        return after;
      case "await": {
        const kept = without(after, statement.variable);
        sites.set(statement, either(kept, ...statement.value.operands.filter(isPointer).map(usesOf)));
        return either(kept, uses);
      }
      case "block":
        return through(statement.body, after, jumps);
      case "if":
        return either(
          uses,
          through(statement.body, after, jumps),
          through(statement.otherwise, after, jumps),
        );
      case "switch":
        return either(
          uses,
          ...statement.clauses.map((clause) => through(clause.body, after, { ...jumps, break: after })),
        );
      case "loop":
        for (let head = NOTHING; ; ) {
          const next = through(
            statement.continuing,
            either(head, uses, statement.value ? after : NOTHING),
            jumps,
          );
          const found = through(statement.body, next, { break: after, continue: next });
          if (weight(found) === weight(head)) return head;
          head = found;
        }
      case "break":
      case "continue":
        return jumps[statement.kind];
      case "return":
        return uses;
      case "evaluate":
        return either(after, uses);
    }
  }
  through(body, NOTHING, { break: NOTHING, continue: NOTHING });
  return sites;
}
