/**
 * How a buffer is shared.
 *
 * - `RO`: the GPU only reads it.
 * - `PV`: private to one workgroup.
 * - `GC`: shaders read and write it across dispatches.
 * - `SC`: the CPU and the GPU both read and write it.
 * - `UC`: shared, and never cached by the GPU.
 */
export type BufferType = "RO" | "PV" | "GC" | "SC" | "UC";

/**
 * The way between memory and the GPU.
 *
 * - `garlic`: the GPU's full bandwidth; uncached for the CPU.
 * - `onion`: cached for the CPU; slower for the GPU.
 * - `onion+`: narrow and uncached, for UC memory.
 */
export type Route = "garlic" | "onion" | "onion+";

export type GpuStage = "compute" | "transfer";
export type Stage = GpuStage | "host";

export interface BufferDescription {
  readonly type: BufferType;
  readonly byteLength: number;
  /** False if the CPU's view needs flushes and invalidates. */
  readonly coherent: boolean;
  /** For the checker and the model. Default: `onion` for SC, `onion+` for UC and `garlic` for the rest. */
  readonly route?: Route;
  /** Names the buffer in errors and reports. */
  readonly label?: string;
}

/** `Buffer` is any object of the caller's that stands for a buffer. */
export interface Range<Buffer> {
  readonly buffer: Buffer;
  readonly byteOffset: number;
  readonly byteLength: number;
}

export interface Access<Buffer> extends Range<Buffer> {
  /** A shader's write may read too. A write by the CPU or a copy replaces the bytes without reading them. */
  readonly write: boolean;
}

/** A step for the caller to carry out. The steps of one list go in order. */
export type Operation<Buffer> =
  /** Write the CPU's cached lines to memory, or drop them. */
  | ({ readonly kind: "flush" | "invalidate" } & Range<Buffer>)
  /** Record a memory barrier on the queue in question. */
  | { readonly kind: "barrier"; readonly from: readonly Stage[]; readonly to: readonly Stage[] }
  | Wait;

/** Whoever makes the access waits for a batch, which must be submitted first if it is still open. */
export interface Wait {
  readonly kind: "wait";
  readonly queue: number;
  readonly serial: number;
}

/** A step on the GPU's own caches, recorded on the queue in question. */
export interface CacheOperation {
  readonly kind: "invalidateL1" | "invalidateL2" | "writeBackL2";
  /** An L1 tags its GC and SC lines, and L2 its SC lines. */
  readonly lines: Lines;
}

export type Lines = "tagged" | "all";
export type AnyOperation<Buffer> = Operation<Buffer> | CacheOperation;

export interface PlannerOptions {
  /** The unit of flushes and invalidates: `nonCoherentAtomSize` on Vulkan. Default 1. */
  readonly atomBytes?: number;
  /** The stages that each queue can run. Default: one queue with both. */
  readonly queues?: readonly (readonly GpuStage[])[];
}

export interface DeviceOptions extends PlannerOptions {
  /**
   * Who keeps the GPU's caches right. By default the `driver` does, as part of barriers and submits. With
   * `tagged` it is the caller, through a `CacheOperation`.
   */
  readonly gpuCaches?: "driver" | "tagged";
}

/**
 * Is told of every access, in order, and answers with the steps that are due. Each queue's commands form
 * batches, whose serials count from 1.
 */
export interface Planner<Buffer, Step = Operation<Buffer>> {
  track(buffer: Buffer, description: BufferDescription): void;
  /** Forgets a buffer that the GPU is done with, with the steps to take before its memory is reused. */
  untrack(buffer: Buffer): Step[];
  /** The batches that must finish before the GPU is out of an access's way. Changes nothing. */
  pending(access: Access<Buffer>): Wait[];
  /** The steps to take before recording a command into the queue's open batch. */
  gpuCommand(queue: number, stage: GpuStage, accesses: readonly Access<Buffer>[]): Step[];
  /** Ends the queue's open batch, with the steps to take before it is submitted. */
  submit(queue: number): Step[];
  /** Reports that the CPU has seen this batch finish. */
  finished(queue: number, serial: number): void;
  /** The steps to take before the CPU touches mapped memory. */
  beginCpu(access: Access<Buffer>): Step[];
  /** Reports that it has, with the steps to take then. */
  endCpu(access: Access<Buffer>): Step[];
  /** The bytes that an access may disturb, which no one else may write between `beginCpu` and `endCpu`. */
  footprint(range: Range<Buffer>): Range<Buffer>;
}

/** Is told of every access and every step that a program takes, in order. The checker and the model are two. */
export interface Machine<Buffer> {
  track(buffer: Buffer, description: BufferDescription): void;
  /** A command goes into the queue's open batch. `label` names it in errors. */
  gpuCommand(queue: number, stage: GpuStage, accesses: readonly Access<Buffer>[], label?: string): void;
  cpuAccess(access: Access<Buffer>, label?: string): void;
  /** A step of a queue's, or without one of the CPU's. Flushes and invalidates are the CPU's either way. */
  apply(operation: AnyOperation<Buffer>, queue?: number): void;
  submit(queue: number): void;
}
