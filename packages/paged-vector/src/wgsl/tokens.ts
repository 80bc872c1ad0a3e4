// Takes `await` and `vector.verb(` out of a kernel, which leaves WGSL with every token at its old offset.
import { ParseError, WeslStream } from "wesl/core";
import { errorAt } from "./code.ts";
import { VERBS, type VerbName } from "./verbs.ts";

export interface VerbCall {
  readonly vector: string;
  readonly verb: VerbName;
}

export interface Masked {
  readonly source: string;
  /** On one line, without comments. */
  readonly text: string;
  /** Both by the offset of the call. */
  readonly verbs: ReadonlyMap<number, VerbCall>;
  readonly awaited: ReadonlySet<number>;
}

interface Token {
  readonly kind: string;
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

function tokensOf(source: string): Token[] {
  const stream = new WeslStream(source.replace(/^\uFEFF/, " "), false);
  const tokens: Token[] = [];
  try {
    for (let token = stream.nextToken(); token; token = stream.nextToken()) tokens.push(token);
  } catch (error) {
    throw error instanceof ParseError ? errorAt(source, error.span[0], error.message) : error;
  }
  return tokens;
}

export function mask(source: string): Masked {
  const tokens = tokensOf(source);
  const verbs = new Map<number, VerbCall>();
  const awaited = new Set<number>();
  const isVerb = (i: number): boolean =>
    tokens[i]?.kind === "word" && tokens[i + 1]?.text === "." && tokens[i + 3]?.text === "(";
  let text = "";
  for (let i = 0; i < tokens.length; i++) {
    const { text: word, start } = tokens[i]!;
    text = text.padEnd(start);
    if (/^sw_|_sw\d+$/.test(word))
      throw errorAt(source, start, `names like \`${word}\` are kept for generated code.`);
    if (word === "await") {
      if (!isVerb(i + 1) && !(tokens[i + 1]?.kind === "word" && tokens[i + 2]?.text === "("))
        throw errorAt(source, start, "`await` goes straight before a call.");
      awaited.add(tokens[i + 1]!.start);
    } else if (isVerb(i)) {
      const verb = tokens[i + 2]!;
      if (!Object.hasOwn(VERBS, verb.text)) {
        const known = Object.keys(VERBS).join(", ");
        throw errorAt(source, verb.start, `a vector has no verb \`${verb.text}\`. It has: ${known}.`);
      }
      if (tokens[i - 1]?.text === ".") throw errorAt(source, start, "a vector goes by a plain name.");
      verbs.set(start, { vector: word, verb: verb.text as VerbName });
      text += `${word}_${verb.text}`;
      i += 2;
    } else text += word;
  }
  return { source, text: text.padEnd(source.length), verbs, awaited };
}
