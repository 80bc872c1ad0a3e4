import { Expr, getEagerArgs, select } from "./expr.ts";

/** The traversal that both code generators share. `Value` names a node's result in the generated code. */
export abstract class Emitter<Value> {
  /** Innermost last. A value is visible only in the block of code that computed it. */
  readonly #scopes = [new Map<Expr, Value>()];

  /** Appends the code for one node, whose eager operands have been emitted. */
  protected abstract emitNode(node: Expr): Value;

  abstract declare(variable: Expr): void;

  /** Assigns all the variables at once. */
  abstract assign(variables: readonly Expr[], values: readonly Expr[]): void;

  /** Appends a block that runs once, or repeatedly if `isLoop`, while any lane of `condition` holds. */
  protected abstract emitGuardedBlock(isLoop: boolean, condition: Expr, emitBody: () => void): void;

  /** Emits each node once. It is iterative, since a long expression would overflow the stack. */
  emit(root: Expr): Value {
    const pending = [root];
    while (pending.length > 0) {
      const node = pending.at(-1)!;
      if (this.#find(node) !== undefined) {
        pending.pop();
        continue;
      }
      const missing = getEagerArgs(node).find((arg) => this.#find(arg) === undefined);
      if (missing) pending.push(missing);
      else this.bind(node, this.emitNode(node));
    }
    return this.#find(root)!;
  }

  bind(node: Expr, value: Value): void {
    this.#scopes.at(-1)!.set(node, value);
  }

  /** Forgets what `emitBlock` emits, for code that is conditional or that precedes an assignment. */
  inScope(emitBlock: () => void): void {
    this.#scopes.push(new Map());
    emitBlock();
    this.#scopes.pop();
  }

  /** Emits a `branch` or a `loop` node. A lane whose condition fails keeps its value. */
  protected emitControlFlow({ op, type, args, detail }: Expr): Value {
    const isLoop = op === "loop";
    const [condition, update, initial] = (isLoop ? [args[1], args[2], args[0]] : args) as [Expr, Expr, Expr];
    const result = isLoop ? (detail as Expr) : new Expr("variable", type);
    this.declare(result);
    this.assign([result], [initial]);
    this.emitGuardedBlock(isLoop, condition, () =>
      this.assign([result], [select(condition, update, result)]),
    );
    return this.emit(result);
  }

  #find(node: Expr): Value | undefined {
    for (let depth = this.#scopes.length - 1; depth >= 0; depth--) {
      const value = this.#scopes[depth]!.get(node);
      if (value !== undefined) return value;
    }
    return undefined;
  }
}
