// Checks the types of a syntax tree, and translates it to the IR.
import type { ExpressionElem, FunctionCallExpression } from "wesl/core";
import { constant, type Expr, FALSE, select } from "../ir/expr.ts";
import { getBitWidth, isFloat, isInteger, type ScalarType } from "../ir/types.ts";
import { BINARY_OPERATORS, type Builtin, FUNCTIONS, TYPE_CLASSES, UNARY_OPERATORS } from "./builtins.ts";
import { type AbstractNumber, foldConstant, materialize, NAMED_CONSTANTS, parseLiteral } from "./literals.ts";
import { createError, type ExpressionSource, TREE_OFFSET } from "./source.ts";

const SCALAR_TYPES: readonly string[] = [
  "bool",
  "i32",
  "u32",
  "f32",
  "i64",
  "u64",
  "f64",
] satisfies ScalarType[];

export interface Typed {
  readonly value: Expr;
  /** Where integer arithmetic that the value depends on has wrapped. */
  readonly overflow: Expr;
}

type Lowered = Typed | AbstractNumber;

const isAbstract = (lowered: Lowered): lowered is AbstractNumber => typeof lowered !== "object";
const withoutOverflow = (value: Expr): Typed => ({ value, overflow: FALSE });
const lookUp = (table: Readonly<Record<string, Builtin>>, name: string): Builtin | undefined =>
  Object.hasOwn(table, name) ? table[name] : undefined;

function describeType(lowered: Lowered): string {
  return isAbstract(lowered) ? (typeof lowered === "bigint" ? "an integer" : "a float") : lowered.value.type;
}

/** Whether `to` is a 64-bit type that holds every value of `from`. */
export function widensTo(from: ScalarType, to: ScalarType): boolean {
  return ["f32 f64", "i32 i64", "u32 i64", "u32 u64"].includes(`${from} ${to}`);
}

/** Their results depend on the operands' width, or on how a literal is rounded to it. */
const WIDTH_DEPENDENT = /^(~|step|count\w+|first\w+|\w+Bits)$/;

function widensArgument(name: string, builtin: Builtin | undefined, index: number): boolean {
  return builtin?.parameters[index] === "T" && !WIDTH_DEPENDENT.test(name);
}

function getCalleeName({ function: callee }: FunctionCallExpression): string {
  return (callee.kind === "type" ? callee.name : callee.ident).originalName;
}

export class Lowering {
  readonly #source: ExpressionSource;
  readonly #variables: Readonly<Record<string, Expr>>;
  /** What abstract numbers become where nothing else decides. */
  readonly #defaultFloat: ScalarType;
  readonly #defaultInteger: ScalarType;

  constructor(source: ExpressionSource, variables: Readonly<Record<string, Expr>>) {
    const types = [source.resultType, ...Object.values(variables).map(({ type }) => type)];
    this.#source = source;
    this.#variables = variables;
    this.#defaultFloat = types.includes("f64") ? "f64" : "f32";
    this.#defaultInteger = types.includes("i64") || types.includes("u64") ? "i64" : "i32";
  }

  /** The result has the source's result type only if it is abstract. The caller checks any other. */
  lowerRoot(tree: ExpressionElem): Typed {
    const { resultType } = this.#source;
    const lowered = this.#lower(tree, true, resultType);
    return isAbstract(lowered) ? this.#coerce(tree, lowered, resultType) : lowered;
  }

  #fail(node: ExpressionElem, reason: string): never {
    throw createError(this.#source, node.start - TREE_OFFSET, reason);
  }

