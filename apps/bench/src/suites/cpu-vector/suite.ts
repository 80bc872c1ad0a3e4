import { formatSize } from "../../flags.ts";
import { cpuName } from "../../runner.ts";
import { withFolder } from "../../sample.ts";
import type { Report, SuiteContext } from "../suite.ts";
import { resident } from "./resident.ts";
import { Rig } from "./rig.ts";
import { random, sequential, snapshot } from "./stored.ts";

export async function cpuVectorSuite({ quick, signal }: SuiteContext): Promise<Report> {
  return await withFolder(async (folder) => {
    const rig = new Rig(folder, quick, signal);
    for (const row of [resident, sequential, random, snapshot]) await row(rig);
    const { measurements, targets, cacheBytes, dataBytes } = rig;
    const method =
      `${formatSize(dataBytes)} through a cache of ${formatSize(cacheBytes)}; files are in the page ` +
      "cache and no side syncs. Ours keeps checksums. zarrita is uncompressed, with four chunks in flight in a " +
      "sequential pass. The skewed reads are one at a time, from a cold cache, Zipf 0.99 over scattered stretches of 64 KiB.";
    return { backend: "cpu", device: cpuName(), peakGpuBytes: 0, method, measurements, targets };
  });
}
