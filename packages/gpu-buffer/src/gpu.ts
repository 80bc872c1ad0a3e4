import { type Block, type GpuInfo, type GpuLimits, type Memory, memoryOf, type Purpose } from "./backend.ts";
import { type CpuAccess, createBuffer } from "./buffer.ts";
import type {
  BidirectionalBuffer,
  BidirectionalOptions,
  BufferOptions,
  DeviceBuffer,
  ReadbackBuffer,
  SharedBuffer,
  UploadBuffer,
} from "./buffer-types.ts";
import { type Bindings, type DispatchOptions, dispatch, type Workgroups } from "./dispatch.ts";
import type { Engine, LiveBuffer } from "./engine.ts";
import { GpuError, requireWholeNumber } from "./errors.ts";
import { type Kernel, type KernelOptions, Kernels } from "./kernel.ts";
import { BufferState, type Origin } from "./region.ts";

export interface MemoryStats {
  /** All that this Gpu holds from the driver now. */
  readonly heldBytes: number;
  readonly peakBytes: number;
  /** The sizes of the buffers that have not been freed. */
  readonly requestedBytes: number;
  /** These two are parts of `heldBytes`: staging, and freed buffers kept for reuse. */
  readonly stagingBytes: number;
  readonly pooledBytes: number;
  /** How many buffers the driver has been asked for. */
  readonly driverAllocations: number;
}

const NO_OPTIONS: BufferOptions = {};

/** For a block over the user's own memory, which keeps its contents and is not the pool's. */
function borrowed(block: Block, label: string): Origin {
  return { label, uninitialized: true, release: () => block.free() };
}

/** A device with its buffers and kernels. Buffers start zeroed, and calls take effect in the order made. */
export class Gpu implements AsyncDisposable {
  readonly info: GpuInfo;
  readonly limits: GpuLimits;
  /** On WebGPU, the device. */
  readonly device: GPUDevice | undefined;
  /** Infinity if none was set. */
  readonly budgetBytes: number;
  /** The share of the budget that staging may take. */
  readonly stagingBytes: number;
  readonly #engine: Engine;
  readonly #kernels: Kernels;
  /** By the GPUBuffer or SharedArrayBuffer that it stands for. */
  readonly #foreign = new WeakMap<object, BufferState>();
  readonly #onLeaks: (leaks: readonly LiveBuffer[]) => void;

  constructor(engine: Engine, onLeaks: (leaks: readonly LiveBuffer[]) => void) {
    this.info = engine.backend.info;
    this.limits = engine.backend.limits;
    this.device = engine.backend.device;
    this.budgetBytes = engine.pool.budgetBytes;
    this.stagingBytes = engine.staging.capacityBytes;
    this.#engine = engine;
    this.#kernels = new Kernels(engine.backend);
    this.#onLeaks = onLeaks;
  }

  upload(byteLength: number, options: BufferOptions = NO_OPTIONS): UploadBuffer {
    return this.#create("upload", "write", "the upload buffer", byteLength, options);
  }

  readback(byteLength: number, options: BufferOptions = NO_OPTIONS): ReadbackBuffer {
    return this.#create("readback", "read", "the readback buffer", byteLength, options);
  }

  bidirectional(byteLength: number, options: BidirectionalOptions = NO_OPTIONS): BidirectionalBuffer {
    const purpose = options.prefer === "gpu" ? "resident" : "bidirectional";
    return this.#create(purpose, "both", "the bidirectional buffer", byteLength, options);
  }

  deviceOnly(byteLength: number, options: BufferOptions = NO_OPTIONS): DeviceBuffer {
    return this.#create("deviceOnly", "none", "the deviceOnly buffer", byteLength, options);
  }

  /** Working space that each workgroup uses within one dispatch. Nothing in it need last until the next. */
  scratch(byteLength: number, options: BufferOptions = NO_OPTIONS): DeviceBuffer {
    return this.#create("scratch", "none", "the scratch buffer", byteLength, options);
  }

  /** A few words, such as flags and counters, that both sides read and write. The CPU does not cache them. */
  control(byteLength: number, options: BufferOptions = NO_OPTIONS): BidirectionalBuffer {
    return this.#create("control", "both", "the control buffer", byteLength, options);
  }

