import type { Access } from "@spillway/coherency";
import {
  accessOf,
  BINDING_ALIGNMENT_BYTES,
  type GpuLimits,
  type Memory,
  overlap,
  type Pipeline,
  type Span,
  wordsOf,
} from "./backend.ts";
import { Range } from "./buffer.ts";
import type { BufferRange } from "./buffer-types.ts";
import type { Engine } from "./engine.ts";
import { GpuError, requireWholeNumber } from "./errors.ts";
import type { Kernel } from "./kernel.ts";
import type { Region } from "./region.ts";
import { packUniform, type UniformValue } from "./wgsl/pack.ts";
import type { KernelBinding } from "./wgsl/reflect.ts";

/** By WGSL name. A `var<uniform>` takes a plain value or a buffer; a `var<storage>` takes a buffer. */
export type Bindings = Readonly<Record<string, Pick<BufferRange, "byteLength" | "clear"> | UniformValue>>;
export type Workgroups = number | readonly [x: number, y?: number, z?: number];

export interface DispatchOptions {
  /**
   * Parts of the bound buffers that the kernel will neither read nor write. It does not wait for a `fill` or a
   * `view` of them, and their callbacks do not wait for it. What it would see in them is undefined.
   */
  readonly untouched?: readonly Pick<BufferRange, "byteLength" | "clear">[] | undefined;
}

function invalid(message: string): GpuError {
  return new GpuError("INVALID_ARGUMENT", message);
}

function gridOf(workgroups: Workgroups, { maxWorkgroups }: GpuLimits): number[] {
  const [x, y = 1, z = 1] = Array.isArray(workgroups) ? workgroups : [workgroups];
  const grid: number[] = [x, y, z];
  for (const count of grid) requireWholeNumber("workgroups", count);
  if (grid.every((count, axis) => count <= maxWorkgroups[axis]!)) return grid;
  const message = `A grid of [${grid}] workgroups passes this device's limit of [${maxWorkgroups}]. Use another axis.`;
  throw new GpuError("LIMIT", message, { workgroups: grid, maxWorkgroups });
}

function spanFor(engine: Engine, { name, access, minBytes }: KernelBinding, region: Region): Span {
  const { state } = region;
  if (state.engine !== engine) throw invalid(`${name}: ${state.label} belongs to another Gpu.`);
  if (access === "read_write" && state.memory.block.purpose === "upload") {
    throw invalid(
      `${name} is read_write, and kernels only read upload buffers. Declare it read, or use bidirectional.`,
    );
  }
  if (region.span.byteOffset % BINDING_ALIGNMENT_BYTES !== 0) {
    throw invalid(
      `${name} starts at byte ${region.span.byteOffset}, not a multiple of ${BINDING_ALIGNMENT_BYTES}.`,
    );
  }
  const span = wordsOf(region.span);
  if (
    access === "read_write" &&
    span.byteLength > region.span.byteLength &&
    region.span.byteOffset + region.span.byteLength < state.byteLength
  ) {
    throw invalid(
      `${name} is written, so it must be whole 4-byte words, not ${region.span.byteLength} bytes.`,
    );
  }
  state.memory.block.require?.(access === "uniform" ? "UNIFORM" : "STORAGE");
  state.touch();
  if (span.byteLength < minBytes)
    throw invalid(`${name} needs ${minBytes} bytes, and has ${region.span.byteLength}.`);
  const { limits } = engine.backend;
  const maxBytes = access === "uniform" ? limits.maxUniformBindingBytes : limits.maxStorageBindingBytes;
  if (span.byteLength <= maxBytes) return span;
  const message = `${name} has ${span.byteLength} bytes, and this device binds at most ${maxBytes}. Bind a range.`;
  throw new GpuError("LIMIT", message, { byteLength: span.byteLength, maxBytes });
}