  /**
   * `widens` holds for the arithmetic that leads to the result, in which variables take a 64-bit result's type.
   * `expectedType` decides the type of a `select` between abstract numbers.
   */
  #lower(node: ExpressionElem, widens: boolean, expectedType?: ScalarType): Lowered {
    switch (node.kind) {
      case "parenthesized-expression":
        return this.#lower(node.expression, widens, expectedType);
      case "literal":
        return this.#lowerLiteral(node, node.value);
      case "ref": {
        const name = node.ident.originalName;
        if (!Object.hasOwn(this.#variables, name))
          return NAMED_CONSTANTS.get(name.toLowerCase()) ?? this.#fail(node, `\`${name}\` is not defined`);
        const variable = this.#variables[name]!;
        const { resultType } = this.#source;
        return withoutOverflow(
          widens && widensTo(variable.type, resultType) ? variable.convert(resultType) : variable,
        );
      }
      case "unary-expression": {
        const name = node.operator.value;
        if (name === "*") this.#fail(node, "`*` needs two operands. For a power, write `pow(x, y)`");
        const builtin = lookUp(UNARY_OPERATORS, name);
        const operand = this.#lower(node.expression, widens && widensArgument(name, builtin, 0));
        if (name === "-" && isAbstract(operand)) return -operand;
        return this.#apply(node, name, builtin, [operand]);
      }
      case "binary-expression": {
        const name = node.operator.value;
        const builtin = BINARY_OPERATORS[name];
        const left = this.#lower(node.left, widens && widensArgument(name, builtin, 0));
        const right = this.#lower(node.right, widens && widensArgument(name, builtin, 1));
        return this.#apply(node, name, builtin, [left, right]);
      }
      case "call-expression":
        return this.#lowerCall(node, getCalleeName(node), widens, expectedType);
      case "component-member-expression": {
        let { base } = node;
        while (base.kind === "parenthesized-expression") base = base.expression;
        if (base.kind === "call-expression")
          return this.#lowerCall(base, `${getCalleeName(base)}.${node.access.name}`, widens);
        return this.#fail(node, `a scalar has no member \`${node.access.name}\``);
      }
      default:
        return this.#fail(node, "expected a scalar value");
    }
  }

  #lowerLiteral(node: ExpressionElem, text: string): Lowered {
    if (text === "true" || text === "false") return withoutOverflow(constant("bool", text === "true"));
    const { value, type } = parseLiteral(text);
    if (type === "f16") this.#fail(node, "f16 values are computed as f32, and `quantizeToF16` rounds one");
    if (typeof value === "number" && !Number.isFinite(value)) this.#fail(node, `${text} does not fit f64`);
    return type ? this.#coerce(node, value, type as ScalarType) : value;
  }

