import { ArrayError, itemBytes, type PagedArray } from "@spillway/core";
import { getCoreCount } from "@spillway/core/threads";
import type { Gpu, WritableRange } from "@spillway/gpu-buffer";
import type { Elements } from "../core/elements.ts";
import type { FrameMemory, Frames } from "../core/frames.ts";
import { type Participant, Scan } from "../core/scan.ts";
import { stateOf } from "../core/state.ts";
import type { Vector } from "../core/vector.ts";
import type { Pace } from "../core/window-plan.ts";
import type { AccessMode } from "../core/window-run.ts";

export type GpuFrames = Frames & Omit<WritableRange, "range">;

interface GpuMemory extends FrameMemory<GpuFrames> {
  readonly gpu: Gpu;
}

/** A smaller array is transferred before a worker has opened it. */
const MIN_THREADED_BYTES = 16 << 20;
/** One thread reads the page cache at 5 to 10 GB/s, and a PCIe 5 link carries about 55. */
const MAX_READER_THREADS = 12;

/** How many workers should fill and drain the vector's frames. */
function chooseTransferThreadCount({ info }: Gpu, array: PagedArray): number {
  const { descriptor, length, dtype } = array ?? {};
  if (!info.sharesMemory || !descriptor || !(length * itemBytes(dtype) >= MIN_THREADED_BYTES)) return 0;
  const coreCount = getCoreCount();
  if (descriptor.blockBytes !== undefined) return coreCount;
  // A software driver's kernels need most of the cores.
  return Math.max(1, info.software ? coreCount >> 2 : Math.min(MAX_READER_THREADS, coreCount - 1));
}

export function gpuMemory(gpu: Gpu, array: PagedArray): GpuMemory {
  const writable = array?.write !== undefined;
  const transferThreadCount = chooseTransferThreadCount(gpu, array);
  return {
    gpu,
    transferThreadCount,
    maxBankBytes: Math.min(gpu.limits.maxBufferBytes, gpu.limits.maxStorageBindingBytes),
    maxTransferBytes: gpu.stagingBytes / 4,
    tableMemory: () => (byteLength) => new ArrayBuffer(byteLength),
    io: { cached: false, coresBusy: gpu.info.software },
    allocate(byteLength) {
      // The cache knows which frames are valid, so none is read before it is written.
      const options = {
        label: "The vector's cache",
        uninitialized: true,
        prefer: "gpu",
        sharedViews: transferThreadCount > 0,
      } as const;
      const bank = writable ? gpu.bidirectional(byteLength, options) : gpu.upload(byteLength, options);
      return { frames: bank as WritableRange as GpuFrames, free: () => bank.free() };
    },
  };
}

/** The one Gpu that all these vectors are on. */
export function gpuOf(...vectors: readonly Vector<GpuFrames, Elements>[]): Gpu {
  const [gpu, ...others] = vectors.map((vector) => (stateOf(vector).pager.memory as GpuMemory).gpu);
  if (gpu && others.every((other) => other === gpu)) return gpu;
  throw new ArrayError(
    "INVALID_ARGUMENT",
    "A job needs at least one GPU vector, and all its vectors on one Gpu.",
  );
}

const MIB = 1 << 20;
const SOFTWARE_WINDOW_BYTES = 8 * MIB;
/** A PCIe 5 link carries this in 0.3 ms, about what the coordinating thread spends on a window. */
const HARDWARE_WINDOW_BYTES = 16 * MIB;
const HARDWARE_DEPTH = 8;

/**
 * A GPU needs enough windows in flight to keep every reading thread busy while others are copied and computed.
 * A software driver shares the CPU's cache with the reads, so it does best with one window a stage, as large
 * as keeps all of them and their staging copies in about 16 MiB.
 */
export function paceFor(gpu: Gpu, vectorCount: number): Pace {
  const { software, backend, uploadRoute } = gpu.info;
  // A browser reads files in one process and runs the driver in another, which makes a third stage.
  const stages = "crossOriginIsolated" in globalThis ? 3 : Math.min(3, vectorCount + 1);
  const depth = software ? stages : HARDWARE_DEPTH;
  const copies = backend === "vulkan" && uploadRoute === "direct" ? 1 : 2;
  const shared = vectorCount === 1 ? SOFTWARE_WINDOW_BYTES / copies : 2 * MIB;
  // Windows that filled the staging pool would each have their stage evicted by the readback of a result.
  const stagingBytes = copies === 1 ? gpu.stagingBytes : (gpu.stagingBytes * 7) / 8;
  return {
    depth,
    windowBytes: Math.min(
      software ? shared : HARDWARE_WINDOW_BYTES,
      stagingBytes / Math.max(depth, 2 * vectorCount),
    ),
  };
}

/** A scan in which every element is a row of its own. */
export function scanElements(
  ...uses: readonly (readonly [Vector<GpuFrames, Elements>, AccessMode])[]
): Promise<Scan<GpuFrames>> {
  const participants = uses.map(
    ([vector, mode]): Participant<GpuFrames> => ({ vector, mode, rowBytes: itemBytes(vector.dtype) }),
  );
  const [vector] = uses[0]!;
  const gpu = gpuOf(...uses.map(([each]) => each));
  const widest = Math.max(...participants.map(({ rowBytes }) => rowBytes));
  const pace = paceFor(gpu, uses.length);
  // The cap holds even when a page is larger, because the kernels' scratch is sized for it.
  return Scan.open({ participants, totalRows: vector.length, pace, maxRows: HARDWARE_WINDOW_BYTES / widest });
}
