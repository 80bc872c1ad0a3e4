import type { Gpu } from "@spillway/gpu-buffer";
import type { GpuVector, JobOptions, Progress } from "@spillway/paged-vector/gpu";
import type { News, PageMap } from "../messages.ts";

const REPORT_EVERY_MS = 100;

export function pageMapOf(
  label: string,
  vector: GpuVector,
  onGpu: readonly number[],
  maxCells = 256,
): PageMap {
  const { pageBytes, pageCount } = vector;
  const cells = Array<boolean>(Math.min(maxCells, pageCount)).fill(false);
  for (const page of onGpu) cells[Math.floor((page / pageCount) * cells.length)] = true;
  return { label, pageCount, pageBytes, residentCount: onGpu.length, cells };
}

/** `movedBytes` counts from the meter's start. The maps are made only if a report is due. */
type Meter = (progress: Progress, movedBytes: number, pageMaps: () => PageMap[]) => void;

/** One thing that the page asked for: how to stop it, and how it reports. */
export class Job {
  readonly signal: AbortSignal;
  readonly tell: (news: News) => void;

  constructor(signal: AbortSignal, tell: (news: News) => void) {
    this.signal = signal;
    this.tell = tell;
  }

  meter(phase: string, gpu?: Gpu): Meter {
    const start = performance.now();
    let reportedAt = Number.NEGATIVE_INFINITY;
    return (progress, movedBytes, pageMaps) => {
      const now = performance.now();
      if (now - reportedAt < REPORT_EVERY_MS && progress.doneBytes < progress.totalBytes) return;
      reportedAt = now;
      const bytesPerSecond = (1000 * movedBytes) / Math.max(1, now - start);
      const memory = gpu && { ...gpu.stats(), budgetBytes: gpu.budgetBytes };
      this.tell({ activity: { ...progress, phase, bytesPerSecond, memory, pageMaps: pageMaps() } });
    };
  }

  /** The options for one pass over the data, which report its progress and where those vectors' pages are. */
  pass(phase: string, gpu?: Gpu, vectors: Readonly<Record<string, GpuVector>> = {}): JobOptions {
    const meter = this.meter(phase, gpu);
    const pageMaps = (): PageMap[] =>
      Object.entries(vectors).map(([label, vector], _, all) =>
        pageMapOf(label, vector, vector.residentPages(), 256 / all.length),
      );
    return { signal: this.signal, onProgress: (progress) => meter(progress, progress.doneBytes, pageMaps) };
  }
}
