import prettyBytes from "pretty-bytes";
import type { Activity, PageMap } from "../messages.ts";
import { byId, element, formatBytes, formatCount } from "./dom.ts";

const MAX_RATES = 80;
let rates: number[] = [];

function pageFigure(map: PageMap, passed: number): HTMLElement {
  const grid = element("div");
  for (const [at, resident] of map.cells.entries()) {
    const state = resident ? "resident" : at < passed * map.cells.length ? "passed" : "ahead";
    grid.appendChild(element("i")).dataset.state = state;
  }
  const textContent = `${map.label}: ${formatCount(map.residentCount)} of ${formatCount(map.pageCount)} pages of ${formatBytes(map.pageBytes)}`;
  const figure = element("figure");
  figure.append(grid, element("figcaption", { className: "hint", textContent }));
  return figure;
}

export function resetMonitor(): void {
  rates = [];
  byId<HTMLProgressElement>("progress").value = 0;
  byId("done").textContent = "";
}

export function showActivity({
  phase,
  doneBytes,
  totalBytes,
  bytesPerSecond,
  memory,
  pageMaps,
}: Activity): void {
  const passed = doneBytes / (totalBytes || 1);
  byId("status").textContent = phase;
  byId<HTMLProgressElement>("progress").value = passed;
  byId("done").textContent = `${formatBytes(doneBytes)} of ${formatBytes(totalBytes)}`;
  byId("page-maps").replaceChildren(...pageMaps.map((map) => pageFigure(map, passed)));

  rates = [...rates.slice(1 - MAX_RATES), bytesPerSecond];
  const fastest = Math.max(1, ...rates);
  const points = rates.map(
    (rate, at) => `${(100 * at) / (rates.length - 1 || 1)},${30 - (30 * rate) / fastest}`,
  );
  byId("rate").textContent = `${prettyBytes(bytesPerSecond)}/s`;
  byId("rates").setAttribute("points", points.join(" "));

  byId("memory").textContent = memory ? formatBytes(memory.heldBytes) : "–";
  byId<HTMLProgressElement>("memory-bar").value = memory ? memory.heldBytes / memory.budgetBytes : 0;
  byId("memory-detail").textContent = memory
    ? `peak ${formatBytes(memory.peakBytes)} of ${formatBytes(memory.budgetBytes)}`
    : "";
}
