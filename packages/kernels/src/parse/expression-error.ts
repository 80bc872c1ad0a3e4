import { ArrayError } from "@spillway/core";

const LINE_BREAK = /\r\n?|\n/;

/** A syntax or type error in an expression. The message quotes the line, with a caret under the column. */
export class ExpressionError extends ArrayError {
  /** Names the expression, and gives its types. */
  readonly label: string;
  readonly text: string;
  readonly reason: string;
  /** From 1. */
  readonly line: number;
  readonly column: number;

  constructor(label: string, text: string, offset: number, reason: string) {
    const precedingLines = text.slice(0, offset).split(LINE_BREAK);
    const line = precedingLines.length;
    const indent = precedingLines.at(-1)!.replace(/[^\t]/g, " ");
    const column = indent.length + 1;
    const quotation = `  ${text.split(LINE_BREAK)[line - 1]}\n  ${indent}^`;
    super("SHADER", `Error in ${label} at line ${line}, column ${column}: ${reason}\n${quotation}`, {
      line,
      column,
    });
    this.label = label;
    this.text = text;
    this.reason = reason;
    this.line = line;
    this.column = column;
  }
}
