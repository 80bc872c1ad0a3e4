import type { Python } from "../python.ts";
import { type Contender, type Measurement, median, race, type SuiteContext, type Target } from "../suite.ts";

/** Collects the results of one run of the suite. */
export class StreamRun {
  readonly context: SuiteContext;
  readonly python: Python;
  readonly rounds: number;
  readonly measurements: Measurement[] = [];
  readonly targets: Target[] = [];
  readonly unavailablePeers: Record<string, string> = {};

  constructor(context: SuiteContext, python: Python) {
    this.context = context;
    this.python = python;
    this.rounds = context.quick ? 1 : 7;
  }

  /** Whether a peer can run. The Python expression gives the reason why it cannot, or None. */
  async checkPeer(name: string, findProblem: string): Promise<boolean> {
    const problem = await this.python.run<string | null>(findProblem);
    if (problem !== null) this.unavailablePeers[name] = problem;
    return problem === null;
  }

  /** Returns a function that gives each contender's median rate. */
  async race(work: string, contenders: readonly Contender[]): Promise<(contender: Contender) => number> {
    const results = await race(work, "GB/s", contenders, this.rounds, this.context.signal);
    this.measurements.push(...results);
    return (contender) => median(results[contenders.indexOf(contender)]!.samples);
  }
}
