import type { Gpu } from "@spillway/gpu-buffer";
import { ArrayError, type Store, type WaitOptions } from "@spillway/page-store";
import { type GpuVector, gpuVector, type JobOptions, stencil } from "@spillway/paged-vector/gpu";
import { EXCHANGES_PER_CHECKPOINT, exchangeHalos, meet, type Part, partOf, type Shard } from "./shards.ts";
import { bandsOf, nameOf, type Start } from "./start.ts";

/** One step of a cell (u, v), with Du 0.16, Dv 0.08, F 0.035, k 0.065 and dt 1. */
export const GRAY_SCOTT_RULE = `
fn next(row: u32, column: u32) -> vec2f {
  let here = at(0, 0);
  let laplacian = fma(vec2f(-4.0), here, (at(-1, 0) + at(1, 0)) + (at(0, -1) + at(0, 1)));
  let reaction = here.x * here.y * here.y;
  let change = vec2f(fma(0.035, 1.0 - here.x, -reaction), fma(-(0.035 + 0.065), here.y, reaction));
  return here + fma(vec2f(0.16, 0.08), laplacian, change);
}`;

/** For uniforms, and for the block that small buffers are carved from. */
const SMALL_BUFFER_BYTES = 2 << 20;

/** A folder frees old checkpoints by itself, and S3 only when asked. */
const CHECKPOINTS_PER_COLLECTION = 4;

export interface GrayScottOptions extends WaitOptions {
  readonly gpu: Gpu;
  /** It is left open. Steps since the last checkpoint are uncommitted writes, so end with `store.discard()`. */
  readonly store: Store;
  readonly start: Start;
  /** Default: what staging leaves of the Gpu's budget, or 256 MiB. */
  readonly cacheBytes?: number | undefined;
  /** This process's share of the rows, on a store that all the shards can write. `timeoutMs` bounds each wait for them. */
  readonly shard?: Shard | undefined;
}

/** What `store.meta` holds for each shard. */
interface Checkpoint {
  readonly height: number;
  readonly width: number;
  readonly shards: number;
  readonly start: string;
  readonly step: number;
}

type Run = Omit<Checkpoint, "step">;

/** The step that this part of the run has reached in the store, if it has begun. */
function stepIn(store: Store, key: string, run: Run): number | undefined {
  const { meta } = store;
  for (const [name, value] of Object.entries(meta)) {
    if (!name.startsWith("gray-scott/")) continue;
    const { height, width, shards, start } = value as unknown as Checkpoint;
    const isAlike = height === run.height && width === run.width && shards === run.shards;
    if (isAlike && (name !== key || start === run.start)) continue;
    const difference = isAlike ? "from another start" : `of ${height} by ${width} in ${shards} shard(s)`;
    const message = `The store holds another Gray-Scott run, ${difference}. Use another store, or start as that run did.`;
    throw new ArrayError("EXISTS", message, { found: value, wanted: run });
  }
  return (meta[key] as unknown as Checkpoint | undefined)?.step;
}

/** Resumes from the store's checkpoint, or begins. A store that holds another run is refused with EXISTS. */
export async function openGrayScott(options: GrayScottOptions): Promise<GrayScott> {
  const { gpu, store, start, signal, shard = { index: 0, count: 1 } } = options;
  const { height, width } = start;
  if (options.shard && !store.shared) {
    const message =
      "Shards need a store that several processes can write, at s3://BUCKET/PREFIX. A folder has one writer.";
    throw new ArrayError("UNSUPPORTED", message);
  }
  const part = partOf(height, shard);
  const { key, halo } = part;
  const run = { height, width, shards: shard.count, start: await nameOf(start, part, signal) };
  const step = stepIn(store, key, run);
  if (step !== undefined) await store.restore(`${key}/state`, `${key}/checkpoint`);
  const array = await store.openOrCreate(`${key}/state`, {
    dtype: "f32",
    shape: [part.rows + 2 * halo, width, 2],
  });
  const free = gpu.budgetBytes - gpu.stagingBytes;
  const {
    cacheBytes = free < Infinity ? Math.floor(free - Math.min(free / 4, SMALL_BUFFER_BYTES)) : 256 << 20,
  } = options;
  const state = await gpuVector(gpu, array, { cacheBytes });
  try {
    for (const [row, cells] of step === undefined ? bandsOf(part, width) : []) {
      await start.read(row, cells);
      await state.preload(cells, 2 * width * (halo + row - part.firstRow), { signal });
    }
    return new GrayScott({ ...options, shard }, part, run, state, step);
  } catch (error) {
    await state[Symbol.asyncDispose]();
    throw error;
  }
}

