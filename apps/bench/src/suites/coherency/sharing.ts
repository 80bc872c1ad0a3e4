// Graphics and compute on one simulated GPU. The model checks every read, so a policy cannot win by being wrong.
import { type Access, type AnyOperation, type BufferType, createPlanner } from "@spillway/coherency";
import { createModel, drive, type HierarchyStats } from "@spillway/coherency/model";
import { seededRandom } from "../../random.ts";

export const L2_BYTES = 512 << 10;
export const JOBS_PER_FRAME = 8;
export const JOB_BYTES = 4 << 10;
export const GRAPHICS_TYPES = ["RO", "PV", "GC"] as const;
const TILE_BYTES = 4 << 10;
const TILES_PER_PASS = 12;
const WARM_UP_FRAMES = 3;

/** `whole` is a GPU without tags, on which each of the same operations takes every line. */
export type Policy = "selective" | "whole" | "no compute";

export interface Sharing {
  /** Of the lines in L2 as a compute job starts, the percentage that is there when it has ended. */
  readonly keptPercent: Readonly<Record<(typeof GRAPHICS_TYPES)[number], number>>;
  /** Graphics traffic to and from memory. */
  readonly garlicKibPerFrame: number;
}

interface Buffer {
  readonly byteLength: number;
}

const widen = (step: AnyOperation<Buffer>): AnyOperation<Buffer> =>
  "lines" in step ? { ...step, lines: "all" } : step;

export function simulateSharing(
  policy: Policy,
  textureBytes: number,
  frames: number,
  round: number,
): Sharing {
  // The model has a stream of its own, so that every policy draws the same tiles.
  const [pick, random] = [seededRandom(2 * round), seededRandom(2 * round + 1)];
  const device = { gpuCaches: "tagged" } as const;
  const model = createModel<Buffer>({ ...device, l2Bytes: L2_BYTES, random });
  const gpu = drive(createPlanner<Buffer>(device), model, policy === "whole" ? widen : undefined);

  const allocate = (type: BufferType, byteLength: number): Buffer => {
    const buffer = { byteLength };
    gpu.track(buffer, { type, byteLength, coherent: true });
    return buffer;
  };
  const textures = allocate("RO", textureBytes);
  const scratch = allocate("PV", 32 << 10);
  const target = allocate("GC", 96 << 10);
  const input = allocate("SC", JOB_BYTES);
  const output = allocate("SC", JOB_BYTES);
  const tile = (buffer: Buffer, write: boolean): Access<Buffer> => ({
    buffer,
    byteOffset: Math.floor((pick() * buffer.byteLength) / TILE_BYTES) * TILE_BYTES,
    byteLength: TILE_BYTES,
    write,
  });
  const all = (buffer: Buffer, write: boolean): Access<Buffer> => ({
    buffer,
    byteOffset: 0,
    ...buffer,
    write,
  });

  const before = { RO: 0, PV: 0, GC: 0 };
  const after = { ...before };
  let start: HierarchyStats | undefined;
  gpu.cpuAccess(all(textures, true));
  for (let frame = -WARM_UP_FRAMES; frame < frames; frame++) {
    if (frame === 0) start = model.stats();
    for (let job = 0; job < JOBS_PER_FRAME; job++) {
      const sampled = Array.from({ length: TILES_PER_PASS }, () => tile(textures, false));
      gpu.gpuCommand(0, "compute", [...sampled, tile(scratch, true), tile(target, true)], "a graphics pass");
      gpu.submit(0);
      model.drain();
      const linesBefore = model.stats().l2.lines;
      if (policy !== "no compute") {
        gpu.cpuAccess(all(input, true));
        gpu.gpuCommand(0, "compute", [all(input, false), all(output, true)], "a compute job");
        gpu.cpuAccess(all(output, false));
      }
      if (frame < 0) continue;
      const linesAfter = model.stats().l2.lines;
      for (const type of GRAPHICS_TYPES) {
        before[type] += linesBefore[type];
        after[type] += linesAfter[type];
      }
    }
  }
  const kept = (type: keyof typeof before): number => (100 * after[type]) / before[type];
  return {
    keptPercent: { RO: kept("RO"), PV: kept("PV"), GC: kept("GC") },
    garlicKibPerFrame: (model.stats().routeBytes.garlic - start!.routeBytes.garlic) / 1024 / frames,
  };
}
