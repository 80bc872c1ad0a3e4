import type { Access, Operation } from "@spillway/coherency";
import {
  type Adapter,
  type BufferRange,
  Commands,
  type Device,
  type Queue,
  type VulkanBuffer,
  VulkanError,
} from "@spillway/native-vk";
import type {
  Backend,
  Block,
  CompiledShader,
  GpuInfo,
  GpuLimits,
  Mapping,
  Memory,
  Pipeline,
  Purpose,
  Span,
} from "../backend.ts";
import { GpuError } from "../errors.ts";
import { compile, type VulkanPipeline } from "./compile.ts";
import type { Placement } from "./placement.ts";

interface VulkanBlock extends Block {
  readonly handle: VulkanBuffer;
  /** The host memory under a buffer that has shared views. */
  readonly imported?: SharedArrayBuffer;
}

interface OpenBatch {
  readonly queue: Queue;
  commands: Commands;
  /** The serial of the other queue that the batch waits for. */
  after: number;
}

const handleOf = (span: Span): VulkanBuffer => (span.buffer.block as VulkanBlock).handle;
const startOf = (span: Span): number => span.buffer.blockOffset + span.byteOffset;
const rangeOf = (span: Span): BufferRange => ({
  buffer: handleOf(span),
  byteOffset: startOf(span),
  byteLength: span.byteLength,
});

function blockOf(handle: VulkanBuffer, purpose: Block["purpose"]): VulkanBlock {
  const { byteLength, coherent, mapped } = handle;
  return {
    handle,
    purpose,
    byteLength,
    mappable: mapped !== undefined,
    mapWaits: false,
    coherent,
    startsZeroed: false,
    free: () => handle.free(),
  };
}

function noGpuBuffers(): never {
  throw new GpuError(
    "UNSUPPORTED",
    'The Vulkan backend has no GPUBuffers. Open the Gpu with { device } or { backend: "webgpu" }.',
  );
}

function rethrow(error: unknown): never {
  if (!(error instanceof VulkanError)) throw error;
  const code = error.code === "OUT_OF_MEMORY" || error.code === "DEVICE_LOST" ? error.code : "DRIVER";
  throw new GpuError(code, error.message, {}, error);
}

function attempt<T>(call: () => T): T {
  try {
    return call();
  } catch (error) {
    return rethrow(error);
  }
}

export function describe(
  { name, driver, kind, importsHostMemory, wideNumbers, heaps }: Adapter,
  { uploadRoute }: Placement,
): GpuInfo {
  return {
    backend: "vulkan",
    name,
    driver,
    software: kind === "software",
    uploadRoute,
    sharesMemory: importsHostMemory,
    wideNumbers,
    memoryBytes: Math.max(...heaps.map(({ bytes, deviceLocal }) => (deviceLocal ? bytes : 0))),
  };
}

export class VulkanBackend implements Backend {
  readonly info: GpuInfo;
  readonly limits: GpuLimits;
  readonly atomBytes: number;
  readonly queues = [["compute", "transfer"], ["transfer"]] as const;
  readonly copiesWholeWords = false;
  readonly tracksWholeBlocks = false;
  readonly mapsStagingAtOnce = true;
  readonly #device: Device;
  readonly #placement: Placement;
  readonly #batches: OpenBatch[];

  constructor(device: Device, placement: Placement) {
    const {
      maxBufferBytes,
      maxStorageBindingBytes,
      maxUniformBindingBytes,
      maxStorageBuffers,
      maxWorkgroups,
      atomBytes,
    } = device.adapter.limits;
    this.info = describe(device.adapter, placement);
    this.limits = {
      maxBufferBytes,
      maxStorageBindingBytes,
      maxUniformBindingBytes,
      maxStorageBuffers,
      maxWorkgroups,
    };
    this.atomBytes = atomBytes;
    this.#device = device;
    this.#placement = placement;
    this.#batches = [device.compute, device.transfer].map((queue) => ({
      queue,
      commands: new Commands(),
      after: 0,
    }));
  }

  allocate(byteLength: number, purpose: Purpose, _label: string, sharedViews: boolean): Block {
    const preferred = sharedViews ? this.#placement.sharedViews[purpose] : undefined;
    if (preferred === "imported") {
      // Only a growable one is page-aligned.
      const imported = new SharedArrayBuffer(byteLength, { maxByteLength: byteLength });
      const handle = this.#tryImport(imported);
      if (handle)
        return { ...blockOf(handle, purpose), mappable: true, sharedViews, imported } as VulkanBlock;
    }
    const memory = typeof preferred === "object" ? preferred : this.#placement.memory[purpose];
    return {
      ...blockOf(
        attempt(() => this.#device.createBuffer(byteLength, memory)),
        purpose,
      ),
      sharedViews,
    };
  }

  importShared(shared: SharedArrayBuffer): Block | undefined {
    const handle = this.#tryImport(shared);
    return handle && blockOf(handle, "imported");
  }

  readonly wrap = noGpuBuffers;
  readonly expose = noGpuBuffers;

  async compile(source: string): Promise<CompiledShader> {
    return compile(this.#device, source);
  }

  dispatch(pipeline: Pipeline, spans: readonly Span[], workgroups: readonly number[]): void {
    const { handle, order } = pipeline as VulkanPipeline;
    const ranges = order.map((index) => rangeOf(spans[index]!));
    this.#batches[0]!.commands.dispatch(handle, ranges, workgroups);
  }

  copy(queue: number, source: Span, target: Span): void {
    this.#batches[queue]!.commands.copy(rangeOf(source), handleOf(target), startOf(target));
  }

  clear(target: Span): void {
    this.#batches[0]!.commands.fill(rangeOf(target));
  }

  apply(operation: Operation<Memory>, queue: number): void {
    const batch = this.#batches[queue]!;
    if (operation.kind === "barrier") batch.commands.barrier(operation.from, operation.to);
    else if (operation.kind === "wait") batch.after = Math.max(batch.after, operation.serial);
    else attempt(() => handleOf(operation)[operation.kind](startOf(operation), operation.byteLength));
  }

  submit(queue: number): void {
    const batch = this.#batches[queue]!;
    const { commands, after } = batch;
    batch.commands = new Commands();
    batch.after = 0;
    attempt(() => batch.queue.submit(commands, { after }));
  }

  finished(queue: number): number {
    return attempt(() => this.#batches[queue]!.queue.finished());
  }

  wait(queue: number, serial: number): Promise<void> {
    return this.#batches[queue]!.queue.wait(serial).catch(rethrow);
  }

  async map(access: Access<Memory>): Promise<Mapping> {
    const lease = handleOf(access).lease();
    return { bytes: this.bytesNow(access), release: () => lease.free() };
  }

  canWriteNow(target: Span): boolean {
    return target.buffer.block.mappable;
  }

  writeNow(target: Span, bytes: Uint8Array): void {
    this.bytesNow(target).set(bytes);
  }

  bytesNow(span: Span): Uint8Array {
    return new Uint8Array(
      (span.buffer.block as VulkanBlock).imported ?? handleOf(span).mapped!,
      startOf(span),
      span.byteLength,
    );
  }

  close(): Promise<void> {
    return this.#device.close();
  }

  #tryImport(shared: SharedArrayBuffer): VulkanBuffer | undefined {
    try {
      return this.#device.importBuffer(shared);
    } catch (error) {
      return (error as VulkanError).code === "UNSUPPORTED" ? undefined : rethrow(error);
    }
  }
}
