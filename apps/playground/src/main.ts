import { startArrayTab } from "./ui/array-tab.ts";
import { byId } from "./ui/dom.ts";
import { worker } from "./ui/jobs.ts";
import { showSimulationTab, startSimulationTab } from "./ui/simulation-tab.ts";

function showTab(): void {
  const current = location.hash === "#gray-scott" ? "#gray-scott" : "#array";
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
    link.ariaCurrent = link.hash === current ? "page" : null;
    byId(`${link.hash.slice(1)}-tab`).hidden = link.hash !== current;
  }
  if (current === "#gray-scott") showSimulationTab();
}

addEventListener("hashchange", showTab);
startArrayTab();
startSimulationTab();
showTab();
byId("cancel").onclick = () => worker.cancel();

const device = await worker.device();
byId("device").textContent = device
  ? `WebGPU on ${device.name}${device.software ? " (a software driver)" : ""}`
  : "No WebGPU here, so arrays can be viewed but not made";
