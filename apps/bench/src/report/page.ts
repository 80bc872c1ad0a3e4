import type { GpuInfo } from "@spillway/gpu-buffer";
import { html } from "htm/preact";
import type { VNode } from "preact";
import { render } from "preact-render-to-string";
import { deviceLabel } from "../output.ts";
import type { Report, Target } from "../suites/suite.ts";
import { chart } from "./chart.ts";
import { asShown, describeMethod, figure, goalOf, isMet } from "./figures.ts";
import { STYLE } from "./style.ts";

export interface Run {
  readonly suites: Readonly<Record<string, Report>>;
  /** Why each suite that did not run could not. */
  readonly skipped: Readonly<Record<string, string>>;
  readonly quick: boolean;
  /** What the run was made on, by label. */
  readonly machine: Readonly<Record<string, string>>;
  readonly gpus: readonly Pick<GpuInfo, "backend" | "name" | "driver" | "software">[];
}

/** What `deviceLabel` adds to the name of a software device. */
const SOFTWARE_MARK = deviceLabel({ name: "", software: true });

function score(targets: readonly Target[]): VNode | false {
  const met = targets.filter(isMet).length;
  return (
    targets.length > 0 &&
    html`<span class=${met < targets.length ? "bad" : "good"}>${met} of ${targets.length} targets met</span>`
  );
}

function targetTable(targets: readonly Target[]): VNode {
  const row = (target: Target): VNode => html`<tr>
    <th scope="row">${target.what}</th>
    <td>${goalOf(target)}</td>
    <td>${figure(target.measured)}</td>
    <td>${isMet(target) ? html`<span class="good">met</span>` : html`<span class="bad">missed</span>`}</td>
  </tr>`;
  return html`<table class="targets">
    <thead><tr><th>Target</th><th>Goal</th><th>Measured</th><th>Result</th></tr></thead>
    <tbody>${targets.map(row)}</tbody>
  </table>`;
}

function section([name, report]: [string, Report]): VNode {
  const { backend, device, measurements, targets } = report;
  const charts = Map.groupBy(measurements, ({ work, unit }) => JSON.stringify([work, unit]));
  return html`<section id=${name}>
    <h2>${name} ${score(targets)}</h2>
    <p class="device">${device}, backend ${backend}</p>
    ${device.includes(SOFTWARE_MARK) && html`<p class="notice">A software driver ran these kernels on the CPU. The figures are not a GPU's.</p>`}
    <p class="method">${describeMethod(report)}</p>
    ${targets.length > 0 && targetTable(targets)}
    ${[...charts.values()].map(chart)}
  </section>`;
}

/** One page with no script and no outside resource. Preact escapes every value; only the style sheet goes in raw. */
export function reportPage({ suites, skipped, quick, machine, gpus }: Run): string {
  const reports = Object.entries(suites).map(([name, report]): [string, Report] => [
    name,
    asShown(report, quick),
  ]);
  const facts = [
    ...Object.entries(machine),
    ...gpus.map((gpu) => [
      gpu.backend === "vulkan" ? "Vulkan" : "WebGPU",
      `${deviceLabel(gpu)}, driver ${gpu.driver}`,
    ]),
  ];
  const page = html`<html lang="en">
    <head>
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>Spillway benchmarks</title>
      <style dangerouslySetInnerHTML=${{ __html: STYLE }} />
    </head>
    <body>
      <h1>Spillway benchmarks</h1>
      ${quick && html`<p class="notice">This was a quick run, on small inputs. It checks the answers and is not a measurement.</p>`}
      <dl>${facts.map(([label, value]) => html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>
      <nav>${reports.map(([name, { targets }]) => html`<a href=${`#${name}`}><b>${name}</b> ${score(targets)}</a>`)}</nav>
      ${Object.entries(skipped).map(([name, reason]) => html`<p class="skipped"><b>${name}</b> was skipped: ${reason}</p>`)}
      <p class="legend">
        <span class="ours"><i class="bar" />Spillway</span>
        <span class="peer"><i class="bar" />a peer</span>
        <span class="limit"><i class="bar" />the limit</span>
        A bar is the median, and its whisker runs from the least sample to the greatest. The figure with × is how many times as fast Spillway is as the fastest peer in that chart.
      </p>
      ${reports.map(section)}
    </body>
  </html>`;
  return `<!doctype html>\n${render(page)}\n`;
}
