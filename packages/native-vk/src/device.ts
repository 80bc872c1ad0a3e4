import { type Adapter, listAdapters } from "./adapter.ts";
import { loadAddon, type NativeDevice, type NativeMemory } from "./addon.ts";
import { indexOfChoice, VulkanError } from "./errors.ts";
import { type Queue, TimelineQueue } from "./queue.ts";
import { Pipeline, Timestamps, VulkanBuffer } from "./resources.ts";
import { prepareShader, type ShaderOptions } from "./spirv/prepare.ts";

/** In the order of HostAccess in native/resources.h. */
const MEMORY_KINDS = ["device", "upload", "readback"] as const;

export interface MemoryOptions {
  /**
   * `device` is device-local and unmapped. `upload` is mapped for the CPU to write in sequence and never
   * read. `readback` is mapped, and cached wherever the device has cached memory.
   */
  readonly memory: (typeof MEMORY_KINDS)[number];
  /** Indices into `adapter.memoryTypes` to choose among, in place of the default. */
  readonly memoryTypes?: readonly number[] | undefined;
}

export interface DeviceOptions {
  /** False makes every `mapped` a copy, as it is by itself where external ArrayBuffers are forbidden. */
  readonly externalBuffers?: boolean | undefined;
}

/** A logical device. It belongs to the thread that opened it, and lives until it is closed or that thread ends. */
export class Device implements AsyncDisposable {
  readonly adapter: Adapter;
  readonly compute: Queue;
  /** Copies and fills only. Without a copy engine (`adapter.transferFamily`) it shares the compute hardware. */
  readonly transfer: Queue;
  readonly #native: NativeDevice;
  readonly #queues: readonly TimelineQueue[];
  readonly #external: 0 | 1;
  #closing: Promise<void> | undefined;
  #closed = false;

  constructor(adapter: Adapter, { externalBuffers = true }: DeviceOptions) {
    this.#external = externalBuffers ? 1 : 0;
    const { id, computeFamily, transferFamily = computeFamily } = adapter;
    this.adapter = adapter;
    this.#native = new (loadAddon().Device)(id, computeFamily, transferFamily, () => this.#settle());
    // The process stays alive exactly while someone waits.
    const onWaitingChange = (): void => {
      if (!this.#closed) this.#native.keepAlive(this.#queues.some((queue) => queue.waiting) ? 1 : 0);
    };
    this.#queues = [0, 1].map((index) => new TimelineQueue(this.#native, index, onWaitingChange));
    this.compute = this.#queues[0]!;
    this.transfer = this.#queues[1]!;
  }

  /** The contents start undefined. */
  createBuffer(byteLength: number, options: MemoryOptions): VulkanBuffer {
    const created = this.#native.createBuffer(...this.#memory(options), byteLength, this.#external);
    return new VulkanBuffer(this.#native, this.adapter, created, byteLength);
  }

  /**
   * A buffer over the same pages as `shared`, which it keeps alive. They are coherent. Throws UNSUPPORTED if the
   * device cannot import them, or they are not page-aligned, as a growable SharedArrayBuffer's are.
   */
  importBuffer(shared: SharedArrayBuffer): VulkanBuffer {
    const bytes = new Uint8Array(shared, 0, shared.byteLength);
    return new VulkanBuffer(this.#native, this.adapter, this.#native.importBuffer(bytes), bytes.length);
  }

  /** The index of the memory type that such a buffer gets while its heap has room. */
  memoryTypeFor(options: MemoryOptions): number {
    return this.#native.memoryType(...this.#memory(options));
  }

  /** What VMA holds from the driver now, over all heaps. */
  allocatedBytes(): number {
    return this.#native.allocatedBytes();
  }

  /** Compiles a compute shader whose only resources are storage and uniform buffers. */
  async createPipeline(spirv: Uint32Array, options: ShaderOptions = {}): Promise<Pipeline> {
    const { code, entryPoint, bindings } = await prepareShader(spirv, options, this.adapter);
    const slots = Uint32Array.from(bindings.flatMap(({ set, binding, uniform }) => [set, binding, +uniform]));
    return new Pipeline(this.#native, this.#native.createPipeline(code, entryPoint, slots), bindings);
  }

  createTimestamps(count: number): Timestamps {
    return new Timestamps(this.#native, this.adapter, count);
  }

  /** Waits for submitted work, then frees every resource and detaches every view. */
  close(): Promise<void> {
    this.#closing ??= Promise.allSettled(this.#queues.map((queue) => queue.wait())).then(() => {
      this.#closed = true;
      this.#native.close();
      this.#settle();
    });
    return this.#closing;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #settle(): void {
    for (const queue of this.#queues) queue.settle();
  }

  #memory({ memory, memoryTypes }: MemoryOptions): NativeMemory {
    const all = [...this.adapter.memoryTypes.keys()];
    // VMA only prefers cached memory, and weighs that against other wishes. Uncached reads are far slower.
    const cached = all.filter((index) => this.adapter.memoryTypes[index]!.hostCached);
    const allowed = memoryTypes ?? (memory === "readback" && cached.length > 0 ? cached : all);
    const bits = allowed.reduce((mask, index) => mask | (1 << index), 0) >>> 0;
    return [indexOfChoice(MEMORY_KINDS, memory), memory === "device" ? 1 : 0, bits];
  }
}

/** Opens an adapter from `listAdapters()`, by default the first. */
export function openDevice(
  adapter: Adapter | undefined = listAdapters()[0],
  options: DeviceOptions = {},
): Device {
  if (!adapter) throw new VulkanError("NO_DRIVER", "No device supports Vulkan 1.2. Update the GPU's driver.");
  return new Device(adapter, options);
}
