export interface ArrayType<T extends ArrayBufferView> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

/** A buffer or a part of one. Every call on it takes effect in the order of the calls, awaited or not. */
export interface BufferRange {
  readonly label: string;
  readonly byteLength: number;
  /**
   * On WebGPU, where the range lies, for your own bind groups and draws. No other buffer shares that GPUBuffer.
   * Reading this submits the commands so far; after later ones, call `gpu.submit()`.
   */
  readonly binding: { readonly buffer: GPUBuffer; readonly offset: number; readonly size: number };
  /** A part of this range, by default the rest of it. To be bound, it must start at a multiple of 256. */
  range(byteOffset: number, byteLength?: number): Omit<this, keyof Owner>;
  /** Sets every byte to zero. */
  clear(): void;
  /** Resolves once earlier calls, and the GPU, are done with these bytes. */
  idle(): Promise<void>;
}

export interface FillOptions {
  /** Skips zeroing the view. The callback must then write every byte, for they start as garbage. */
  readonly uninitialized?: boolean;
}

export interface WritableRange extends BufferRange {
  /** Takes the data as of the call. Awaiting it holds back a producer that is faster than the GPU. */
  write(data: ArrayBufferView | ArrayBufferLike, byteOffset?: number): Promise<void>;
  /**
   * Lends the range's memory, zeroed, until the callback has finished; it may be asynchronous. Do not read
   * the view: it may be write-combined.
   */
  fill(produce: (view: Uint8Array) => unknown, options?: FillOptions): Promise<void>;
}

export interface ReadableRange extends BufferRange {
  /** The contents as of the call, in a new array of this type, or in your own of the same size. */
  read<T extends ArrayBufferView>(target: ArrayType<T> | T): Promise<T>;
  /** Lends the contents as of the call. The view is read-only, and valid until the callback has finished. */
  view<T extends ArrayBufferView, Result>(
    type: ArrayType<T>,
    consume: (view: T) => Result | Promise<Result>,
  ): Promise<Result>;
}

export interface Owner extends Disposable {
  /** Gives the memory back once the calls made so far are done with it. A second call does nothing. */
  free(): void;
}

/** The CPU writes it and kernels read it. */
export interface UploadBuffer extends WritableRange, Owner {}
/** Kernels write it and the CPU reads it. */
export interface ReadbackBuffer extends ReadableRange, Owner {}
/** Both sides read and write it. */
export interface BidirectionalBuffer extends WritableRange, ReadableRange, Owner {}
/** Only kernels use it. */
export interface DeviceBuffer extends BufferRange, Owner {}

/** A SharedArrayBuffer as kernels see it. Byte offsets are the same on both sides. */
export interface SharedBuffer extends BufferRange, Owner {
  /** The GPU uses the very same pages. If false it has a copy, and `publish` and `acquire` move the bytes. */
  readonly zeroCopy: boolean;
  /** Announces that threads have written these bytes (by default all), for the dispatches that follow. */
  publish(byteOffset?: number, byteLength?: number): Promise<void>;
  /**
   * Resolves once the dispatches so far are done with these bytes, and the SharedArrayBuffer has what they left.
   * Without `zeroCopy` that overwrites the whole range, so name only bytes that were published or that a kernel wrote.
   */
  acquire(byteOffset: number, byteLength: number): Promise<void>;
}

export interface BufferOptions {
  /** Names the buffer in errors and in the leak report. */
  readonly label?: string;
  /** Skips zeroing. Every byte must then be written before it is read. */
  readonly uninitialized?: boolean;
  /**
   * Where `info.sharesMemory` holds, `fill` and `view` lend views of a SharedArrayBuffer that the device has imported,
   * so that worker threads can write or read them. It suits large transfers.
   */
  readonly sharedViews?: boolean;
}

export interface BidirectionalOptions extends BufferOptions {
  /** Whose accesses should be the fast ones, where the two sides have separate memory. Default `"cpu"`. */
  readonly prefer?: "cpu" | "gpu";
}
