/** Block comments nest in WGSL, so no one pattern can match them. */
function withoutComments(source: string): string {
  const outside = /\/\/.*|\/\*/g;
  const inside = /\/\*|\*\//g;
  let result = "";
  for (let at = 0, depth = 0; ; ) {
    const marks = depth === 0 ? outside : inside;
    marks.lastIndex = at;
    const mark = marks.exec(source);
    if (depth === 0) result += `${source.slice(at, mark?.index)} `;
    if (!mark) return result;
    if (!mark[0].startsWith("//")) depth += mark[0] === "/*" ? 1 : -1;
    at = marks.lastIndex;
  }
}

/** Valid WGSL without its comments, and with `edit` applied to the text inside its functions, piece by piece. */
function editBodies(source: string, edit: (piece: string) => string): string {
  let depth = 0;
  let inFunction = false;
  const pieces = withoutComments(source)
    .split(/([{}])/)
    .map((piece) => {
      if (piece === "}") depth--;
      const inBody = depth > 0 && inFunction;
      if (piece === "{") depth++;
      else if (depth === 0) inFunction = /(^|[\s;)])fn\s/.test(piece);
      return inBody ? edit(piece) : piece;
    });
  return pieces.join("");
}

/**
 * The source without its function bodies and workgroup sizes. Reflection needs no more, and its parser trips
 * over some expressions, such as a comparison that looks like a template list.
 */
export function declarationsOf(source: string): string {
  return editBodies(source, () => "").replace(/@\s*workgroup_size\b[^@]*?(?=@|\bfn\s)/g, "");
}

/**
 * Turns each local `var a: T;` into `var a: T = T();`. On Vulkan, Dawn zeroes the first form once for the
 * whole function, so in a loop it keeps its value from the turn before.
 */
export function withExplicitZeros(source: string): string {
  return editBodies(source, (piece) =>
    piece.replace(/((?<!\p{XID_Continue})var[\s<][^:=;]*:)([^=;]+);/gu, "$1$2 = $2();"),
  );
}
