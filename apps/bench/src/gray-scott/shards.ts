// Shards of one grid on a shared store. Each keeps its own rows between two margins of `halo` rows, which it
// fills from its neighbours every `halo` steps: that is how long wrong values take to creep across a margin.

import type { Gpu } from "@spillway/gpu-buffer";
import { ArrayError, type Store, type WaitOptions } from "@spillway/page-store";
import { type GpuVector, gpuVector } from "@spillway/paged-vector/gpu";
import type { Rows, Start } from "./start.ts";

export interface Shard {
  readonly index: number;
  readonly count: number;
}

const MAX_HALO = 32;

/**
 * A shard checkpoints before every so many exchanges, whatever else it is asked. A neighbour that has sent
 * exchange e will thus never go back before e − 7, and no shard sends e + 2 before it has had e + 1. So with
 * 16 slots, a halo is replaced only after all who read it have checkpointed past it.
 */
export const EXCHANGES_PER_CHECKPOINT = 8;
const SLOTS = 16;

/** A shard's own rows, its margin, and its names in the store. */
export interface Part extends Rows {
  readonly halo: number;
  readonly key: string;
}

export function partOf(height: number, { index, count }: Shard): Part {
  if (
    !(Number.isInteger(index) && Number.isInteger(count) && index >= 0 && index < count && count <= height)
  ) {
    const message = `Shards are numbered from 0, and each needs a row: there is no shard ${index} of ${count} in ${height} rows.`;
    throw new ArrayError("INVALID_ARGUMENT", message, { index, count, height });
  }
  const boundary = (shard: number): number => Math.floor((height * shard) / count);
  return {
    firstRow: boundary(index),
    rows: boundary(index + 1) - boundary(index),
    halo: count === 1 ? 0 : Math.min(MAX_HALO, Math.floor(height / count)),
    key: `gray-scott/${index}`,
  };
}

/** Sends the shard's outermost rows as of this step, and waits for its neighbours'. */
export async function exchangeHalos(
  gpu: Gpu,
  store: Store,
  state: GpuVector,
  { height, width }: Start,
  shard: Shard,
  step: number,
  options: WaitOptions,
): Promise<void> {
  const { index, count } = shard;
  const { rows, halo } = partOf(height, shard);
  const shape = [count, SLOTS, 2, halo, width, 2];
  await using halos = await gpuVector(
    gpu,
    await store.openOrCreate("gray-scott/halos", { dtype: "f32", shape }),
  );
  const generation = step / halo;
  const size = 2 * halo * width;
  const slotOf = (owner: number): number =>
    (((owner + count) % count) * SLOTS + (generation % SLOTS)) * 2 * size;
  const [top, bottom] = [new Float32Array(size), new Float32Array(size)];

  await halos.preload(await state.download(top, size), slotOf(index));
  await halos.preload(await state.download(bottom, 2 * rows * width), slotOf(index) + size);
  await halos.flush([[slotOf(index), 2 * size]], { ...options, generation });
  await state.preload(await halos.download(top, slotOf(index - 1) + size, { ...options, generation }));
  await halos.download(bottom, slotOf(index + 1), { ...options, generation });
  await state.preload(bottom, size + 2 * rows * width);
}

/** Says that this shard's checkpoint is of that step. Shard 0 then waits until all of them are. */
export async function meet(
  store: Store,
  { index, count }: Shard,
  step: number,
  options: WaitOptions,
): Promise<void> {
  await using done = await store.openOrCreate("gray-scott/done", { dtype: "u8", shape: [count] });
  await done.generations.stamp([[index, 1]], step, options);
  if (index === 0) await done.generations.wait([[0, count]], step, options);
}
