// All of the page's work on data is done here, one job at a time.
import { type GpuInfo, listDevices } from "@spillway/gpu-buffer";
import { expose } from "comlink";
import type { News, Outcome } from "../messages.ts";
import { inspect } from "./inspect.ts";
import { Job } from "./job.ts";
import { sweepScratch } from "./scratch.ts";
import { simulate } from "./simulate.ts";
import { generate, transform } from "./write.ts";

const JOBS = { inspect, generate, transform, simulate };
export type Jobs = typeof JOBS;

let stop = new AbortController();
let last: Promise<unknown> = Promise.resolve();

const api = {
  device: async (): Promise<GpuInfo | undefined> => (await listDevices()).devices[0],
  cancel: (): void => stop.abort(),
  /** Cancels the job before it, and waits for that to let go of its files. News comes on `port`, then the outcome. */
  start(name: keyof Jobs, args: unknown[], port: MessagePort): void {
    stop.abort();
    stop = new AbortController();
    const job = new Job(stop.signal, (news: News) => port.postMessage({ news }));
    const run = async (): Promise<Outcome<unknown>> => {
      try {
        job.signal.throwIfAborted();
        return { value: await Reflect.apply(JOBS[name], undefined, [job, ...args]) };
      } catch (thrown) {
        // A disposal that fails on the way out hides the first error in its own.
        let error = thrown as Error & { code?: string; suppressed?: Error };
        while (error.suppressed) error = error.suppressed;
        return error === job.signal.reason
          ? { cancelled: true }
          : { message: error.message, code: error.code };
      }
    };
    last = last.then(run).then((outcome) => port.postMessage({ outcome }));
  },
};
export type Api = typeof api;

expose(api);
// A job that needs the private file system reports for itself if there is none.
sweepScratch().catch(() => {});
