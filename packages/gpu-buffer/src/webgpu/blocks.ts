import type { Block, Purpose, Span } from "../backend.ts";
import { GpuError } from "../errors.ts";

/** Node has no GPUBufferUsage global. */
const Usage = {
  MAP_READ: 1,
  MAP_WRITE: 2,
  COPY_SRC: 4,
  COPY_DST: 8,
  INDEX: 16,
  VERTEX: 32,
  UNIFORM: 64,
  STORAGE: 128,
  INDIRECT: 256,
};

/** On the direct route, upload staging is a plain array. */
export interface WebGpuBlock extends Block {
  readonly handle: GPUBuffer | Uint8Array;
  readonly id: number;
}

let lastId = 0;

export const handleOf = (span: Span): GPUBuffer => (span.buffer.block as WebGpuBlock).handle as GPUBuffer;

export function bindingOf(span: Span): Required<GPUBufferBinding> {
  return { buffer: handleOf(span), offset: span.buffer.blockOffset + span.byteOffset, size: span.byteLength };
}

export function arrayOf({ buffer, byteOffset, byteLength }: Span): Uint8Array | undefined {
  const { handle } = buffer.block as WebGpuBlock;
  return handle instanceof Uint8Array ? handle.subarray(byteOffset, byteOffset + byteLength) : undefined;
}

/** Buffers can also be drawn from, so that a renderer on the same device can use them as they are. */
export function usageFor(purpose: Purpose): number {
  if (purpose === "stageIn") return Usage.MAP_WRITE | Usage.COPY_SRC;
  if (purpose === "stageOut") return Usage.MAP_READ | Usage.COPY_DST;
  return (
    Usage.STORAGE |
    Usage.UNIFORM |
    Usage.COPY_SRC |
    Usage.COPY_DST |
    Usage.VERTEX |
    Usage.INDEX |
    Usage.INDIRECT
  );
}

export function blockOf(
  handle: GPUBuffer | Uint8Array,
  purpose: Block["purpose"],
  free: () => void,
): WebGpuBlock {
  const isArray = handle instanceof Uint8Array;
  const mappable = purpose === "stageIn" || purpose === "stageOut";
  const byteLength = isArray ? handle.byteLength : handle.size;
  return {
    handle,
    id: ++lastId,
    purpose,
    byteLength,
    mappable,
    mapWaits: !isArray,
    coherent: true,
    startsZeroed: true,
    free,
  };
}

export function wrapBlock(buffer: GPUBuffer): Block & { cpuWrites: boolean; cpuReads: boolean } {
  if (typeof buffer?.usage !== "number" || buffer.size % 4 !== 0 || buffer.mapState !== "unmapped") {
    throw new GpuError(
      "INVALID_ARGUMENT",
      "wrap() takes an unmapped GPUBuffer whose size is a multiple of 4.",
    );
  }
  const has = (usage: keyof typeof Usage): boolean => (buffer.usage & Usage[usage]) !== 0;
  return {
    ...blockOf(buffer, "wrapped", () => {}),
    cpuWrites: has("COPY_DST"),
    cpuReads: has("COPY_SRC"),
    require(usage) {
      if (!has(usage))
        throw new GpuError("INVALID_ARGUMENT", `The wrapped GPUBuffer needs the usage ${usage} for that.`);
    },
  };
}
