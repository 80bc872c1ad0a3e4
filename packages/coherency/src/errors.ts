export type CoherencyErrorCode =
  "UNTRACKED" | "INVALID_ARGUMENT" | "READ_ONLY" | "MISSING_STEP" | "STALE_READ";

export class CoherencyError extends Error {
  override readonly name = "CoherencyError";
  readonly code: CoherencyErrorCode;

  constructor(code: CoherencyErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

export function invalid(message: string): CoherencyError {
  return new CoherencyError("INVALID_ARGUMENT", message);
}

export function requireWholeNumber(name: string, value: number, min: number): void {
  if (Number.isSafeInteger(value) && value >= min) return;
  throw invalid(`${name} must be a whole number from ${min} up, not ${value}.`);
}

export function requireOneOf<T>(name: string, value: T, choices: readonly T[]): void {
  if (!choices.includes(value)) throw invalid(`${name} must be one of ${choices.join(", ")}, not ${value}.`);
}