/** WebGPU's rule, held on both backends so that a program runs on either. */
function rejectAliases(bindings: readonly KernelBinding[], spans: readonly (Span | undefined)[]): void {
  for (const [i, writer] of bindings.entries()) {
    if (writer.access !== "read_write") continue;
    for (const [j, other] of bindings.entries()) {
      if (i === j || spans[j]?.buffer !== spans[i]!.buffer) continue;
      if (other.access === "read_write" && !overlap(spans[i]!, spans[j]!)) continue;
      throw invalid(
        `${writer.name} writes a buffer that is also bound as ${other.name}. Bind it once, or use two.`,
      );
    }
  }
}

/** What is left of an access around the holes, which are in order. */
function around(access: Access<Memory>, holes: readonly Span[]): Access<Memory>[] {
  const pieces: Access<Memory>[] = [];
  let at = access.byteOffset;
  const keepUntil = (end: number): void => {
    if (end > at) pieces.push({ ...access, byteOffset: at, byteLength: end - at });
  };
  for (const hole of holes) {
    if (hole.buffer !== access.buffer || !overlap(hole, access)) continue;
    keepUntil(hole.byteOffset);
    at = Math.max(at, hole.byteOffset + hole.byteLength);
  }
  keepUntil(access.byteOffset + access.byteLength);
  return pieces;
}

function holesOf(untouched: NonNullable<DispatchOptions["untouched"]>): Span[] {
  const holes = untouched.map((range) => Range.regionOf(range)?.span);
  if (holes.includes(undefined)) throw invalid("untouched is a list of ranges of buffers.");
  return (holes as Span[]).sort((a, b) => a.byteOffset - b.byteOffset);
}

/** Checks a dispatch in full, so that a mistake throws at the call and records nothing. */
export function dispatch(
  engine: Engine,
  { bindings }: Kernel,
  pipeline: Pipeline,
  values: Bindings,
  workgroups: Workgroups,
  options?: DispatchOptions,
): void {
  const grid = gridOf(workgroups, engine.backend.limits);
  const unknown = Object.keys(values).find((key) => !bindings.some(({ name }) => name === key));
  if (unknown !== undefined) {
    throw invalid(
      `The kernel has no binding named ${unknown}. It has: ${bindings.map(({ name }) => name).join(", ")}.`,
    );
  }
  const packed: Uint8Array[] = [];
  const spans = bindings.map((binding) => {
    const value = values[binding.name];
    const region = Range.regionOf(value);
    if (region) return spanFor(engine, binding, region);
    if (value === undefined) throw invalid(`The kernel's binding ${binding.name} was not given.`);
    if (binding.access !== "uniform")
      throw invalid(`${binding.name} is storage, so it takes a buffer from this Gpu.`);
    packed.push(packUniform(binding, value));
    return undefined;
  });
  rejectAliases(bindings, spans);
  if (grid.includes(0)) return;

  const buffers: Access<Memory>[] = [];
  for (const [i, span] of spans.entries())
    if (span) buffers.push(accessOf(span, bindings[i]!.access === "read_write"));
  const holes = options?.untouched && holesOf(options.untouched);
  const touched = holes ? buffers.flatMap((access) => around(access, holes)) : buffers;
  // Validation takes a binding to be touched in full, so the GPU's own copies keep their order with the kernel.
  const planned = holes
    ? buffers.flatMap((access) => (access.buffer.block.mappable ? around(access, holes) : access))
    : buffers;
  // The uniforms take their slots only in the dispatch's turn, so that one which is put off holds up no other.
  const { uniforms, timeline } = engine;
  uniforms.reserve(packed);
  // WebGPU will not let one dispatch read one range of a GPUBuffer and write another.
  for (const { buffer, write } of buffers) {
    if (!write && buffers.some((other) => other.write && other.buffer.block === buffer.block))
      engine.isolate(buffer);
  }
  engine.enqueue(touched, () => {
    const placed = uniforms.place(packed);
    const slots = placed.map((span) => accessOf(span, false));
    const bound = spans.map((span) => span ?? placed.shift()!);
    return engine.inTurn(slots, () => timeline.dispatch(pipeline, bound, planned.concat(slots), grid));
  });
}
