// The contract between the policy in this folder and the two thin backends under it.

import type { Access, GpuStage, Operation, Range } from "@spillway/coherency";
import { roundUp } from "@spillway/slab-alloc";
import type { KernelBinding } from "./wgsl/reflect.ts";

export interface GpuInfo {
  readonly backend: "vulkan" | "webgpu";
  readonly name: string;
  readonly driver: string;
  /** The "GPU" is a driver that runs on the CPU. */
  readonly software: boolean;
  /**
   * `direct` writes an upload buffer's own memory (on WebGPU, with `writeBuffer`). `staged` writes mapped
   * staging memory, which the GPU then copies.
   */
  readonly uploadRoute: UploadRoute;
  /** Whether `gpu.share` can use a page-aligned SharedArrayBuffer without a copy. */
  readonly sharesMemory: boolean;
  /** Whether kernels can compute with `f64`, `i64` and `u64`, which are naga's extensions to WGSL. */
  readonly wideNumbers: boolean;
  /** The size of the device's largest heap. WebGPU does not tell. */
  readonly memoryBytes: number | undefined;
}

export type UploadRoute = "direct" | "staged";

export interface GpuLimits {
  readonly maxBufferBytes: number;
  readonly maxStorageBindingBytes: number;
  readonly maxUniformBindingBytes: number;
  /** How many storage buffers one kernel can bind. */
  readonly maxStorageBuffers: number;
  readonly maxWorkgroups: readonly [x: number, y: number, z: number];
}

/** What memory is for. `bidirectional` favours the CPU, and `resident` is its twin that favours the GPU. */
export type Purpose =
  | "upload"
  | "readback"
  | "bidirectional"
  | "resident"
  | "deviceOnly"
  | "scratch"
  | "control"
  | "uniforms"
  | "stageIn"
  | "stageOut";

/** One buffer of the driver's. */
export interface Block {
  readonly purpose: Purpose | "imported" | "wrapped";
  readonly byteLength: number;
  /** The CPU can map it, for the direction that its purpose has. */
  readonly mappable: boolean;
  /** Mapping it waits by itself for the submitted work that uses it. */
  readonly mapWaits: boolean;
  readonly coherent: boolean;
  readonly startsZeroed: boolean;
  /** It was allocated for `BufferOptions.sharedViews`. */
  readonly sharedViews?: boolean;
  /** On a buffer that the user made: throws unless it has this usage. */
  require?(usage: "STORAGE" | "UNIFORM" | "COPY_DST"): void;
  free(): void;
}

/** A block, or a range carved from one. It is what the planner tracks. */
export interface Memory {
  readonly block: Block;
  readonly blockOffset: number;
  /** Whole words. */
  readonly byteLength: number;
  /** The bytes asked for. The rest is padding. */
  readonly usedBytes: number;
  readonly zeroed: boolean;
}

export type Span = Range<Memory>;

export interface Mapping {
  readonly bytes: Uint8Array;
  release(): void;
}

/** Opaque outside its backend. */
export interface Pipeline {
  /** Called once this object has been collected, so it must not refer to it. */
  readonly free: () => void;
}

export interface CompiledShader {
  link(entryPoint: string, bindings: readonly KernelBinding[], floatControls: boolean): Promise<Pipeline>;
}

/** Queue 0 runs everything. A second queue, if there is one, copies uploads. */
export interface Backend {
  readonly info: GpuInfo;
  readonly limits: GpuLimits;
  readonly atomBytes: number;
  readonly queues: readonly (readonly GpuStage[])[];

  /** Copies start and end on 4-byte words. */
  readonly copiesWholeWords: boolean;
  /** A dispatch cannot read one range of a block and write another. */
  readonly tracksWholeBlocks: boolean;
  /** `writeNow` works on `stageIn` memory. */
  readonly mapsStagingAtOnce: boolean;
  readonly device?: GPUDevice;

  allocate(byteLength: number, purpose: Purpose, label: string, sharedViews: boolean): Block;
  /** A block over the same pages, if the device can have one. */
  importShared(shared: SharedArrayBuffer): Block | undefined;
  /** These two throw on a backend that has no GPUBuffers. */
  wrap(buffer: GPUBuffer): Block & { readonly cpuWrites: boolean; readonly cpuReads: boolean };
  expose(span: Span): GPUBufferBinding;
  /** Rejects with a ShaderError. */
  compile(source: string): Promise<CompiledShader>;

  /** These record into a queue's open batch. `spans` go with the bindings given to `link`. */
  dispatch(pipeline: Pipeline, spans: readonly Span[], workgroups: readonly number[]): void;
  copy(queue: number, source: Span, target: Span): void;
  clear(target: Span): void;
  /** Carries out one of the planner's steps for a queue, or for the CPU. A wait here is the queue's. */
  apply(operation: Operation<Memory>, queue: number): void;

  submit(queue: number): void;
  finished(queue: number): number;
  wait(queue: number, serial: number): Promise<void>;

  map(access: Access<Memory>): Promise<Mapping>;
  /** Whether `writeNow` can take this span without waiting for anything but earlier work on it. */
  canWriteNow(target: Span): boolean;
  /** Takes the bytes before it returns. They land ahead of all that is submitted later. */
  writeNow(target: Span, bytes: Uint8Array): void;
  /** The bytes of mappable memory that is not `mapWaits`, for use before the next await. */
  bytesNow(span: Span): Uint8Array;
  close(): Promise<void>;
}

/** Every binding starts at a multiple of this, which no device's own alignment exceeds. */
export const BINDING_ALIGNMENT_BYTES = 256;

/** A backend that `tracksWholeBlocks` joins copies into a readback stage that are this close on both sides. */
export const MAX_MERGED_GAP_BYTES = 256;

export function subspan(span: Span, byteOffset: number, byteLength: number): Span {
  return { buffer: span.buffer, byteOffset: span.byteOffset + byteOffset, byteLength };
}

/** Spelled out, because spreading spans of several shapes is slow on the paths that every call takes. */
export function accessOf({ buffer, byteOffset, byteLength }: Span, write: boolean): Access<Memory> {
  return { buffer, byteOffset, byteLength, write };
}

export function memoryOf(block: Block): Memory {
  return { block, blockOffset: 0, byteLength: block.byteLength, usedBytes: block.byteLength, zeroed: false };
}

export function wholeOf(buffer: Memory): Span {
  return { buffer, byteOffset: 0, byteLength: buffer.byteLength };
}

/** The span widened to the 4-byte words that copies and bindings deal in. */
export function wordsOf(span: Span): Span {
  const lead = span.byteOffset % 4;
  return subspan(span, -lead, roundUp(lead + span.byteLength, 4));
}

export function overlap(a: Span, b: Span): boolean {
  return (
    a.buffer === b.buffer &&
    a.byteOffset < b.byteOffset + b.byteLength &&
    b.byteOffset < a.byteOffset + a.byteLength
  );
}
