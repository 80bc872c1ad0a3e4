// The classes behind buffer-types.ts. Each has only its own methods, so that reading upload memory or writing
// readback memory is impossible at run time too.
import { accessOf } from "./backend.ts";
import type { ArrayType, FillOptions } from "./buffer-types.ts";
import { GpuError } from "./errors.ts";
import { type BufferState, partOf, type Region } from "./region.ts";
import { read, view } from "./transfers/read.ts";
import { clear, fill, write } from "./transfers/write.ts";

const bytesOf = (data: ArrayBufferView): Uint8Array =>
  new Uint8Array(data.buffer, data.byteOffset, data.byteLength);

function lengthAs({ state, span }: Region, type: ArrayType<ArrayBufferView>): number {
  const size = type?.BYTES_PER_ELEMENT;
  if (span.byteOffset % size === 0 && span.byteLength % size === 0) return span.byteLength / size;
  throw new GpuError(
    "INVALID_ARGUMENT",
    size === undefined
      ? "Say what to read the bytes as, such as Float32Array."
      : `${span.byteLength} bytes at offset ${span.byteOffset} of ${state.label} are not whole ${size}-byte elements.`,
  );
}

export class Range {
  readonly #region: Region;
  readonly #owner: boolean;

  constructor(region: Region, owner: boolean) {
    this.#region = region;
    this.#owner = owner;
  }

  /** The region behind a buffer or range, or undefined for any other value. */
  static regionOf(value: unknown): Region | undefined {
    return typeof value === "object" && value !== null && #region in value ? value.#region : undefined;
  }

  get label(): string {
    return this.#region.state.label;
  }

  get byteLength(): number {
    return this.#region.span.byteLength;
  }

  get binding(): GPUBufferBinding {
    const { state, span } = used(this);
    state.engine.isolate(span.buffer);
    const binding = state.engine.backend.expose(span);
    // The buffer's zeroing or its move has just been recorded, and must come before what the caller does with it.
    state.engine.timeline.submit();
    return binding;
  }

  range(byteOffset: number, byteLength: number = this.byteLength - byteOffset): Range {
    return new (this.constructor as typeof Range)(partOf(this.#region, byteOffset, byteLength), false);
  }

  clear(): void {
    const { state, span } = used(this, this.byteLength);
    span.buffer.block.require?.("COPY_DST");
    clear(state.engine, span);
  }

  async idle(): Promise<void> {
    const { state, span } = used(this);
    const access = accessOf(span, true);
    const waiting = await state.engine.inTurn([access], () => [state.engine.timeline.settle(access)]);
    await waiting[0];
  }

  free(): void {
    if (this.#owner) this.#region.state.free();
  }

  [Symbol.dispose](): void {
    this.free();
  }
}

function used(range: Range, overwrittenBytes?: number): Region {
  const region = Range.regionOf(range)!;
  region.state.touch(overwrittenBytes);
  return region;
}

const Writable = (base: typeof Range): typeof Range =>
  class extends base {
    async write(data: ArrayBufferView | ArrayBufferLike, byteOffset = 0): Promise<void> {
      if (!ArrayBuffer.isView(data) && !/^(Shared)?ArrayBuffer$/.test(data?.[Symbol.toStringTag])) {
        throw new GpuError("INVALID_ARGUMENT", "write() takes a typed array, a DataView or an ArrayBuffer.");
      }
      const bytes = ArrayBuffer.isView(data) ? bytesOf(data) : new Uint8Array(data);
      const { state, span } = partOf(Range.regionOf(this)!, byteOffset, bytes.byteLength);
      state.engine.requireStaging(span, 0);
      state.touch(span.byteLength);
      await write(state.engine, span, bytes);
    }

    async fill(produce: (view: Uint8Array) => unknown, options: FillOptions = {}): Promise<void> {
      const { state, span } = used(this);
      state.engine.requireStaging(span, span.byteLength);
      await fill(state.engine, span, (bytes) => produce(options.uninitialized ? bytes : bytes.fill(0)));
    }
  };

class ReadbackRange extends Range {
  async read<T extends ArrayBufferView>(target: ArrayType<T> | T): Promise<T> {
    const region = used(this);
    const into = ArrayBuffer.isView(target)
      ? target
      : new target(new ArrayBuffer(this.byteLength), 0, lengthAs(region, target));
    if (into.byteLength !== this.byteLength) {
      const message = `The array has ${into.byteLength} bytes, and this range of ${this.label} has ${this.byteLength}.`;
      throw new GpuError("INVALID_ARGUMENT", `${message} Use range() or subarray() to make them equal.`);
    }
    await read(region.state.engine, region.span, bytesOf(into));
    return into;
  }

  async view<T extends ArrayBufferView, Result>(
    type: ArrayType<T>,
    consume: (view: T) => Result | Promise<Result>,
  ): Promise<Result> {
    const region = used(this);
    const length = lengthAs(region, type);
    return view(region.state.engine, region.span, (bytes) =>
      consume(new type(bytes.buffer as ArrayBuffer, bytes.byteOffset, length)),
    );
  }
}

/** Where the device could not import the memory, the GPU has a copy, and these two move the ranges named. */
class SharedRange extends Range {
  get zeroCopy(): boolean {
    return Range.regionOf(this)!.span.buffer.block.purpose === "imported";
  }

  async publish(byteOffset = 0, byteLength: number = this.byteLength - byteOffset): Promise<void> {
    const [{ state, span }, bytes] = this.#part(byteOffset, byteLength);
    // Imported memory is coherent, and a submission sees all that the CPU wrote before it.
    if (!this.zeroCopy) await write(state.engine, span, bytes);
  }

  async acquire(byteOffset: number, byteLength: number): Promise<void> {
    const [{ state, span }, bytes] = this.#part(byteOffset, byteLength);
    // Threads may write the range next, so kernels that only read it must have finished too.
    const access = accessOf(span, true);
    await (this.zeroCopy
      ? state.engine.inTurn([access], () => state.engine.timeline.settle(access))
      : read(state.engine, span, bytes));
  }

  #part(byteOffset: number, byteLength: number): [Region, Uint8Array] {
    const region = partOf(used(this), byteOffset, byteLength);
    const start = region.span.byteOffset;
    return [region, region.state.origin.shared!.subarray(start, start + byteLength)];
  }
}

const CLASSES = {
  none: Range,
  write: Writable(Range),
  read: ReadbackRange,
  both: Writable(ReadbackRange),
  shared: SharedRange,
};

/** What the CPU can do with a buffer. */
export type CpuAccess = keyof typeof CLASSES;

export function createBuffer<Buffer>(access: CpuAccess, state: BufferState): Buffer {
  const span = { buffer: state.memory, byteOffset: 0, byteLength: state.byteLength };
  return new CLASSES[access]({ state, span }, true) as Buffer;
}
