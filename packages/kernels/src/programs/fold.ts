// Reductions with any `combine`, which has no known identity.
import type { DType } from "@spillway/core";
import { constant, createVariable, type Expr, FALSE, select, TRUE } from "../ir/expr.ts";
import type { TileProgram } from "../ir/program.ts";
import { type ScalarType, viewScalars } from "../ir/types.ts";
import { createRecordReader, readField, type TileRunner } from "./reducer.ts";
import type { GetTerm } from "./sum.ts";

export type Combine = (a: Expr, b: Expr) => ReturnType<GetTerm>;

/** Its record is the combination of a tile's terms and, with `checked`, whether any step overflowed. */
export function buildFold(
  inputDtype: DType,
  type: ScalarType,
  getTerm: GetTerm,
  combine: Combine,
  checked: boolean,
): TileProgram {
  // The tuple is a value, whether it overflowed, and whether there is a value yet.
  const targets = [type, "bool" as const, "bool" as const].map(createVariable);
  const getOverflow = (overflow: Expr | undefined): Expr => (checked && overflow) || FALSE;
  return {
    kind: "tiles",
    inputDtype,
    outputs: targets.slice(0, checked ? 2 : 1),
    statements: [
      {
        kind: "reduce",
        coverage: "all",
        targets,
        identity: [constant(type, 0), FALSE, FALSE],
        getTerms(x) {
          const { value, overflow } = getTerm(x);
          return [value, getOverflow(overflow), TRUE];
        },
        combine([a, overflowA, hasA], [b, overflowB, hasB]) {
          const { value, overflow } = combine(a!, b!);
          return [
            select(hasB!, select(hasA!, value, b!), a!),
            overflowA!.or(overflowB!).or(getOverflow(overflow).and(hasA!).and(hasB!)),
            hasA!.or(hasB!),
          ];
        },
      },
    ],
  };
}

/** The partial results that one fold takes. They fit a block. */
const FOLD_LENGTH = 16384;

/** Combines partial results in a fixed tree, by running the fold on them. */
export class FoldTree {
  readonly #program: TileProgram;
  readonly #run: TileRunner;
  readonly #onRecords: (records: Uint8Array) => void;
  /** Level 0 has the tiles' results, and each further level the results of folding a full batch of the one before. */
  readonly #levels: (number | bigint)[][] = [];
  #folding: Promise<void> = Promise.resolve();

  /** `program` folds values of its own result type. `onRecords` sees each fold's records, and may throw. */
  constructor(program: TileProgram, run: TileRunner, onRecords: (records: Uint8Array) => void) {
    this.#program = program;
    this.#run = run;
    this.#onRecords = onRecords;
  }

  add(value: number | bigint): void {
    const batch = this.#append(0, value);
    if (!batch) return;
    this.#folding = this.#folding.then(() => this.#foldInto(1, batch));
    // `finish` reports a failure.
    this.#folding.catch(() => {});
  }

  /** At least one value must have been added. */
  async finish(): Promise<number | bigint> {
    await this.#folding;
    let values: (number | bigint)[] = [];
    for (const level of this.#levels) values = await this.#fold([...level, ...values]);
    while (values.length > 1) values = await this.#fold(values);
    return values[0]!;
  }

  /** Returns the level's values once it is full. */
  #append(level: number, value: number | bigint): (number | bigint)[] | undefined {
    this.#levels[level] ??= [];
    return this.#levels[level].push(value) === FOLD_LENGTH ? this.#levels[level].splice(0) : undefined;
  }

  async #foldInto(level: number, values: (number | bigint)[]): Promise<void> {
    for (const value of await this.#fold(values)) {
      const batch = this.#append(level, value);
      if (batch) await this.#foldInto(level + 1, batch);
    }
  }

  async #fold(values: (number | bigint)[]): Promise<(number | bigint)[]> {
    if (values.length <= 1) return values;
    const elements = viewScalars(this.#program.outputs[0]!.type, new Uint8Array(8 * values.length));
    for (const [index, value] of values.entries()) elements[index] = value;
    const bytes = new Uint8Array(elements.buffer, 0, values.length * elements.BYTES_PER_ELEMENT);
    const records = await this.#run(this.#program, bytes);
    this.#onRecords(records);
    const { recordCount, columns } = createRecordReader(this.#program)(records);
    return Array.from({ length: recordCount }, (_, record) => readField(columns[0]!, record));
  }
}
