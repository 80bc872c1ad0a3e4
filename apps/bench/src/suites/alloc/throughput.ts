import { strictEqual } from "node:assert";
import { type Contender, type Measurement, race, type SuiteContext } from "../suite.ts";
import { type Player, startTeam, type Team } from "./team.ts";
import type { Twin } from "./twins.ts";
import { pairsIn, type Workload } from "./workloads.ts";

export const LARSON_SMALL = "Larson, 1,024 slots of 8 to 128 B";
export const LARSON_WIDE = "Larson, 5,000 slots of 8 to 1000 B";
export const HANDOFF = "producer and consumer, 8 to 256 B";

export const WORKLOADS: Readonly<Record<string, Workload>> = {
  [LARSON_SMALL]: { kind: "larson", slots: 1024, minBytes: 8, maxBytes: 128, steps: 500_000, rounds: 8 },
  [LARSON_WIDE]: { kind: "larson", slots: 5000, minBytes: 8, maxBytes: 1000, steps: 500_000, rounds: 8 },
  [HANDOFF]: { kind: "handoff", slots: 4096, minBytes: 8, maxBytes: 256, steps: 4096, rounds: 100 },
  "mixed, 8 B to 1 MiB": { kind: "mixed", slots: 256, minBytes: 8, maxBytes: 128, steps: 25_000, rounds: 4 },
  "grow then shrink, 8 to 512 B": {
    kind: "grow",
    slots: 100_000,
    minBytes: 8,
    maxBytes: 512,
    steps: 100_000,
    rounds: 2,
  },
};

export const label = (work: string, threads: number): string =>
  `${work}, ${threads} thread${threads === 1 ? "" : "s"}`;

/** Runs before the first sample, so that the compiler has finished and has left the cores. */
const WARM_UP_RUNS = 6;

async function warmTeam(
  player: Player,
  load: Workload,
  threads: number,
  context: SuiteContext,
  teams: Team[],
): Promise<Team> {
  const team = startTeam(player, load, threads);
  teams.push(team);
  for (let run = 0; run < WARM_UP_RUNS && !context.quick; run++) await team.run();
  return team;
}

async function withTeams<T>(work: (teams: Team[]) => Promise<T>): Promise<T> {
  const teams: Team[] = [];
  try {
    return await work(teams);
  } finally {
    await Promise.all(teams.map((team) => team[Symbol.asyncDispose]()));
  }
}

/** @thi.ng/malloc walks a list at each free, so it gets one short round, and at most 5,000 live blocks. */
function shortened(load: Workload): Workload {
  return { ...load, slots: Math.min(load.slots, 5000), steps: Math.min(load.steps, 5000), rounds: 1 };
}

/** For `--quick`. Only churn's steps can change alone: the others make a step for each slot. */
export function quickened(load: Workload): Workload {
  const slots = Math.min(load.slots, 1000);
  return { ...load, slots, steps: load.steps === load.slots ? slots : load.steps / 10, rounds: 2 };
}

/** Races every allocator on every thread count. Each run's checksum must be that of the twin on glibc. */
export function raceWorkload(
  work: string,
  load: Workload,
  twins: Readonly<Record<"glibc" | "mimalloc", Twin>>,
  samples: number,
  context: SuiteContext,
): Promise<Measurement[]> {
  return withTeams(async (teams) => {
    const contenders: (Contender & { threads: number })[] = [];
    async function enter(
      by: string,
      load: Workload,
      threads: number,
      run: () => ReturnType<Twin>,
    ): Promise<void> {
      const expected = await twins.glibc(load, threads);
      contenders.push({
        by,
        threads,
        role: by === "Spillway" ? "ours" : "peer",
        async run(): Promise<number> {
          const { seconds, checksum } = await run();
          strictEqual(checksum, expected.checksum, `${by} lost a stamp in ${work}`);
          return pairsIn(load, threads) / seconds / 1e6;
        },
      });
    }
    for (const threads of [1, 2, 4]) {
      await enter("Spillway", load, threads, (await warmTeam("spillway", load, threads, context, teams)).run);
      for (const [by, twin] of Object.entries(twins))
        await enter(by, load, threads, () => twin(load, threads));
      if (threads > 1) continue;
      const short = shortened(load);
      await enter("@thi.ng/malloc", short, 1, (await warmTeam("thi.ng", short, 1, context, teams)).run);
    }
    // All take turns in one race, but each count of threads is a work of its own, to be compared with its like.
    const rows = await race(work, "M pairs/s", contenders, samples, context.signal);
    return rows.map((row, index) => ({ ...row, work: label(work, contenders[index]!.threads) }));
  });
}

/** The percentage of a workload's time that goes on refills, the profile's own clock readings included. */
export function raceRefillShare(
  work: string,
  load: Workload,
  samples: number,
  context: SuiteContext,
): Promise<Measurement[]> {
  return withTeams(async (teams) => {
    const contenders: Contender[] = [];
    for (const threads of [1, 2]) {
      const team = await warmTeam("profiled", load, threads, context, teams);
      const run = (): Promise<number> =>
        team.run().then((times) => (100 * times.refillSeconds) / times.seconds);
      contenders.push({ by: label("Spillway", threads), role: "ours", run });
    }
    return race(work, "%", contenders, samples, context.signal);
  });
}
