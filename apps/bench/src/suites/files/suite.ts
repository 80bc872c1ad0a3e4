import { rm } from "node:fs/promises";
import { join } from "node:path";
import { formatSize } from "../../flags.ts";
import { cpuName } from "../../runner.ts";
import { withFolder } from "../../sample.ts";
import type { Python } from "../python.ts";
import {
  type Contender,
  type Measurement,
  median,
  type Report,
  race,
  rateOf,
  type SuiteContext,
  type Target,
} from "../suite.ts";
import { type Case, FILE, formatCases, layoutCases, saveNpy } from "./cases.ts";
import { startPeers } from "./python.ts";
import { scanArray } from "./scans.ts";

const GOAL = 0.9;
const PLAIN = "plain.npy";
/** A scan of a file in the page cache is over so soon that it takes many rounds to tell two apart. */
const ROUNDS = { plain: 25, formats: 7, layouts: 3 };

async function measure(
  work: Case,
  folder: string,
  python: Python,
  rounds: number,
  signal: AbortSignal,
): Promise<{ measurements: Measurement[]; targets: Target[] }> {
  const { name, shape, options, likeNpy, decoders = {}, peers = {} } = work;
  const path = join(folder, FILE);
  const byteLength = shape.reduce((all, size) => all * size, 4);
  await python.run(`(lambda a: ${work.write})(array(${shape}))`);
  // Written at the same time, since where a file lands in the page cache changes its speed.
  if (likeNpy) await python.run(saveNpy(PLAIN, "every"));
  await scanArray(path, options, 1);

  const timed = (by: string, role: Contender["role"], scan: () => Promise<void>): Contender => ({
    by,
    role,
    run: () => rateOf(byteLength, () => scan().then(() => () => {})),
  });
  const limits = likeNpy
    ? [timed("Spillway on a plain npy", "limit", () => scanArray(join(folder, PLAIN)))]
    : Object.entries(decoders).map(([by, scan]) => timed(by, "limit", () => scan(path, byteLength)));
  const contenders = [
    timed("Spillway", "ours", () => scanArray(path, options)),
    ...Object.entries(peers).map(
      ([by, bands]): Contender => ({
        by,
        role: "peer",
        run: () => python.run(`timed(${bands})`).then(Number),
      }),
    ),
    ...limits,
  ];
  const measurements = await race(`${name} (${shape.join(" × ")})`, "GB/s", contenders, rounds, signal);
  await rm(path, { recursive: true });

  const best = (role: Contender["role"]): number =>
    Math.max(...measurements.filter((row) => row.role === role).map(({ samples }) => median(samples)));
  const what = `${name} ÷ ${likeNpy ? "npy" : "its decoder alone"}`;
  return {
    measurements,
    targets: limits.length ? [{ what, goal: GOAL, measured: best("ours") / best("limit") }] : [],
  };
}

export function filesSuite({ quick, signal }: SuiteContext): Promise<Report> {
  const length = quick ? 1 << 20 : 64 << 20;
  return withFolder(async (folder) => {
    using python = await startPeers(folder, length);

    const measurements: Measurement[] = [];
    const targets: Target[] = [];
    for (const work of [...formatCases(length), ...layoutCases(length)]) {
      const isPlain = work.likeNpy || work.decoders?.["fs.read"];
      const rounds = quick ? 1 : ROUNDS[isPlain ? "plain" : work.decoders ? "formats" : "layouts"];
      const result = await measure(work, folder, python, rounds, signal);
      measurements.push(...result.measurements);
      targets.push(...result.targets);
    }
    const method =
      `Up to ${formatSize(4 * length)} of f32 in the page cache, opened and read in row-major order, four reads of 4 MiB at a time, ` +
      `in turns. Rates count the elements delivered. Every run's values are spot-checked, and ours once in full.`;
    return { backend: "cpu", device: cpuName(), peakGpuBytes: 0, method, measurements, targets };
  });
}
