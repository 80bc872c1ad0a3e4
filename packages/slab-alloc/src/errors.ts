import { highestBit } from "./bits.ts";

export type AllocErrorCode =
  /** A size, alignment, option or handle that makes no sense. */
  | "INVALID_ARGUMENT"
  /** No free range can hold the request. Nothing changed, and the allocator still works. */
  | "OUT_OF_MEMORY"
  /** The offset is not the start of a live block: it was freed already, or never allocated. */
  | "NOT_ALLOCATED"
  /** This attachment was detached. */
  | "DETACHED"
  /** Every thread slot of the heap is taken. */
  | "TOO_MANY_THREADS"
  /** There is no shared memory: the page is not cross-origin isolated. */
  | "UNSUPPORTED"
  /** `check()` found a broken invariant. */
  | "CORRUPT";

/** The error of heaps and range allocators. `code` is stable, and `details` holds the values involved. */
export class AllocError extends Error {
  override readonly name = "AllocError";
  declare readonly code: AllocErrorCode;
  declare readonly details: Readonly<Record<string, unknown>>;

  constructor(
    code: AllocErrorCode,
    message: string,
    details: Record<string, unknown> = {},
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.code = code;
    this.details = details;
  }
}

export function invalid(name: string, value: unknown, rule: string): AllocError {
  const shown = `the ${typeof value} ${String(value)}`;
  return new AllocError("INVALID_ARGUMENT", `${name} must be ${rule}, not ${shown}`, { [name]: value });
}

export function notAllocated(offset: number): AllocError {
  return new AllocError(
    "NOT_ALLOCATED",
    `No live block starts at offset ${String(offset)}. Free each offset from alloc just once.`,
    { offset },
  );
}

export function requireWhole(name: string, value: number, min = 0, max = 2 ** 53 - 1): void {
  if (!(Number.isInteger(value) && value >= min && value <= max)) {
    throw invalid(name, value, `a whole number from ${min} to ${max}`);
  }
}

export function requirePowerOfTwo(name: string, value: number): void {
  if (
    !Number.isSafeInteger(value) ||
    value < 1 ||
    value !== (value < 2 ** 31 ? value & -value : 2 ** highestBit(value))
  ) {
    throw invalid(name, value, "a power of two");
  }
}

/** `what` names the record that is wrong. */
export function invariant(holds: boolean, what: string, at?: number): void {
  if (!holds) throw new AllocError("CORRUPT", `The ${what} check failed at ${at}`, { what, at });
}
