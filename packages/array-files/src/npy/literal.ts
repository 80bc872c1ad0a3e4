/** The Python literals that appear in an npy header. Tuples and lists both become arrays. */
export type Literal = string | number | boolean | null | Literal[] | Map<Literal, Literal>;

const MAX_DEPTH = 32;
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const WORDS: Record<string, Literal> = { True: true, False: false, None: null };

/** Throws a SyntaxError that gives the position. Of the escapes in strings, only those of quotes and backslashes are undone. */
export function parseLiteral(text: string): Literal {
  // Python 2 wrote its long integers with an L, and some strings with a u.
  const tokens =
    /\s*(?:u?'((?:[^'\\]|\\.)*)'|u?"((?:[^"\\]|\\.)*)"|(-?\d+)L?|(True|False|None|[()[\]{},:]|$))/y;
  let at = 0;
  const fail = (): never => {
    throw new SyntaxError(`unexpected text at character ${at}`);
  };
  const peek = (): RegExpExecArray => {
    tokens.lastIndex = at;
    return tokens.exec(text) ?? fail();
  };
  const accept = (mark: string): boolean => {
    if (peek()[4] !== mark) return false;
    at = tokens.lastIndex;
    return true;
  };

  const value = (depth: number): Literal => {
    const [, single, double, integer, mark] = peek();
    if (depth > MAX_DEPTH || (mark !== undefined && !(mark in WORDS) && !(mark in CLOSERS))) fail();
    at = tokens.lastIndex;
    if (mark === undefined) return (single ?? double)?.replace(/\\([\\'"])/g, "$1") ?? Number(integer);
    if (mark in WORDS) return WORDS[mark] as Literal;

    const items: Literal[] = [];
    const entries = new Map<Literal, Literal>();
    while (!accept(CLOSERS[mark]!)) {
      const item = value(depth + 1);
      if (mark !== "{") items.push(item);
      else entries.set(item, accept(":") ? value(depth + 1) : fail());
      if (!accept(",") && peek()[4] !== CLOSERS[mark]) fail();
    }
    return mark === "{" ? entries : items;
  };

  const result = value(0);
  return accept("") ? result : fail();
}
