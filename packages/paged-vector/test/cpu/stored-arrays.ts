import { openStore } from "@spillway/page-store/node";
import { cpuVector } from "@spillway/paged-vector/cpu";
import { frames, PAGE } from "./support.ts";

export const LAYOUT = { dtype: "u32", shape: [100 * PAGE + 3], pageBytes: 4096 };
export const create = async (store, name, frameCount = 4) =>
  cpuVector(await store.create(name, LAYOUT), frames(frameCount));
export const reopen = async (store, name) => cpuVector(await store.open(name), frames(4));

export async function committed(folder, name) {
  await using store = await openStore(folder, { readOnly: true });
  await using vector = await reopen(store, name);
  return await vector.slice();
}