  /**
   * Lets kernels use a SharedArrayBuffer, without a copy where `info.sharesMemory` holds and it is page-aligned,
   * as a growable one is. Kernels see only what has been published. Bytes added by later growth are not shared.
   */
  share(
    memory: SharedArrayBuffer,
    { label = "the shared buffer" }: Pick<BufferOptions, "label"> = {},
  ): SharedBuffer {
    const engine = this.#engine;
    engine.requireOpen();
    if (memory?.[Symbol.toStringTag] !== "SharedArrayBuffer")
      throw new GpuError("INVALID_ARGUMENT", "share() takes a SharedArrayBuffer.");
    this.#requireUnused(memory);
    const shared = new Uint8Array(memory, 0, memory.byteLength);
    const block =
      shared.length > 0 && shared.length % 4 === 0 ? engine.backend.importShared(memory) : undefined;
    if (block) return this.#adopt(memory, "shared", memoryOf(block), { ...borrowed(block, label), shared });
    const copy = engine.pool.allocate(shared.length, "resident", label, false);
    return this.#adopt(memory, "shared", copy, { label, uninitialized: false, shared });
  }

  /**
   * Takes a GPUBuffer of this Gpu's device as a buffer, and never destroys it. It has `write` and `fill` if its
   * usage has COPY_DST, and `read` and `view` if that has COPY_SRC.
   */
  wrap(buffer: GPUBuffer): BidirectionalBuffer {
    this.#engine.requireOpen();
    this.#requireUnused(buffer);
    const block = this.#engine.backend.wrap(buffer);
    const access = block.cpuWrites ? (block.cpuReads ? "both" : "write") : block.cpuReads ? "read" : "none";
    return this.#adopt(
      buffer,
      access,
      memoryOf(block),
      borrowed(block, buffer.label || "the wrapped buffer"),
    );
  }

  /** Rejects with a ShaderError that quotes the line at fault. */
  async kernel(wgsl: string, options: KernelOptions = {}): Promise<Kernel> {
    this.#engine.requireOpen();
    return this.#kernels.compile(wgsl, options);
  }

  /** Queues the kernel. Plain values are read during the call. */
  dispatch(kernel: Kernel, bindings: Bindings, workgroups: Workgroups, options?: DispatchOptions): void {
    this.#engine.requireOpen();
    dispatch(this.#engine, kernel, this.#kernels.pipelineOf(kernel), bindings, workgroups, options);
  }

  /**
   * Submits the commands recorded so far, which otherwise happens at the end of the microtask. A call that is
   * waiting for a `fill` or a `view` has not been recorded yet.
   */
  submit(): void {
    this.#engine.requireOpen();
    this.#engine.timeline.submit();
  }

  /** Resolves once everything called so far has finished. */
  async idle(): Promise<void> {
    this.#engine.requireOpen();
    await this.#engine.idle();
  }

  stats(): MemoryStats {
    const { pool, staging, live } = this.#engine;
    let requestedBytes = 0;
    for (const { byteLength } of live) requestedBytes += byteLength;
    const { heldBytes, peakBytes, idleBytes: pooledBytes, blocksCreated: driverAllocations } = pool;
    return {
      heldBytes,
      peakBytes,
      requestedBytes,
      stagingBytes: staging.heldBytes,
      pooledBytes,
      driverAllocations,
    };
  }

  /** Gives the driver back all the memory that is not in use. After `idle()`, that leaves only the live buffers'. */
  trim(): void {
    const engine = this.#engine;
    engine.requireOpen();
    engine.uniforms.trim();
    engine.pool.trim();
  }

  /** Waits for what was called so far, frees everything, and reports leaks. A borrowed GPUDevice stays open. */
  async close(): Promise<void> {
    const leaks = this.#engine.live.splice(0).map(({ label, byteLength }) => ({ label, byteLength }));
    await this.#engine.close();
    if (leaks.length > 0) this.#onLeaks(leaks);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #create<Buffer>(
    purpose: Purpose,
    access: CpuAccess,
    name: string,
    byteLength: number,
    options: BufferOptions,
  ): Buffer {
    const { label = name, uninitialized = false } = options;
    const sharedViews = options.sharedViews === true && this.info.sharesMemory;
    const engine = this.#engine;
    engine.requireOpen();
    requireWholeNumber("byteLength", byteLength);
    const memory = engine.pool.allocate(byteLength, purpose, label, !sharedViews, sharedViews);
    return createBuffer(access, new BufferState(engine, memory, { label, uninitialized }));
  }

  #requireUnused(foreign: object): void {
    // Two buffers over the same bytes would not be kept in order with each other.
    if (this.#foreign.get(foreign)?.freed === false) {
      throw new GpuError(
        "INVALID_ARGUMENT",
        "This Gpu already has a buffer for that memory. Use it, or free it first.",
      );
    }
    this.#engine.timeline.submit();
  }

  #adopt<Buffer>(foreign: object, access: CpuAccess, memory: Memory, origin: Origin): Buffer {
    const state = new BufferState(this.#engine, memory, origin);
    this.#foreign.set(foreign, state);
    return createBuffer(access, state);
  }
}
