import { ArrayError, type Tier } from "@spillway/core";
import type { Gpu } from "@spillway/gpu-buffer";

export interface GpuTierOptions {
  /** It counts towards the Gpu's budget, and is taken as pages enter. */
  readonly capacityBytes: number;
}

type Chunk = ReturnType<Gpu["bidirectional"]>;

const CHUNK_BYTES = 16 << 20;

/**
 * GPU memory as a tier of a store: `openStore(path, { tiers: [gpuTier(gpu, { capacityBytes })] })`. A page enters
 * it only through a hint at score 1. The store frees it, and must close before the Gpu does.
 */
export function gpuTier(gpu: Gpu, options: GpuTierOptions): Tier {
  const capacityBytes = options?.capacityBytes;
  if (typeof gpu?.bidirectional !== "function" || !Number.isSafeInteger(capacityBytes) || capacityBytes < 0) {
    const message = "gpuTier takes a Gpu and { capacityBytes }, a whole number of bytes.";
    throw new ArrayError("INVALID_ARGUMENT", message, { capacityBytes });
  }
  if (capacityBytes > gpu.budgetBytes - gpu.stagingBytes) {
    const message = `A tier of ${capacityBytes} bytes does not fit the ${gpu.budgetBytes - gpu.stagingBytes} that staging leaves of the Gpu's budget.`;
    throw new ArrayError("INVALID_ARGUMENT", message, { capacityBytes, budgetBytes: gpu.budgetBytes });
  }
  const chunks = new Map<number, Chunk>();
  const chunkAt = (start: number): Chunk => {
    const traits = { label: "The store's GPU tier", uninitialized: true, prefer: "gpu" } as const;
    if (!chunks.has(start))
      chunks.set(start, gpu.bidirectional(Math.min(CHUNK_BYTES, capacityBytes - start), traits));
    return chunks.get(start)!;
  };
  const inPieces = async (
    byteOffset: number,
    bytes: Uint8Array,
    move: (range: ReturnType<Chunk["range"]>, piece: Uint8Array) => Promise<unknown>,
  ): Promise<void> => {
    for (let done = 0; done < bytes.length; ) {
      const within = (byteOffset + done) % CHUNK_BYTES;
      const piece = bytes.subarray(done, done + CHUNK_BYTES - within);
      await move(chunkAt(byteOffset + done - within).range(within, piece.length), piece);
      done += piece.length;
    }
  };
  return {
    kind: "gpu",
    capacityBytes,
    read: (byteOffset, into) => inPieces(byteOffset, into, (range, piece) => range.read(piece)),
    write: (byteOffset, from) => inPieces(byteOffset, from, (range, piece) => range.write(piece)),
    close() {
      for (const chunk of chunks.values()) chunk.free();
      chunks.clear();
    },
  };
}
