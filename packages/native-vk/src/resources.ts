import type { Adapter, MemoryType } from "./adapter.ts";
import type { NativeBuffer, NativeDevice } from "./addon.ts";
import type { ShaderBinding } from "./spirv/inspect.ts";

/** Something that a device holds until it is freed or the device closes. */
export class Resource implements Disposable {
  protected readonly native: NativeDevice;
  /** Unique in the process. */
  readonly id: number;

  constructor(native: NativeDevice, id: number) {
    this.native = native;
    this.id = id;
  }

  /** Lets go. Submitted work that uses the resource keeps it until that work ends. A second call does nothing. */
  free(): void {
    this.native.release(this.id);
  }

  [Symbol.dispose](): void {
    this.free();
  }
}

export class VulkanBuffer extends Resource {
  readonly byteLength: number;
  readonly memoryType: MemoryType;
  /** True if `mapped` needs no flush and no invalidate. */
  readonly coherent: boolean;
  /**
   * The buffer's own memory, which freeing detaches; absent for `device` and imported memory. Where the runtime
   * forbids external ArrayBuffers, as Electron does, it is a copy that `flush` and `invalidate` keep in step.
   */
  readonly mapped: ArrayBuffer | undefined;

  constructor(native: NativeDevice, adapter: Adapter, created: NativeBuffer, byteLength: number) {
    super(native, created.id);
    this.byteLength = byteLength;
    this.memoryType = adapter.memoryTypes[created.memoryType]!;
    this.coherent = created.mapped === undefined || (this.memoryType.hostCoherent && !created.copied);
    this.mapped = created.mapped;
  }

  /** Makes the CPU's writes available to later submissions. The range is rounded out to the device's atom. */
  flush(byteOffset = 0, byteLength: number = this.byteLength - byteOffset): void {
    this.native.syncMapping(this.id, 0, byteOffset, byteLength);
  }

  /** Makes finished GPU writes visible to the CPU. The range is rounded out to the device's atom. */
  invalidate(byteOffset = 0, byteLength: number = this.byteLength - byteOffset): void {
    this.native.syncMapping(this.id, 1, byteOffset, byteLength);
  }

  /**
   * Keeps the memory in place until the lease is freed, even if the buffer is freed or the device closed.
   * Hold one across asynchronous I/O on `mapped`: detaching a view does not stop an `fs.read` in flight.
   */
  lease(): Resource {
    return new Resource(this.native, this.native.lease(this.id));
  }
}

export class Pipeline extends Resource {
  /** By set, then binding: the order in which a dispatch takes its ranges. */
  readonly bindings: readonly ShaderBinding[];

  constructor(native: NativeDevice, id: number, bindings: readonly ShaderBinding[]) {
    super(native, id);
    this.bindings = bindings;
  }
}

export class Timestamps extends Resource {
  readonly #adapter: Adapter;

  constructor(native: NativeDevice, adapter: Adapter, count: number) {
    super(native, native.createTimestamps(count));
    this.#adapter = adapter;
  }

  /** The GPU's time from one query to another. The submissions that wrote them must have finished. */
  elapsedNs(from: number, to: number): number {
    const ticks = this.native.readTimestamp(this.id, to) - this.native.readTimestamp(this.id, from);
    return Number(BigInt.asIntN(this.#adapter.timestampBits, ticks)) * this.#adapter.limits.timestampNs;
  }
}
