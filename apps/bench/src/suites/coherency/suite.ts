import { setImmediate } from "node:timers/promises";
import { cpuName } from "../../runner.ts";
import { type Measurement, median, race, type Suite, type Target } from "../suite.ts";
import { CHAIN_COMMANDS, CHAINS, timeChain } from "./planning.ts";
import {
  GRAPHICS_TYPES,
  JOB_BYTES,
  JOBS_PER_FRAME,
  L2_BYTES,
  type Policy,
  type Sharing,
  simulateSharing,
} from "./sharing.ts";

const POLICIES: readonly (Pick<Measurement, "by" | "role"> & { readonly policy: Policy })[] = [
  { policy: "selective", by: "tagged lines only", role: "ours" },
  { policy: "whole", by: "flushing all of L2", role: "peer" },
  { policy: "no compute", by: "graphics alone", role: "limit" },
];

const SCENES = [
  { scene: "fits L2", textureBytes: L2_BYTES / 2 },
  { scene: "overflows L2", textureBytes: L2_BYTES * 4 },
];

export const coherencySuite: Suite = async ({ quick, signal }) => {
  const [rounds, frames] = quick ? [1, 1] : [5, 8];
  const measurements: Measurement[] = [];
  const targets: Target[] = [];

  for (const chain of CHAINS) {
    const run = async (): Promise<number> => timeChain(chain, quick ? 20 : 200);
    const work = `Timed: ${chain.name}`;
    const timed = await race(
      work,
      "ns a command",
      [{ by: "the planner", role: "ours", run }],
      rounds,
      signal,
    );
    measurements.push({ ...timed[0]!, work });
    targets.push({
      what: `${work}, ns a command`,
      goal: 1000,
      measured: median(timed[0]!.samples),
      atMost: true,
    });
  }

  for (const { scene, textureBytes } of SCENES) {
    console.error(`Simulating a scene that ${scene}`);
    const rows: Measurement[] = [];
    for (const { policy, by, role } of POLICIES) {
      const results: Sharing[] = [];
      for (let round = 0; round < rounds; round++) {
        await setImmediate();
        signal.throwIfAborted();
        results.push(simulateSharing(policy, textureBytes, frames, round));
      }
      const add = (what: string, unit: string, figure: (result: Sharing) => number): number =>
        rows.push({ work: `Simulated, ${scene}: ${what}`, by, role, unit, samples: results.map(figure) });
      add("graphics traffic", "KiB a frame", (result) => result.garlicKibPerFrame);
      if (policy === "no compute") continue;
      for (const type of GRAPHICS_TYPES) add(`${type} lines kept`, "%", (result) => result.keptPercent[type]);
    }
    measurements.push(...rows.sort((a, b) => a.work.localeCompare(b.work)));
  }

  return {
    backend: "simulation",
    device: `a simulated GPU; the planner is timed on ${cpuName()}`,
    peakGpuBytes: 0,
    method:
      `Simulated rows are counts from a model of a GPU with a ${L2_BYTES >> 10} KiB L2, and say nothing of any real one. ` +
      `A frame is ${JOBS_PER_FRAME} graphics passes over RO, PV and GC memory, each followed by a compute job that takes ` +
      `${JOB_BYTES >> 10} KiB of SC memory from the CPU and gives as much back. "Kept" is the share of L2's lines that outlast a job. ` +
      `Timed rows plan ${CHAIN_COMMANDS} dispatches of three accesses each.`,
    measurements,
    targets,
  };
};
