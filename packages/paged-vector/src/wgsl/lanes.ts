// Finds which variables may differ between the lanes of a block at each statement, and refuses a collective
// call that some lanes might miss. It follows WGSL's own uniformity rules, so that what passes here passes there.
import { placeOf } from "./code.ts";
import {
  bodiesOf,
  type Expression,
  indicesOf,
  isPointer,
  type Routine,
  rootOf,
  type Statement,
  type StatementOf,
  type Variable,
} from "./ir.ts";
import type { Program } from "./lower.ts";
import type { Scope } from "./scope.ts";

type Variables = ReadonlySet<Variable>;

/** A function, as called with one pattern of lane-dependent arguments. A pointer stands for what it points to. */
export interface Instance {
  readonly routine: Routine;
  readonly varyingAtEntry: Variables;
  /** The lane-dependent variables around each statement. For an await, `before` is as the callee starts. */
  readonly varying: Map<Statement, { readonly before: Variables; readonly after: Variables }>;
  readonly callees: Map<Expression, Instance>;
  readonly everVarying: Set<Variable>;
  resultVaries: boolean;
}

/** Why only some lanes are running. */
interface Split {
  readonly at: number;
  readonly what: "condition" | "break" | "continue" | "return";
}

/** A function, loop or switch, which jumps leave. */
interface Target {
  readonly kind: "function" | "loop" | "switch";
  /** Set once it is known that some lanes may jump and others not. */
  split?: Split;
  readonly breaks: Flow[];
  readonly continues: Flow[];
}

interface Flow {
  readonly varying: Variables;
  /** The targets that some lanes may have left already. */
  readonly left: ReadonlySet<Target>;
  readonly reachable: boolean;
}

const SHARED_OR_PRIVATE = ["private", "workgroup", "storage"];
const union = <T>(...sets: readonly Iterable<T>[]): Set<T> => new Set(sets.flatMap((set) => [...set]));

function merge(flows: readonly Flow[]): Flow {
  const live = flows.filter(({ reachable }) => reachable);
  return {
    varying: union(...live.map(({ varying }) => varying)),
    left: union(...live.map(({ left }) => left)),
    reachable: live.length > 0,
  };
}

/** The jumps that leave the statement. */
function exitsOf(statement: Statement): StatementOf<"break" | "continue" | "return">[] {
  const { kind } = statement;
  if (kind === "break" || kind === "continue" || kind === "return") return [statement];
  const caught = kind === "loop" ? ["break", "continue"] : kind === "switch" ? ["break"] : [];
  return bodiesOf(statement)
    .flat()
    .flatMap(exitsOf)
    .filter((exit) => !caught.includes(exit.kind));
}

class Walk {
  readonly #scope: Scope;
  readonly #instance: Instance;
  readonly #instanceOf: (routine: Routine, varying: readonly boolean[]) => Instance;
  readonly #targets: Target[] = [{ kind: "function", breaks: [], continues: [] }];
  #flow: Flow;
  /** The outermost lane-dependent condition around the statement in hand. */
  #condition: Split | undefined;

  constructor(
    scope: Scope,
    instance: Instance,
    instanceOf: (routine: Routine, varying: readonly boolean[]) => Instance,
  ) {
    this.#scope = scope;
    this.#instance = instance;
    this.#instanceOf = instanceOf;
    this.#flow = { varying: instance.varyingAtEntry, left: new Set(), reachable: true };
    const { routine } = instance;
    this.#body(routine.body);
    if (routine.returns && this.#flow.reachable)
      scope.fail(routine.at, `\`${routine.name}\` can end without a \`return\`.`);
  }

  get #split(): Split | undefined {
    const [left] = this.#flow.left;
    return this.#condition ?? left?.split;
  }

  #set(variable: Variable, varies: boolean): void {
    const varying = new Set(this.#flow.varying);
    if (varies || this.#split) for (const set of [varying, this.#instance.everVarying]) set.add(variable);
    else varying.delete(variable);
    this.#flow = { ...this.#flow, varying };
  }

  /** After a write to a part of it, or through a pointer. */
  #mix(variable: Variable | undefined, varies: boolean): void {
    if (variable) this.#set(variable, varies || this.#flow.varying.has(variable));
  }

  #requireAllLanes(at: number, label: string | undefined): void {
    const split = this.#split;
    if (!split) return;
    const { line } = placeOf(this.#scope.parsed.source, split.at);
    const cause =
      split.what === "condition"
        ? `it is under a condition that depends on the lane (line ${line})`
        : `some lanes may have left at line ${line}, by a \`${split.what}\` that depends on the lane`;
    this.#scope.fail(at, `every lane of the block must call \`${label}\`, but ${cause}.`);
  }

