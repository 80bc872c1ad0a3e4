export type ArrayErrorCode =
  /** A shape, dtype, range or option that makes no sense. */
  | "INVALID_ARGUMENT"
  /** The array was closed or discarded. */
  | "CLOSED"
  /** The array, its dtype or its layout cannot do what was asked. */
  | "UNSUPPORTED"
  /** Disposal dropped writes that `close()` would have published. */
  | "UNCOMMITTED"
  /** The file is not in the format, or its header is damaged. */
  | "BAD_FORMAT"
  /** The file holds fewer bytes than its header promises. */
  | "TRUNCATED"
  | "NOT_FOUND"
  /** The disk, a quota or the file size limit is used up. */
  | "NO_SPACE"
  /** Any other failed read or write; `cause` has the system's error. */
  | "IO"
  /** The request can never fit the cache; `details.neededBytes` would do. */
  | "CACHE_TOO_SMALL"
  /** An expression of `map` or `reduce` has a syntax or type error. */
  | "SHADER"
  /** A result does not fit the output's dtype. */
  | "OUT_OF_RANGE"
  /** An earlier job failed after writing, so the contents are partial. */
  | "FAILED"
  /** The file holds several arrays or fields, which `details.names` lists. */
  | "AMBIGUOUS"
  /** A wait for a generation, a write hold or other threads' pins went on too long. */
  | "TIMEOUT"
  /** The bytes have been written or stamped since the generation that was asked for. */
  | "GENERATION_GONE"
  /** The store already has an array of that name. */
  | "EXISTS"
  /** Another writer has the store open. */
  | "LOCKED"
  /** The store was opened read-only. */
  | "READ_ONLY"
  /** Stored bytes are missing or fail their checksum; `details` has the array and page. */
  | "CORRUPT"
  /** Another process has committed a change to the same bytes, array or metadata key. */
  | "CONFLICT"
  /** The lease on a shared store ran out, and garbage collection has removed what this process was using. */
  | "EXPIRED"
  /** A hold lies outside the ranges that this thread has fetched. */
  | "NOT_FETCHED"
  /** An unpin has no fetch to match. */
  | "NOT_PINNED"
  /** A paged kernel broke a rule; `details` has the reason, block, vector and page. */
  | "KERNEL_FAULT"
  /** A paged kernel had not finished within its rounds. */
  | "ROUND_LIMIT";

/** The error of arrays, files and vectors. `code` is stable, and `details` holds the values involved. */
export class ArrayError extends Error {
  override readonly name = "ArrayError";
  readonly code: ArrayErrorCode;
  readonly details: Readonly<Record<string, unknown>>;

  constructor(code: ArrayErrorCode, message: string, details: Record<string, unknown> = {}, cause?: unknown) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    this.details = details;
  }
}

export function hasCode(error: unknown, code: ArrayErrorCode): error is ArrayError {
  return error instanceof ArrayError && error.code === code;
}

/** An error as plain data. A structured clone of an Error loses its `code` and `details`. */
export interface SerializedError {
  readonly name: string;
  readonly message: string;
  readonly stack?: string | undefined;
  readonly code?: string | undefined;
  readonly details?: Record<string, unknown> | undefined;
}

export function serializeError(thrown: unknown): SerializedError {
  if (!(thrown instanceof Error)) return { name: "Error", message: String(thrown) };
  const { name, message, stack, code, details } = thrown as ArrayError;
  return { name, message, stack, code, details: name === "ArrayError" ? details : undefined };
}

export function deserializeError({ name, message, stack, code, details }: SerializedError): Error {
  const error =
    name === "ArrayError"
      ? new ArrayError(code as ArrayErrorCode, message, details)
      : Object.assign(new Error(message), { name }, code !== undefined && { code });
  return stack === undefined ? error : Object.assign(error, { stack });
}