export class GrayScott implements AsyncDisposable {
  /** Of shape (rows, width, 2). A shard's rows lie between two margins. */
  readonly state: GpuVector;
  /** 0 for a new run. */
  readonly resumedFromStep: number;
  readonly #options: GrayScottOptions & { readonly shard: Shard };
  readonly #part: Part;
  readonly #run: Run;
  #step: number;
  #savedStep: number | undefined;
  #checkpoints = 0;

  constructor(
    options: GrayScottOptions & { shard: Shard },
    part: Part,
    run: Run,
    state: GpuVector,
    savedStep: number | undefined,
  ) {
    this.state = state;
    this.resumedFromStep = savedStep ?? 0;
    this.#options = options;
    this.#part = part;
    this.#run = run;
    this.#step = savedStep ?? 0;
    this.#savedStep = savedStep;
  }

  get step(): number {
    return this.#step;
  }

  /** If this rejects, the state may lie between two steps: close, and open again from the checkpoint. */
  async advance(steps: number, { signal, onProgress }: JobOptions = {}): Promise<void> {
    const { gpu, store, start, shard, timeoutMs } = this.#options;
    const { halo } = this.#part;
    const stepBytes = 4 * this.state.length;
    for (let done = 0; done !== steps; ) {
      if (halo > 0 && this.#step % halo === 0) {
        if (this.#step % (halo * EXCHANGES_PER_CHECKPOINT) === 0) await this.checkpoint();
        await exchangeHalos(gpu, store, this.state, start, shard, this.#step, { signal, timeoutMs });
      }
      const count = halo > 0 ? Math.min(steps - done, halo - (this.#step % halo)) : steps;
      await stencil(this.state, GRAY_SCOTT_RULE, {
        steps: count,
        signal,
        onProgress: ({ doneBytes, totalBytes }) =>
          onProgress?.({
            doneBytes: (done + (count * doneBytes) / totalBytes) * stepBytes,
            totalBytes: steps * stepBytes,
          }),
      });
      this.#step += count;
      done += count;
    }
  }

  /** Takes a snapshot, which copies nothing, sends it to the slowest tier, and commits it with the step. */
  async checkpoint(): Promise<void> {
    const { store, shard } = this.#options;
    const { key } = this.#part;
    const step = this.#step;
    if (step === this.#savedStep) return;
    await using snapshot = await this.state.copy(`${key}/checkpoint`, { replace: true });
    await snapshot.scoreAllPages(0);
    await store.commit({ meta: { ...store.meta, [key]: { ...this.#run, step } } });
    this.#savedStep = step;
    if (store.shared && shard.index === 0 && ++this.#checkpoints % CHECKPOINTS_PER_COLLECTION === 0)
      await store.gc();
  }

  /** Fills `cells` with whole rows of this process's part, from that row of the grid on: u and v side by side. */
  readRows(firstRow: number, cells: Float32Array): Promise<Float32Array> {
    const part = this.#part;
    return this.state.download(cells, 2 * this.#run.width * (part.halo + firstRow - part.firstRow));
  }

  /**
   * Lends the whole grid to `visit`, in bands of rows from the top. All shards call this at one step: they
   * checkpoint, and shard 0 alone then visits.
   */
  async gather(
    visit: (firstRow: number, cells: Float32Array) => unknown,
    { signal }: JobOptions = {},
  ): Promise<void> {
    const { gpu, store, shard, timeoutMs } = this.#options;
    const { height, width } = this.#run;
    if (shard.count > 1) {
      await this.checkpoint();
      await meet(store, shard, this.#step, { signal, timeoutMs });
    }
    for (let index = 0; shard.index === 0 && index < shard.count; index++) {
      const part = partOf(height, { index, count: shard.count });
      // A shard that has met this one may since have been started again, with more steps.
      const found = index === 0 ? this.#step : (store.meta[part.key] as unknown as Checkpoint).step;
      if (found !== this.#step) {
        const message = `Shard ${index} has gone on to step ${found}, so its rows of step ${this.#step} are gone.`;
        throw new ArrayError("GENERATION_GONE", message, { generation: this.#step, found });
      }
      await using theirs =
        index === 0 ? undefined : await gpuVector(gpu, await store.open(`${part.key}/checkpoint`));
      for (const [row, cells] of bandsOf(part, width)) {
        await (theirs ?? this.state).download(cells, 2 * width * (part.halo + row - part.firstRow), {
          signal,
        });
        await visit(row, cells);
      }
    }
  }

  /** Frees the GPU memory. It does not checkpoint. */
  close(): Promise<void> {
    return this.state[Symbol.asyncDispose]();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
