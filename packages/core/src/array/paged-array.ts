import type { Generations, Hints, Keeper, Snapshots } from "./capabilities.ts";
import type { ArrayDescriptor } from "./descriptor.ts";
import { DTYPES, type DType, itemBytes } from "./dtype.ts";
import { ArrayError } from "./errors.ts";

export interface IoOptions {
  readonly signal?: AbortSignal | undefined;
  /** The target of a read is ordinary cached memory, so the source may decode or verify in place. */
  readonly cached?: boolean | undefined;
  /** Kernels are using every core, so a source that can finish at the speed of memory gains nothing from another thread. */
  readonly coresBusy?: boolean | undefined;
}

/**
 * The seam between storage and compute. It counts bytes: little-endian, row-major and below 2^53.
 *
 * Several reads and writes may be in flight at once. A call must be done with its buffer when its promise
 * settles, even after an abort.
 */
export interface PagedArray {
  readonly dtype: DType;
  readonly shape: readonly number[];
  /** The number of elements. */
  readonly length: number;
  /** The size of request that it serves best. */
  readonly pageBytes?: number;
  /** Fills all of `into` or rejects. `into` may be write-combined memory, so it is never read. */
  read(byteOffset: number, into: Uint8Array, options?: IoOptions): Promise<void>;
  write?(byteOffset: number, from: Uint8Array, options?: IoOptions): Promise<void>;
  /**
   * Writes only some parts of `from`, for an array where that costs less than a `write` for each. `parts` is flat and
   * ascending: start, end, start, end… in bytes of `from`. If it rejects, it may have written some of them.
   */
  writeParts?(
    byteOffset: number,
    from: Uint8Array,
    parts: readonly number[],
    options?: IoOptions,
  ): Promise<void>;
  /** Publishes what was written. If the signal aborts before that is final, it drops the writes and rejects. */
  close(options?: Pick<IoOptions, "signal">): Promise<void>;
  /** Drops what was written, and closes. Without this, whatever `write` took stays, even from a failed job. */
  abort?(): Promise<void>;
  /** Lets other threads open the same version of the array. Without it, all I/O goes through the owning thread. */
  readonly descriptor?: ArrayDescriptor | undefined;
  /**
   * Called on the owning thread after each transfer made through `descriptor`, so that the array can do what `read` and
   * `write` do besides moving bytes. It rejects if the transfer is not valid, as when the file has changed.
   */
  recordTransfer?(direction: "read" | "write", byteLength: number): Promise<void> | void;
  readonly snapshots?: Snapshots;
  readonly generations?: Generations;
  readonly hints?: Hints;
  /** The store that keeps the array. What is written lives on there when the handle is disposed. */
  readonly keeper?: Keeper;
}

export interface ArrayLayout {
  readonly dtype: DType;
  readonly shape: readonly number[];
}

/** The number of elements in a layout. Throws unless the dtype is known and the bytes number below 2^53. */
export function elementCount({ dtype, shape }: ArrayLayout): number {
  if (!DTYPES.includes(dtype)) {
    throw new ArrayError("INVALID_ARGUMENT", `Unknown dtype ${dtype}. Use one of ${DTYPES.join(", ")}.`, {
      dtype,
    });
  }
  if (!Array.isArray(shape) || !shape.every((size) => Number.isSafeInteger(size) && size >= 0)) {
    throw new ArrayError(
      "INVALID_ARGUMENT",
      `A shape is a list of whole numbers from 0 up, not [${shape}].`,
      { shape },
    );
  }
  const length = shape.includes(0) ? 0 : shape.reduce((product, size) => product * size, 1);
  if (!Number.isSafeInteger(length * itemBytes(dtype))) {
    throw new ArrayError("INVALID_ARGUMENT", `An array of shape [${shape}] passes the limit of 2^53 bytes.`, {
      shape,
    });
  }
  return length;
}

/** Throws unless the byte range lies inside the array. */
export function checkByteRange(array: PagedArray, byteOffset: number, byteLength: number): void {
  const arrayBytes = array.length * itemBytes(array.dtype);
  if (!Number.isSafeInteger(byteOffset) || byteOffset < 0 || byteOffset + byteLength > arrayBytes) {
    throw new ArrayError(
      "INVALID_ARGUMENT",
      `${byteLength} bytes at offset ${byteOffset} lie outside the array's ${arrayBytes} bytes.`,
      { byteOffset, byteLength, arrayBytes },
    );
  }
}

/** Throws unless `parts` is what `writeParts` takes, for a source of that length. */
export function checkParts(parts: readonly number[], byteLength: number): void {
  const ascends = (edge: number, at: number): boolean =>
    Number.isInteger(edge) && edge >= (at === 0 ? 0 : parts[at - 1]!) && edge <= byteLength;
  if (!Array.isArray(parts) || parts.length % 2 !== 0 || !parts.every(ascends)) {
    const message = `The parts of a write are an ascending list of start, end, start, end… from 0 to ${byteLength}.`;
    throw new ArrayError("INVALID_ARGUMENT", message, { byteLength });
  }
}
