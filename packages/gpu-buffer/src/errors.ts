export type GpuErrorCode =
  /** No device was found on the backends tried; the message gives each one's reason. */
  | "NO_GPU"
  | "INVALID_ARGUMENT"
  /** The WGSL does not compile. The error is a ShaderError. */
  | "SHADER"
  /** A size or count passes a limit of the device. */
  | "LIMIT"
  /** The buffer would take the Gpu past its `budgetBytes`. */
  | "OVER_BUDGET"
  | "OUT_OF_MEMORY"
  | "DEVICE_LOST"
  /** This backend cannot do that. */
  | "UNSUPPORTED"
  | "FREED"
  | "CLOSED"
  /** The driver refused a call for another reason; see `cause`. */
  | "DRIVER";

/** `code` is stable, and `details` holds the values involved. */
export class GpuError extends Error {
  override readonly name: string = "GpuError";
  readonly code: GpuErrorCode;
  readonly details: Readonly<Record<string, unknown>>;

  constructor(code: GpuErrorCode, message: string, details: Record<string, unknown> = {}, cause?: unknown) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    this.details = details;
  }
}

export interface Diagnostic {
  /** The compiler's own words. */
  readonly reason: string;
  /** From 1. Absent when the fault is not in one place. */
  readonly line?: number | undefined;
  readonly column?: number | undefined;
}

/** Quotes the line at fault, with a caret under the column. */
export class ShaderError extends GpuError implements Diagnostic {
  override readonly name: string = "ShaderError";
  readonly reason: string;
  readonly line: number | undefined;
  readonly column: number | undefined;

  constructor(source: string, { reason, line, column = 1 }: Diagnostic, label = "WGSL") {
    const text = line === undefined ? undefined : source.split(/\r\n?|\n/)[line - 1];
    const caret = `${text?.slice(0, column - 1).replace(/[^\t]/g, " ")}^`;
    const place = text === undefined ? "" : ` at line ${line}, column ${column}`;
    super(
      "SHADER",
      `Error in ${label}${place}: ${reason}${text === undefined ? "" : `\n  ${text}\n  ${caret}`}`,
    );
    this.reason = reason;
    this.line = line;
    this.column = line === undefined ? undefined : column;
  }
}

export function requireWholeNumber(name: string, value: number, max: number = Number.MAX_SAFE_INTEGER): void {
  if (Number.isInteger(value) && value >= 0 && value <= max) return;
  const range = max === Number.MAX_SAFE_INTEGER ? "from 0 up" : `from 0 to ${max}`;
  throw new GpuError("INVALID_ARGUMENT", `${name} must be a whole number ${range}, not ${value}.`, {
    [name]: value,
  });
}
