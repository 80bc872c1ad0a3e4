import { html } from "htm/preact";
import type { VNode } from "preact";
import { type Measurement, median } from "../suites/suite.ts";
import { betterWay, figure, rangeOf, speedup } from "./figures.ts";

/** One bar for each row: its length is the median, and its whisker spans the samples. All share a unit and start at 0. */
export function chart(rows: readonly Measurement[]): VNode {
  const { work, unit } = rows[0]!;
  const way = betterWay(unit);
  const longest = Math.max(
    Number.MIN_VALUE,
    ...rows.flatMap(({ samples }) => samples).filter(Number.isFinite),
  );
  const percent = (value: number): number => Math.min(100, Math.max(0, (value / longest) * 100)) || 0;

  const bar = (row: Measurement): VNode => {
    const { by, role, samples } = row;
    const low = percent(Math.min(...samples));
    const high = percent(Math.max(...samples));
    const ratio = speedup(row, rows);
    const spread = samples.length > 1;
    return html`<tr class=${role}>
      <th scope="row">${by}<span class="role">${role}</span></th>
      <td class="plot">
        <div>
          <span class="bar" style=${{ width: `${percent(median(samples)).toFixed(2)}%` }} />
          ${spread && html`<span class="whisker" style=${{ left: `${low.toFixed(2)}%`, width: `${(high - low).toFixed(2)}%` }} />`}
        </div>
      </td>
      <td class="value">${figure(median(samples))}</td>
      <td class="range">${spread ? `${rangeOf(samples)}, n = ${samples.length}` : "one sample"}</td>
      <td class="ratio">${ratio !== undefined && html`<span class=${ratio < 1 ? "bad" : "good"}>${figure(ratio)}×</span>`}</td>
    </tr>`;
  };

  return html`<figure>
    <figcaption>${work} <small>${unit}${way && `, ${way} is better`}</small></figcaption>
    <table><tbody>${rows.map(bar)}</tbody></table>
  </figure>`;
}
