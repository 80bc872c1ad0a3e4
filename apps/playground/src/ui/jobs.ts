// The page's side of the worker.
import { transfer, wrap } from "comlink";
import type { News, Outcome } from "../messages.ts";
import type { Api, Jobs } from "../worker/index.ts";
import { byId } from "./dom.ts";
import { resetMonitor, showActivity } from "./monitor.ts";

type Arguments<K extends keyof Jobs> = Parameters<Jobs[K]> extends [unknown, ...infer Rest] ? Rest : never;
type Result<K extends keyof Jobs> = Awaited<ReturnType<Jobs[K]>>;

const thread = new Worker(new URL("../worker/index.ts", import.meta.url), { type: "module" });
thread.onerror = (event) => showError(event.message ?? "The page's worker did not load. Reload the page.");
export const worker = wrap<Api>(thread);

let latest: MessagePort | undefined;

export const isBusy = (): boolean => latest !== undefined;

export function showError(message: string): void {
  Object.assign(byId("error"), { textContent: message, hidden: !message });
}

function showState(status: string, running: boolean): void {
  byId("status").textContent = status;
  byId<HTMLButtonElement>("cancel").disabled = !running;
}

/** Runs a job in place of any that is running, and shows its progress and its error. A replaced job is cancelled. */
export function runJob<K extends keyof Jobs>(
  name: K,
  args: Arguments<K>,
  onNews?: (news: News) => void,
): Promise<Outcome<Result<K>>> {
  const { port1: port, port2: theirs } = new MessageChannel();
  latest = port;
  showError("");
  showState("Starting", true);
  resetMonitor();
  worker.start(name, args, transfer(theirs, [theirs]));
  return new Promise((resolve) => {
    port.onmessage = ({
      data: { news, outcome },
    }: MessageEvent<{ news?: News; outcome?: Outcome<Result<K>> }>) => {
      if (news && latest === port) {
        if (news.activity) showActivity(news.activity);
        onNews?.(news);
      }
      if (!outcome) return;
      port.close();
      if (latest !== port) return resolve({ cancelled: true });
      latest = undefined;
      showState("value" in outcome ? "Done" : "cancelled" in outcome ? "Stopped" : "Failed", false);
      if ("message" in outcome) showError(outcome.message);
      resolve(outcome);
    };
  });
}
