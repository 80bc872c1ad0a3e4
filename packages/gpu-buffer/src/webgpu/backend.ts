import type { Access } from "@spillway/coherency";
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
  UploadRoute,
} from "../backend.ts";
import { GpuError } from "../errors.ts";
import { arrayOf, bindingOf, blockOf, handleOf, usageFor, wrapBlock } from "./blocks.ts";
import { compile, type WebGpuPipeline } from "./compile.ts";
import { Monitor, type Pacer } from "./monitor.ts";
import { Recorder } from "./recorder.ts";

// Node has no GPUMapMode global.
const MAP_READ = 1;
const MAP_WRITE = 2;

/** `writeBuffer` stages out of our sight and without limit, so past this much in flight we stage ourselves. */
const MAX_QUEUED_WRITE_BYTES = 16 << 20;

interface QueueState {
  submitted: number;
  finished: number;
  readonly running: Map<number, Promise<void>>;
}

export interface WebGpuOptions {
  readonly uploadRoute?: UploadRoute | undefined;
  readonly pace: Pacer;
  readonly ownsDevice?: boolean;
}

/**
 * On a GPU, several reads at once can fill mapped staging that the copy engine then moves. A software driver
 * makes that copy between its kernels, so there `writeBuffer`, which writes an idle buffer in place, is faster.
 */
export function describe(info: GPUAdapterInfo, uploadRoute?: UploadRoute): GpuInfo {
  return {
    backend: "webgpu",
    name:
      info.device.replace(/-$/, "") || [info.vendor, info.architecture].join(" ").trim() || "WebGPU device",
    driver: info.description,
    software: info.isFallbackAdapter,
    uploadRoute: uploadRoute ?? (info.isFallbackAdapter ? "direct" : "staged"),
    sharesMemory: false,
    wideNumbers: false,
    memoryBytes: undefined,
  };
}

export class WebGpuBackend implements Backend {
  readonly info: GpuInfo;
  readonly limits: GpuLimits;
  readonly atomBytes = 1;
  /** `writeBuffer` overtakes unsubmitted commands. As a queue of its own, it makes the planner submit those first. */
  readonly queues: Backend["queues"];
  readonly copiesWholeWords = true;
  readonly tracksWholeBlocks = true;
  readonly mapsStagingAtOnce: boolean;
  readonly device: GPUDevice;
  readonly #monitor: Monitor;
  readonly #states: QueueState[];
  readonly #buffers = new Set<GPUBuffer>();
  readonly #ownsDevice: boolean;
  readonly #recorder: Recorder;
  #openWriteBytes = 0;
  #queuedWriteBytes = 0;

  constructor(device: GPUDevice, { uploadRoute, pace, ownsDevice = false }: WebGpuOptions) {
    const { limits } = device;
    const perAxis = limits.maxComputeWorkgroupsPerDimension;
    this.info = describe(device.adapterInfo, uploadRoute);
    this.limits = {
      maxBufferBytes: limits.maxBufferSize,
      maxStorageBindingBytes: limits.maxStorageBufferBindingSize,
      maxUniformBindingBytes: limits.maxUniformBufferBindingSize,
      maxStorageBuffers: limits.maxStorageBuffersPerShaderStage,
      maxWorkgroups: [perAxis, perAxis, perAxis],
    };
    this.queues =
      this.info.uploadRoute === "direct"
        ? [["compute", "transfer"], ["transfer"]]
        : [["compute", "transfer"]];
    this.mapsStagingAtOnce = this.info.uploadRoute === "direct";
    this.#states = this.queues.map(() => ({ submitted: 0, finished: 0, running: new Map() }));
    this.device = device;
    this.#recorder = new Recorder(device);
    this.#monitor = new Monitor(device, pace);
    this.#ownsDevice = ownsDevice;
  }

  allocate(size: number, purpose: Purpose, label: string): Block {
    if (purpose === "stageIn" && this.mapsStagingAtOnce)
      return blockOf(new Uint8Array(size), purpose, () => {});
    const handle = this.#monitor.checked("out-of-memory", () =>
      this.device.createBuffer({ size, usage: usageFor(purpose), label }),
    );
    this.#buffers.add(handle);
    return blockOf(handle, purpose, () => {
      if (this.#buffers.delete(handle)) handle.destroy();
    });
  }

