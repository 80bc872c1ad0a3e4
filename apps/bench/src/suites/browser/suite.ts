import type { Browser, Page } from "playwright-core";
import { formatSize } from "../../flags.ts";
import { deviceLabel } from "../../output.ts";
import { cpuName } from "../../runner.ts";
import { checkStatistics, type Sample, withSample } from "../../sample.ts";
import { type Contender, type Measurement, median, type Report, race, type SuiteContext } from "../suite.ts";
import type { Run } from "./page.ts";
import type { PeerSettings } from "./peer.ts";
import { peakResidentBytes, withPage } from "./session.ts";

const BUDGET_BYTES = 64 << 20;

const MIB = 1 << 20;
const WORK = "statistics of a File";
/** The best settings in a trial on the small file go on to the race, where the better of them counts. */
const PEER_FINALISTS = 2;

function peerSettings(quick: boolean): PeerSettings[] {
  return (quick ? [4] : [4, 16]).flatMap((mebibytes) =>
    (["arrayBuffer", "stream a chunk", "one stream", "mapped"] as const).map((route) => ({
      chunkBytes: mebibytes * MIB,
      route,
    })),
  );
}

async function measure(
  page: Page,
  browser: Browser,
  small: Sample,
  large: Sample,
  { flags, quick, signal }: SuiteContext,
): Promise<Report> {
  const rounds = quick ? 1 : 5;
  const runner = await page.evaluateHandle(
    (budgetBytes) => openRunner(budgetBytes),
    flags.gpuMem ?? BUDGET_BYTES,
  );
  const rateOn = async (sample: Sample, work: () => Promise<Run>): Promise<number> => {
    await page.setInputFiles("input", sample.path);
    const { statistics, elapsedMs } = await work();
    checkStatistics(statistics, sample.statistics);
    return (4 * sample.length) / elapsedMs / 1e6;
  };
  let longestPauseMs = 0;
  const ours = (sample: Sample): Contender => ({
    by: "Spillway",
    role: "ours",
    run: () =>
      rateOn(sample, async () => {
        const run = await runner.evaluate((inPage) => inPage.ours());
        longestPauseMs = Math.max(longestPauseMs, run.longestPauseMs);
        return run;
      }),
  });
  const peer = (sample: Sample, settings: PeerSettings): Contender => ({
    by: `WebGPU by hand: ${formatSize(settings.chunkBytes)}, ${settings.route}`,
    role: "peer",
    run: () =>
      rateOn(sample, () =>
        runner.evaluate((inPage, args) => inPage.peer(...args), [4 * sample.length, settings] as const),
      ),
  });
  const memoryOn = async (sample: Sample): Promise<Measurement> => ({
    work: `the browser's peak memory with a ${formatSize(4 * sample.length)} File`,
    by: "Spillway",
    role: "ours",
    unit: "MiB",
    samples: [(await peakResidentBytes(browser, ours(sample).run)) / MIB],
  });

  // Memory comes first, before the peer has left any garbage.
  const memory = [await memoryOn(small), await memoryOn(large)];
  const candidates = peerSettings(quick);
  const trial = await race(
    "the peer's settings",
    "GB/s",
    candidates.map((settings) => peer(small, settings)),
    quick ? 1 : 2,
    signal,
  );
  const score = (settings: PeerSettings): number => Math.max(...trial[candidates.indexOf(settings)]!.samples);
  const finalists = candidates.toSorted((a, b) => score(b) - score(a)).slice(0, quick ? 1 : PEER_FINALISTS);
  const rates = await race(
    WORK,
    "GB/s",
    [ours(large), ...finalists.map((settings) => peer(large, settings))],
    rounds,
    signal,
  );

  const latencies: Measurement[] = [];
  for (const byteLength of quick ? [] : [4 << 10, MIB]) {
    await withSample(byteLength, signal, async (sample) => {
      const contenders = [ours(sample), peer(sample, { chunkBytes: byteLength, route: "arrayBuffer" })].map(
        (side) => ({ ...side, run: async () => byteLength / (await side.run()) / 1e6 }),
      );
      latencies.push(...(await race(`${WORK} of ${formatSize(byteLength)}`, "ms", contenders, 25, signal)));
    });
  }

  const [smallPeak, largePeak, ourRate, ...peerRates] = [...memory, ...rates].map(({ samples }) =>
    median(samples),
  );
  const peakGpuBytes = await runner.evaluate((inPage) => inPage.peakGpuBytes());
  return {
    backend: "webgpu",
    device: deviceLabel(await runner.evaluate((inPage) => inPage.info)),
    peakGpuBytes,
    method:
      `A ${formatSize(4 * large.length)} File of f32 in the page cache, through ${formatSize(flags.gpuMem ?? BUDGET_BYTES)} on the page's main thread, ` +
      `${rounds} rounds in turns. Memory is resident, in all the browser's processes.\n` +
      `Browser: headless Chromium ${browser.version()}. CPU: ${cpuName()}.`,
    measurements: [...rates, ...latencies, ...memory],
    targets: [
      { what: `${WORK}: Spillway ÷ peer`, goal: 0.95, measured: ourRate! / Math.max(...peerRates) },
      { what: "the main thread's longest pause, in ms", goal: 100, measured: longestPauseMs, atMost: true },
      {
        what: "peak memory, large File ÷ small",
        goal: 1.05,
        measured: largePeak! / smallPeak!,
        atMost: true,
      },
      {
        what: "peak GPU memory ÷ budget",
        goal: 1,
        measured: peakGpuBytes / (flags.gpuMem ?? BUDGET_BYTES),
        atMost: true,
      },
    ],
  };
}

export function browserSuite(context: SuiteContext): Promise<Report> {
  const { quick, signal } = context;
  return withPage((page, browser) =>
    withSample((quick ? 4 : 256) * MIB, signal, (small) =>
      withSample((quick ? 16 : 2048) * MIB, signal, (large) => measure(page, browser, small, large, context)),
    ),
  );
}
