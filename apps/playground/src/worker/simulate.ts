import { type GrayScott, openGrayScott, spots } from "@spillway/bench/gray-scott";
import { type Gpu, openGpu } from "@spillway/gpu-buffer";
import { deleteStore, openStore } from "@spillway/page-store/browser";
import type { GpuVector } from "@spillway/paged-vector/gpu";
import type { Picture } from "../messages.ts";
import { type Job, pageMapOf } from "./job.ts";

const STEPS_PER_FRAME = 32;
const CHECKPOINT_EVERY_MS = 2000;
const BUDGET_SHARE = 1 / 2;
/** The pattern is too fine to shrink, so the picture is a corner of the grid. */
const CORNER = { width: 512, height: 384 };

async function cornerOf(simulation: GrayScott, rows: Float32Array): Promise<Picture> {
  const { width, height } = CORNER;
  const rowLength = rows.length / height;
  await simulation.readRows(0, rows);
  const values = new Float64Array(width * height);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) values[y * width + x] = rows[y * rowLength + 2 * x + 1]!;
  return { width, height, values };
}

/** A stencil's windows go round the page table, so the map shows the one that was last written back. */
function windowWatcher(job: Job, gpu: Gpu, state: GpuVector): () => void {
  const meter = job.meter("Simulating", gpu);
  const { pageBytes, pageCount } = state;
  const totalBytes = 4 * state.length;
  let writtenBefore = state.stats().bytesWritten;
  const writtenAtStart = writtenBefore;
  return () => {
    const { bytesRead, bytesWritten } = state.stats();
    const length = Math.ceil((bytesWritten - writtenBefore) / pageBytes);
    if (length === 0) return;
    const first = Math.floor((writtenBefore - writtenAtStart) / pageBytes);
    const pages = Array.from({ length }, (_, i) => (first + i) % pageCount);
    const doneBytes = (bytesWritten - writtenAtStart) % totalBytes || totalBytes;
    writtenBefore = bytesWritten;
    meter({ doneBytes, totalBytes }, bytesRead + bytesWritten - writtenAtStart, () => [
      pageMapOf("Window", state, pages),
    ]);
  };
}

/** Shows the grid as its last checkpoint left it. With "run" it then steps until it is cancelled. */
export async function simulate(job: Job, side: number, action: "show" | "run" | "reset"): Promise<void> {
  const { signal } = job;
  const stateBytes = 8 * side * side;
  const budgetBytes = stateBytes * BUDGET_SHARE;
  const name = `gray-scott-${side}`;
  await using gpu = await openGpu({ budgetBytes });
  if (action === "reset") await deleteStore(name);
  const store = await openStore(name);
  await using _ = { [Symbol.asyncDispose]: () => store.discard() };
  await using simulation = await openGrayScott({ gpu, store, start: spots(side), signal });
  const { resumedFromStep } = simulation;
  const rows = new Float32Array(2 * side * CORNER.height);
  let checkpointStep = resumedFromStep;
  let checkpointedAt = performance.now();
  const checkpoint = async (): Promise<void> => {
    await simulation.checkpoint();
    checkpointStep = simulation.step;
    checkpointedAt = performance.now();
  };
  const show = async (): Promise<void> => {
    const picture = await cornerOf(simulation, rows);
    job.tell({
      simulation: {
        stateBytes,
        budgetBytes,
        step: simulation.step,
        checkpointStep,
        resumedFromStep,
        picture,
      },
    });
  };

  await show();
  if (action !== "run") return;
  const onProgress = windowWatcher(job, gpu, simulation.state);
  while (!signal.aborted) {
    // An aborted advance spoils the grid, so it may be cut short only when a checkpoint holds every step.
    const saved = simulation.step === checkpointStep;
    await simulation.advance(STEPS_PER_FRAME, { onProgress, signal: saved ? signal : undefined });
    if (performance.now() - checkpointedAt > CHECKPOINT_EVERY_MS) await checkpoint();
    await show();
  }
  await checkpoint();
  await show();
  signal.throwIfAborted();
}
