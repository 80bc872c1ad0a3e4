import Table from "cli-table3";
import { median, type Report } from "../suites/suite.ts";
import { describeMethod, figure, goalOf, isMet, rangeOf } from "./figures.ts";

function printTable(head: string[], rows: string[][]): void {
  if (rows.length === 0) return;
  const table = new Table({ head, style: { head: [], border: [], compact: true } });
  table.push(...rows);
  console.log(table.toString());
}

export function printReport(name: string, report: Report): void {
  const { device, measurements, targets } = report;
  console.log(`\n${name}, on ${device}\n${describeMethod(report)}`);
  printTable(
    ["Work", "By", "Median", "Range"],
    measurements.map(({ work, by, unit, samples }) => [
      work,
      by,
      `${figure(median(samples))} ${unit}`,
      rangeOf(samples),
    ]),
  );
  printTable(
    ["Target", "Goal", "Measured", ""],
    targets.map((target) => [
      target.what,
      goalOf(target),
      figure(target.measured),
      isMet(target) ? "met" : "MISSED",
    ]),
  );
}
