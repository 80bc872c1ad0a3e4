import type { SimulationState } from "../messages.ts";
import { showPicture } from "./charts.ts";
import { byId, formatBytes, formatCount, showFields } from "./dom.ts";
import { isBusy, runJob, worker } from "./jobs.ts";

const GRID_KEY = "gray-scott-grid";
/** In the tab's own storage, so that a reload carries on and a second tab does not. */
const RUNNING_KEY = "gray-scott-running";
/** About the most that the second chemical reaches. */
const BRIGHTEST = 0.4;

const grid = (): HTMLSelectElement => byId("grid");
let current: object | undefined;

function showState(state: SimulationState): void {
  showPicture("field", state.picture, [0, BRIGHTEST]);
  showFields("simulation", {
    Step: formatCount(state.step),
    Checkpoint: formatCount(state.checkpointStep),
    "Resumed from": formatCount(state.resumedFromStep),
    Grid: formatBytes(state.stateBytes),
    "GPU budget": formatBytes(state.budgetBytes),
  });
}

function showRunning(running: boolean): void {
  sessionStorage.setItem(RUNNING_KEY, running ? "yes" : "");
  byId("run").textContent = running ? "Pause" : "Run";
}

const isRunning = (): boolean => Boolean(sessionStorage.getItem(RUNNING_KEY));

async function simulate(action: "show" | "run" | "reset"): Promise<void> {
  const mine = {};
  current = mine;
  showRunning(action === "run");
  await runJob(
    "simulate",
    [Number(grid().value), action],
    ({ simulation }) => simulation && showState(simulation),
  );
  if (current === mine) showRunning(false);
}

/** Looking at the tab does not stop another job. */
export function showSimulationTab(): void {
  if (!isBusy()) simulate("show");
}

export function startSimulationTab(): void {
  const saved = [...grid().options].find(({ value }) => value === localStorage.getItem(GRID_KEY));
  if (saved) saved.selected = true;
  grid().onchange = () => {
    localStorage.setItem(GRID_KEY, grid().value);
    simulate(isRunning() ? "run" : "show");
  };
  byId("run").onclick = () => (isRunning() ? worker.cancel() : simulate("run"));
  byId("reset").onclick = () => simulate("reset");
  if (isRunning()) simulate("run");
}