  importShared(): undefined {
    return undefined;
  }

  wrap(buffer: GPUBuffer): ReturnType<Backend["wrap"]> {
    if (!this.#buffers.has(buffer)) return wrapBlock(buffer);
    throw new GpuError(
      "INVALID_ARGUMENT",
      "That GPUBuffer is this Gpu's own. Use the buffer that it came from.",
    );
  }

  readonly expose = bindingOf;

  compile(source: string): Promise<CompiledShader> {
    return compile(this.device, source);
  }

  dispatch(pipeline: Pipeline, spans: readonly Span[], workgroups: readonly number[]): void {
    this.#recorder.dispatch(pipeline as WebGpuPipeline, spans, workgroups);
  }

  copy(_queue: number, source: Span, target: Span): void {
    const bytes = arrayOf(source);
    if (bytes) this.writeNow(target, bytes);
    else this.#recorder.copy(source, target);
  }

  clear(target: Span): void {
    this.#recorder.clear(target);
  }

  /** WebGPU places its own barriers, runs submissions in order, and has coherent mappings. */
  apply(): void {}

  submit(queue: number): void {
    if (queue === 0) {
      this.#monitor.checked("validation", () => {
        const commands = this.#recorder.finish();
        if (commands) this.device.queue.submit([commands]);
      });
    }
    const state = this.#states[queue]!;
    const serial = ++state.submitted;
    // `writeBuffer` has already taken its bytes, so its batch need only last when the producer must slow down.
    if (queue === 1 && this.#queuedWriteBytes <= MAX_QUEUED_WRITE_BYTES && state.running.size === 0) {
      state.finished = serial;
      return;
    }
    const writeBytes = this.#openWriteBytes;
    this.#openWriteBytes = 0;
    const retire = (): void => {
      state.running.delete(serial);
      state.finished = Math.max(state.finished, serial);
      this.#queuedWriteBytes -= writeBytes;
    };
    state.running.set(serial, this.#monitor.watch(this.device.queue.onSubmittedWorkDone()).then(retire));
  }

  finished(queue: number): number {
    return this.#states[queue]!.finished;
  }

  wait(queue: number, serial: number): Promise<void> {
    return this.#monitor.verify(this.#states[queue]!.running.get(serial));
  }

  async map(access: Access<Memory>): Promise<Mapping> {
    const bytes = arrayOf(access);
    if (bytes) return { bytes, release() {} };
    const handle = handleOf(access);
    const { byteOffset, byteLength } = access;
    const mode = access.write ? MAP_WRITE : MAP_READ;
    const mapping = this.#monitor.checked("validation", () => handle.mapAsync(mode, byteOffset, byteLength));
    await this.#monitor.verify(this.#monitor.watch(mapping));
    return {
      bytes: new Uint8Array(handle.getMappedRange(byteOffset, byteLength)),
      release: () => handle.unmap(),
    };
  }

  canWriteNow(target: Span): boolean {
    this.#monitor.throwIfFailed();
    return target.buffer.block.mappable
      ? this.mapsStagingAtOnce
      : this.#queuedWriteBytes + target.byteLength <= MAX_QUEUED_WRITE_BYTES;
  }

  writeNow(target: Span, bytes: Uint8Array): void {
    if (target.buffer.block.mappable) {
      this.bytesNow(target).set(bytes);
      return;
    }
    const { buffer, offset } = bindingOf(target);
    // Dawn's binding refuses views of shared memory.
    const plain = bytes.buffer instanceof ArrayBuffer ? bytes : new Uint8Array(bytes);
    this.device.queue.writeBuffer(buffer, offset, plain as Uint8Array<ArrayBuffer>);
    this.#openWriteBytes += bytes.byteLength;
    this.#queuedWriteBytes += bytes.byteLength;
  }

  bytesNow(span: Span): Uint8Array {
    return arrayOf(span)!;
  }

  async close(): Promise<void> {
    await Promise.allSettled([
      this.#monitor.verify(undefined),
      ...this.#states.flatMap(({ running }) => [...running.values()]),
    ]);
    for (const handle of this.#buffers) handle.destroy();
    this.#buffers.clear();
    if (this.#ownsDevice) this.device.destroy();
  }
}
