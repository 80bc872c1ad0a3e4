import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hasBackend, temporaryFolder } from "#testing";
import { deviceLabel } from "../src/output.ts";
import { figure } from "../src/report/figures.ts";
import { reportPage } from "../src/report/page.ts";
import { expectRefusal, json, spillway } from "./spillway.ts";

const row = (role, samples, unit = "GB/s") => ({ work: "sum", by: role, role, unit, samples });
const pageOf = (report, run = {}) =>
  reportPage({
    suites: {
      one: { backend: "vulkan", device: "card", method: "", measurements: [], targets: [], ...report },
    },
    skipped: {},
    quick: false,
    machine: {},
    gpus: [],
    ...run,
  });
const all = (page, pattern) => [...page.matchAll(pattern)].map((match) => match.slice(1).join(" "));

test("bars are medians and whiskers are ranges, on one scale from zero", () => {
  const page = pageOf({ measurements: [row("ours", [5, 6, 8]), row("peer", [2, 4]), row("limit", [10])] });
  expect(all(page, /class="bar" style="width:([\d.]+)%/g)).toEqual(["60.00", "30.00", "100.00"]);
  expect(all(page, /class="whisker" style="left:([\d.]+)%;width:([\d.]+)%/g)).toEqual([
    "50.00 30.00",
    "20.00 20.00",
  ]);
});

test.each([
  ["GB/s", ["bad 0.500"]],
  ["µs", ["good 1.50"]],
  ["%", []],
])("in %s, ours is set against the fastest peer and never the limit", (unit, ratios) => {
  const measurements = [row("ours", [2], unit), row("peer", [3], unit), row("peer", [4], unit)];
  const page = pageOf({ measurements: [...measurements, row("limit", [1], unit), row("limit", [9], unit)] });
  expect(all(page, /class="(good|bad)">([\d.]+)×/g)).toEqual(ratios);
});

test("zeros, negative figures and NaN keep the bars in their box, and each unit gets its own chart", () => {
  const measurements = [
    row("ours", [0]),
    row("peer", [-1, Number.NaN]),
    row("limit", [Infinity]),
    row("ours", [3], "ms"),
  ];
  const page = pageOf({ measurements });
  expect(all(page, /class="bar" style="width:(.*?)%/g)).toEqual(["0.00", "0.00", "100.00", "100.00"]);
  expect(page.match(/<figure>/g)).toHaveLength(2);
  expect([999.6, 12345.6, 0.01234].map(figure)).toEqual(["1000", "12346", "0.0123"]);
});

test("floors and ceilings are judged each their own way", () => {
  const targets = [1, 3, Number.NaN].flatMap((measured) =>
    [false, true].map((atMost) => ({ what: "", goal: 2, measured, atMost })),
  );
  const page = pageOf({ targets });
  expect(all(page, />(met|missed)</g)).toEqual(["missed", "met", "met", "missed", "missed", "missed"]);
  expect(page).toContain("2 of 6 targets met");
});

test("a software driver and a quick run are labelled, and only they are", () => {
  expect(pageOf({ device: deviceLabel({ name: "llvmpipe", software: true }) })).toContain("not a GPU's");
  expect(pageOf({}, { quick: true })).toContain("not a measurement");
  const targets = [{ what: "", goal: 2, measured: 1 }];
  expect(pageOf({ targets }, { quick: true })).not.toContain("missed");
  expect(pageOf({})).not.toContain('class="notice"');
});

test("all text stays text", () => {
  const text = `"><script>alert(1)</script>&amp;`;
  const report = {
    backend: text,
    device: text,
    method: text,
    measurements: [{ work: text, by: text, role: text, unit: text, samples: [1] }],
    targets: [{ what: text, goal: 1, measured: 1 }],
  };
  const page = pageOf(
    {},
    {
      suites: { [text]: report },
      skipped: { [text]: text },
      machine: { [text]: text },
      gpus: [{ backend: "vulkan", name: text, driver: text, software: false }],
    },
  );
  expect(page).not.toContain("<script");
  expect(all(page, /(&quot;>&lt;script>alert\(1\)&lt;\/script>&amp;amp;)/g)).toHaveLength(19);
});

test.each([
  ["missing/report.html", /Cannot write the report to missing\/report\.html/],
  [".", /needs a file's name/],
  ["", /needs a file's name/],
])("--html %j is refused before anything is timed", (path, message) => {
  const outcome = spillway(temporaryFolder(), ["bench", "coherency", "--quick", "--html", path]);
  expectRefusal(outcome, message);
  expect(outcome.stderr).not.toContain("Timing");
});

test("a run that fails leaves no page", () => {
  const cwd = temporaryFolder();
  expect(spillway(cwd, ["bench", "stream", "--device", "no such card", "--html", "r.html"]).status).toBe(1);
  expect(existsSync(join(cwd, "r.html"))).toBe(false);
});

test.runIf(await hasBackend("vulkan"))(
  "bench --html draws every measurement, names the driver and needs no other file",
  () => {
    const cwd = temporaryFolder();
    const { measurements } = json(cwd, ["bench", "coherency", "--quick", "--html", "r.html"]).suites
      .coherency;
    const page = readFileSync(join(cwd, "r.html"), "utf8");
    expect(page.match(/class="bar" style/g)).toHaveLength(measurements.length);
    expect(page).toMatch(/<dt>Vulkan<\/dt><dd>.+?, driver \w/);
    expect(page).not.toMatch(/<script|<link|src=|url\(|href="[^#]/);
  },
);
