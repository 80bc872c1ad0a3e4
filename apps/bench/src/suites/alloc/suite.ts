import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cpuName } from "../../runner.ts";
import {
  type Contender,
  type Measurement,
  median,
  type Report,
  race,
  type SuiteContext,
  type Target,
} from "../suite.ts";
import { FINDERS } from "./finders.ts";
import type { PoolMode, PROBES } from "./probes.ts";
import {
  HANDOFF,
  LARSON_SMALL,
  LARSON_WIDE,
  label,
  quickened,
  raceRefillShare,
  raceWorkload,
  WORKLOADS,
} from "./throughput.ts";
import { buildTwin, execute } from "./twins.ts";

const FOOTPRINT = "resident ÷ live bytes in steady churn";
const REFILL_COST = "one refill in a full heap";
const SIZE_RANGES = { "8 to 128 B": 128, "8 to 1000 B": 1000, "8 B to 1 MiB": 1 << 20 };
const refillShare = (work: string): string => `refill's share of ${work}`;

function probe<Name extends keyof typeof PROBES>(
  by: string,
  name: Name,
  ...values: Parameters<(typeof PROBES)[Name]>
): Contender {
  const command = [fileURLToPath(import.meta.resolve("#alloc-probe")), JSON.stringify([name, ...values])];
  const role = name === "timeFinder" && by !== "bitmap" ? "peer" : "ours";
  return {
    by,
    role,
    run: async (): Promise<number> => Number((await execute(process.execPath, command)).stdout),
  };
}

async function measureThroughput(context: SuiteContext, samples: number): Promise<Measurement[]> {
  const folder = await mkdtemp(join(tmpdir(), "spillway-alloc-"));
  try {
    const twins = { glibc: await buildTwin("glibc", folder), mimalloc: await buildTwin("mimalloc", folder) };
    const measurements: Measurement[] = [];
    for (const [work, full] of Object.entries(WORKLOADS)) {
      const load = context.quick ? quickened(full) : full;
      measurements.push(...(await raceWorkload(work, load, twins, samples, context)));
      if (load.kind === "larson")
        measurements.push(...(await raceRefillShare(refillShare(work), load, samples, context)));
    }
    return measurements;
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function measureProbes({ quick, signal }: SuiteContext): Promise<Measurement[]> {
  const [samples, mebibytes, passes, finderMs] = quick ? [1, 8, 20, 2] : [3, 64, 1000, 25];
  const measurements: Measurement[] = [];
  async function add(
    work: string,
    unit: string,
    contenders: Contender[],
    rounds: number = samples,
  ): Promise<void> {
    // Each run is a new process, which no earlier round could warm.
    measurements.push(...(await race(work, unit, contenders, rounds, signal, false)));
  }
  const ranges = Object.entries(SIZE_RANGES);
  await add(
    FOOTPRINT,
    "×",
    ranges.map(([by, maxBytes]) => probe(by, "footprint", mebibytes, maxBytes)),
    1,
  );
  await add(
    REFILL_COST,
    "ns",
    [10, 1000].map((count) => probe(`${count} superslabs`, "refillCost", count, 10 * passes)),
  );
  for (const superslabs of [1, 1000]) {
    const finders = Object.keys(FINDERS).map((by) => probe(by, "timeFinder", by, superslabs, finderMs));
    await add(`find a slab among ${superslabs * 32}`, "ns", finders);
  }
  const modes: PoolMode[] = ["no pool", "filled by refills", "filled by a background thread"];
  await add(
    `allocate and write ${mebibytes} MiB of new memory`,
    "ms",
    modes.map((by) => probe(by, "firstTouch", by, mebibytes)),
  );
  await add(
    "a new thread's first 400 allocations",
    "µs",
    [0, 128].map((blocks) => probe(`prewarm: ${blocks}`, "firstAllocations", blocks, passes)),
  );
  return measurements;
}

function targetsOf(measurements: readonly Measurement[]): Target[] {
  const figure = (work: string, by: string): number =>
    median(measurements.find((entry) => entry.work === work && entry.by === by)!.samples);
  const against = (work: string, peer: string, threads: number): number =>
    figure(label(work, threads), "Spillway") / figure(label(work, threads), peer);
  const overGlibc = (work: string, threads: number, goal: number): Target => ({
    what: `${label(work, threads)}: ours ÷ glibc`,
    goal,
    measured: against(work, "glibc", threads),
  });
  const ceiling = (what: string, goal: number, measured: number): Target => ({
    what,
    goal,
    measured,
    atMost: true,
  });
  return [
    ...[LARSON_SMALL, LARSON_WIDE].flatMap((work): Target[] => [
      ...[1, 2].map((threads) => overGlibc(work, threads, 1.3)),
      {
        what: `${work}: scaling to 2 threads ÷ mimalloc's`,
        goal: 0.9,
        measured: against(work, "mimalloc", 2) / against(work, "mimalloc", 1),
      },
      ...[1, 2].map((threads) =>
        ceiling(
          `${label(work, threads)}: % in refill`,
          3,
          figure(refillShare(work), label("Spillway", threads)),
        ),
      ),
    ]),
    overGlibc(HANDOFF, 2, 2),
    ceiling(
      "refill at 1000 ÷ at 10 superslabs (1, within noise)",
      1.1,
      figure(REFILL_COST, "1000 superslabs") / figure(REFILL_COST, "10 superslabs"),
    ),
    ...Object.keys(SIZE_RANGES).map((by) => ceiling(`${FOOTPRINT}, ${by}`, 1.3, figure(FOOTPRINT, by))),
  ];
}

export async function allocSuite(context: SuiteContext): Promise<Report> {
  const samples = context.quick ? 1 : 9;
  const measurements = [...(await measureThroughput(context, samples)), ...(await measureProbes(context))];
  return {
    backend: "cpu",
    device: cpuName(),
    peakGpuBytes: 0,
    method:
      "A pair is one allocation and one free, with misuse checks on, and the sides take turns after warming up. " +
      "glibc and mimalloc run C twins built with -O3, and all sides must agree on a checksum.\n" +
      "Spillway keeps the pages it has touched, while the peers may give theirs back and fault them in again.\n" +
      "@thi.ng/malloc has no threads, and runs one short round with at most 5,000 slots.",
    measurements,
    targets: targetsOf(measurements),
  };
}
