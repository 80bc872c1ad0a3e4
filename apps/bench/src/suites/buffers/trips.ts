// A trip uploads 4 KiB, passes it down a chain of dispatches that each add one, and reads it back.
import type { Bindings } from "@spillway/gpu-buffer";
import type { Owned } from "../../owned.ts";
import { bindOn, compileOn, recordPass } from "../dawn.ts";
import { type Contender, millisecondsOf } from "../suite.ts";
import { bufferOn, readThrough, STAGING, STORAGE } from "./by-hand.ts";
import { type OnBoth, onBoth, type Rig } from "./rig.ts";
import { ADD_ONE, checkWords, freshFirst, SMALL_BYTES, stamped, workgroupsFor } from "./words.ts";

const WORKGROUPS = workgroupsFor(SMALL_BYTES);

/** Each dispatch's buffers: from the start, to and fro between two others, and then to the end. */
export function linksOf<Buffer>(
  length: number,
  start: Buffer,
  between: readonly Buffer[],
  end: Buffer,
): Record<"input" | "output", Buffer>[] {
  return Array.from({ length }, (_, link) => ({
    input: link === 0 ? start : between[(link + 1) % 2]!,
    output: link === length - 1 ? end : between[link % 2]!,
  }));
}

/**
 * Contenders whose figure is the microseconds of one trip. Each trip uploads what the one before read back, so
 * none can overlap, and the last answer checks them all.
 */
export async function travellers(
  rig: Rig,
  owned: Owned,
  { trips, dispatches }: { readonly trips: number; readonly dispatches: number },
): Promise<{ ours: OnBoth; peer: Contender }> {
  const { dawn } = rig;
  const timed =
    (trip: (words: Uint32Array<ArrayBuffer>) => Promise<unknown>): Contender["run"] =>
    async () => {
      const first = freshFirst();
      const words = stamped(SMALL_BYTES, first);
      const ms = await millisecondsOf(async () => {
        for (let i = 0; i < trips; i++) await trip(words);
        return () => checkWords(words, SMALL_BYTES, first + trips * dispatches);
      });
      return (1000 * ms) / trips;
    };

  const ours = await onBoth(rig, async (gpu) => {
    const kernel = await gpu.kernel(ADD_ONE);
    const [start, end] = [owned.use(gpu.upload(SMALL_BYTES)), owned.use(gpu.readback(SMALL_BYTES))];
    const between = [0, 1].map(() => owned.use(gpu.deviceOnly(SMALL_BYTES)));
    const links = linksOf<Bindings[string]>(dispatches, start, between, end);
    return timed(async (words) => {
      await start.write(words);
      for (const link of links) gpu.dispatch(kernel, link, WORKGROUPS);
      await end.read(words);
    });
  });

  const pipeline = compileOn(dawn, ADD_ONE);
  const storage = (): GPUBuffer => bufferOn(dawn, owned, SMALL_BYTES, STORAGE);
  const [start, end, staging] = [storage(), storage(), bufferOn(dawn, owned, SMALL_BYTES, STAGING)];
  const bindGroups = linksOf(dispatches, start, [storage(), storage()], end).map(({ input, output }) =>
    bindOn(dawn, pipeline, [input, output]),
  );
  const run = timed((words) => {
    dawn.queue.writeBuffer(start, 0, words);
    const encoder = dawn.createCommandEncoder();
    recordPass(encoder, pipeline, bindGroups, WORKGROUPS);
    return readThrough(dawn, encoder, end, staging, words);
  });
  return { ours, peer: { by: "Dawn by hand", role: "peer", run } };
}
