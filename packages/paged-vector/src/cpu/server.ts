import { claimPages, fetchRanges, prefetchPages } from "../core/fetch.ts";
import { listPages, type PageSpan } from "../core/geometry.ts";
import { NONE } from "../core/page-table.ts";
import type { VectorState } from "../core/state.ts";
import type { CpuFrames } from "./frames.ts";
import type { PinRequest, Request } from "./thread.ts";

/** Scans wait while more windows than this are being written behind them, so that they stay in a few frames. */
const MAX_WRITES_BEHIND = 3;

/** The owner's side of every thread's requests. Frames that it returns carry a pin of the owner's. */
export class Server {
  readonly #state: VectorState<CpuFrames>;
  readonly #writesBehind = new Set<Promise<void>>();

  constructor(state: VectorState<CpuFrames>) {
    this.#state = state;
  }

  async serve(request: Request, signal?: AbortSignal): Promise<number[]> {
    const { pager } = this.#state;
    if (request.op === "pin") return this.#pin(request, signal);
    if (request.op === "settle") await pager.transfers.settled(request.frames);
    else if (request.op === "resume") await this.#resume(request.holding, signal);
    else if (request.op === "fail") this.#state.fail(new Error(request.message));
    else {
      if (request.left) this.#leave(request.left, request.written === true);
      // A failure here is met again, and reported, when the page is asked for.
      for (const span of request.ahead ?? [])
        prefetchPages(pager, span, { demand: this.#scanDemand }).catch(() => {});
    }
    return [];
  }

  get #scanDemand(): "scan" | "one-pass" {
    return this.#state.pager.keepsScans ? "scan" : "one-pass";
  }

  /** A thread with pins goes on if others want frames, since the cut may be waiting for those others. */
  async #resume(holding: boolean, signal: AbortSignal | undefined): Promise<void> {
    const state = this.#state;
    const { waiters } = state.pager;
    const pause = state.pauses[0];
    if (!pause) return;
    pause.ended.then(() => waiters.wake());
    const isFree = (): boolean =>
      !state.pauses.includes(pause) || state.cutAwaitsJobs || (holding && waiters.anyWantFrames);
    await waiters.until({ attempt: () => isFree() || undefined, signal });
  }

  async #pin(request: PinRequest, signal: AbortSignal | undefined): Promise<number[]> {
    const { pager } = this.#state;
    const { ranges, scanning } = request;
    while (scanning && this.#writesBehind.size > MAX_WRITES_BEHIND) await Promise.race(this.#writesBehind);
    const options = { ...request, signal, demand: scanning ? this.#scanDemand : "access" } as const;
    if (request.load) return fetchRanges(pager, ranges, options);
    return (await claimPages(pager, listPages(pager.geometry.spansOf(ranges)), options))!;
  }

  #leave([first, end]: PageSpan, written: boolean): void {
    const { pager, failure } = this.#state;
    const spend = (): void => {
      this.#writesBehind.delete(behind!);
      for (let page = end - 1; page >= first; page--) {
        const frame = pager.cache.frameOf(page);
        if (frame !== NONE) pager.cache.spend(frame);
      }
    };
    // If this fails the pages stay dirty, and whoever next needs them written hears of it.
    const behind =
      written && !failure?.afterWriting
        ? pager.transfers.flush([pager.geometry.rangeOf([first, end])]).then(spend, spend)
        : undefined;
    if (behind) this.#writesBehind.add(behind);
    else spend();
  }
}
