import type { ArrayLayout, DType, IoOptions, PagedArray } from "@spillway/core";

export interface FileArray extends PagedArray, AsyncDisposable {
  /** The file is in Fortran order, and this array is its transpose: `shape` is the file's, reversed. */
  readonly transposed: boolean;
}

/** How to read a file that has no header, or one that Spillway does not know. */
export interface RawLayout {
  /** A bf16 widens to f32. */
  readonly dtype: DType | "bf16";
  /** One size may be -1, for as many as the file holds. Default `[-1]`. */
  readonly shape?: readonly number[] | undefined;
  /** Where the first element is. Default 0. */
  readonly offsetBytes?: number | undefined;
  /** From the start of one record to the next. A record is one step along the first axis. Default: no gap. */
  readonly strideBytes?: number | undefined;
  readonly bigEndian?: boolean | undefined;
}

export interface OpenArrayOptions {
  /** Which array of a file that holds several: a member, a tensor, a path in a Zarr group, or a field. */
  readonly array?: string | undefined;
  /** Reads the file as raw binary, whatever it holds. */
  readonly raw?: RawLayout | undefined;
  /** Opens a Fortran-order npy as its transpose, which needs no reordering. That suits element-wise work. */
  readonly allowTransposed?: boolean | undefined;
  /**
   * Serves every element once, in the order that is fastest to read, and not that of `shape`. That suits
   * statistics and histograms.
   */
  readonly anyOrder?: boolean | undefined;
  /** The memory for reordering a layout that is not row-major. Past it, scratch space is used. Default 128 MiB. */
  readonly reorderBytes?: number | undefined;
  /** Sent with each request for a URL. */
  readonly headers?: Readonly<Record<string, string>> | undefined;
  /** Stops the opening. Reads take their own. */
  readonly signal?: AbortSignal | undefined;
}

/** One array of a file: its layout, or why it cannot be opened. */
export type ListedArray = { readonly name: string } & (
  | (ArrayLayout & { readonly refusal?: undefined })
  | { readonly refusal: string }
);

export interface OutputLayout extends ArrayLayout {
  /** Stores the array's transpose in Fortran order: the counterpart of `FileArray.transposed`. */
  readonly transposed?: boolean | undefined;
}

export interface OutputArray extends FileArray {
  write(byteOffset: number, from: Uint8Array, options?: IoOptions): Promise<void>;
  abort(): Promise<void>;
}
