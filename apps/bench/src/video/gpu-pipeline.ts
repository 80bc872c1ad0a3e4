import type { Gpu } from "@spillway/gpu-buffer";
import type { Owned } from "../owned.ts";
import { paddedLength } from "./batches.ts";
import { allDone, type Pipeline, type Slot, type VideoPair } from "./compare.ts";
import { BLOCK_BYTES, errorKernel } from "./kernel.ts";

const MAX_SLOTS = 4;
/** A software driver is fastest while all that is in flight fits the CPU's cache. */
const MAX_BATCH_BYTES = { software: 3 << 19, hardware: 4 << 20 };

export interface SlotPlan {
  readonly batchBytes: number;
  readonly slotCount: number;
}

/** The slots' inputs take half of the budget at most, which leaves room for the partial sums and for staging. */
export function planSlots({ budgetBytes, info }: Gpu, [{ format, frameCount }]: VideoPair): SlotPlan {
  const totalBytes = paddedLength(format, frameCount);
  const share = Math.floor(budgetBytes / 2 / (2 * MAX_SLOTS) / BLOCK_BYTES) * BLOCK_BYTES;
  const batchBytes = Math.min(share, MAX_BATCH_BYTES[info.software ? "software" : "hardware"], totalBytes);
  return { batchBytes, slotCount: Math.min(MAX_SLOTS, Math.ceil(totalBytes / batchBytes)) };
}

/** Slots whose reads land in upload buffers, and whose sums land in readback buffers. */
export async function gpuPipeline(gpu: Gpu, videos: VideoPair, owned: Owned): Promise<Pipeline> {
  const kernel = errorKernel(videos[0].format.sampleBytes);
  const compiled = await gpu.kernel(kernel.wgsl);
  const { batchBytes, slotCount } = planSlots(gpu, videos);

  const createSlot = (): Slot => {
    const inputs = videos.map(({ name }) =>
      owned.use(gpu.upload(batchBytes, { label: `the samples of ${name}`, uninitialized: true })),
    );
    const sums = owned.use(
      gpu.readback(kernel.partialBytes(batchBytes), { label: "the partial sums", uninitialized: true }),
    );
    return async (batch, collect) => {
      const ranges = inputs.map((input) => input.range(0, batch.byteLength));
      const partials = sums.range(0, kernel.partialBytes(batch.byteLength));
      await allDone(
        ranges.map((range, side) =>
          range.fill((view) => videos[side]!.read(batch, view), { uninitialized: true }),
        ),
      );
      gpu.dispatch(compiled, { a: ranges[0]!, b: ranges[1]!, partials }, kernel.workgroups(batch.byteLength));
      await partials.view(Uint32Array, collect);
    };
  };
  return { kernel, batchBytes, slots: Array.from({ length: slotCount }, createSlot) };
}