  #under<T>(condition: Expression, varies: boolean, walk: () => T): T {
    const outer = this.#condition;
    if (varies) this.#condition ??= { at: condition.at, what: "condition" };
    const result = walk();
    this.#condition = outer;
    return result;
  }

  #anyVaries(expressions: readonly Expression[]): boolean {
    return expressions.map((expression) => this.#varies(expression)).includes(true);
  }

  #varies(expression: Expression, onEntry?: () => void): boolean {
    const { variable, operands, callee, at, label } = expression;
    if (variable) return this.#flow.varying.has(variable) || SHARED_OR_PRIVATE.includes(variable.kind);
    if (expression.form === "logic") {
      const left = this.#varies(operands[0]!);
      return this.#under(operands[0]!, left, () => this.#varies(operands[1]!)) || left;
    }
    const varying = operands.map((operand) => this.#varies(operand));
    if (expression.collective) this.#requireAllLanes(at, label);
    if (!callee) {
      const stray =
        expression.collective && expression.varies === undefined && operands[varying.indexOf(true)];
      if (stray) {
        const reason = `every lane must give \`${label}\` the same arguments, but this one may depend on the lane.`;
        this.#scope.fail(stray.at, `${reason} To use lane 0's value, write \`broadcast(…)\` around it.`);
      }
      return expression.varies ?? varying.includes(true);
    }
    for (const [i, operand] of operands.entries())
      if (isPointer(operand)) this.#mix(rootOf(operand), varying[i]!);
    onEntry?.();
    const instance = this.#instanceOf(callee, varying);
    this.#instance.callees.set(expression, instance);
    for (const [i, operand] of operands.entries())
      if (isPointer(operand))
        this.#mix(rootOf(operand), instance.everVarying.has(callee.parameters[i]!.variable));
    return instance.resultVaries;
  }

  #targetOf({ kind, at }: StatementOf<"break" | "continue" | "return">): Target {
    const wanted = { break: ["loop", "switch"], continue: ["loop"], return: ["function"] }[kind];
    const target = this.#targets.findLast((candidate) => wanted.includes(candidate.kind));
    return target ?? this.#scope.fail(at, `this \`${kind}\` is in no loop.`);
  }

  /** The lanes parted ways in the statement, so they meet again only where its jumps lead. */
  #partedIn(statement: Statement): void {
    for (const exit of exitsOf(statement)) {
      const target = this.#targetOf(exit);
      // A loop's own condition is a break at the same place.
      target.split ??= { at: exit.at, what: exit.at === statement.at ? "condition" : exit.kind };
      this.#flow = { ...this.#flow, left: union(this.#flow.left, [target]) };
    }
  }

  /** Takes in the jumps that land here. Lanes that left a statement which has ended are back. */
  #join(jumps: readonly Flow[]): void {
    const joined = merge([this.#flow, ...jumps]);
    this.#flow = { ...joined, left: new Set(this.#targets.filter((target) => joined.left.has(target))) };
  }

  #branches(value: Expression, bodies: readonly (readonly Statement[])[]): boolean {
    const varies = this.#varies(value);
    const start = this.#flow;
    const ends = bodies.map((body) => {
      this.#flow = start;
      this.#under(value, varies, () => this.#body(body));
      return this.#flow;
    });
    this.#flow = merge(ends);
    return varies;
  }

  #turns(loop: StatementOf<"loop">, target: Target): void {
    for (let head = this.#flow; ; ) {
      this.#flow = head;
      this.#body(loop.body);
      this.#join(target.continues);
      this.#body(loop.continuing);
      if (loop.value && this.#varies(loop.value)) target.split ??= { at: loop.value.at, what: "break" };
      if (loop.value) target.breaks.push(this.#flow);
      const next = merge([head, this.#flow, { ...head, left: new Set(target.split && [target]) }]);
      if (next.varying.size <= head.varying.size && next.left.size <= head.left.size) break;
      head = next;
    }
    this.#flow = { ...this.#flow, reachable: false };
  }

  #statement(statement: Statement, onEntry: () => void): void {
    switch (statement.kind) {
      case "declare":
        this.#set(statement.variable, statement.value !== undefined && this.#varies(statement.value));
        return;
      case "assign": {
        const { target, operator, value } = statement;
        const varies = this.#anyVaries([...indicesOf(target), ...(value ? [value] : [])]);
        if (target.variable && operator === "=") this.#set(target.variable, varies);
        else this.#mix(rootOf(target), varies);
        return;
      }
      case "evaluate":
        this.#varies(statement.value);
        return;
      case "park":
        this.#requireAllLanes(statement.at, statement.label);
        return;
      case "await": {
        const varies = this.#varies(statement.value, onEntry);
        if (statement.variable) this.#set(statement.variable, varies);
        return;
      }
      case "block":
        this.#body(statement.body);
        return;
      case "if":
        if (this.#branches(statement.value, bodiesOf(statement))) this.#partedIn(statement);
        return;
      case "switch":
      case "loop": {
        const target: Target = { kind: statement.kind, breaks: [], continues: [] };
        this.#targets.push(target);
        const parted =
          statement.kind === "loop"
            ? this.#turns(statement, target)
            : this.#branches(statement.value, bodiesOf(statement));
        this.#targets.pop();
        this.#join(target.breaks);
        if (parted || target.split) this.#partedIn(statement);
        return;
      }
      default: {
        const { breaks, continues } = this.#targetOf(statement);
        if (statement.kind !== "return") (statement.kind === "break" ? breaks : continues).push(this.#flow);
        else if ((statement.value && this.#varies(statement.value)) || this.#split)
          this.#instance.resultVaries = true;
        this.#flow = { ...this.#flow, reachable: false };
      }
    }
  }

  #body(body: readonly Statement[]): void {
    for (const statement of body) {
      let before = this.#flow.varying;
      this.#statement(statement, () => {
        before = this.#flow.varying;
      });
      this.#instance.varying.set(statement, { before, after: this.#flow.varying });
    }
  }
}

/** Returns the instance of `main`, from which the others are reached. */
export function analyzeLanes({ scope, main }: Program): Instance {
  const instances = new Map<string, Instance>();
  const instanceOf = (routine: Routine, varying: readonly boolean[]): Instance => {
    const key = `${routine.name} ${varying}`;
    if (!instances.has(key)) {
      const varyingAtEntry = new Set(
        routine.parameters.filter((_, i) => varying[i]).map(({ variable }) => variable),
      );
      const instance: Instance = {
        routine,
        varyingAtEntry,
        varying: new Map(),
        callees: new Map(),
        everVarying: new Set(varyingAtEntry),
        resultVaries: false,
      };
      new Walk(scope, instance, instanceOf);
      instances.set(key, instance);
    }
    return instances.get(key)!;
  };
  return instanceOf(main, [false, true]);
}