  #lowerCall(
    node: FunctionCallExpression,
    name: string,
    widens: boolean,
    expectedType?: ScalarType,
  ): Lowered {
    const builtin = lookUp(FUNCTIONS, name);
    const args = node.arguments.map((arg, index) =>
      this.#lower(arg, widens && widensArgument(name, builtin, index)),
    );
    if (name === "bitcast") return this.#lowerBitcast(node, args);
    if (!SCALAR_TYPES.includes(name))
      return this.#apply(node, name, builtin, args, name === "select" ? expectedType : undefined);
    const type = name as ScalarType;
    const [arg = 0n, ...others] = args;
    if (others.length > 0) this.#fail(node, `\`${name}\` takes 1 argument; got ${args.length}`);
    if (!isAbstract(arg)) return { ...arg, value: arg.value.convert(type) };
    if (type === "bool") return withoutOverflow(constant(type, Number(arg) !== 0));
    const truncates = typeof arg === "number" && isInteger(type) && Number.isFinite(arg);
    return this.#coerce(node, truncates ? BigInt(Math.trunc(arg)) : arg, type);
  }

  #lowerBitcast(node: FunctionCallExpression, args: readonly Lowered[]): Typed {
    const [target] =
      node.templateArgs ?? (node.function.kind === "type" ? (node.function.templateParams ?? []) : []);
    const name =
      target?.kind === "type"
        ? target.name.originalName
        : target?.kind === "ref" && target.ident.originalName;
    const [arg] = args;
    if (!name || name === "bool" || !SCALAR_TYPES.includes(name) || arg === undefined || args.length > 1)
      return this.#fail(node, "expected a numeric type and 1 argument, as in `bitcast<u32>(x)`");
    const width = getBitWidth(name as ScalarType);
    const kind = typeof arg === "number" ? "f" : typeof arg === "bigint" && arg < 0n ? "i" : "u";
    const { value, overflow } = isAbstract(arg) ? this.#coerce(node, arg, `${kind}${width}`) : arg;
    if (value.type === "bool" || getBitWidth(value.type) !== width)
      this.#fail(node, `\`bitcast<${name}>\` needs a number of ${width} bits; got ${value.type}`);
    return { value: value.bitcast(name as ScalarType), overflow };
  }

  #coerce(node: ExpressionElem, lowered: Lowered, type: ScalarType): Typed {
    if (isAbstract(lowered)) {
      const value = materialize(lowered, type);
      if (value) return withoutOverflow(value);
      const fitsKind = type !== "bool" && (isFloat(type) || typeof lowered === "bigint");
      return this.#fail(
        node,
        fitsKind
          ? `${lowered} does not fit ${type}`
          : `expected ${type}; got ${describeType(lowered)}, ${lowered}`,
      );
    }
    const { value } = lowered;
    if (value.type !== type && !widensTo(value.type, type))
      this.#fail(node, `expected ${type}; got ${value.type}. Convert it with ${type}(…)`);
    return { ...lowered, value: value.convert(type) };
  }

  /** The type of a signature's `T`: that of the widest concrete argument. */
  #chooseType(
    { typeClass }: Builtin,
    args: readonly Lowered[],
    expectedType: ScalarType | undefined,
  ): ScalarType {
    const types = args.flatMap((arg) => (isAbstract(arg) ? [] : [arg.value.type]));
    const needsFloat = typeClass === "float" || args.some((arg) => typeof arg === "number");
    const widest = types.find((type) => getBitWidth(type) === 64) ?? types[0];
    return widest ?? expectedType ?? (needsFloat ? this.#defaultFloat : this.#defaultInteger);
  }

  #apply(
    node: ExpressionElem,
    name: string,
    builtin: Builtin | undefined,
    args: readonly Lowered[],
    expectedType?: ScalarType,
  ): Lowered {
    if (!builtin) return this.#fail(node, `\`${name}\` is not a scalar function or operator of WGSL`);
    const { parameters, typeClass } = builtin;
    if (args.length !== parameters.length)
      this.#fail(node, `\`${name}\` takes ${parameters.length} argument(s); got ${args.length}`);
    const isConstant = (arg: Lowered): boolean =>
      isAbstract(arg) || (name === "select" && arg.value.op === "constant");
    const folded = args.every(isConstant) ? foldConstant(node) : undefined;
    if (folded !== undefined) return folded;

    const generic = args.filter((_, index) => parameters[index] === "T");
    const type = this.#chooseType(builtin, generic, expectedType);
    if (!TYPE_CLASSES[typeClass](type))
      this.#fail(node, `\`${name}\` needs a ${typeClass} type; got ${type}`);
    const typed = args.map((arg, index) =>
      this.#coerce(node, arg, parameters[index] === "T" ? type : (parameters[index] as ScalarType)),
    );
    const values = typed.map(({ value }) => value);
    const value = builtin.apply(...values);
    const own = (isInteger(type) && builtin.overflows?.(value, ...values)) || FALSE;
    return { value, overflow: propagateOverflow(name, typed).or(own) };
  }
}

/** An operand that a `select`, `&&` or `||` does not use cannot make the result wrong. */
function propagateOverflow(name: string, args: readonly Typed[]): Expr {
  const [a, b, c] = args as [Typed, Typed, Typed];
  if (name === "select") return select(c.value, b.overflow, a.overflow).or(c.overflow);
  if (name === "&&" || name === "||")
    return a.overflow.or(b.overflow.and(name === "&&" ? a.value : a.value.not()));
  return args.reduce((any, { overflow }) => any.or(overflow), FALSE);
}
