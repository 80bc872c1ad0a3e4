// `spillway stats` as a user starts it, with its start-up.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { checkStatistics } from "../../sample.ts";
import { type Contender, millisecondsOf } from "../suite.ts";
import type { Input } from "./input.ts";

/** It samples, since on Linux a process's own peak starts at the size of the one that forked it. */
const REPORT_PEAK = `data:text/javascript,${encodeURIComponent(`
  let peak = 0;
  const sample = () => (peak = Math.max(peak, process.memoryUsage.rss()));
  setInterval(sample, 10).unref();
  process.on("exit", () => console.error("peak", sample()));`)}`;

function runNode(
  { folder }: Input,
  args: readonly string[],
  signal: AbortSignal,
): Promise<{ stdout: string; stderr: string }> {
  return promisify(execFile)(process.execPath, args, { cwd: folder, signal }).finally(() =>
    signal.throwIfAborted(),
  );
}

const getStatsArguments = (flags: readonly string[]): string[] => [
  process.argv[1]!,
  "stats",
  "in.npy",
  "--json",
  ...flags,
];

/** Times the whole process. */
export function createStatsCommand(input: Input, flags: readonly string[], signal: AbortSignal): Contender {
  const run = (): Promise<number> =>
    millisecondsOf(async () => {
      const { stdout } = await runNode(input, getStatsArguments(flags), signal);
      return () => checkStatistics(JSON.parse(stdout), input.statistics);
    });
  return { by: ["spillway stats", ...flags].join(" "), role: "ours", run };
}

export function createEmptyProcess(input: Input, signal: AbortSignal): Contender {
  const run = (): Promise<number> =>
    millisecondsOf(() => runNode(input, ["empty.mjs"], signal).then(() => () => {}));
  return { by: "Node on an empty module", role: "limit", run };
}

/** Gives the process's peak memory, in MiB. */
export function createPeakMemoryCommand(
  input: Input,
  flags: readonly string[],
  signal: AbortSignal,
): Contender {
  const run = async (): Promise<number> => {
    const { stdout, stderr } = await runNode(
      input,
      ["--import", REPORT_PEAK, ...getStatsArguments(flags)],
      signal,
    );
    checkStatistics(JSON.parse(stdout), input.statistics);
    return Math.max(...[...stderr.matchAll(/^peak (\d+)/gm)].map(([, bytes]) => Number(bytes))) / 2 ** 20;
  };
  return { by: ["spillway stats", ...flags].join(" "), role: "ours", run };
}
