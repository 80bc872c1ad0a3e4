// The verbs that a kernel can call on a vector, and the functions that come with them.

/** `offset` is a u32 or a wide vec2u, `number` a u32, and `element` the vector's own scalar. */
export type Parameter = "offset" | "number" | "hold" | "element";

export interface Verb {
  readonly parameters: readonly Parameter[];
  /** Pairs of an offset and a count follow, at least this many. */
  readonly ranges?: 0 | 1;
  /** `offset` is whatever type the first argument has. */
  readonly returns?: Parameter | "wide" | "bool";
  /** The whole workgroup calls it together, with the same arguments. */
  readonly collective?: true;
  readonly parks?: true;
  /** The vector must be given under `write`. */
  readonly writes?: true;
}

export const MAX_RANGES = 8;

const collective = true;
const parks = true;
const writes = true;
const RANGE = ["offset", "number"] as const;

const TABLE = {
  fetch: { parameters: [], ranges: 1, collective, parks },
  fetchGeneration: { parameters: ["number"], ranges: 1, collective, parks },
  beginFetch: { parameters: [], ranges: 1, collective },
  awaitFetch: { parameters: [], collective, parks },
  unpin: { parameters: [], ranges: 1, collective },
  holdRead: { parameters: RANGE, returns: "hold", collective },
  holdWrite: { parameters: RANGE, returns: "hold", collective, writes },
  readRange: { parameters: RANGE, returns: "hold", collective, parks },
  updateRange: { parameters: RANGE, returns: "hold", collective, parks, writes },
  flush: { parameters: [], ranges: 0, collective, parks, writes },
  flushGeneration: { parameters: ["number"], ranges: 1, collective, parks, writes },
  beginFlush: { parameters: [], ranges: 0, collective, writes },
  endFlush: { parameters: [], collective, parks, writes },
  get: { parameters: ["hold", "number"], returns: "element" },
  set: { parameters: ["hold", "number", "element"], writes },
  load: { parameters: ["offset"], returns: "element" },
  store: { parameters: ["offset", "element"], writes },
  pageStart: { parameters: ["offset"], returns: "offset" },
  pageSpan: { parameters: RANGE, returns: "number" },
  pageOf: { parameters: ["offset"], returns: "number" },
  pageLength: { parameters: [], returns: "number" },
  pageCount: { parameters: [], returns: "number" },
  length: { parameters: [], returns: "number" },
  wideLength: { parameters: [], returns: "wide" },
} as const;

export type VerbName = keyof typeof TABLE;
export const VERBS: Readonly<Record<VerbName, Verb>> = TABLE;

/** Functions of no vector. A kernel's own function of the same name takes their place. */
export const HELPERS: Readonly<Record<string, Verb>> = {
  wideAdd: { parameters: ["offset", "offset"], returns: "wide" },
  wideMul: { parameters: ["number", "number"], returns: "wide" },
  wideLess: { parameters: ["offset", "offset"], returns: "bool" },
};

export function parameterAt({ parameters }: Verb, index: number): Parameter {
  return parameters[index] ?? RANGE[(index - parameters.length) % 2]!;
}

/** What is wrong with that many arguments, if anything. */
export function arityProblem({ parameters, ranges }: Verb, count: number): string | undefined {
  const pairs = (count - parameters.length) / 2;
  if (ranges === undefined) return pairs === 0 ? undefined : `takes ${parameters.length} arguments`;
  if (Number.isInteger(pairs) && pairs >= ranges && pairs <= MAX_RANGES) return undefined;
  const lead = parameters.length > 0 ? "a generation, then " : "";
  return `takes ${lead}${ranges} to ${MAX_RANGES} ranges, each an offset and a count`;
}
