import { type Measurement, median, type Report, type Target } from "../suites/suite.ts";

export function figure(value: number): string {
  const rounded = Number(value.toPrecision(3));
  return Math.abs(rounded) >= 1000 ? value.toFixed(0) : value.toPrecision(3);
}

export function rangeOf(samples: readonly number[]): string {
  return `${figure(Math.min(...samples))} to ${figure(Math.max(...samples))}`;
}

export function goalOf({ goal, atMost }: Target): string {
  return `${atMost ? "≤" : "≥"} ${goal}`;
}

export function isMet({ goal, measured, atMost }: Target): boolean {
  return atMost ? measured <= goal : measured >= goal;
}

/** Which way is faster. A unit that is neither a rate nor a time says nothing of speed. */
export function betterWay(unit: string): "higher" | "lower" | undefined {
  if (/\/s$|^fps$/.test(unit)) return "higher";
  return /^[nµum]?s\b/.test(unit) ? "lower" : undefined;
}

/** How many times as fast one of our rows is as the fastest peer among `rows`, by their medians. */
export function speedup(row: Measurement, rows: readonly Measurement[]): number | undefined {
  const way = betterWay(row.unit);
  const peers = rows.filter(({ role }) => role === "peer").map(({ samples }) => median(samples));
  if (row.role !== "ours" || way === undefined || peers.length === 0) return undefined;
  const ours = median(row.samples);
  return way === "higher" ? ours / Math.max(...peers) : Math.min(...peers) / ours;
}

/** The method, and then a line for each peer that could not run. */
export function describeMethod({ method, unavailablePeers = {} }: Report): string {
  return [
    method,
    ...Object.entries(unavailablePeers).map(([peer, reason]) => `${peer} was not run: ${reason}.`),
  ].join("\n");
}

/** A quick run's code is cold and its inputs fit the caches, so it is held to no target. */
export function asShown(report: Report, quick: boolean): Report {
  return quick ? { ...report, targets: [] } : report;
}
