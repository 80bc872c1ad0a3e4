// Generated WGSL that remembers where in the user's source each piece came from.
import { ShaderError } from "@spillway/gpu-buffer";

/** `at` is an offset in the source. An exact piece is a copy of the text there; any other stands for that place. */
export interface Placed {
  readonly at: number;
  readonly code: Code;
  readonly exact?: boolean;
}

export type Code = string | Placed | readonly Code[];

export interface Rendered {
  readonly wgsl: string;
  /** The source offset behind a line and column of `wgsl`, both from 1, unless that code is wholly generated. */
  origin(line: number, column: number): number | undefined;
}

export function code(strings: TemplateStringsArray, ...values: readonly (Code | number)[]): Code {
  return strings.flatMap((text, i) => {
    const value = values[i] ?? "";
    return [text, typeof value === "number" ? `${value}` : value];
  });
}

export function join(pieces: readonly Code[], separator: string): Code {
  return pieces.flatMap((piece, i) => (i === 0 ? [piece] : [separator, piece]));
}

export function render(root: Code): Rendered {
  let wgsl = "";
  const pieces: { start: number; place: Placed | undefined }[] = [];
  const add = (piece: Code, place: Placed | undefined): void => {
    if (typeof piece === "string") {
      if (piece !== "") pieces.push({ start: wgsl.length, place });
      wgsl += piece;
    } else if ("code" in piece) add(piece.code, piece);
    else for (const part of piece) add(part, place);
  };
  add(root, undefined);
  return {
    wgsl,
    origin(line, column) {
      const offset = wgsl.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, column - 1);
      const { start = 0, place } = pieces.findLast((piece) => piece.start <= offset) ?? {};
      return place && place.at + (place.exact ? offset - start : 0);
    },
  };
}

export function placeOf(source: string, at: number): { line: number; column: number } {
  const lines = source.slice(0, at).split(/\r\n?|\n/);
  return { line: lines.length, column: lines.at(-1)!.length + 1 };
}

export function errorAt(source: string, at: number | undefined, reason: string): ShaderError {
  const place = at === undefined ? {} : placeOf(source, Math.min(at, source.trimEnd().length));
  return new ShaderError(source, { ...place, reason }, "the paged kernel");
}
